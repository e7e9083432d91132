"""Telling the rows of a header from data, by how a row compares with the rows below it.

Nothing here decides what a value means. A loose idea of a number is enough to see that a row does
not belong.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

from nbsql.io.read.record import Record

_NUMBER = re.compile(r"[-+−(]?[$€£]? ?[.,]?\d[\d.,'\s]*(e[-+]?\d+)? ?[%$€£)]?", re.IGNORECASE)
_MISSING = re.compile(
    r"|n\.?/?[ad]\.?|nan|null|none|nil|missing|unknown|[-+]?inf(inity)?|[-–—?.*]+|#.*|<na>|\\n",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[%$€£]|°[CF]?|USD|EUR|GBP|(years|months|days|hours|min)"
    r"|[kcmµ]?(m[23²³]?|[gslLWVA]|Pa|Hz)(/\w+)?"
)
#: What programs write under a column's name: a type, Orange's roles, Qualtrics's identifiers.
_DECLARATION = re.compile(
    r"discrete|continuous|nominal|categorical|numeric|number|integer|int\d*|float\d*|double|real"
    r'|string|text|bool(ean)?|date|time|datetime|class|meta|ignore|weight|\{"ImportId":.*',
    re.IGNORECASE,
)
MOST_ROWS = 1000
_MOST_HEADINGS = 4


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not _MISSING.fullmatch(cell)


def holds_numbers(cells: Sequence[str]) -> bool:
    return not any(map(is_word, cells)) and any(map(is_number, cells))


def columns_of(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [list(map(str.strip, column)) for column in zip_longest(*rows, fillvalue="")]


class FirstRows:
    """The first rows under a header."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records[:MOST_ROWS]
        self.rows = [record.cells for record in self._records]
        self.first_line = records[0].line if records else None

    @property
    def agrees(self) -> bool:
        return len(set(map(len, self.rows[:2]))) == 1

    @cached_property
    def columns(self) -> list[list[str]]:
        return columns_of(self.rows)

    def resembles(self, cells: Sequence[str]) -> bool:
        """Whether a would-be header is one more row: it has no word above a column of numbers,
        and it has a number above one, or a value that its column holds."""
        alike = False
        for cell, column in zip(map(str.strip, cells), self.columns, strict=False):
            numbers = holds_numbers(column)
            if numbers and is_word(cell):
                return False
            alike = alike or (numbers and is_number(cell)) or bool(cell and cell in column)
        return alike or (not self.rows and all(is_number(cell.strip()) for cell in cells))

    @cached_property
    def headings(self) -> Sequence[Record]:
        """The first rows, if they say more about the columns: units, types, a survey's questions.

        None of them has a number or is at home below, and one at least is plainly no data.
        """
        top = self.rows[: min(_MOST_HEADINGS, len(self.rows) - 1)]
        numbered = (at for at, row in enumerate(top) if any(is_number(c.strip()) for c in row))
        for count in range(next(numbered, len(top)), 0, -1):
            body = [_Below(column[count:]) for column in self.columns]
            *above, last = rows = [_Against(row, body) for row in top[:count]]
            if last.declares or (
                not any(row.at_home for row in rows)
                and last.strangers
                and any(row.stands_out for row in (*above, last))
            ):
                return self._records[:count]
        return ()


class _Below:
    """What a column's cells lead one to expect of another."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.size, self.counts = len(cells), Counter(cells)
        self.numbers = holds_numbers(list(self.counts))
        # The share of values that are seen once is the chance that another is new (Good-Turing).
        once = sum(count == 1 for count in self.counts.values())
        self.closed = any(map(is_word, self.counts)) and (once + 1) / self.size <= 1 / 8


class _Against:
    """A row's words, set against the columns below them."""

    def __init__(self, cells: Sequence[str], body: Sequence[_Below]) -> None:
        pairs = zip(map(str.strip, cells), body, strict=False)
        self._words = [(cell, below) for cell, below in pairs if is_word(cell)]
        self._new = [(cell, below) for cell, below in self._words if cell not in below.counts]
        self._width = len(body)
        #: How many are new to a column of numbers, or of a few levels.
        self.strangers = sum(below.numbers or below.closed for _, below in self._new)

    @property
    def at_home(self) -> bool:
        known = len(self._words) - len(self._new)
        return known > 0 and 4 * known > self.strangers

    @property
    def declares(self) -> bool:
        all_new = self._width > 1 and len(self._words) == len(self._new) > 0
        return all_new and all(_DECLARATION.fullmatch(cell) for cell, _ in self._new)

    @property
    def stands_out(self) -> bool:
        """A slip can put one word above numbers, and two rare levels can come together."""
        above_numbers = [cell for cell, below in self._new if below.numbers]
        if any(map(_UNIT.fullmatch, above_numbers)) or self.strangers > 2:
            return True
        if self.strangers == 2:
            return bool(above_numbers) or any(cell.endswith("?") for cell, _ in self._new)
        alone = len(self._new) == len(above_numbers) == 1
        return alone and self._width > 1 and self._new[0][1].size > 1
