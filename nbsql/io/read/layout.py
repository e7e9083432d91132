"""Where the table is among the rows of a text file or a sheet, and which rows are not data."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise

from nbsql.core.errors import InputError
from nbsql.dialects.duckdb import SPACES
from nbsql.io.read import totals
from nbsql.io.read.limits import check_columns
from nbsql.io.read.options import ReadOptions
from nbsql.io.read.record import Record, is_blank
from nbsql.io.read.row_names import RowNames
from nbsql.io.read.scans import UNNAMED, column_names
from nbsql.io.read.shapes import MOST_ROWS, FirstRows
from nbsql.relations import name_key

_MOST_TITLE_ROWS = 30
_MOST_SPELT = 200
_TOTALS = "this is a row of totals, not data; delete it"


@dataclass(frozen=True)
class Layout:
    #: How messages start, before a number: "a.csv, line".
    location: str
    #: A name for each position.
    names: tuple[str, ...]
    #: The positions that are columns only if they turn out to hold data.
    optional: frozenset[int]
    #: The header's cells as they are in the file, if there is one.
    header: tuple[str, ...]
    #: The rows come after this line.
    start: int
    first_rows: FirstRows
    assumed: tuple[str, ...] = ()

    @cached_property
    def required(self) -> int:
        """The fewest cells that a row may have."""
        return max(set(range(len(self.names))) - self.optional, default=-1) + 1

    def rows(self, records: Iterable[Record]) -> Iterator[Record]:
        """The rows of data. Empty ones and repeats of the header are left out; bad ones raise."""
        required, width = self.required, len(self.names)
        for record in records:
            cells = record.cells
            if record.line <= self.start or is_blank(cells) or (width > 1 and cells == [""]):
                continue
            if _repeats(self.header, cells):
                continue
            if totals.is_total(cells, self.first_rows):
                raise InputError(f"{self.location} {record.line}: {_TOTALS}")
            if len(cells) < required or (len(cells) > width and any(map(filled, cells[width:]))):
                raise self._ragged(record)
            yield record

    def refuse_sums(self, last: Record, count: int, again: Callable[[], Iterable[Record]]) -> None:
        """Check the last of `count` rows. Many are read again only if it looks the part."""
        if count <= MOST_ROWS or totals.may_be_sums(last.cells, self.first_rows):
            above = (row.cells for row in islice(self.rows(again()), count - 1))
            if totals.are_sums(last.cells, above):
                raise InputError(f"{self.location} {last.line}: {_TOTALS}")

    def _ragged(self, record: Record) -> InputError:
        found, wanted = len(record.cells), self.required
        if found > wanted:
            found, wanted = _extent(record.cells), len(self.names)
            remedy = "quote a value that holds the delimiter, or give the right --delimiter"
        else:
            remedy = "complete the row, or delete it if it is a note"
        if self.first_rows.first_line == record.line or not (self.header or self.first_rows.agrees):
            remedy = "check --names, --delimiter, and --skip for lines above the table"
        fields = "1 field" if found == 1 else f"{found} fields"
        return InputError(
            f"{self.location} {record.line}: {fields} where the table has {wanted}; {remedy}"
        )


def filled(cell: str) -> bool:
    return bool(cell.strip(SPACES))


def _repeats(header: Sequence[str], cells: Sequence[str]) -> bool:
    """Files joined end to end repeat their header, each perhaps with a byte-order mark."""
    return (
        len(cells) == len(header) > 1
        and cells[1] == header[1]
        and cells[0].strip('\ufeff"') == header[0]
        and list(cells[2:]) == list(header[2:])
    )


def _median(counts: Iterable[int]) -> int:
    ordered = sorted(counts)
    return ordered[len(ordered) // 2]


def _extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((position for position, cell in enumerate(cells, 1) if filled(cell)), default=0)


def find_layout(
    head: Sequence[Record],
    options: ReadOptions,
    known: frozenset[str],
    location: str,
    skipped: int,
    row_names: RowNames | None = None,
) -> Layout | None:
    """Settle the columns from the first records. There is no layout if they are all blank."""
    rows = [record for record in head if any(map(filled, record.cells))]
    if not rows:
        return None
    widest = max(rows, key=lambda row: len(row.cells))
    check_columns(len(widest.cells), f"{location} {widest.line}")
    if options.header:
        layout = _with_header(rows, options, known, location, row_names)
    else:
        layout = _without_header(rows, options.names, location, skipped)
    if layout.first_rows.headings:
        raise _more_headings(layout)
    width = len(layout.names)
    for line, cells, _ in head:
        # Such a row may have been meant as one whose values are all missing.
        if line > layout.start and len(cells) == width > 1 and is_blank(cells):
            left_out = f"empty rows left out, from {location.split()[-1]} {line}"
            return replace(layout, assumed=(*layout.assumed, left_out))
    return layout


def _more_headings(layout: Layout) -> InputError:
    rows = layout.first_rows.headings
    these, them = (f"these {len(rows)} rows look", "them") if rows[1:] else ("this row looks", "it")
    what = "units or more of the header" if layout.header else "a header or units"
    names = ",".join(layout.names)
    spelt = f" {shlex.quote(names)}" if layout.header and len(names) <= _MOST_SPELT else ""
    return InputError(
        f"{layout.location} {rows[0].line}: {these} like {what}, not data; "
        f"delete {them}, or give --skip {rows[-1].last_line} with --names{spelt}"
    )


def _with_header(
    rows: list[Record],
    options: ReadOptions,
    known: frozenset[str],
    location: str,
    row_names: RowNames | None,
) -> Layout:
    at = 0 if options.skip is not None else header_position(rows, known)
    line, header, last_line = rows[at]
    below = [row for row in rows[at + 1 :] if not _repeats(header, row.cells)]
    first_rows, shifted = FirstRows(below), bool(row_names and row_names.found(rows[at], below))
    cells = [""] * shifted + header
    certain = options.skip is not None or _known_names(cells, known) or first_rows.headings
    if not certain and first_rows.resembles(cells):
        raise InputError(
            f"{location} {line}: this looks like data, not a header; name the columns with --names "
            f"or give --no-header (if it is the header, say so with --skip {line - 1})"
        )
    names = column_names(cells, f"{location} {line}")
    optional = frozenset(position for position, cell in enumerate(cells) if not filled(cell))
    assumed = (f"header on {location.split()[-1]} {line}",) * bool(at)
    assumed += ("each row starts with its name",) * shifted
    return Layout(location, tuple(names), optional, tuple(header), last_line, first_rows, assumed)


def _without_header(
    rows: list[Record], names: tuple[str, ...] | None, location: str, skipped: int
) -> Layout:
    if names is None:
        width = _median(len(row.cells) for row in rows)
        extent = max(_extent(row.cells) for row in rows)
        numbered = tuple(f"c{position}" for position in range(1, width + 1))
        return Layout(
            location, numbered, frozenset(range(extent, width)), (), skipped, FirstRows(rows)
        )
    first = rows[0]
    if [name_key(cell) for cell in first.cells if filled(cell)] == list(map(name_key, names)):
        assumed = ("the first row is a header, since it repeats --names",)
        header = tuple(first.cells)
        return Layout(
            location, names, frozenset(), header, first.last_line, FirstRows(rows[1:]), assumed
        )
    return Layout(location, names, frozenset(), (), skipped, FirstRows(rows))


def _known_names(cells: Sequence[str], known: frozenset[str]) -> int:
    return len(known.intersection(map(name_key, cells)))


def header_position(rows: Sequence[Record], known: frozenset[str]) -> int:
    """How many rows stand above the header. Only rows unlike those of the table can be titles."""
    counts = [sum(map(filled, row.cells)) for row in rows]
    usual = max(_median(counts), min(2, max(counts[:_MOST_TITLE_ROWS])))
    top = range(min(len(rows), _MOST_TITLE_ROWS))
    first_full = next((at for at in top if counts[at] >= usual), 0)

    def set_apart(at: int) -> bool:
        """There is a gap above the row, in a file that is not double-spaced."""
        gaps = [b.line > a.last_line + 1 for a, b in pairwise(rows[max(at - 1, 0) : at + 3])]
        return at > 0 and gaps[0] and not (len(gaps) > 1 and all(gaps))

    def under_groups(at: int) -> bool:
        """The row above has gaps, as the names of groups of columns leave."""
        return at == first_full + 1 and counts[at] > counts[first_full]

    candidates = [at for at in top if at <= first_full or set_apart(at) or under_groups(at)]
    best = max(candidates, key=lambda at: (_known_names(rows[at].cells, known), counts[at] > 1))
    if _known_names(rows[best].cells, known) and (
        best <= first_full or not FirstRows(rows[best + 1 :]).resembles(rows[best].cells)
    ):
        return best
    if _median(len(row.cells) for row in rows) == 1:
        return 0
    if apart := [at for at in range(1, first_full + 1) if set_apart(at)]:
        return apart[-1] if counts[apart[-1]] > 1 else first_full
    return next(at for at in top if at == first_full or not _is_title(rows[at].cells))


def _is_title(cells: Sequence[str]) -> bool:
    return _extent(cells) == 1 or bool(re.match(r"\s*#\s", cells[0]))


def unnamed_note(names: Sequence[str]) -> tuple[str, ...]:
    unnamed = [name for name in names if name.startswith(UNNAMED)]
    return (f"columns with data but no name called {', '.join(unnamed)}",) if unnamed else ()
