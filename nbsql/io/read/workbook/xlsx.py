"""The sheets of an xlsx workbook, streamed from their XML."""

import datetime as dt
import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from xml.etree.ElementTree import Element

from nbsql.io.read.workbook.cell_formats import Styles
from nbsql.io.read.workbook.packages import Package, local
from nbsql.io.read.workbook.sheets import Range, Sheet, Tab

WORKBOOK = "xl/workbook.xml"
_DIGITS = "0123456789"
_TRUE = ("1", "true")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def tabs(package: Package) -> dict[str, Tab]:
    return _XlsxBook(package).tabs()


class _XlsxBook:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._settings: dict[str, str] = {}
        for element in package.elements(WORKBOOK, "workbookPr", "calcPr"):
            self._settings |= element.attrib

    def tabs(self) -> dict[str, Tab]:
        found = {}
        for sheet in self._package.elements(WORKBOOK, "sheet"):
            [link] = (value for key, value in sheet.items() if key.endswith("}id"))
            kind, part = self._package.links[link]
            if kind == "worksheet":
                visible = sheet.get("state", "visible") == "visible"
                found[sheet.attrib["name"]] = Tab(visible, partial(self._sheet, part))
        return found

    def _of_kind(self, kind: str, *tags: str) -> Iterator[Element]:
        for part in self._package.of_kind(kind):
            yield from self._package.elements(part, *tags)

    @cached_property
    def _styles(self) -> Styles:
        codes: dict[int, str] = {}
        numbers = []
        for group in self._of_kind("styles", "numFmts", "cellXfs"):
            if local(group.tag) == "numFmts":
                codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in group}
            else:
                numbers = [int(style.get("numFmtId", 0)) for style in group]
        return Styles(numbers, codes, from_1904=self._settings.get("date1904") in _TRUE)

    @cached_property
    def _strings(self) -> list[str]:
        return list(map(_string, self._of_kind("sharedStrings", "si")))

    def _sheet(self, part: str, most: int | None) -> Sheet:
        sheet, number = Sheet(self._package.file_bytes), 0
        formulas: list[tuple[int, str, str | None]] = []
        for element in self._package.elements(part, "row", "mergeCell"):
            if local(element.tag) == "mergeCell":
                corners = element.attrib["ref"].split(":")
                sheet.merged.append(Range(*_coordinates(corners[0]), *_coordinates(corners[-1])))
                continue
            number = int(element.get("r") or number + 1)
            sheet.add(number, dict(self._cells(element, number, formulas)))
            if len(sheet.rows) == most:
                break
        # Libraries that cannot calculate store 0 or nothing, and ask the spreadsheet to do it.
        put_off = self._settings.get("fullCalcOnLoad") in _TRUE
        stand_ins = put_off and all(stored in (None, "0") for _, _, stored in formulas)
        sheet.uncalculated = [(n, at) for n, at, stored in formulas if stand_ins or stored is None]
        return sheet

    def _cells(
        self, row: Element, number: int, formulas: list[tuple[int, str, str | None]]
    ) -> Iterator[tuple[int, object]]:
        column = -1
        for cell in row:
            reference, kind = cell.get("r"), cell.get("t", "n")
            column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
            stored, formula = None, False
            for child in cell:
                if (tag := local(child.tag)) == "v":
                    stored = child.text or ("" if kind == "str" else None)
                elif tag == "is":
                    stored = _string(child)
                elif tag == "f":
                    formula = True
            if formula:
                formulas.append((number, reference or f"{column + 1}", stored))
            # An error, such as #N/A, is a missing value.
            if stored and kind != "e" and (value := self._value(stored, kind, cell)) != "":
                yield column, value

    def _value(self, stored: str, kind: str, cell: Element) -> object:
        match kind:
            case "n":
                return self._styles.value(float(stored), int(cell.get("s") or 0))
            case "s":
                return self._strings[int(stored)]
            case "b":
                return stored in _TRUE
            case "d" if "-" in stored:
                return dt.datetime.fromisoformat(stored).replace(tzinfo=None)
        return stored


def _string(item: Element) -> str:
    """Plain text or runs of it, without the phonetic guides that may follow."""
    runs = (run for run in item if local(run.tag) != "rPh")
    text = "".join(e.text or "" for run in runs for e in run.iter() if local(e.tag) == "t")
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


@cache
def _column(letters: str) -> int:
    return sum((ord(c) - 64) * 26**power for power, c in enumerate(letters.upper()[::-1])) - 1


def _coordinates(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :]), _column(letters)
