"""A sheet as the cells that hold something, so that one far corner costs no more than one cell."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, cast

from nbsql.relations import Percentage


class Range(NamedTuple):
    """Rows count from 1 and columns from 0. Both ends are in it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    #: Values by row and column.
    rows: dict[int, dict[int, object]] = field(default_factory=dict)
    merged: list[Range] = field(default_factory=list)
    #: The row and the reference of each formula that was saved without its value.
    uncalculated: list[tuple[int, str]] = field(default_factory=list)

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

    def mark_percentages(self, area: Range) -> None:
        for row in self._rows_of(area):
            for at in _between(self.columns, area.left, area.right):
                if isinstance(value := row.get(at), int | float):
                    row[at] = Percentage(value)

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
    #: Reads the sheet, or at least that many of its first rows.
    read: Callable[[int | None], Sheet]


class UnreadableError(Exception):
    """The file is no workbook, or a damaged one."""


@contextmanager
def calamine_tabs(path: Path) -> Iterator[Mapping[str, Tab]]:
    """The sheets of xls, xlsb or ods."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def read(name: str, most: int | None) -> Sheet:
        # Later versions warn unless told whether to read merged cells, which ods cannot.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            found = book.get_sheet_by_name(name)
        sheet = Sheet()
        for number, row in enumerate(found.to_python(skip_empty_area=False, nrows=most), 1):
            if cells := {at: cell for at, cell in enumerate(row) if cell != ""}:
                sheet.rows[number] = dict(cells)
        with suppress(CalamineError):
            for (top, left), (bottom, right) in found.merged_cell_ranges or ():
                sheet.merged.append(Range(top + 1, left, bottom + 1, right))
        return sheet

    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            yield {
                tab.name: Tab(tab.visible == SheetVisibleEnum.Visible, partial(read, tab.name))
                for tab in book.sheets_metadata
                if tab.typ == SheetTypeEnum.WorkSheet
            }
    except CalamineError as error:
        raise UnreadableError(error) from None
