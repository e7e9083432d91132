"""A related table and a window, as a user names them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fsdecode
from pathlib import PurePath
from typing import Any

from nbsql.core.errors import UsageError, listing

#: Moments and spans are whole microseconds.
SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR

_UNITS = {"s": SECOND, "min": 60 * SECOND, "h": HOUR, "d": DAY, "w": 7 * DAY}
_WINDOW = re.compile(r"([1-9][0-9]{0,4}) ?(s|min|h|d|w)(?:(?:ec|econd|ute|our|ay|eek)?s?)")
_MOST_WINDOWS = 8

#: A word of the syntax counts only outside double quotes.
_TEXT = r'(?:"[^"]*"|[^"])'
_ON = re.compile(rf"({_TEXT}+)\son\s({_TEXT}+)", re.IGNORECASE)
_AT = re.compile(rf"({_TEXT}+?)\sat\s({_TEXT}+)", re.IGNORECASE)
_AS = re.compile(rf"({_TEXT}+)\sas\s+(\w+)\s*", re.IGNORECASE)
_SYNTAX = '"SOURCE on KEY[=ITS_KEY][,...] [at COL]"'


@dataclass(frozen=True, eq=False)
class Related:
    """A table, view, file or data frame whose rows belong to those of the source.

    `on` is a key that both have, `"region=code"`, several of those, or a mapping from the source's
    columns to this table's. `at` is its time column, or `"none"` if all its rows are known
    beforehand. `name` starts the names of its features, and is the source's own by default.
    """

    source: Any
    on: str | Sequence[str] | Mapping[str, str] = ()
    at: str | None = None
    name: str | None = None

    @property
    def keys(self) -> tuple[tuple[str, str], ...]:
        """Each as the source's column, and this table's."""
        if isinstance(self.on, Mapping):
            return tuple((str(own), str(its)) for own, its in self.on.items())
        listed = self.on if isinstance(self.on, list | tuple) else _parted(str(self.on), ",")
        pairs = [list(map(_unquoted, _parted(str(each), "="))) for each in listed]
        if not all(0 < len(pair) < 3 and all(pair) for pair in pairs):
            raise UsageError(f"a related table's key is KEY or KEY=ITS_KEY, not {self.on!r}")
        return tuple((pair[0], pair[-1]) for pair in pairs)

    @property
    def timeless(self) -> bool:
        return self.at is not None and self.at.strip().lower() == "none"

    @property
    def called(self) -> str:
        return self.name or stem(self.source) or "related"


def stem(source: object) -> str:
    """A table's name without its schema, or a file's without its folder and ending."""
    if not isinstance(source, str | PathLike):
        return ""
    for part in reversed(PurePath(fsdecode(source)).parts):
        name, files = re.subn(
            r"(?i)(\.(csv|tsv|txt|parquet|jsonl?|ndjson|xls[xmb]?|ods|arff|gz|zst|zip))+$", "", part
        )
        if words := re.findall(r"\w+", name if files else name.rpartition(".")[2]):
            return "_".join(words)
    return ""


def as_related(_key: str, value: Any) -> tuple[Related, ...]:
    several = value if isinstance(value, list | tuple) else [value]
    return tuple(each if isinstance(each, Related) else _parsed(each) for each in several)


def named(related: Sequence[Related]) -> list[Related]:
    """Each with its name. One table that is joined in two ways goes by its keys too."""
    if keyless := [each.called for each in related if not each.keys]:
        raise UsageError(f"say how {keyless[0]!r} is joined: --related {_SYNTAX}")
    stems = [each.called.casefold() for each in related]
    found = []
    for each in related:
        name = each.called
        if not each.name and stems.count(name.casefold()) > 1:
            name += "_by_" + "_".join(re.findall(r"\w+", " ".join(own for own, _ in each.keys)))
        found.append(replace(each, name=name))
    if len({each.called.casefold() for each in found}) < len(found):
        raise UsageError(
            f"the related tables are called {listing(each.called for each in found)}; "
            'tell them apart with "SOURCE as NAME on ..."'
        )
    return found


def as_windows(_key: str, value: Any) -> tuple[str, ...]:
    """Shortest first, each spelt as in a feature's name."""
    windows = {}
    for typed in value if isinstance(value, list | tuple) else str(value).split(","):
        if not (found := _WINDOW.fullmatch(str(typed).strip().lower())):
            raise UsageError(
                f"--window takes spans in s, min, h, d or w, such as 7d,90d, not {typed!r}"
            )
        windows[span(found[1] + found[2])] = found[1] + found[2]
    if len(windows) > _MOST_WINDOWS:
        raise UsageError(f"--window takes up to {_MOST_WINDOWS} spans")
    return tuple(window for _, window in sorted(windows.items()))


def span(window: str) -> int:
    unit = window.lstrip("0123456789")
    return int(window.removesuffix(unit)) * _UNITS[unit]


def _parsed(text: object) -> Related:
    if not isinstance(text, str) or not text.strip():
        raise UsageError(f"--related takes {_SYNTAX}, or in Python an nbsql.Related")
    source, on = found.groups() if (found := _ON.fullmatch(text)) else (text, "")
    on, at = found.groups() if (found := _AT.fullmatch(on)) else (on, None)
    source, name = found.groups() if (found := _AS.fullmatch(source)) else (source, None)
    return Related(_unquoted(source), on, at and _unquoted(at), name)


def _parted(text: str, mark: str) -> list[str]:
    return re.split(rf'{mark}(?=(?:[^"]*"[^"]*")*[^"]*$)', text) if text.strip() else []


def _unquoted(text: str) -> str:
    return re.sub(r'^"([^"]*)"$', r"\1", text.strip())
