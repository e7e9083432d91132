"""DuckDB's scan of a delimited file where it lies, written to fail at any surprise."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from nbsql.dialects.duckdb import SPACES
from nbsql.io.read.csv.copies import read_csv, text_relation
from nbsql.io.read.csv.records import Syntax
from nbsql.io.read.layout import Layout, filled
from nbsql.io.read.record import Record
from nbsql.io.read.scans import SURPRISE, ParseMode, literal
from nbsql.io.read.text import File
from nbsql.io.read.totals import TOTAL, TOTAL_STARTS
from nbsql.relations import Relation

_FAIL = f"error({literal(SURPRISE)})"
_MARKS = '\ufeff"'


@dataclass(frozen=True)
class Direct:
    file: File
    syntax: Syntax
    layout: Layout
    #: The first rows, as Python read them.
    rows: Sequence[Record]
    records: Callable[[], Iterable[Record]]

    def relation(self, mode: ParseMode) -> Relation:
        """It lets a row have empty fields past the last column."""
        layout = self.layout
        empty = {position for position in layout.optional if not any(self._fills(position))}
        shortest = min(len(layout.names), *(len(row.cells) for row in self.rows))
        width = max(shortest, max(set(range(len(layout.names))) - empty) + 1)

        # The tests share the first two columns, where they can, so that others need not be read.
        named = [position for position in (1, 0) if position < min(width, len(layout.header))]
        surprises = [_holds_data(position) for position in sorted(empty) if position < width]
        surprises += [self._repeats_header(*named)] if len(named) == 2 else []
        # To see that a row is empty takes all its columns, which would stop DuckDB from skipping
        # those that a query does not use. To see that it is not takes one that is always filled.
        full = (position for position in range(width) if all(self._fills(position)))
        sentinels = list(islice(full, 2)) if mode is ParseMode.OPTIMISTIC else []
        # A row that is empty as far as the last sentinel fails anyway.
        leading = range(max(1, *sentinels) + 1 if sentinels else width)
        surprises += [self._may_be_total(leading)] if width > 1 else []
        cases = [f"when {surprise} then {_FAIL}" for surprise in surprises]
        cases += [f"when {_holds_data(at)} then true" for at in sentinels or range(width)]
        where = f"case {' '.join(cases)} else {_FAIL if sentinels or width == 1 else 'false'} end"
        scan = read_csv(self.file.path, width, self.syntax, skip=layout.start)
        return text_relation(scan, where, layout, empty, self.records, self.file.label)

    def _repeats_header(self, one: int, other: int) -> str:
        """A test that every repeat of the header meets, even with a byte-order mark."""
        header = self.layout.header
        again = f"f{one} = {literal(header[one])}" if header[one] else f"f{one} is null"
        unmarked = f"trim(coalesce(f{other}, ''), {literal(_MARKS)})"
        return f"case when {again} then {unmarked} = {literal(header[other].strip(_MARKS))} end"

    def _may_be_total(self, leading: range) -> str:
        """A test for a row called Total or the like, unless that is a level in the first rows."""
        label = f"coalesce({', '.join(f'f{position}' for position in leading)})"
        starts = ", ".join(str(ord(start)) for start in TOTAL_STARTS)
        seen = {next(filter(None, row.cells), "") for row in self.rows}
        tests = [
            f"{label} <> {literal(text)}" for text in sorted(seen) if re.fullmatch(TOTAL, text)
        ]
        tests += [f"regexp_full_match({label}, {literal(TOTAL)})"]
        # Its first character spares most rows the pattern.
        return f"case when unicode({label}) in ({starts}) then {' and '.join(tests)} end"

    def _fills(self, position: int) -> Iterator[bool]:
        return (filled("".join(row.cells[position : position + 1])) for row in self.rows)


def _holds_data(position: int) -> str:
    field = f"f{position}"
    # The comparison settles nearly every row by its first byte, far faster than trim.
    trimmed = f"trim({field}, {literal(SPACES)}) <> ''"
    return f"case when {field} between '!' and '~' then true else {trimmed} end"
