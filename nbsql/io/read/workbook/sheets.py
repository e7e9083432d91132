"""A sheet as the cells that hold something, so that one far corner costs no more than one cell."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from nbsql.io.read.limits import MAX_SHEET_ROWS, most_sheet_cells, most_sheet_text
from nbsql.relations import Percentage

#: How many rows of each sheet are read to choose among them.
GLANCE_ROWS = 60


class Range(NamedTuple):
    """Rows count from 1 and columns from 0. Both ends are in it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    #: The size of the workbook, which sets how much the sheet may hold.
    file_bytes: int
    #: Values by row and column.
    rows: dict[int, dict[int, object]] = field(default_factory=dict)
    merged: list[Range] = field(default_factory=list)
    #: The row and the reference of each formula that was saved without its value.
    uncalculated: list[tuple[int, str]] = field(default_factory=list)
    _cells: int = 0

    def add(self, number: int, cells: dict[int, object], times: int = 1) -> None:
        if cells:
            self._cells += times * len(cells)
            self._check_cells(len(self.rows) + times, self._cells)
            for each in range(number, number + times):
                self.rows[each] = dict(cells)

    def check_size(self) -> None:
        """As a table, which has its empty cells and every copy of a text."""
        self._check_cells(len(self.rows), len(self.rows) * len(self.columns))
        text = sum(len(v) for row in self.rows.values() for v in row.values() if type(v) is str)
        if text > (most := most_sheet_text(self.file_bytes)):
            raise TooLargeError(f"{most:,} characters")

    def _check_cells(self, rows: int, cells: int) -> None:
        if rows > MAX_SHEET_ROWS:
            raise TooLargeError(f"{MAX_SHEET_ROWS:,} rows")
        if cells > (most := most_sheet_cells(self.file_bytes)):
            raise TooLargeError(f"{most:,} cells")

    @cached_property
    def columns(self) -> list[int]:
        return sorted(set().union(*self.rows.values()))

    def fill_down(self) -> None:
        for area in self.merged:
            if (value := self.rows.get(area.top, {}).get(area.left)) is not None:
                for row in self._rows_of(area):
                    row[area.left] = value

    def fill_across(self, area: Range) -> None:
        columns = _between(self.columns, area.left, area.right)
        for row in self._rows_of(area):
            if area.left in row:
                row.update(dict.fromkeys(columns, row[area.left]))

    def even_out_percentages(self, header: int) -> None:
        """A column's numbers are on one scale, so the few are written as the many are."""
        rows = [row for number, row in self.rows.items() if number > header]
        for at in {at for row in rows for at, value in row.items() if type(value) is Percentage}:
            numbers = [row for row in rows if type(row.get(at)) in (int, float, Percentage)]
            shown = sum(type(row[at]) is Percentage for row in numbers)
            usual = Percentage if 2 * shown >= len(numbers) else float
            for row in numbers:
                row[at] = usual(cast(float, row[at]))

    @cached_property
    def _numbers(self) -> list[int]:
        return sorted(self.rows)

    def _rows_of(self, area: Range) -> list[dict[int, object]]:
        return [self.rows[number] for number in _between(self._numbers, area.top, area.bottom)]


def _between(ordered: list[int], least: int, most: int) -> list[int]:
    return ordered[bisect_left(ordered, least) : bisect_right(ordered, most)]


class Tab(NamedTuple):
    visible: bool
    #: Reads the sheet, or at least its first `GLANCE_ROWS` if given that number.
    read: Callable[[int | None], Sheet]


class UnreadableError(Exception):
    """The file is no workbook, or a damaged one."""


class TooLargeError(UnreadableError):
    """A sheet is past the limit that this names."""
