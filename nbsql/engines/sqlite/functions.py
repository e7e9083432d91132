"""The few functions that SQLite lacks. nbsql's dialect calls them on nbsql's own connection."""

import functools
import json
import re
import sqlite3
import unicodedata
import zlib
from collections.abc import Callable

from nbsql.dialects.letters import WORD_CHARACTERS


def register(connection: sqlite3.Connection) -> None:
    functions: dict[str, Callable[..., str | int | None]] = {
        # Categories repeat, and the cache answers without entering Python.
        "nbsql_compose": functools.lru_cache(4096)(_compose),
        "nbsql_fold": functools.lru_cache(4096)(_fold),
        "nbsql_words": _words,
        "nbsql_matches": _matches,
        "nbsql_substitute": _substitute,
        "nbsql_piece": _piece,
        "nbsql_hash": lambda *values: zlib.crc32(ascii(values).encode()) >> 1,
    }
    for name, function in functions.items():
        connection.create_function(name, -1, function, deterministic=True)
    # SQLAlchemy puts Python's floor in the place of SQLite's, and that one fails on null.
    connection.create_function("floor", 1, _floor, deterministic=True)


def _floor(number: float | None) -> float | None:
    return None if number is None else number // 1


def _compose(text: object) -> str | None:
    return None if text is None else unicodedata.normalize("NFC", str(text))


def _fold(text: object) -> str | None:
    if text is None:
        return None
    return str(text).replace("İ", "i").lower().replace("ς", "σ").replace("ß", "ss")


def _words(text: object) -> str | None:
    return None if text is None else json.dumps(_word().findall(str(text)), ensure_ascii=False)


@functools.cache
def _word() -> re.Pattern[str]:
    return re.compile(f"[{WORD_CHARACTERS}]+")


def _matches(text: object, pattern: str) -> bool | None:
    return None if text is None else _pattern(pattern).search(str(text)) is not None


def _substitute(text: object, pattern: str, new: str) -> str | None:
    return None if text is None else _pattern(pattern).sub(new, str(text), count=1)


def _piece(text: str | None, number: int) -> str | None:
    return None if text is None else "".join(text.split("|")[number - 1 : number])


@functools.lru_cache
def _pattern(pattern: str) -> re.Pattern[str]:
    # Python's $ would also match before a final line break.
    return re.compile(re.sub(r"\$(?=[|)]|$)", r"\\Z", pattern))
