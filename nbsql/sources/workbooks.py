"""A sheet of a workbook, read as the text that its cells would be in a CSV file."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from nbsql.errors import InputError, did_you_mean
from nbsql.relations import name_key
from nbsql.sources.copies import clean_copy
from nbsql.sources.layout import find_layout
from nbsql.sources.records import Record
from nbsql.sources.scans import Reading, Scan
from nbsql.sources.text import File

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_SAMPLE_ROWS = 1000
Cells = Sequence[Sequence[object]]


def scan(file: File, reading: Reading) -> Scan | None:
    from python_calamine import CalamineError, CalamineWorkbook

    options = reading.options
    options.refuse(file.label, "delimiter", "encoding")
    try:
        with file.path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            name, cells = _sheet(book, file.label, reading)
            chosen = options.sheet is None and len(book.sheet_names) > 1
    except CalamineError as error:
        raise InputError(
            f"{file.label} cannot be read as a workbook ({error}); "
            "unzip it if it is an archive, or save it again as xlsx with no password"
        ) from None
    skipped, decimal = options.skip or 0, options.decimal or "."

    def records() -> Iterator[Record]:
        for number, row in enumerate(cells[skipped:], skipped + 1):
            texts = [_text(cell, decimal) for cell in row]
            yield Record(number, texts if any(texts) else [], number)

    head = list(islice((record for record in records() if record.cells), _SAMPLE_ROWS))
    place = f"{file.label}, sheet {name!r}, row"
    layout = find_layout(head, options, reading.known, place, skipped)
    if layout is None:
        return None
    relation = clean_copy(records, layout, file.label, reading)
    assumed = (f"sheet {name!r}",) * chosen + relation.assumed
    # Where every fraction was typed as text, the workbook says nothing of its decimal mark.
    settled = any(type(cell) is float and not cell.is_integer() for row in cells for cell in row)
    return lambda _: replace(relation, decimal=decimal if settled else None, assumed=assumed)


def _sheet(book: "CalamineWorkbook", label: str, reading: Reading) -> tuple[str, Cells]:
    """The sheet asked for; else the first with a name that is expected; else the first in use."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    def cells(name: str) -> Cells:
        return book.get_sheet_by_name(name).to_python(skip_empty_area=False)

    if (typed := reading.options.sheet) is not None:
        for name in book.sheet_names:
            if name_key(name) == name_key(str(typed)):
                return name, cells(name)
        raise InputError(
            f"{label} has no sheet {typed!r}{did_you_mean(str(typed), book.sheet_names)}"
        )
    first: tuple[str, Cells] = ("", [])
    for sheet in book.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible or sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        rows = cells(sheet.name)
        top = {name_key(str(cell)) for row in rows[:30] for cell in row}
        if rows and reading.known <= top:
            return sheet.name, rows
        if not first[1]:
            first = sheet.name, rows
    return first


def _text(cell: object, decimal: str) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).lower()
        case float():
            # A workbook keeps every number as a double.
            whole = cell.is_integer() and abs(cell) < 1e18
            return str(int(cell)) if whole else repr(cell).replace(".", decimal)
        case dt.datetime() if cell.time() == dt.time():
            return str(cell.date())
    return str(cell)
