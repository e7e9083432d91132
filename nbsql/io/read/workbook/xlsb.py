"""The sheets of an xlsb workbook, streamed from the records that [MS-XLSB] defines."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, partial
from io import BufferedReader
from struct import pack, unpack, unpack_from
from typing import IO

from nbsql.io.read.workbook.cell_formats import Styles
from nbsql.io.read.workbook.packages import Package
from nbsql.io.read.workbook.sheets import Range, Sheet, Tab

WORKBOOK = "xl/workbook.bin"


class _Kind(IntEnum):
    ROW = 0
    SHORT_NUMBER = 2
    BOOLEAN = 4
    NUMBER = 5
    TEXT = 6
    SHARED_TEXT = 7
    FORMULA_TEXT = 8
    FORMULA_NUMBER = 9
    FORMULA_BOOLEAN = 10
    STRING = 19
    FORMAT = 44
    STYLE = 47
    RICH_TEXT = 62
    SETTINGS = 153
    SHEET = 156
    MERGED = 176
    CELL_STYLES = 617
    END_OF_CELL_STYLES = 618


def tabs(package: Package) -> dict[str, Tab]:
    return _XlsbBook(package).tabs()


class _XlsbBook:
    def __init__(self, package: Package) -> None:
        self._package = package

    def tabs(self) -> dict[str, Tab]:
        found = {}
        for kind, data in self._records(WORKBOOK):
            if kind == _Kind.SHEET and (link := _text(data, 8)):
                its_kind, part = self._package.links[link]
                if its_kind == "worksheet":
                    name = _text(data, 12 + 2 * len(link))
                    found[name] = Tab(not data[0], partial(self._sheet, part))
        return found

    def _records(self, *parts: str) -> Iterator[tuple[int, bytes]]:
        for part in parts:
            with BufferedReader(self._package.open(part)) as stream:  # type: ignore[type-var]
                while stream.peek(1):
                    yield _varying(stream), stream.read(_varying(stream))

    @cached_property
    def _styles(self) -> Styles:
        codes, numbers, of_cells = {}, [], False
        for kind, data in self._records(*self._package.of_kind("styles")):
            if kind == _Kind.FORMAT:
                codes[unpack_from("<H", data)[0]] = _text(data, 2)
            elif kind in (_Kind.CELL_STYLES, _Kind.END_OF_CELL_STYLES):
                of_cells = kind == _Kind.CELL_STYLES
            elif kind == _Kind.STYLE and of_cells:
                numbers.append(unpack_from("<H", data, 2)[0])
        flags = (data[0] for kind, data in self._records(WORKBOOK) if kind == _Kind.SETTINGS)
        return Styles(numbers, codes, from_1904=any(each & 1 for each in flags))

    @cached_property
    def _strings(self) -> list[str]:
        records = self._records(*self._package.of_kind("sharedStrings"))
        return [_text(data, 1) for kind, data in records if kind == _Kind.STRING]

    def _sheet(self, part: str, most: int | None) -> Sheet:
        sheet, number = Sheet(self._package.file_bytes), 0
        cells: dict[int, object] = {}
        for kind, data in self._records(part):
            if kind == _Kind.ROW:
                sheet.add(number, cells)
                number, cells = unpack_from("<I", data)[0] + 1, {}
                if len(sheet.rows) == most:
                    break
            elif kind == _Kind.MERGED:
                top, bottom, left, right = unpack_from("<4I", data)
                sheet.merged.append(Range(top + 1, left, bottom + 1, right))
            elif (value := self._value(kind, data)) != "":
                cells[unpack_from("<I", data)[0]] = value
        sheet.add(number, cells)
        return sheet

    def _value(self, kind: int, data: bytes) -> object:
        """A cell's record has its column, its style and then its value. An error has none."""
        match kind:
            case _Kind.NUMBER | _Kind.FORMULA_NUMBER:
                number = unpack_from("<d", data, 8)[0]
            case _Kind.SHORT_NUMBER:
                number = _short_number(unpack_from("<i", data, 8)[0])
            case _Kind.SHARED_TEXT:
                return self._strings[unpack_from("<I", data, 8)[0]]
            case _Kind.TEXT | _Kind.FORMULA_TEXT | _Kind.RICH_TEXT:
                return _text(data, 8 + (kind == _Kind.RICH_TEXT))
            case _Kind.BOOLEAN | _Kind.FORMULA_BOOLEAN:
                return bool(data[8])
            case _:
                return ""
        return self._styles.value(number, int.from_bytes(data[4:7], "little"))


def _varying(stream: IO[bytes]) -> int:
    """Seven bits to a byte, whose eighth says that another follows."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def _text(data: bytes, start: int) -> str:
    """A length of -1 stands for no text."""
    end = start + 4 + 2 * max(unpack_from("<i", data, start)[0], 0)
    return data[start + 4 : end].decode("utf-16-le")


def _short_number(bits: int) -> float:
    """Thirty bits of an integer or of a double. Two more say which, and whether in hundredths."""
    number = float(bits >> 2 if bits & 2 else unpack("<d", pack("<4xi", bits & ~3))[0])
    return number / 100 if bits & 1 else number
