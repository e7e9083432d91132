"""Weka's ARFF: the names of the attributes, and then rows with commas between their values."""

import re
from collections.abc import Iterator

from nbsql.core.errors import InputError
from nbsql.io.read.csv.copies import clean_copy
from nbsql.io.read.layout import Layout
from nbsql.io.read.options import LAYOUT
from nbsql.io.read.record import Record
from nbsql.io.read.scans import ReadContext, Scan, column_names
from nbsql.io.read.shapes import FirstRows
from nbsql.io.read.text import File, as_utf8

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|(?!['"{{])[^,\t%]*+) *([,\t]|%.*|$)""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def scan(file: File, context: ReadContext) -> Scan:
    context.options.refuse(file.label, *LAYOUT, "delimiter", "sheet")
    file, location = as_utf8(file, context), f"{file.label}, line"

    def lines() -> Iterator[tuple[int, str]]:
        numbered = enumerate(map(str.strip, file.lines()), 1)
        return ((number, line) for number, line in numbered if line and line[0] != "%")

    start = next((number for number, line in lines() if line.lower().startswith("@data")), 0)
    declared = (_ATTRIBUTE.match(line) for number, line in lines() if number < start)
    names = column_names((_text(match[1]) for match in declared if match), file.label)
    if not names:
        raise InputError(f"{file.label} is not whole ARFF: it needs @attribute lines, then @data")

    def records() -> Iterator[Record]:
        for number, line in lines():
            if number > start:
                yield Record(number, _cells(line, f"{location} {number}"), number)

    layout = Layout(location, tuple(names), frozenset(), (), start, FirstRows([]))
    relation = clean_copy(records, layout, file.label, context)
    return lambda _: relation


def _cells(line: str, where: str) -> list[str]:
    cells, position = [], 0
    while match := _VALUE.match(line, position):
        value, position = match[1].strip(), match.end()
        cells.append("" if value == "?" else _text(value))
        if match[2] not in (",", "\t"):
            return cells
    raise InputError(
        f"{where}: this ARFF row is sparse or weighted, or has an open quote; save the file as CSV"
    )


def _text(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
