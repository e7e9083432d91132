"""Unicode's tables, for engines that have no function for them."""

import unicodedata
from pathlib import Path

#: Letters, marks and digits, as ranges to put between [ and ] in Python or PostgreSQL. They are
#: Unicode 15.0's, as in DuckDB: Python's own would change with its version.
WORD_CHARACTERS = "".join(Path(__file__).with_name("word_characters.txt").read_text().split())

# No character of a later plane is composed.
_COMPOSED = range(0x20000)


def compositions() -> dict[str, str]:
    """Each letter and accent that NFC joins, and the character that they become."""
    joined = {}
    for character in map(chr, _COMPOSED):
        codes = unicodedata.decomposition(character).split()
        if len(codes) == 2 and unicodedata.is_normalized("NFC", character) and "<" not in codes[0]:
            joined["".join(chr(int(code, 16)) for code in codes)] = character
    return joined
