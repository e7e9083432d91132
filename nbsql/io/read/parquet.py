"""Parquet, as a plain scan: DuckDB's dictionary vectors and pushdown stay in play."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.core.errors import Error, InputError
from nbsql.io.read.folders import Partition
from nbsql.io.read.options import LAYOUT
from nbsql.io.read.scans import ReadContext, Scan, column_names, path_literal, quote, renamed
from nbsql.io.read.text import File
from nbsql.relations import Column, Relation, name_key


def scan(file: File, context: ReadContext) -> Scan:
    context.options.refuse(file.label, *LAYOUT, "delimiter", "encoding", "sheet")
    path, sql = path_literal(file.path), _read([file])
    try:
        found = context.engine.columns(f"select * from {sql}")
    except Error as error:
        raise InputError(
            f"{file.label} is not a whole Parquet file; was it cut short, or is it still being "
            "written?"
        ) from error
    given = [column.name for column in found]
    if any(name.rpartition("_")[2].isdigit() for name in given):
        # DuckDB tells a repeated name apart by such a suffix, without a word.
        schema = context.engine.rows(f"select name, num_children from parquet_schema({path})")
        given, nested = [], 0
        for name, children in schema[1:]:
            given += [] if nested else [name]
            nested += (children or 0) - bool(nested)
    names = column_names(given, file.label)
    pairs = list(zip(found, names, strict=True))
    items = [(quote(column.name), name) for column, name in pairs]
    # DuckDB offers a row's number, which a column of the file's own would hide.
    offered = {"file_row_number", "nbsql_number"}.isdisjoint(map(str.lower, names))

    relation = Relation(
        renamed(sql, items),
        tuple(Column(name, column.family) for column, name in pairs),
        file.label,
        ordered=True,
        numbered=renamed(sql, [*items, ("file_row_number + 1", "nbsql_number")])
        if offered
        else None,
    )
    return lambda _: relation


def as_one(
    files: Sequence[File], partitions: Sequence[Partition], joined: Relation, context: ReadContext
) -> Relation:
    """The files' rows by a single scan, if that finds the columns that joining them did.

    To keep the order of a UNION, DuckDB writes its rows on one thread and holds others back.
    """
    source = _read(files)
    own = {name_key(column.name) for column in context.engine.columns(f"select * from {source}")}
    # DuckDB's own reading of folders would take in those above the source too.
    added = "".join(
        f", [{', '.join(values)}][cast(file_index as bigint) + 1] as {quote(column.name)}"
        for column, values in partitions
        if name_key(column.name) not in own
    )
    select = f"select *{added} from {source}"
    if (added and "file_index" in own) or context.engine.columns(select) != joined.columns:
        return joined
    return replace(joined, sql=f"({select})")


def is_damaged(relation: Relation, error: Exception) -> bool:
    """DuckDB's Parquet decoders raise errors of no particular class, which name no file."""
    import duckdb

    return "read_parquet(" in relation.sql and type(error.__cause__) is duckdb.Error


def _read(files: Sequence[File]) -> str:
    # By name, a column takes its widest type in any file, and not that in the first.
    return f"read_parquet({_paths(files)}, hive_partitioning = false, union_by_name = true)"


def _paths(files: Sequence[File]) -> str:
    return f"[{', '.join(path_literal(file.path) for file in files)}]"
