"""Delimited text. Python settles the layout from both ends of the file, and DuckDB reads the rest.

`Layout.rows` defines what a file holds. DuckDB's scan is a short cut to the same rows, written to
fail wherever it might differ; the rows then come from a clean copy.
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile

from nbsql.core.errors import InputError
from nbsql.io.read.csv.copies import clean_copy
from nbsql.io.read.csv.direct import Direct
from nbsql.io.read.csv.records import (
    WHOLE_LINE,
    BrokenRecordError,
    Quoting,
    Syntax,
    find_quoting,
    find_syntax,
)
from nbsql.io.read.layout import Layout, find_layout
from nbsql.io.read.limits import MAX_BLANK, MAX_FIELD
from nbsql.io.read.record import Record, is_blank
from nbsql.io.read.row_names import RowNames
from nbsql.io.read.scans import ParseMode, ReadContext, Scan
from nbsql.io.read.text import File, as_utf8
from nbsql.io.read.totals import is_total, may_be_sums
from nbsql.relations import Relation

#: How much of each end Python reads. A file no longer than this is checked whole.
SAMPLE_BYTES = 1 << 16
_SAMPLE_ROWS = 50
_LIKELY_DECIMAL = {",": ".", ";": ","}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\1*[\r\n]*', re.IGNORECASE)


def scan(file: File, context: ReadContext) -> Scan | None:
    context.options.refuse(file.label, "sheet")
    text = _Text(as_utf8(file, context), context)
    head, whole = text.head()
    location = f"{file.label}, line"
    lines = dict(enumerate(text.first[:_SAMPLE_ROWS], text.skipped + 1))
    row_names = RowNames(location, text.syntax.delimiter, lines)
    layout = find_layout(head, context.options, context.known, location, text.skipped, row_names)
    if layout is None:
        if not whole:
            raise InputError(
                f"{file.label} starts with over {MAX_BLANK:,} blank lines; delete them"
            )
        return None
    layout = replace(layout, assumed=text.assumed + layout.assumed)
    rows = list(layout.rows(head))
    direct = Direct(text.file, text.syntax, layout, rows, text.records)
    if whole or not rows or context.in_transaction or not _agrees(direct, context):
        least = ParseMode.VALIDATED
    else:
        least = _mode_needed(text, layout, head)

    @cache
    def relation(mode: ParseMode) -> Relation:
        if mode is ParseMode.VALIDATED:
            found = clean_copy(text.records, layout, file.label, context)
        else:
            found = direct.relation(mode)
        return replace(found, likely_decimal=_LIKELY_DECIMAL.get(text.syntax.delimiter))

    return lambda mode: relation(max(mode, least))


class _Text:
    """A UTF-8 file and the syntax of its lines."""

    def __init__(self, file: File, context: ReadContext) -> None:
        options = context.options
        self.file, self.skipped = file, options.skip or 0
        self.first = first = self._first_lines()
        if first and (declared := _SEPARATOR_LINE.fullmatch(first[0])):
            self.skipped += 1
            options = replace(options, delimiter=options.delimiter or declared[1])
            del first[0]
        if first and "\0" in first[0]:
            raise InputError(
                f"{file.label}, line {self.skipped + 1}: this is not utf-8 text; say what it is "
                "with --encoding (perhaps utf-16-le), or save it as CSV, Parquet or xlsx"
            )
        self.syntax = syntax = find_syntax(first, options, context.known)
        self.assumed: tuple[str, ...] = ()
        if syntax.delimiter not in (",", WHOLE_LINE, context.options.delimiter):
            name = {"\t": "tabs", " ": "spaces"}.get(syntax.delimiter, repr(syntax.delimiter))
            self.assumed += (f"separated by {name}",)
        if options.header and options.skip is None and (titles := _broken_titles(syntax, first)):
            self.skipped += titles
            self.assumed += (f"line {self.skipped} is a title",)
            del first[:titles]
        free_text = syntax.delimiter in ("\t", "|", WHOLE_LINE) and file.contains(b'"')
        quoting = find_quoting(syntax, self.lines(), first) if free_text and first else None
        if quoting in (Quoting.NONE, Quoting.STRAY):
            self.syntax = replace(syntax, quoted=False)
        if quoting is Quoting.STRAY:
            self.assumed += ("quotes are part of the text",)

    def lines(self) -> Iterator[str]:
        return islice(self.file.lines(), self.skipped, None)

    def records(self) -> Iterator[Record]:
        try:
            yield from self.syntax.records(self.lines(), self.skipped + 1)
        except BrokenRecordError as error:
            raise InputError(f"{self.file.label}, line {error.line}: {error.cause}") from None

    def _first_lines(self) -> list[str]:
        lines, size = [], 0
        for line in self.lines():
            lines.append(line)
            size += len(line.strip())
            if _enough(size, len(lines), len(lines)):
                break
        return lines

    def head(self) -> tuple[list[Record], bool]:
        """The first records, and whether they are all that there is."""
        head: list[Record] = []
        size = rows = 0
        for record in self.records():
            if _enough(size, rows, len(head)):
                return head, False
            head.append(record)
            size += len(record.cells) + sum(map(len, record.cells))
            rows += not is_blank(record.cells)
        return head, True

    def tail(self) -> list[list[str]]:
        """The last lines, split roughly: there is no telling whether they start inside quotes."""
        with self.file.path.open("rb") as stream:
            stream.seek(max(0, stream.seek(0, io.SEEK_END) - SAMPLE_BYTES))
            lines = stream.read().decode(errors="replace").splitlines()[1:]
        return [line.replace('"', "").split(self.syntax.delimiter) for line in lines if line]


def _enough(size: int, rows: int, lines: int) -> bool:
    """Whether a sample is complete. Very long or blank lines must not make it hold the file."""
    wanted = _SAMPLE_ROWS if size < MAX_FIELD else 2
    return (size > SAMPLE_BYTES and rows > wanted) or lines > MAX_BLANK


def _broken_titles(syntax: Syntax, lines: Sequence[str]) -> int:
    """The lines to pass over where a title starts with a quote, and so is no valid record."""
    above = list(takewhile(lambda line: syntax.delimiter not in line, lines))
    if 2 * len(above) < len(lines):
        try:
            list(islice(syntax.records(lines), len(above)))
        except BrokenRecordError as error:
            return error.line if error.line <= len(above) else 0
    return 0


def _agrees(direct: Direct, context: ReadContext) -> bool:
    """Whether DuckDB finds the first rows that Python did.

    Its failures are not all loud: a quote or an odd line end in a skipped line can leave no rows.
    """
    relation, rows = direct.relation(ParseMode.SKIP_EMPTY), direct.rows
    try:
        found = context.engine.rows(f"select * from {relation.sql} limit {len(rows)}")
    except InputError:
        return False
    kept = [direct.layout.names.index(column.name) for column in relation.columns]
    return found == [tuple("".join(r.cells[at : at + 1]) or None for at in kept) for r in rows]


def _mode_needed(text: _Text, layout: Layout, head: Sequence[Record]) -> ParseMode:
    """Totals are found at the end, and so, as a rule, are the empty rows of a spreadsheet."""
    tail = text.tail()
    last = next((cells for cells in reversed(tail) if not is_blank(cells)), [])
    if may_be_sums(last, layout.first_rows) or any(
        is_total(cells, layout.first_rows) for cells in tail
    ):
        return ParseMode.VALIDATED
    ends = [record.cells for record in head if record.line > layout.start] + tail
    return (
        ParseMode.SKIP_EMPTY
        if any(cells and is_blank(cells) for cells in ends)
        else ParseMode.OPTIMISTIC
    )
