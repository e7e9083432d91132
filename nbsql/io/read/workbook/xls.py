"""The sheets of an xls workbook, by xlrd, which tells formats and holds no empty corner."""

import io
from functools import partial
from pathlib import Path

import xlrd

from nbsql.io.read.workbook.cell_formats import Styles
from nbsql.io.read.workbook.sheets import Range, Sheet, Tab, UnreadableError


def tabs(path: Path) -> dict[str, Tab]:
    content = path.read_bytes()
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            # Some libraries write streams that overlap, which Excel accepts.
            ignore_workbook_corruption=True,
        )
    except Exception as error:  # xlrd meets damage with whatever its parsing then raises.
        raise UnreadableError(error) from None
    styles = Styles(
        [style.format_key for style in book.xf_list],
        {key: each.format_str for key, each in book.format_map.items() if each.format_str},
        from_1904=bool(book.datemode),
    )
    return {
        each.name: Tab(not each.visibility, partial(_sheet, each, styles, len(content)))
        for each in book.sheets()
    }


def _sheet(found: "xlrd.sheet.Sheet", styles: Styles, file_bytes: int, most: int | None) -> Sheet:
    sheet = Sheet(file_bytes)
    for row in range(found.nrows):
        cells: dict[int, object] = {}
        for at, kind in enumerate(found.row_types(row)):
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                number = float(found.cell_value(row, at))
                cells[at] = styles.value(number, found.cell_xf_index(row, at))
            elif kind == xlrd.XL_CELL_BOOLEAN:
                cells[at] = bool(found.cell_value(row, at))
            elif kind == xlrd.XL_CELL_TEXT and (text := found.cell_value(row, at)):
                cells[at] = text
        sheet.add(row + 1, cells)
        if len(sheet.rows) == most:
            break
    for above, bottom, left, past in found.merged_cells:
        sheet.merged.append(Range(above + 1, left, bottom, past - 1))
    return sheet
