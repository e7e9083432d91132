"""Text in CSV that a spreadsheet would run gets an apostrophe in front, and so stays text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from nbsql.core.errors import Error
from nbsql.core.notices import note, plural
from nbsql.dialects import DUCKDB
from nbsql.engines import LocalEngine
from nbsql.engines.names import unique_name
from nbsql.relations import Column

#: Amounts, phone numbers and mentions also start with + - or @, so these need more to count.
_AFTER_A_SIGN = (
    r".*[A-Za-z][\w.]*\(",  # a call: @SUM(1)
    r"[A-Z.]+\s+\(",  # and with a space: +SUM (1)
    r".*(\w\||\|.*!)",  # a link to a program: +cmd|' /C calc'!A0
    r".*[\w']!\$?[A-Za-z]{1,3}\$?\d",  # a cell of another sheet: +Pay!B2
    r"\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)",  # a cell: -A1
    r"[\d.]+[+*^&].",  # arithmetic: -2+3
)
#: Python and DuckDB read it alike.
_FORMULA = rf"(?s)^[ \t\r\n]*(=.|[-+@]({'|'.join(_AFTER_A_SIGN)}))"


@contextmanager
def escaped(engine: LocalEngine, select: str) -> Iterator[str]:
    """The SELECT with its formulas escaped. If the block runs it and there were any, a note."""
    columns = engine.columns(select)
    names = [f"'{c.name}" if re.match(_FORMULA, c.name, re.ASCII) else c.name for c in columns]
    # A sequence counts the cells while they are written, which saves a scan.
    counter = unique_name()
    items = (
        f"{_escaped_cell(column, counter)} as {DUCKDB.identifier(name)}"
        for column, name in zip(columns, names, strict=True)
    )
    engine.execute(f"create temporary sequence {counter}")
    try:
        yield f"select {', '.join(items)} from (\n{select}\n) as written"
        [(cells,)] = engine.rows(f"select nextval('{counter}') - 1")
    finally:
        with suppress(Error):
            engine.execute(f"drop sequence {counter}")
    cells += sum(name != column.name for column, name in zip(columns, names, strict=True))
    if cells:
        note(
            f"put ' before {plural(cells, 'cell')} that a spreadsheet would run as a formula; "
            "for a program to read, nbsql too, write them unchanged with --verbatim"
        )


def _escaped_cell(column: Column, counter: str) -> str:
    value = f"written.{DUCKDB.identifier(column.name)}"
    if column.family not in ("text", "other"):
        return value
    text = DUCKDB.cast(value, "text")
    # The first character clears nearly every cell, and the cast the negative numbers.
    return f"""case
        when ascii({text}) > 64 or ascii({text}) between 46 and 60 then {text}
        when try_cast({text} as double) is not null then {text}
        when not regexp_matches({text}, {DUCKDB.literal(_FORMULA)}) then {text}
        when {text} is not null then if(nextval('{counter}') > 0, '''' || {text}, null) end"""
