"""Rows that add up the others: by what they are called, or by being the last and the exact sums."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from nbsql.io.read.shapes import FirstRows, columns_of, holds_numbers, is_number, is_word

#: A pattern that DuckDB reads as Python does, and the characters that a match can start with.
TOTAL = (
    r"(?i)\s*((grand |sub-? ?)?tota(ls?|le|al|ux|is)( geral| general| général)?"
    r"|sum|summe|soma|suma|somme|gesamt(summe|ergebnis)?|average|mean|合計|合计|итого)\s*:?\s*"
)
TOTAL_STARTS = " aAgGmMsStT合иИ"
_TOTAL = re.compile(TOTAL)


def is_total(cells: Sequence[str], first_rows: FirstRows) -> bool:
    """Whether a row starts with a word like Total and is unlike the data, where that word could be
    a value: a brand of fuel, or a one-word message."""
    if not _called_total(cells):
        return False
    cells = [cell.strip() for cell in cells]
    label = next(position for position, cell in enumerate(cells) if cell)
    # A label that is merged across cells is in each of them.
    rest = [cell for cell in cells[label + 1 :] if cell != cells[label]]
    if not any(map(is_number, rest)):
        return False
    columns = columns_of([row for row in first_rows.rows if not _called_total(row)])
    unlike = False
    for position, (cell, column) in enumerate(zip_longest(cells, columns, fillvalue="")):
        if not column:
            continue
        if position == label:
            unlike |= holds_numbers(column)
        elif is_number(str(cell)):
            unlike |= _outweighs(str(cell), column)
        elif not is_word(str(cell)):
            unlike |= all(map(is_word, column)) and not any(map(is_word, rest))
        elif cell in column:
            return False
    return unlike


def may_be_sums(cells: Sequence[str], first_rows: FirstRows) -> bool:
    """Whether a row past the sample is odd enough to be worth adding up all the rows for."""
    odd = False
    for cell, column in zip(map(str.strip, cells), first_rows.columns, strict=False):
        if is_word(cell):
            if cell in column:
                return False
            odd = odd or bool(_TOTAL.match(cell))
        elif not is_number(cell):
            odd = odd or all(map(is_word, column))
        elif not any(value.startswith("-") and is_number(value) for value in column):
            if _size(cell) < 0.999 * sum(_sizes(column)):
                return False
            odd = odd or _outweighs(cell, column)
    return odd and any(is_number(cell.strip()) for cell in cells)


def are_sums(cells: Sequence[str], above: Iterable[Sequence[str]]) -> bool:
    """Whether each number in a row is its column's sum, whatever the row is called."""
    cells = [cell.strip() for cell in cells]
    sums = {at: (_Sum("."), _Sum(",")) for at, cell in enumerate(cells) if is_number(cell)}
    labels = {at for at, cell in enumerate(cells) if is_word(cell)}
    gaps, rows = set(range(len(cells))) - labels - sums.keys(), 0
    if len(labels) > 1 or not sums:
        return False
    for row in above:
        rows += 1
        for at, cell in zip(range(len(cells)), map(str.strip, row), strict=False):
            if at in sums and is_number(cell):
                for each in sums[at]:
                    each.add(cell)
            elif at in labels and cell == cells[at]:
                return False
            elif at in gaps and not is_word(cell):
                gaps.remove(at)
    telling = 0
    for at, both in sums.items():
        if not (exact := [each for each in both if each.makes(cells[at])]):
            return False
        telling += exact[0].telling
    # One sum of a few rows may be chance, unless the row is odd in some other way too.
    odd = bool(gaps) or any(_TOTAL.match(cells[at]) for at in labels)
    return telling > 1 or (telling == 1 and (odd or rows >= 10))


@dataclass
class _Sum:
    """A column's numbers, as they add up with one decimal mark."""

    mark: str
    total: float = 0
    largest: float = 0
    terms: int = 0

    def add(self, cell: str) -> None:
        if term := self._value(cell):
            self.total += term
            self.largest = max(self.largest, abs(term))
            self.terms += 1

    def makes(self, cell: str) -> bool:
        return math.isclose(self._value(cell), self.total, rel_tol=1e-6)

    @property
    def telling(self) -> bool:
        """Where a few signs cancel, as in 1, -1, 1, a sum is no larger than its terms."""
        return self.terms > 2 and abs(self.total) > self.largest

    def _value(self, cell: str) -> float:
        try:
            return float(re.sub(rf"[^-\deE{self.mark}]", "", cell).replace(",", "."))
        except ValueError:
            return math.nan


def _called_total(cells: Sequence[str]) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, cells), "")))


def _outweighs(cell: str, column: Sequence[str]) -> bool:
    sizes = _sizes(column)
    return len(sizes) > 1 and _size(cell) >= 0.999 * sum(sizes) > max(sizes)


def _sizes(column: Sequence[str]) -> list[float]:
    return [_size(cell) for cell in column if is_number(cell)]


def _size(number: str) -> float:
    try:
        return abs(float(number.replace(",", ".")))
    except ValueError:
        return float(re.sub(r"\D", "", re.sub(r"[.,]\d{1,2}\D*$", "", number)) or 0)
