"""The sheets of an xlsx workbook, streamed from their XML.

Calamine, which reads the other kinds, tells neither a cell's format nor whether it is a formula,
and holds every empty cell up to the last that is used.
"""

import datetime as dt
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZipFile, is_zipfile

from nbsql.sources.archives import ZIP_ERRORS
from nbsql.sources.cell_formats import BUILT_IN, meaning
from nbsql.sources.sheets import Range, Sheet, Tab, UnreadableError

_WORKBOOK = "xl/workbook.xml"
_DIGITS = "0123456789"
_TRUE = ("1", "true")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def is_xlsx(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return _WORKBOOK in archive.namelist()


@contextmanager
def tabs(path: Path) -> Iterator[Mapping[str, Tab]]:
    try:
        with ZipFile(path) as archive:
            yield _Book(archive).tabs()
    except (*ZIP_ERRORS, ParseError, LookupError, ValueError, OverflowError) as error:
        raise UnreadableError(error) from None


class _Book:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower(): name for name in archive.namelist()}
        #: The kind and the path of each part, by its identifier.
        self._parts = {
            link.get("Id"): (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/"),
            )
            for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        self._settings: dict[str, str] = {}
        for element in self._elements(_WORKBOOK, "workbookPr", "calcPr"):
            self._settings |= element.attrib
        self._meanings = [
            meaning(code, from_1904=self._settings.get("date1904") in _TRUE)
            for code in self._formats()
        ]

    def tabs(self) -> dict[str, Tab]:
        found = {}
        for sheet in self._elements(_WORKBOOK, "sheet"):
            [link] = (value for key, value in sheet.items() if key.endswith("}id"))
            kind, part = self._parts[link]
            if kind == "worksheet":
                visible = sheet.get("state", "visible") == "visible"
                found[sheet.attrib["name"]] = Tab(visible, partial(self._sheet, part))
        return found

    def _elements(self, part: str, *tags: str) -> Iterator[Element]:
        """Each is emptied once it has been seen."""
        with self._archive.open(self._members[part.lower()]) as stream:
            for _, element in iterparse(stream):
                if _local(element.tag) in tags:
                    yield element
                    element.clear()

    def _of_kind(self, kind: str, *tags: str) -> Iterator[Element]:
        for its_kind, part in self._parts.values():
            if its_kind == kind and part.lower() in self._members:
                yield from self._elements(part, *tags)

    def _formats(self) -> list[str]:
        """The number format of each style."""
        codes, numbers = dict(BUILT_IN), []
        for group in self._of_kind("styles", "numFmts", "cellXfs"):
            if _local(group.tag) == "numFmts":
                codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in group}
            else:
                numbers = [int(style.get("numFmtId", 0)) for style in group]
        return [codes.get(number, "") for number in numbers]

    @cached_property
    def _strings(self) -> list[str]:
        return list(map(_string, self._of_kind("sharedStrings", "si")))

    def _sheet(self, part: str, most: int | None) -> Sheet:
        sheet, number = Sheet(), 0
        formulas: list[tuple[int, str, str | None]] = []
        for element in self._elements(part, "row", "mergeCell"):
            if _local(element.tag) == "mergeCell":
                corners = element.attrib["ref"].split(":")
                sheet.merged.append(Range(*_place(corners[0]), *_place(corners[-1])))
                continue
            number = int(element.get("r") or number + 1)
            if cells := dict(self._cells(element, number, formulas)):
                sheet.rows[number] = cells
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
                if (tag := _local(child.tag)) == "v":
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
                style = int(cell.get("s") or 0)
                read = self._meanings[style] if style < len(self._meanings) else None
                return read(float(stored)) if read else float(stored)
            case "s":
                return self._strings[int(stored)]
            case "b":
                return stored in _TRUE
            case "d" if "-" in stored:
                return dt.datetime.fromisoformat(stored).replace(tzinfo=None)
        return stored


def _string(item: Element) -> str:
    """Plain text or runs of it, without the phonetic guides that may follow."""
    runs = (run for run in item if _local(run.tag) != "rPh")
    text = "".join(e.text or "" for run in runs for e in run.iter() if _local(e.tag) == "t")
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


@cache
def _local(tag: str) -> str:
    """Strict and transitional workbooks have the same tags in different namespaces."""
    return tag.rpartition("}")[2]


@cache
def _column(letters: str) -> int:
    return sum((ord(c) - 64) * 26**power for power, c in enumerate(letters.upper()[::-1])) - 1


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :]), _column(letters)
