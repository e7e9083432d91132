"""From what the user typed to files, each with its reader, and from several files to one table."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from nbsql.core.errors import InputError, did_you_mean, listing
from nbsql.io.read import folders, parquet
from nbsql.io.read.archives import ZIP_START, unpacked
from nbsql.io.read.folders import EXTENSION
from nbsql.io.read.scans import (
    UNNAMED,
    ParseMode,
    ReadContext,
    Scan,
    column_names,
    no_rows,
    quote,
    renamed,
)
from nbsql.io.read.text import File, spooled
from nbsql.relations import Column, Family, Relation, name_key

_WORKBOOK_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%.*+)*+@relation\s", re.IGNORECASE)
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:')


def names_files(typed: str) -> bool:
    has_folder = ("/" in typed or os.sep in typed) and not typed.endswith(('"', "`"))
    if typed == "-" or has_folder or EXTENSION.search(typed):
        return True
    # A bare name is a table's before it is a folder's.
    return not os.path.isdir(typed) and bool(folders.find(typed))  # noqa: PTH112


def _missing(typed: str) -> InputError:
    path = Path(typed)
    if "://" in typed:
        return InputError(f"{typed} is not a local file; download it first, or pipe it to -")
    if os.path.isdir(typed):  # noqa: PTH112
        return InputError(f"{typed} is a folder with no files of rows in it")
    if "*" in typed or "?" in typed:
        return InputError(f"no file matches {typed}")
    beside = [other.name for other in path.parent.glob("*") if EXTENSION.search(other.name)]
    hint = did_you_mean(path.name, beside)
    return InputError(f"no such file: {typed}{hint if hint.endswith('?') else ''}")


def scan(typed: str, context: ReadContext) -> Scan:
    if typed == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input; pipe rows in, or name a file")
        label, found = "standard input", []
        files = [spooled(sys.stdin.buffer, label, context)]
    elif os.path.isdir(Path(typed, "_delta_log")):  # noqa: PTH112
        raise InputError(
            f"{typed} is a Delta table, whose files may hold deleted rows; "
            "write it out as plain Parquet, or read it as a table of Spark's"
        )
    elif found := folders.find(typed):
        label, files = typed, [_rereadable(each.path, context) for each in found]
    else:
        raise _missing(typed)
    files = [unpacked(file, context) for file in files]
    readers = [import_module(f"nbsql.io.read.{_format(file)}") for file in files]
    scans = [reader.scan(file, context) for reader, file in zip(readers, files, strict=True)]
    partitions = folders.partitions(found)

    def relation(mode: ParseMode) -> Relation:
        parts = [
            folders.with_partitions(part(mode), partitions, position)
            for position, part in enumerate(scans)
            if part
        ]
        if not parts:
            whole = no_rows(context.options.names or column_names(context.expected, label), label)
        elif len(parts) == 1:
            whole = parts[0]
        else:
            whole = _joined(parts, label, context)
            if set(readers) == {parquet}:
                whole = parquet.as_one(files, partitions, whole, context)
        paths = tuple(each.path for each in found)
        in_place = paths == tuple(file.path for file in files)
        return replace(whole, paths=paths, lasting=in_place and set(readers) == {parquet})

    return relation


def _rereadable(path: Path, context: ReadContext) -> File:
    """A pipe gives its bytes only once, and DuckDB cannot be given every name."""
    name = path.absolute().as_posix()
    if path.is_file() and not re.search(r"\\.*[*?\[]|[*?\[].*\\|[\ud800-\udfff]", name):
        return File(path, str(path))
    with path.open("rb") as stream:
        return spooled(stream, str(path), context)


def _format(file: File) -> str:
    """The module that reads a file. Its content decides, since standard input has no name."""
    start, name = file.start(1 << 16), file.label.lower().removesuffix(".gz")
    if name.endswith((".parquet", ".pq")) or re.match(rb"PAR1[\x00-\x08\x15-\x1f]", start):
        return "parquet"
    if start.startswith(_WORKBOOK_STARTS):
        return "workbook.reader"
    if name.endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(start):
        return "jsonlines"
    return "arff" if name.endswith(".arff") or _ARFF_START.match(start) else "csv.delimited"


def _joined(parts: Sequence[Relation], label: str, context: ReadContext) -> Relation:
    """The rows of each file in turn, with columns matched by name."""
    by_key = [{name_key(column.name): column for column in part.columns} for part in parts]
    names: dict[str, str] = {}
    for part, columns in zip(parts, by_key, strict=True):
        odd = [
            (columns | by_key[0])[key].name
            for key in sorted(columns.keys() ^ by_key[0].keys())
            if not key.startswith(UNNAMED)
        ]
        if odd:
            raise InputError(
                f"{part.label} and {parts[0].label} have different columns: only one has "
                f"{listing(odd)}; make them alike, or narrow the pattern"
            )
        for key, column in columns.items():
            names.setdefault(key, column.name)
    families = {key: _common({c[key].family for c in by_key if key in c}) for key in names}

    def aligned(part: Relation, columns: dict[str, Column]) -> str:
        def value(key: str) -> str:
            if key not in columns:
                return "null"
            name = quote(columns[key].name)
            differs = families[key] == "text" and columns[key].family != "text"
            return f"cast({name} as varchar)" if differs else name

        return renamed(part.sql, ((value(key), name) for key, name in names.items()))

    def held(key: str) -> frozenset[type]:
        return frozenset().union(*(columns[key].cell_types for columns in by_key if key in columns))

    def locate(row: int) -> str:
        for part in parts[:-1]:
            [(count,)] = context.engine.rows(f"select count(*) from {part.sql}")
            if row <= count:
                return f"{part.locate(row)} of {part.label}"
            row -= count
        return f"{parts[-1].locate(row)} of {parts[-1].label}"

    decimals = {part.decimal for part in parts}
    likely = {part.likely_decimal for part in parts}
    notes = dict.fromkeys(note for part in parts for note in part.assumed)
    return Relation(
        _union(list(map(aligned, parts, by_key))),
        tuple(Column(name, families[key], cell_types=held(key)) for key, name in names.items()),
        label,
        untyped=any(part.untyped for part in parts),
        costly=any(part.costly for part in parts),
        ordered=True,
        decimal=decimals.pop() if len(decimals) == 1 else None,
        likely_decimal=likely.pop() if len(likely) == 1 else None,
        assumed=(f"{len(parts):,} files", *notes),
        locate=locate,
    )


def _common(families: set[Family]) -> Family:
    if len(families) == 1:
        return families.pop()
    return "float" if families == {"integer", "float"} else "text"


def _union(selects: Sequence[str]) -> str:
    """Balanced, because DuckDB limits how deeply a query may nest."""
    if len(selects) == 1:
        return selects[0]
    half = len(selects) // 2
    return f"({_union(selects[:half])} union all {_union(selects[half:])})"
