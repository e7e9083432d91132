"""Results to files and streams. After any failure there is the old file or the whole new one."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO

from nbsql.core.errors import StorageError, UsageError
from nbsql.dialects import DUCKDB
from nbsql.engines import LocalEngine
from nbsql.io.write import formulas
from nbsql.io.write.earlier import Recognise, is_earlier
from nbsql.io.write.publishing import atomic, check_overwrite, check_writable
from nbsql.io.write.workbook import write_workbook
from nbsql.relations import Column

__all__ = [
    "Recognise",
    "atomic",
    "check_destination",
    "check_overwrite",
    "check_writable",
    "write_csv",
    "write_file",
]

_CSV = "format csv, header true, delimiter ','"
_TEXT = {
    ".csv": _CSV,
    ".tsv": "format csv, header true, delimiter '\t'",
    ".jsonl": "format json",
    ".ndjson": "format json",
}
#: The options of DuckDB's COPY for each ending. It does not write workbooks.
_FORMATS: dict[str, str | None] = {
    **_TEXT,
    **{f"{ending}.gz": f"{options}, compression gzip" for ending, options in _TEXT.items()},
    # Probabilities never repeat, and the default limit spends long on finding that out.
    ".parquet": "format parquet, dictionary_size_limit 4096",
    ".xlsx": None,
}


def check_destination(
    engine: LocalEngine,
    path: Path | str,
    protected: Iterable[Path],
    recognise: Recognise,
    *,
    replace: bool,
) -> None:
    """Refuse at once what `write_file` could not write, or a file that it must not replace."""
    earlier = partial(is_earlier, engine, _ending(path), recognise)
    check_overwrite(path, protected, replace=replace, earlier=earlier)


def write_file(
    engine: LocalEngine,
    select: str,
    path: Path | str,
    passed: Sequence[Column] = (),
    *,
    verbatim: bool = False,
) -> None:
    """Write a SELECT's rows, in its order, in the format that the file's name ends with.

    `passed` are the columns of a source that it passes through. Unless `verbatim`, CSV and
    TSV have their formulas escaped.
    """
    options = _FORMATS[_ending(path)]
    with atomic(path) as temporary:
        try:
            if options is None:
                write_workbook(engine, select, temporary, passed)
            else:
                _copy(engine, select, temporary, options, verbatim)
        except StorageError as error:
            # The user knows the file by the name that they gave.
            raise StorageError(str(error).replace(str(temporary), str(path))) from error.__cause__


def write_csv(
    engine: LocalEngine, select: str, stream: BinaryIO, *, verbatim: bool = False
) -> None:
    """Write CSV to a stream, by way of a scratch file, so a query that fails writes nothing."""
    with engine.scratch() as scratch:
        spool = Path(scratch) / "rows.csv"
        _copy(engine, select, spool, _CSV, verbatim)
        try:
            with spool.open("rb") as rows:
                shutil.copyfileobj(rows, stream, 1 << 20)
            stream.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise StorageError(f"cannot write the rows: {error.strerror or error}") from error


def _ending(path: Path | str) -> str:
    name = Path(path).name.lower()
    for ending in _FORMATS:
        if name.endswith(ending):
            return ending
    raise UsageError(
        f"cannot tell a format from the name {path}; "
        "end it in .csv, .tsv or .jsonl (each also with .gz), .parquet or .xlsx"
    )


def _copy(engine: LocalEngine, select: str, path: Path, options: str, verbatim: bool) -> None:
    # DuckDB's own temporary file has a fixed name, and would overwrite a file that has it.
    target = DUCKDB.literal(str(path.absolute()))
    exact = verbatim or not options.startswith("format csv")
    with nullcontext(select) if exact else formulas.escaped(engine, select) as rows:
        engine.execute(f"copy ({rows}) to {target} ({options}, use_tmp_file false)")
