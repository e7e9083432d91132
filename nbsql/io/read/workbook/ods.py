"""The sheets of an ods workbook, streamed from its XML."""

import datetime as dt
import re
from collections.abc import Iterator
from copy import copy
from functools import partial
from xml.etree.ElementTree import Element, iterparse

from nbsql.io.read.limits import MAX_COLUMNS
from nbsql.io.read.workbook.packages import Package
from nbsql.io.read.workbook.sheets import GLANCE_ROWS, Range, Sheet, Tab, TooLargeError
from nbsql.relations import Percentage

CONTENT = "content.xml"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_LIBRE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_SPACES = 32_767


def tabs(package: Package) -> dict[str, Tab]:
    """All sheets are in one part, so one pass finds them and keeps the first rows of each."""
    glances: dict[str, list[Element]] = {}
    visible, hidden_styles = {}, set()

    def read(name: str, most: int | None) -> Sheet:
        rows = iter(glances[name]) if most else _rows(package, name)
        return _sheet(rows, package.file_bytes)

    for element in _walk(package):
        if element.tag == f"{_STYLE}style":
            if any(each.get(f"{_TABLE}display") == "false" for each in element):
                hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table":
            name, filled = element.attrib[f"{_TABLE}name"], 0
            visible[name] = element.get(f"{_TABLE}style-name") not in hidden_styles
            glances[name] = []
        elif glances and filled < GLANCE_ROWS:
            glances[name].append(copy(element))
            filled += any(len(cell) or cell.get(f"{_OFFICE}value-type") for cell in element)
    return {name: Tab(shown, partial(read, name)) for name, shown in visible.items()}


def _walk(package: Package) -> Iterator[Element]:
    """Each style, each sheet as it starts, and each row, which is emptied once it has been seen."""
    table, whole = f"{_TABLE}table", (f"{_STYLE}style", f"{_TABLE}table-row")
    with package.open(CONTENT) as stream:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                if element.tag == table:
                    yield element
            elif element.tag in whole:
                yield element
                element.clear()


def _rows(package: Package, name: str) -> Iterator[Element]:
    wanted = False
    for element in _walk(package):
        if element.tag == f"{_TABLE}table":
            if wanted:
                return
            wanted = element.get(f"{_TABLE}name") == name
        elif wanted:
            yield element


def _sheet(rows: Iterator[Element], file_bytes: int) -> Sheet:
    """Rows or cells that are alike are written once, with their number."""
    sheet, top = Sheet(file_bytes), 1
    for row in rows:
        cells: dict[int, object] = {}
        left, times = 0, _count(row, "rows-repeated")
        for cell in row:
            end = left + _count(cell, "columns-repeated")
            down, across = _count(cell, "rows-spanned") - 1, _count(cell, "columns-spanned") - 1
            if down or across:
                sheet.merged.append(Range(top, left, top + times - 1 + down, end - 1 + across))
            if (value := _value(cell)) != "":
                if end > MAX_COLUMNS:
                    raise TooLargeError(f"{MAX_COLUMNS:,} columns")
                cells.update(dict.fromkeys(range(left, end), value))
            left = end
        sheet.add(top, cells, times)
        top += times
    return sheet


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _value(cell: Element) -> object:
    stored = cell.attrib
    match "error" if cell.get(_LIBRE_TYPE) == "error" else cell.get(f"{_OFFICE}value-type"):
        case "error":
            return ""
        case "percentage":
            return Percentage(stored[f"{_OFFICE}value"])
        case "float" | "currency":
            number = float(stored[f"{_OFFICE}value"])
            shown = cell.findtext(f"{_TEXT}p", "")
            padded = re.fullmatch(r"0[0-9]+", shown) and float(shown) == number
            return shown if padded else number
        case "boolean":
            return stored[f"{_OFFICE}boolean-value"].lower() in ("true", "1")
        case "date":
            return dt.datetime.fromisoformat(stored[f"{_OFFICE}date-value"]).replace(tzinfo=None)
        case "time":
            return _time(stored[f"{_OFFICE}time-value"])
    return cell.get(f"{_OFFICE}string-value") or "\n".join(map(_text, cell.findall(f"{_TEXT}p")))


def _time(stored: str) -> object:
    if not (match := _DURATION.fullmatch(stored)):
        return stored
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    span = dt.timedelta(days, seconds, minutes=minutes, hours=hours) * (-1 if match[1] else 1)
    return span if span.days else (dt.datetime.min + span).time()


def _text(element: Element) -> str:
    if blank := _BLANKS.get(element.tag):
        if (count := int(element.get(f"{_TEXT}c", 1))) > _MOST_SPACES:
            raise TooLargeError(f"{_MOST_SPACES:,} spaces in a row")
        return blank * count
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
