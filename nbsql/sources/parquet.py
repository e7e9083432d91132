"""Parquet, as a plain scan: DuckDB's dictionary vectors and pushdown stay in play."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.errors import Error, InputError
from nbsql.relations import Column, Relation
from nbsql.sources.options import LAYOUT
from nbsql.sources.scans import Reading, Scan, column_names, path_literal, quote, renamed
from nbsql.sources.text import File


def scan(file: File, reading: Reading) -> Scan:
    reading.options.refuse(file.label, *LAYOUT, "delimiter", "encoding", "sheet")
    path, sql = path_literal(file.path), _read([file])
    try:
        found = reading.engine.columns(f"select * from {sql}")
    except Error as error:
        raise InputError(
            f"{file.label} is not a whole Parquet file; was it cut short, or is it still being "
            "written?"
        ) from error
    if any(column.name.rpartition("_")[2].isdigit() for column in found):
        # DuckDB tells a repeated name apart by such a suffix, without a word.
        schema = reading.engine.rows(f"select name, num_children from parquet_schema({path})")
        if not any(children for _, children in schema[1:]):
            column_names((name for name, _ in schema[1:]), file.label)
    names = column_names((column.name for column in found), file.label)
    pairs = list(zip(found, names, strict=True))
    items = [(quote(column.name), name) for column, name in pairs]
    # DuckDB offers a row's number, which a column of the file's own would hide.
    offered = {"file_row_number", "nbsql_number"}.isdisjoint(map(str.lower, names))

    relation = Relation(
        renamed(sql, items),
        tuple(Column(name, column.family) for column, name in pairs),
        file.label,
        dictionaries=True,
        ordered=True,
        numbered=renamed(sql, [*items, ("file_row_number + 1", "nbsql_number")])
        if offered
        else None,
    )
    return lambda _: relation


def as_one(files: Sequence[File], joined: Relation, reading: Reading) -> Relation:
    """The files' rows by a single scan, if that finds the columns that joining them did.

    To keep the order of a UNION, DuckDB writes its rows on one thread and holds others back.
    """
    sql = _read(files)
    if reading.engine.columns(f"select * from {sql}") != joined.columns:
        return joined
    return replace(joined, sql=f"(select * from {sql})")


def _read(files: Sequence[File]) -> str:
    # By name, a column takes its widest type in any file, and not that in the first.
    return f"read_parquet({_paths(files)}, hive_partitioning = false, union_by_name = true)"


def _paths(files: Sequence[File]) -> str:
    return f"[{', '.join(path_literal(file.path) for file in files)}]"
