"""What calamine does not tell of an ods sheet: its merged cells and its percentages."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZipFile, is_zipfile

from nbsql.sources.archives import ZIP_ERRORS
from nbsql.sources.sheets import Range, Sheet, UnreadableError

_CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def is_ods(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return _CONTENT in archive.namelist()


def complete(sheet: Sheet, path: Path, name: str) -> None:
    try:
        with ZipFile(path) as archive, archive.open(_CONTENT) as stream:
            wanted, top = False, 1
            for event, element in iterparse(stream, ("start", "end")):
                if event == "start" and element.tag == f"{_TABLE}table":
                    wanted = element.get(f"{_TABLE}name") == name
                elif event == "end" and element.tag == f"{_TABLE}table-row":
                    if wanted:
                        _complete_row(sheet, element, top)
                        top += _count(element, "rows-repeated")
                    element.clear()
    except (*ZIP_ERRORS, ParseError, ValueError) as error:
        raise UnreadableError(error) from None


def _complete_row(sheet: Sheet, row: Element, top: int) -> None:
    """Rows or cells that are alike are written once, with their number."""
    left, bottom = 0, top + _count(row, "rows-repeated") - 1
    for cell in row:
        right = left + _count(cell, "columns-repeated") - 1
        down, across = _count(cell, "rows-spanned") - 1, _count(cell, "columns-spanned") - 1
        if down or across:
            sheet.merged.append(Range(top, left, bottom + down, right + across))
        if cell.get(_VALUE_TYPE) == "percentage":
            sheet.mark_percentages(Range(top, left, bottom, right))
        left = right + 1


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
