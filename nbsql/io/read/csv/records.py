"""Lines of text to lists of cells: which delimiter a file uses, and what its quotes mean."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple

from nbsql.dialects.duckdb import SPACES
from nbsql.io.read.limits import MAX_COLUMNS, MAX_FIELD
from nbsql.io.read.options import ReadOptions
from nbsql.io.read.record import Record
from nbsql.relations import name_key

#: The delimiter of a file with one column: ASCII's unit separator, which text does not hold.
WHOLE_LINE = "\x1f"
# Older Windows tools end a file with Ctrl-Z.
_NOTHING = SPACES + "\x1a"
_MOST_TITLE_LINES = 5
# A tie goes to the first, since commas are common inside values and the others are not.
_DELIMITERS = "\t;|,"


class BrokenRecordError(Exception):
    def __init__(self, line: int, cause: str, *, unfinished: bool) -> None:
        self.line, self.cause, self.unfinished = line, cause, unfinished


@dataclass(frozen=True)
class Syntax:
    delimiter: str
    quoted: bool = True
    #: A run of spaces is one delimiter.
    aligned: bool = False

    def records(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Record]:
        """Split lines that still have their ends. A line of nothing but spaces has no cells.

        Splitting stops once a row has too many cells to be read.
        """
        csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD))
        lines, number = iter(lines), first_line
        for line in lines:
            last = number
            if self.quoted and '"' in line:
                cells, taken = self._quoted_cells(line, lines, number)
                last += taken - 1
            elif not line.strip(_NOTHING):
                cells = []
            elif self.aligned:
                cells = line.split(None, MAX_COLUMNS)
            else:
                cells = line.rstrip("\r\n").split(self.delimiter, MAX_COLUMNS)
            yield Record(number, cells, last)
            number = last + 1

    def _quoted_cells(self, line: str, rest: Iterator[str], number: int) -> tuple[list[str], int]:
        if self.aligned:
            line = line.lstrip(" ") if line.count('"') % 2 else line.strip()
        elif self.delimiter != " " and (' "' in line or '" ' in line):
            line = self._without_padding(line)
        reader = csv.reader(
            chain([line], rest),
            delimiter=self.delimiter,
            skipinitialspace=self.aligned,
            strict=True,
        )
        try:
            return next(reader)[: MAX_COLUMNS + 1], reader.line_num
        except csv.Error as error:
            if "field limit" in str(error):
                cause = (
                    f"a field is longer than {MAX_FIELD:,} characters, or its quote is not closed"
                )
            else:
                cause = (
                    "a quoted field is not closed where it ends; "
                    'close it, and write any quote inside it twice ("")'
                )
            raise BrokenRecordError(number, cause, unfinished="end of data" in str(error)) from None

    def _without_padding(self, line: str) -> str:
        """`a, "b" ,c` as `a,"b",c`. DuckDB reads the first form, but the csv module does not."""
        mark = re.escape(self.delimiter)
        field = re.compile(rf' *("(?:[^"]|"")*+") *({mark}|\r?\n?\Z)|(?!")[^{mark}]*{mark}')
        parts, position = [], 0
        while match := field.match(line, position):
            parts.append(match[1] + match[2] if match[1] else match[0])
            position = match.end()
        return "".join(parts) + line[position:]


def find_syntax(lines: Sequence[str], options: ReadOptions, known: frozenset[str]) -> Syntax:
    """The delimiter that splits the first lines most evenly, and into names that are known."""
    lines = list(islice((line for line in lines if line.strip(SPACES)), 200))
    spaced = [Syntax(" "), Syntax(" ", aligned=True)]
    if options.delimiter == " ":
        return max(spaced, key=lambda syntax: _Fit.of(syntax, lines, known).rows)
    if options.delimiter:
        return Syntax(options.delimiter)

    fits = {syntax: _Fit.of(syntax, lines, known) for syntax in map(Syntax, _DELIMITERS)}
    tables = {syntax: fit for syntax, fit in fits.items() if fit.width > 1 or fit.names > 1}
    if not any(fit.names for fit in tables.values()) or not tables:
        if _Fit.of(Syntax(WHOLE_LINE), lines[:1], known).names and options.header:
            return Syntax(WHOLE_LINE)
        if len(options.names or ()) == 1 and not any(f.rows == len(lines) for f in tables.values()):
            return Syntax(WHOLE_LINE)
    if tables:
        return max(tables, key=lambda syntax: (tables[syntax].names, tables[syntax].rows))

    # Spaces are in all prose, so they separate only where nothing else does and the rows agree.
    fits = {syntax: _Fit.of(syntax, lines, known) for syntax in spaced}
    syntax = max(fits, key=lambda syntax: (fits[syntax].rows, -fits[syntax].width))
    fit = fits[syntax]
    even = fit.names or (len(lines) > 1 and fit.opens and fit.rows >= 0.9 * len(lines))
    return syntax if fit.width > 1 and even else Syntax(",")


class _Fit(NamedTuple):
    width: int  # the usual number of cells
    rows: int  # how many rows have that many
    names: int  # the most known names in one row
    opens: bool  # the first row has the usual width

    @classmethod
    def of(cls, syntax: Syntax, lines: Sequence[str], known: frozenset[str]) -> "_Fit":
        try:
            rows = [record.cells for record in syntax.records(lines)]
        except BrokenRecordError as error:
            # The sample may end inside a quoted field, or the quotes may be mere text.
            rows = [record.cells for record in syntax.records(lines[: error.line - 1])]
            if len(rows) < 10 and not (error.unfinished and rows and len(rows[-1]) > 1):
                rows = [record.cells for record in replace(syntax, quoted=False).records(lines)]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        top = ({name_key(cell.strip('"')) for cell in row} for row in rows[:30])
        names = max((len(known & keys) for keys in top), default=0)
        # Rows are counted as lines, so that a delimiter gains nothing by cutting through quotes.
        agreeing = len(lines) - (len(rows) - widths[width])
        first = len(rows[0]) if rows else None
        # R quotes its header, and leaves the rows' names out of it.
        as_r = first == width - 1 and lines[0].startswith('"')
        return cls(width, agreeing + as_r, names, first == width or as_r)


class Quoting(Enum):
    NONE = auto()  # no field starts with a quote
    FIELDS = auto()  # a program quoted the fields that need it
    STRAY = auto()  # some fields start with a quote, as free text may


def find_quoting(syntax: Syntax, lines: Iterable[str], sample: Sequence[str]) -> Quoting:
    """What quotes mean in a file, reading past its sample only while that is in doubt.

    Text saved with tabs is often not quoted at all. A quote that opens one message and another
    that ends a later one would then swallow the rows between them.
    """
    mark, taken = syntax.delimiter, []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    counts = Counter(line.count(mark) for line in sample if mark in line and '"' not in line)
    whole_rows = {count for count, _ in counts.most_common(1)} or {sample[0].count(mark) or -1}
    quoting, proven = Quoting.NONE, False
    try:
        for record in syntax.records(remembered()):
            if (quotes := taken[0].count('"')) and (
                len(taken) > 1 or quotes != "".join(record.cells).count('"')
            ):
                all_quoted = quotes == 2 * sum(map(bool, record.cells)) > 2
                if all_quoted and len(taken) == 1 and record.line <= _MOST_TITLE_LINES:
                    return Quoting.FIELDS
                spanned = {line.count(mark) for line in taken if line.strip(SPACES)}
                if len(taken) > 1 and spanned == whole_rows:
                    return Quoting.STRAY
                # Only a program doubles a quote, or wraps a line end in quotes.
                quoting, proven = Quoting.FIELDS, proven or len(taken) > 1 or '""' in taken[0]
            if proven and record.line >= len(sample):
                break
            taken.clear()
    except BrokenRecordError:
        return Quoting.STRAY
    return quoting
