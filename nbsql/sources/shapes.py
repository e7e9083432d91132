"""Telling headers, units and totals from data, by how a row compares with the rows around it.

Nothing here decides what a value means. A loose idea of a number is enough to see that a row does
not belong.
"""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

from nbsql.sources.records import Record

_NUMBER = re.compile(r"[-+−(]?[$€£]? ?[.,]?\d[\d.,'\s]*(e[-+]?\d+)? ?[%$€£)]?", re.IGNORECASE)
_MISSING = re.compile(
    r"|n\.?/?[ad]\.?|nan|null|none|nil|missing|unknown|[-+]?inf(inity)?|[-–—?.*]+|#.*|<na>|\\n",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"\s*((grand |sub-? ?)?tota(ls?|le|al|ux|is)( geral| general| général)?"
    r"|sum|summe|soma|suma|somme|gesamt(summe|ergebnis)?|average|mean|合計|合计|итого)\s*:?\s*",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\(.*\)|\[.*\]|units?:?", re.IGNORECASE)
_MOST_ROWS = 1000


def may_be_total(cells: Sequence[str]) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, cells), "")))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_word(cell: str) -> bool:
    return not _is_number(cell) and not _MISSING.fullmatch(cell)


def _holds_numbers(cells: Sequence[str]) -> bool:
    return not any(map(_is_word, cells)) and any(map(_is_number, cells))


def _size(number: str) -> float:
    try:
        return abs(float(number.replace(",", ".")))
    except ValueError:
        return float(re.sub(r"\D", "", re.sub(r"[.,]\d{1,2}\D*$", "", number)) or 0)


def _terms(total: str, column: Sequence[str]) -> list[float] | None:
    """The numbers other than 0 in a column, if with either decimal mark they make the total."""
    numbers = [cell for cell in (total, *column) if _is_number(cell)]
    for mark in ".,":
        others = re.compile(rf"[^-\d{mark}]")
        try:
            whole, *parts = (float(others.sub("", cell).replace(",", ".")) for cell in numbers)
        except ValueError:
            continue
        if math.isclose(whole, sum(parts), rel_tol=1e-6):
            return [part for part in parts if part]
    return None


class Sample:
    """The first rows under a header."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._rows = [record.cells for record in records[:_MOST_ROWS]]
        self.first_line = records[0].line if records else None
        self.last_line = records[len(self._rows) - 1].line if records else None

    @property
    def agrees(self) -> bool:
        return len(set(map(len, self._rows[:2]))) == 1

    @cached_property
    def _columns(self) -> list[list[str]]:
        return _columns(self._rows)

    def resembles(self, cells: Sequence[str]) -> bool:
        """Whether a would-be header is one more row: it has no word above a column of numbers,
        and it has a number above one, or a value that its column holds."""
        alike = False
        for cell, column in zip(map(str.strip, cells), self._columns, strict=False):
            numbers = _holds_numbers(column)
            if numbers and _is_word(cell):
                return False
            alike = alike or (numbers and _is_number(cell)) or bool(cell and cell in column)
        return alike or (not self._rows and all(_is_number(cell.strip()) for cell in cells))

    def starts_with_units(self) -> bool:
        """Whether the first row has words, and no number, where the others have numbers."""
        if len(self._rows) < 3:
            return False
        words, others = 0, []
        for cell, *below in self._columns:
            if _is_number(cell):
                return False
            if not _is_word(cell):
                continue
            if cell in below:
                return False
            if _holds_numbers(below):
                words += 1
            else:
                others.append(cell)
        if words == 1 and len(self._columns) > 1:
            return all(map(_BRACKETED.fullmatch, others))
        return words > 1

    def ends_with_sums(self) -> bool:
        """Whether each number in the last row is its column's sum, whatever the row is called."""
        sums = labels = hints = 0
        for *above, cell in self._columns:
            if _is_number(cell):
                if (terms := _terms(cell, above)) is None:
                    return False
                # Where signs cancel, as in 1, -1, 1, a sum is no larger than its terms.
                sums += len(terms) > 2 and abs(sum(terms)) > max(map(abs, terms))
            elif _is_word(cell):
                if cell in above:
                    return False
                labels += 1
                hints += bool(_TOTAL.match(cell))
            else:
                hints += all(map(_is_word, above))
        # One sum of a few rows may be chance, unless the row is odd in some other way too.
        return labels < 2 and sums > 0 and (sums > 1 or hints > 0 or len(self._rows) > 10)

    def is_total(self, cells: Sequence[str]) -> bool:
        """Whether a row that starts with a word like Total is unlike the data, where that word
        could be a value: a brand of fuel, or a one-word message."""
        cells = [cell.strip() for cell in cells]
        label = next(position for position, cell in enumerate(cells) if cell)
        rest = cells[label + 1 :]
        if any(map(_is_word, rest)) or not any(map(_is_number, rest)):
            return False
        columns = _columns([row for row in self._rows if not may_be_total(row)])
        for position, (cell, column) in enumerate(zip_longest(cells, columns, fillvalue="")):
            if not column:
                continue
            if position == label:
                unlike = _holds_numbers(column)
            elif _is_number(str(cell)):
                sizes = [_size(value) for value in column if _is_number(value)]
                unlike = len(sizes) > 1 and _size(str(cell)) >= 0.999 * sum(sizes) > max(sizes)
            else:
                unlike = all(map(_is_word, column))
            if unlike:
                return True
        return False


def _columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [list(map(str.strip, column)) for column in zip_longest(*rows, fillvalue="")]
