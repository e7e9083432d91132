"""Parquet, as a plain scan: DuckDB's dictionary vectors and pushdown stay in play."""

from nbsql.errors import Error, InputError
from nbsql.relations import Column, Relation
from nbsql.sources.options import LAYOUT
from nbsql.sources.scans import Reading, Scan, column_names, path_literal, quote, renamed
from nbsql.sources.text import File


def scan(file: File, reading: Reading) -> Scan:
    reading.options.refuse(file.label, *LAYOUT, "delimiter", "encoding", "sheet")
    path = path_literal(file.path)
    sql = f"read_parquet({path}, hive_partitioning = false)"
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
    # DuckDB offers this column unless the file has its own of that name.
    offered = all(column.name.lower() != "file_row_number" for column in found)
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
