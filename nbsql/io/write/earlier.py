"""The start of a file that is about to be replaced, from which its command can recognise it."""

import csv
import glob
import gzip
import io
import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from nbsql.core.errors import Error
from nbsql.dialects import DUCKDB
from nbsql.engines import LocalEngine
from nbsql.io.read.archives import ZIP_ERRORS
from nbsql.io.read.workbook import packages, xlsx
from nbsql.io.read.workbook.sheets import UnreadableError

#: Whether a command writes such columns and such a first row, which is empty if there is none.
Recognise = Callable[[Sequence[str], Sequence[Any]], bool]
_Start = tuple[Sequence[str], Sequence[Any]]

_MOST_BYTES = 1 << 23
#: Any other part of a workbook is a person's work: a sheet, a chart, a comment, a formula.
_PLAIN_WORKBOOK = {
    "xl/_rels/workbook.xml.rels",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/theme/theme1.xml",
    "xl/workbook.xml",
    "xl/worksheets/sheet1.xml",
}
_FOREIGN = (Error, UnreadableError, ValueError, RecursionError, csv.Error, zlib.error, *ZIP_ERRORS)


def is_earlier(engine: LocalEngine, ending: str, recognise: Recognise, path: Path) -> bool:
    """Whether the file is in the format of `ending`, and starts as the command's output does."""
    try:
        if ending == ".parquet":
            return recognise(*_parquet(engine, path))
        if ending == ".xlsx":
            return _is_plain(path) and recognise(*_workbook(path))
        with gzip.open(path) if ending.endswith(".gz") else path.open("rb") as stream:
            text = stream.read(_MOST_BYTES).decode(errors="replace")
        # JSON Lines with no rows have no header either.
        return not text or recognise(*_text(text, ending))
    except _FOREIGN:
        return False


def _text(text: str, ending: str) -> _Start:
    if "json" in ending:
        first = json.loads(text.partition("\n")[0])
        return (list(first), list(first.values())) if isinstance(first, dict) else ((), ())
    csv.field_size_limit(max(csv.field_size_limit(), _MOST_BYTES))
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t" if "tsv" in ending else ",")
    return next(rows), next(rows, ())


def _parquet(engine: LocalEngine, path: Path) -> _Start:
    name = DUCKDB.literal(glob.escape(str(path)))
    file = f"read_parquet({name}, hive_partitioning = false)"
    names = [column.name for column in engine.columns(f"select * from {file}")]
    return names, next(iter(engine.rows(f"select columns(*)::varchar from {file} limit 1")), ())


def _is_plain(path: Path) -> bool:
    with ZipFile(path) as archive:
        parts = (part.filename for part in archive.infolist() if not part.is_dir())
        return all(part in _PLAIN_WORKBOOK for part in parts if part.startswith("xl/"))


def _workbook(path: Path) -> _Start:
    with packages.opened(path) as package:
        [tab] = xlsx.tabs(package).values()
        rows = tab.read(2).rows
    header, first = rows.get(1, {}), rows.get(2, {})
    return list(map(str, header.values())), [first.get(at) for at in header] if first else ()
