"""Parquet, as a plain scan: DuckDB's dictionary vectors and pushdown stay in play."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from nbsql.engines.duckdb_version import duckdb_before
from nbsql.errors import Error, InputError
from nbsql.queries.cells import LARGEST
from nbsql.relations import Ask, Column, Relation
from nbsql.sources.options import LAYOUT
from nbsql.sources.scans import Reading, Scan, column_names, path_literal, quote, renamed
from nbsql.sources.text import File

#: With fewer rows, finding the codes takes longer than they save.
_MANY_ROWS = 1_000_000
#: A footer describes each column of each row group. Reading more of those would take too long.
_MOST_CHUNKS = 2_000
#: In bytes. DuckDB 2 casts a small dictionary's entries, where it would otherwise cast each row.
_LARGEST_DICTIONARY = 4_096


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

    def finite(wanted: Collection[str], ask: Ask) -> Collection[str]:
        # Where the footer counts NaNs, DuckDB answers from it. Its bounds alone leave them out.
        odd = " or ".join(
            f"{column} <= {-LARGEST} or {column} >= {LARGEST}"
            for column, name in items
            if name in wanted
        )
        rows = f"read_parquet({path}, hive_partitioning = false, can_have_nan = true)"
        return wanted if wanted and not ask(f"select 1 from {rows} where {odd} limit 1") else ()

    relation = Relation(
        renamed(sql, items),
        tuple(Column(name, column.family) for column, name in pairs),
        file.label,
        dictionaries=True,
        promising=partial(_promising, [file], pairs),
        ordered=True,
        numbered=renamed(sql, [*items, ("file_row_number + 1", "nbsql_number")])
        if offered
        else None,
        finite=finite,
    )
    return lambda _: relation


def as_one(files: Sequence[File], joined: Relation, reading: Reading) -> Relation:
    """The files' rows by a single scan, if that finds the columns that joining them did.

    To keep the order of a UNION, DuckDB writes its rows on one thread and holds others back.
    """
    sql = _read(files)
    if reading.engine.columns(f"select * from {sql}") != joined.columns:
        return joined
    pairs = [(column, column.name) for column in joined.columns]
    return replace(
        joined, sql=f"(select * from {sql})", promising=partial(_promising, files, pairs)
    )


def _promising(
    files: Sequence[File], named: Sequence[tuple[Column, str]], ask: Ask
) -> dict[str, int | None]:
    """Of many rows in large groups: the texts with small dictionaries, and numbers with no NaN."""
    if duckdb_before(2):  # It casts each row, however small the dictionary.
        return {}
    rows = ask(f"""
        select path_in_schema,
            case when max(chunks) < {_MOST_CHUNKS} then max(stats_distinct_count) end
        from (
            select *, count(*) over () as chunks
            from (select * from parquet_metadata({_paths(files)}) limit {_MOST_CHUNKS})
        )
        group by path_in_schema
        having count(*) = count_if(case type
                when 'BYTE_ARRAY' then
                    data_page_offset - dictionary_page_offset between 1 and {_LARGEST_DICTIONARY}
                else stats_nan_count = 0
            end)
            and sum(num_values) >= {_MANY_ROWS} and avg(num_values) >= {_MANY_ROWS / 50}""")
    found: dict[str, int | None] = dict(rows)
    return {name: found[column.name] for column, name in named if column.name in found}


def _read(files: Sequence[File]) -> str:
    # By name, a column takes its widest type in any file, and not that in the first.
    return f"read_parquet({_paths(files)}, hive_partitioning = false, union_by_name = true)"


def _paths(files: Sequence[File]) -> str:
    return f"[{', '.join(path_literal(file.path) for file in files)}]"
