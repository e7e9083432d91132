"""The files that a name stands for, and the columns that their key=value folders hold."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from nbsql.dialects import DUCKDB
from nbsql.io.read.scans import literal, quote
from nbsql.relations import Column, Relation, name_key

EXTENSION = re.compile(
    r"\.(csv|tsv|tab|psv|txt|arff|parquet|pq|json|jsonl|ndjson|xls[xmb]?|ods|gz|zip)$",
    re.IGNORECASE,
)
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Found(NamedTuple):
    path: Path
    #: The folders between what the user spelt out and the file.
    folders: tuple[str, ...] = ()


def is_aside(name: str) -> bool:
    """Spark, Hive and Arrow keep markers and unfinished work under such names."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def find(typed: str) -> list[Found]:
    """A file that exists is never taken as a pattern, whatever brackets its name has."""
    typed = os.path.expanduser(typed)  # noqa: PTH111
    if os.path.isdir(typed):  # noqa: PTH112
        return sorted(_within(Path(typed)))
    if os.path.exists(typed):  # noqa: PTH110
        return [Found(Path(typed))]
    # In data[2024]/*.csv the brackets are more likely a folder's name than a set of digits.
    for pattern, wild in ((typed.replace("[", "[[]"), "[*?]"), (typed, r"[*?\[]")):
        if names := glob.glob(pattern, recursive=True):  # noqa: PTH207
            return sorted(_matched(names, Path(typed).parts, re.compile(wild)))
    return []


def _within(folder: Path, between: tuple[str, ...] = ()) -> Iterator[Found]:
    for path in folder.iterdir():
        if not is_aside(path.name):
            inner = (*between, path.name)
            yield from _within(path, inner) if path.is_dir() else [Found(path, between)]


def _matched(names: Sequence[str], typed: Sequence[str], wild: re.Pattern[str]) -> Iterator[Found]:
    spelt_out = len(list(takewhile(lambda part: not wild.search(part), typed)))
    for path in map(Path, names):
        between = path.parts[spelt_out:-1]
        marker = is_aside(path.name) and not EXTENSION.search(path.name)
        if not (path.is_dir() or marker or any(is_aside(f) and f not in typed for f in between)):
            yield Found(path, between)


class Partition(NamedTuple):
    column: Column
    #: Its value in each file, as SQL.
    values: list[str]


def partitions(files: Sequence[Found]) -> list[Partition]:
    keyed = [
        {unquote(key): unquote(value) for key, _, value in pairs if key and value}
        for pairs in ([name.partition("=") for name in file.folders] for file in files)
    ]
    found = []
    for key in dict.fromkeys(key for keys in keyed for key in keys):
        texts = [None if keys.get(key) == _NO_VALUE else keys.get(key) for keys in keyed]
        whole = any(texts) and all(_INTEGER.fullmatch(text) for text in texts if text)
        column = Column(key, "integer" if whole else "text")
        values = [DUCKDB.cast(literal(text), column.family) for text in texts]
        found.append(Partition(column, list(values)))
    return found


def with_partitions(part: Relation, every: Sequence[Partition], position: int) -> Relation:
    """One file's rows with its folders' columns, but for those that it has itself."""
    own = {name_key(column.name) for column in part.columns}
    if not (added := [each for each in every if name_key(each.column.name) not in own]):
        return part
    items = ", ".join(f"{values[position]} as {quote(column.name)}" for column, values in added)
    return replace(
        part,
        sql=f"(select *, {items} from {part.sql})",
        columns=(*part.columns, *(each.column for each in added)),
        numbered=None,
    )
