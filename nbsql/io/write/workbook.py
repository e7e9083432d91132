"""Rows as a sheet of an xlsx workbook, in which no value changes or runs as a formula."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from nbsql.core.errors import InputError
from nbsql.dialects import DUCKDB
from nbsql.engines import LocalEngine
from nbsql.relations import Column, Percentage

MAX_ROWS, MAX_COLUMNS, MAX_TEXT = 1_048_575, 16_384, 32_767
# Spreadsheets keep 15 digits, so a longer key would be rounded.
_MAX_DIGITS = 15
_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?(e[-+][0-9]+)?")
_WAY_OUT = "write .csv or .parquet instead"


def write_workbook(engine: LocalEngine, select: str, path: Path, passed: Sequence[Column]) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    types = {column.name: column.cell_types for column in passed}
    columns = tuple(
        replace(column, cell_types=types.get(column.name, frozenset()))
        for column in engine.columns(select)
    )
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"xlsx holds {MAX_COLUMNS:,} columns, not {len(columns):,}; {_WAY_OUT}")
    # DuckDB counts the rows in a moment, where writing a million of them takes minutes.
    limited = f"select * from ({select}) limit {MAX_ROWS + 1}"
    with engine.temporary(limited) as table, engine.scratch() as scratch:
        if engine.rows(f"select count(*) from {table}")[0][0] > MAX_ROWS:
            raise InputError(f"xlsx holds {MAX_ROWS:,} rows, and there are more; {_WAY_OUT}")
        settings = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
        book = xlsxwriter.Workbook(str(path), settings)
        sheet = _Sheet(book, columns)
        try:
            for batch in engine.batches(f"select {', '.join(map(_fetched, columns))} from {table}"):
                for row in batch:
                    sheet.append(row)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.release()


def _fetched(column: Column) -> str:
    """Dates come as text too, since Python needs a further package for one with a time zone."""
    name = DUCKDB.identifier(column.name)
    return DUCKDB.cast(name, "text") if column.family in ("date", "other") else name


class _Sheet:
    def __init__(self, book: Any, columns: tuple[Column, ...]) -> None:
        self._sheet, self._columns, self._row = book.add_worksheet(), columns, 0
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._time = book.add_format({"num_format": "hh:mm:ss"})
        self._percent = book.add_format({"num_format": "0.00%"})
        self._sheet.freeze_panes(1, 0)
        for position, column in enumerate(columns):
            width = 20 if _has_dates(column) else min(max(len(column.name) + 2, 10), 40)
            self._sheet.set_column(position, position, width)
            self._text(position, column.name)

    def append(self, row: tuple[Any, ...]) -> None:
        self._row += 1
        for position, value in enumerate(row):
            if value is None:
                continue
            column = self._columns[position]
            if column.cell_types and isinstance(value, str):
                value = _as_it_was(value, column.cell_types)
            if isinstance(value, bool):
                self._sheet.write_boolean(self._row, position, value)
            elif isinstance(value, Percentage):
                self._sheet.write_number(self._row, position, value, self._percent)
            elif _fits_a_number(value):
                self._sheet.write_number(self._row, position, float(value))
            elif isinstance(value, dt.time):
                self._sheet.write_datetime(self._row, position, value, self._time)
            elif _has_dates(column) and isinstance(value, str) and (moment := _moment(value)):
                style = self._moment if " " in value else self._day
                self._sheet.write_datetime(self._row, position, moment, style)
            else:
                self._text(position, str(value))

    def _text(self, position: int, text: str) -> None:
        if len(text) > MAX_TEXT:
            raise InputError(
                f"row {self._row:,} has {len(text):,} characters in "
                f"{self._columns[position].name!r}, and an xlsx cell holds {MAX_TEXT:,}; {_WAY_OUT}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and write it unescaped.
            self._sheet.write_rich_string(self._row, position, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(self._row, position, text)

    def release(self) -> None:
        """Close the file of rows, which XlsxWriter leaves open if the workbook is abandoned."""
        self._sheet.row_data_fh.close()


def _has_dates(column: Column) -> bool:
    return column.family == "date" or not column.cell_types.isdisjoint({dt.date, dt.datetime})


def _as_it_was(text: str, types: frozenset[type]) -> object:
    """A workbook's cell, back from the text that it was read as. No other spelling is changed."""
    if bool in types and text in ("true", "false"):
        return text == "true"
    if dt.time in types and re.fullmatch(r"([01]\d|2[0-3])(:[0-5]\d){2}", text, re.ASCII):
        return dt.time.fromisoformat(text)
    if Percentage in types and text.endswith("%") and _NUMBER.fullmatch(text[:-1]):
        return Percentage(Decimal(text[:-1].replace(",", ".")).scaleb(-2))
    if not types.isdisjoint({int, float}) and _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        spelt = str(int(number)) if number.is_integer() and abs(number) < 1e18 else repr(number)
        return number if spelt == (text if str in types else text.replace(",", ".")) else text
    return text


def _fits_a_number(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return len(str(abs(value))) <= _MAX_DIGITS
    return isinstance(value, Decimal) and len(value.normalize().as_tuple().digits) <= _MAX_DIGITS


def _moment(text: str) -> dt.datetime | None:
    """A date that a spreadsheet can hold: it has no time zones, and its calendar starts in 1900."""
    try:
        moment = dt.datetime.fromisoformat(text)
    except ValueError:
        return None
    fits = moment.year > 1900 and not moment.tzinfo and not moment.microsecond
    return moment if fits and text in (str(moment), str(moment.date())) else None
