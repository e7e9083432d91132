"""The rows that a macro's caller names: a table, or a file that plain SQL reads as nbsql does."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.core.spec import Link, Spec
from nbsql.dialects import Dialect, Sql

_LOAD = "bring it in with nbsql load, and give the table's name"
_CSV = "[.]csv([.](gz|zst))?$"
_OTHER_FILES = "[.](csv|tsv|txt|json|jsonl|ndjson|xlsx)([.](gz|zst))?$"
#: Left to guess, DuckDB would make false of F and 3.75 of 3.750, and would skip lines.
_AS_WRITTEN = "header = true, all_varchar = true, skip = 0, comment = '', hive_partitioning = false"
#: Where the caller's argument goes in a statement.
_NAME = "<nbsql_table>"
_ROWS = f"""read_csv({_NAME}, {_AS_WRITTEN}, delim = ',', quote = '"', escape = '"')"""


def for_macros(dialect: Dialect) -> Dialect:
    """With failures that name the remedy for a file, whose decimal mark a macro cannot settle."""
    hint = dialect.literal(f"; if this is a file, {_LOAD}")
    return replace(dialect, phrases={**dialect.phrases, "fail": f"error({{0}} || {hint})"})


def named_rows(dialect: Dialect, reader: Spec | Link | None, name: str = "nbsql_table") -> Sql:
    """What follows FROM. The statement is chosen as the macro is bound, by the name's ending."""
    literal = dialect.literal
    refusal = literal(f"nbsql: a macro could misread this file; {_LOAD}: ")
    cases = {
        _CSV: literal(_plain_csv(dialect, reader.columns) if reader else f"from {_ROWS}"),
        _OTHER_FILES: Sql(f"error({refusal} || {name})"),
    }
    if reader and any(column.decimal == "," for column in reader.inputs):
        del cases[_CSV]
    whens = "".join(
        f" when regexp_matches({name}, {literal(ending)}, 'i') then {select}"
        for ending, select in cases.items()
    )
    table = literal(f"from {dialect.render('macro_table').replace('nbsql_table', _NAME)}")
    quoted = f"'''' || replace({name}, '''', '''''') || ''''"
    return Sql(f"query(replace(case{whens} else {table} end, {literal(_NAME)}, {quoted}))")


def _plain_csv(dialect: Dialect, columns: Sequence[str]) -> str:
    """A file of commas. Its first line is checked first, as the name of a single column."""
    literal = dialect.literal
    wanted = ",".join(columns)
    has_all = f"list_has_all({_fields('nbsql_line')}, {_fields(literal(wanted))})"
    refusal = literal(
        "nbsql: the first line lacks the model's columns, with commas between; "
        f"check the file, or {_LOAD}: "
    )
    # error() is not allowed here, but a cast that fails quotes its text.
    checked = f"case when {has_all} then true else cast({refusal} || nbsql_line as boolean) end"
    lines = f"read_csv({_NAME}, {_AS_WRITTEN}, delim = chr(1), quote = '', strict_mode = false)"
    return (
        f"select null as nbsql_header from (select columns(lambda nbsql_line: {checked})"
        f" from {lines}) where false union all by name select * from {_ROWS}"
    )


def _fields(line: str) -> str:
    return f"""string_split(regexp_replace(lower({line}), '[" ]', '', 'g'), ',')"""
