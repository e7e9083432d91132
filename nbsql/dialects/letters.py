"""Unicode's tables, for engines that have no function for them."""

import functools
import re
import unicodedata

# The other planes are unassigned or private. Of the 14th, only the start is in use.
_IN_USE = (range(0x34000), range(0xE0000, 0xE1000))


@functools.cache
def word_characters() -> str:
    """Letters, marks and digits, as ranges to put between [ and ] in Python or PostgreSQL."""
    ranges = []
    for codes in _IN_USE:
        kinds = "".join([unicodedata.category(chr(code))[0] for code in codes])
        for run in re.finditer("[LMN]+", kinds):
            ranges.append(f"{_escape(codes[run.start()])}-{_escape(codes[run.end() - 1])}")
    return "".join(ranges)


def compositions() -> dict[str, str]:
    """Each letter and accent that NFC joins, and the character that they become."""
    joined = {}
    for character in map(chr, _IN_USE[0]):
        codes = unicodedata.decomposition(character).split()
        if len(codes) == 2 and unicodedata.is_normalized("NFC", character) and "<" not in codes[0]:
            joined["".join(chr(int(code, 16)) for code in codes)] = character
    return joined


def _escape(code: int) -> str:
    return rf"\u{code:04x}" if code <= 0xFFFF else rf"\U{code:08x}"
