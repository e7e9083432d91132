"""The one reading layer: files, frames and mappings become a relation that DuckDB can scan.

It settles where the rows and columns are, and passes each cell through as it is. What a cell means
is decided above it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeGuard, TypeVar

from nbsql.core.errors import Error, InputError, StorageError, UsageError
from nbsql.engines import LocalEngine
from nbsql.io.read import files, frames, mappings, parquet
from nbsql.io.read.options import LAYOUT, ReadOptions
from nbsql.io.read.scans import SURPRISE, UNNAMED, ParseMode, ReadContext, Scan, twins_note
from nbsql.relations import Relation

__all__ = ["UNNAMED", "ReadOptions", "is_local", "is_table", "read"]

T = TypeVar("T")

#: What the errors say of a scan that may have misread its file.
_MISREAD_SIGNS = (SURPRISE, "CSV", "JSON", "Invalid unicode", "Maximum line size")


def is_local(source: object) -> bool:
    """Whether `read` is the one to read a source. Any other string names a table."""
    if isinstance(source, str):
        return files.names_files(source)
    return isinstance(source, os.PathLike) or _is_rows(source) or frames.is_frame(source)


def is_table(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and bool(source) and not is_local(source)


def read(
    source: object,
    options: ReadOptions,
    engine: LocalEngine,
    work: Callable[[Relation], T],
    *,
    expected: Sequence[str] = (),
) -> T:
    """Call `work` with the source's rows, which last until it returns.

    A large file is parsed only as `work` scans it. If the scan meets something that the first
    lines did not show, `work` is called again with a stricter one, so it must leave nothing
    behind when it fails. `expected` are column names that help to find the header.
    """
    if not engine.keeps_order and not isinstance(source, Mapping):
        raise UsageError(
            "the database is open with preserve_insertion_order off, which would shuffle the rows "
            "of a file or frame; turn it on, or give the rows as a table"
        )
    context = ReadContext(options, engine, expected)
    with context.resources:
        scan = _guarded(lambda: _scan(source, context))
        mode, tried = ParseMode.OPTIMISTIC, None
        while True:
            relation = _guarded(lambda: scan(mode))  # noqa: B023
            relation = replace(relation, assumed=relation.assumed + twins_note(relation.columns))
            if options.decimal:
                relation = replace(relation, decimal=options.decimal)
            if tried is None or relation.sql != tried[0]:
                try:
                    return work(relation)
                except Exception as error:
                    if parquet.is_damaged(relation, error):
                        raise InputError(
                            f"{relation.label} looks damaged ({error}); write or copy it again"
                        ) from error.__cause__
                    if not (relation.costly and _shows(error, _MISREAD_SIGNS)):
                        raise
                    tried = relation.sql, error
            if mode is ParseMode.VALIDATED:
                raise tried[1]
            surprised = _shows(tried[1], [SURPRISE])
            mode = ParseMode(mode + 1) if surprised else ParseMode.VALIDATED


def _is_rows(source: object) -> bool:
    rows = source if isinstance(source, list | tuple) else [source]
    return all(isinstance(row, Mapping) for row in rows)


def _scan(source: Any, context: ReadContext) -> Scan:
    if isinstance(source, str | os.PathLike):
        typed = os.fsdecode(source)
        return files.scan("./-" if typed == "-" and source != "-" else typed, context)
    context.options.refuse("rows in memory", *LAYOUT, "delimiter", "encoding", "sheet")
    if _is_rows(source):
        relation = _from_mappings(source, context)
    elif frames.is_frame(source):
        relation = frames.relation(source, context)
    elif isinstance(source, list | tuple):
        odd = next(row for row in source if not isinstance(row, Mapping))
        raise InputError(f"a list of rows must hold mappings, not a {type(odd).__name__}")
    else:
        raise InputError(
            f"cannot read rows from a {type(source).__name__}; "
            "pass a path, a data frame, a mapping or a list of mappings"
        )
    return lambda _: relation


def _from_mappings(source: Any, context: ReadContext) -> Relation:
    if isinstance(source, Mapping):
        mappings.refuse_columns_as_values(source)
        rows, label = [source], "the row"
    else:
        rows, label = source, "the list of rows"
    columns = mappings.by_column(rows, label)
    if rows and not columns:
        raise InputError(f"{label} has no columns; give a missing value as None")
    if len(rows) == 1 or len(rows) * len(columns) <= mappings.most_cells():
        return mappings.relation(columns, label, context)
    import pandas as pd

    return frames.relation(pd.DataFrame(columns, dtype=object), context, label)


def _guarded(step: Callable[[], T]) -> T:
    try:
        return step()
    except OSError as error:
        name = f" {error.filename}" if error.filename else " the input"
        raise StorageError(f"cannot read{name}: {error.strerror or error}") from error
    except MemoryError:
        raise StorageError(
            "out of memory while reading the input; save it as CSV or Parquet"
        ) from None
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InputError(
            f"the text {near!r} has bytes that were never decoded; read it in its own encoding"
        ) from error


def _shows(error: Exception, signs: Sequence[str]) -> bool:
    import duckdb

    cause = error.__cause__ if isinstance(error, Error) else error
    return isinstance(cause, duckdb.Error) and any(sign in str(cause) for sign in signs)
