"""A sheet of a workbook, read as the text that its cells would be in a CSV file."""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from nbsql.core.errors import InputError, did_you_mean
from nbsql.io.read.archives import ZIP_START
from nbsql.io.read.csv.copies import clean_copy
from nbsql.io.read.layout import Layout, find_layout, header_position
from nbsql.io.read.record import Record
from nbsql.io.read.scans import ReadContext, Scan
from nbsql.io.read.shapes import MOST_ROWS, columns_of
from nbsql.io.read.text import File
from nbsql.io.read.workbook import ods, packages, xlsb, xlsx
from nbsql.io.read.workbook.sheets import GLANCE_ROWS, Sheet, Tab, TooLargeError, UnreadableError
from nbsql.relations import Percentage, name_key

#: Empty columns count towards the positions of others only as far as this.
_NEAR_COLUMNS = 256


def scan(file: File, context: ReadContext) -> Scan | None:
    context.options.refuse(file.label, "delimiter", "encoding")
    try:
        with _tabs(file) as tabs:
            if (name := _choose(tabs, file.label, context)) is None:
                return None
            sheet, chosen = tabs[name].read(None), context.options.sheet is None and len(tabs) > 1
        return _scan_sheet(sheet, name, file, context, chosen=chosen)
    except TooLargeError as error:
        raise InputError(
            f"{file.label} has a sheet of more than {error}, the limit for this workbook; "
            "save the table as CSV"
        ) from None
    except UnreadableError as error:
        raise InputError(
            f"{file.label} cannot be read as a workbook ({error}); "
            "fetch it again, or save it as xlsx with no password"
        ) from None


@contextmanager
def _tabs(file: File) -> Iterator[Mapping[str, Tab]]:
    if file.start(4) != ZIP_START:
        from nbsql.io.read.workbook import xls

        yield xls.tabs(file.path)
        return
    readers = {xlsx.WORKBOOK: xlsx.tabs, xlsb.WORKBOOK: xlsb.tabs, ods.CONTENT: ods.tabs}
    with packages.opened(file.path) as package:
        if not (parts := [part for part in readers if part in package]):
            raise UnreadableError("it has no sheets")
        yield readers[parts[0]](package)


def _scan_sheet(
    sheet: Sheet, name: str, file: File, context: ReadContext, *, chosen: bool
) -> Scan | None:
    options = context.options
    skipped, decimal = options.skip or 0, options.decimal or "."
    location = f"{file.label}, sheet {name!r}, row"

    def records() -> Iterator[Record]:
        return _records(sheet, skipped, decimal)

    sheet.fill_down()
    sheet.check_size()
    layout = find_layout(
        list(islice(records(), MOST_ROWS)), options, context.known, location, skipped
    )
    _refuse_uncalculated(sheet, layout.start if layout else skipped, location)
    if layout is None:
        return None
    _fill_across(sheet, layout)
    sheet.even_out_percentages(layout.start)
    relation = clean_copy(records, layout, file.label, context)
    types = _types(sheet, layout)
    # Where every fraction was typed as text, the workbook says nothing of its decimal mark.
    values = (value for row in sheet.rows.values() for value in row.values())
    settled = any(isinstance(value, float) and not value.is_integer() for value in values)
    relation = replace(
        relation,
        columns=tuple(replace(each, cell_types=types[each.name]) for each in relation.columns),
        decimal=decimal if settled else None,
        assumed=(f"sheet {name!r}",) * chosen + relation.assumed,
    )
    return lambda _: relation


def _choose(tabs: Mapping[str, Tab], label: str, context: ReadContext) -> str | None:
    """The sheet asked for, or else the first whose header has the most names that are expected."""
    if (typed := context.options.sheet) is not None:
        for name in tabs:
            if name_key(name) == name_key(str(typed)):
                return name
        raise InputError(f"{label} has no sheet {typed!r}{did_you_mean(str(typed), list(tabs))}")
    visible = [name for name, tab in tabs.items() if tab.visible]
    if len(visible) == 1:
        return visible[0]
    headers, columns = {}, {}
    for name in visible:
        glance = tabs[name].read(GLANCE_ROWS)
        glance.check_size()
        if rows := list(islice(_records(glance, context.options.skip or 0, "."), GLANCE_ROWS)):
            header = rows[header_position(rows, context.known)]
            headers[name] = set(map(name_key, header.cells)) - {""}
            columns[name] = columns_of([list(map(name_key, row.cells)) for row in rows])

    def describes_another(name: str) -> bool:
        """One of its columns lists the names of another sheet, once each."""
        return any(
            sum(column.count(key) == 1 for key in header) >= max(2, min(len(header) / 2, 10))
            for other, header in headers.items()
            for column in columns[name]
            if other != name
        )

    return max(
        headers,
        key=lambda name: (len(context.known & headers[name]), not describes_another(name)),
        default=None,
    )


def _positions(sheet: Sheet) -> list[int]:
    near = range(min(max(sheet.columns, default=0), _NEAR_COLUMNS))
    return sorted({*near, *sheet.columns})


def _records(sheet: Sheet, skipped: int, decimal: str) -> Iterator[Record]:
    positions = _positions(sheet)
    for number, row in sorted(sheet.rows.items()):
        if number > skipped:
            texts = [_text(row[at], decimal) if at in row else "" for at in positions]
            yield Record(number, texts, number)


def _refuse_uncalculated(sheet: Sheet, start: int, location: str) -> None:
    for number, cell in sheet.uncalculated:
        if number >= start:
            raise InputError(
                f"{location} {number}: the formula in cell {cell} has no stored value; "
                "recalculate the workbook in a spreadsheet program, and save it"
            )


def _fill_across(sheet: Sheet, layout: Layout) -> None:
    """Only below the header: a title that filled its row would look like one."""
    named = [at for n, at in enumerate(_positions(sheet)) if n not in layout.optional]
    for area in sheet.merged:
        if area.top > layout.start and area.left in sheet.rows.get(area.top, ()):
            if area.left <= named[0] < named[-1] <= area.right:
                raise InputError(
                    f"{layout.location} {area.top}: a cell that is merged across the table is a "
                    "heading or a note, not data; delete the row"
                )
            sheet.fill_across(area)
    if sheet.merged:
        sheet.check_size()


def _types(sheet: Sheet, layout: Layout) -> dict[str, frozenset[type]]:
    rows = [row for number, row in sheet.rows.items() if number > layout.start]
    return {
        name: frozenset(type(row[at]) for row in rows if at in row)
        for name, at in zip(layout.names, _positions(sheet), strict=False)
    }


def _text(cell: object, decimal: str) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).lower()
        case Percentage():
            # As a decimal, since 0.07 * 100 is not 7.
            return f"{Decimal(repr(cell)).scaleb(2).normalize():f}%".replace(".", decimal)
        case float():
            # A workbook keeps every number as a double.
            whole = cell.is_integer() and abs(cell) < 1e18
            return str(int(cell)) if whole else repr(cell).replace(".", decimal)
        case dt.datetime() if cell.time() == dt.time():
            return str(cell.date())
    return str(cell)
