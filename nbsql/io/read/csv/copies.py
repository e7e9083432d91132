"""DuckDB's CSV scan with nothing left to its sniffer, and the clean copies that it always reads."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from nbsql.core.errors import InputError
from nbsql.io.read.csv.records import Syntax
from nbsql.io.read.layout import Layout, filled, unnamed_note
from nbsql.io.read.limits import MAX_FIELD
from nbsql.io.read.record import Record
from nbsql.io.read.scans import ReadContext, literal, path_literal, renamed
from nbsql.relations import Column, Relation

# DuckDB's default. Its buffers grow with it, so it is raised only for a file that needs that.
_LINE_BYTES = 2_000_000
# A quarter of DuckDB's default: a whole scan is as quick, and a look at the first rows is quicker.
_BUFFER_BYTES = 8_000_000


def read_csv(path: Path, width: int, syntax: Syntax, *, skip: int, longest: int = 0) -> str:
    """A scan whose columns are f0, f1, ..., all text.

    Only the line end is left to DuckDB, which takes the file's first. Told to expect CRLF, it
    returns no rows at all (1.4 to 2.0).
    """
    fields = ", ".join(f"'f{at}': 'varchar'" for at in range(width))
    quote = '"' if syntax.quoted else ""
    settings = {
        "auto_detect": False,
        "header": False,
        "skip": skip,
        "delim": syntax.delimiter,
        "quote": quote,
        "escape": quote,
        "comment": "",
        "nullstr": "",
        "encoding": "utf-8",
        "compression": "none",
        "strict_mode": True,
        "null_padding": False,
        "hive_partitioning": False,
        "max_line_size": max(_LINE_BYTES, longest),
        "buffer_size": _BUFFER_BYTES,
    }
    if longest:
        # Threads must guess where rows start, which a field full of lines can defeat.
        settings |= {"parallel": False, "buffer_size": 2 * max(_LINE_BYTES, longest)}
    named = ", ".join(f"{name} = {literal(value)}" for name, value in settings.items())
    return f"read_csv({path_literal(path)}, columns = {{{fields}}}, {named})"


def clean_copy(
    records: Callable[[], Iterable[Record]], layout: Layout, label: str, context: ReadContext
) -> Relation:
    """Check every row, and write those that are data to a file that holds no surprise."""
    path, width = context.scratch_file(), len(layout.names)
    empty, longest, has_lines = set(layout.optional), 0, False
    count = 0
    with path.open("w", encoding="utf-8", newline="") as stream:
        # A line to skip, which shows DuckDB the line end before any field can hold another.
        stream.write("rows\n")
        write = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL).writerow
        for record in layout.rows(records()):
            (line, cells, last_line), count = record, count + 1
            if len(cells) != width:
                cells = (cells + [""] * width)[:width]
            if empty:
                empty = {position for position in empty if not filled(cells[position])}
            has_lines = has_lines or last_line > line
            if (size := write(cells)) > longest:
                longest = size
                if max(map(len, cells)) > MAX_FIELD:
                    raise InputError(
                        f"{layout.location} {line}: a field is longer than {MAX_FIELD:,} characters"
                    )
    if count:
        layout.refuse_sums(record, count, records)
    longest *= 4  # characters to bytes, at worst
    unusual = has_lines or longest > _LINE_BYTES
    scan = read_csv(path, width, Syntax(","), skip=1, longest=longest * unusual)
    return text_relation(scan, "", layout, empty, records, label)


def text_relation(
    scan: str,
    where: str,
    layout: Layout,
    empty: set[int],
    records: Callable[[], Iterable[Record]],
    label: str,
) -> Relation:
    kept = [(f"f{at}", name) for at, name in enumerate(layout.names) if at not in empty]
    names = [name for _, name in kept]

    def locate(row: int) -> str:
        found: Iterator[Record] = islice(layout.rows(records()), row - 1, None)
        return next((f"{layout.location.split()[-1]} {r.line}" for r in found), f"row {row}")

    return Relation(
        renamed(scan, kept, where),
        tuple(Column(name, "text") for name in names),
        label,
        untyped=True,
        costly=True,
        ordered=True,
        assumed=layout.assumed + unnamed_note(names),
        locate=locate,
    )
