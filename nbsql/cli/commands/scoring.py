"""predict and explain."""

import csv
import io
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Annotated, Any, BinaryIO, Unpack

import typer

from nbsql.cli import console, parameters
from nbsql.cli.commands import DatabaseAddress, ModelOption, SourceArgument
from nbsql.cli.worked import print_worked
from nbsql.core.errors import UsageError
from nbsql.core.keywords import declared
from nbsql.core.notices import note, plural
from nbsql.core.options import ExplainOptions, PredictOptions, RowOptions

SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="COL=VALUE",
        help="One row, in place of SOURCE. Columns left out are missing.",
    ),
]
WorkedOption = Annotated[
    bool,
    typer.Option("--worked", help="Show one row's arithmetic even in a pipe, as on a terminal."),
]

#: A terminal gets this many rows, with cells cut to this width.
_ROWS_SHOWN = 40
_CELL_WIDTH = 40
_RESULT_NUMBER = re.compile(r"(probability|log_odds|p_.*|top_\d+_probability|reason_\d+_strength)")


def predict(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    values: SetOption = None,
    **options: Unpack[PredictOptions],
) -> None:
    """Give each row a predicted class and probabilities."""
    rows, scorer = _rows(source, values), database.model(model)
    out, into, view = options.get("out"), options.get("into"), options.get("view")
    if (out and out != "-") or into or view:
        run = scorer.predict(rows, **options)
        done = f"made the view {view}" if view else f"scored {plural(run.rows or 0, 'row')}"
        if run.rows_added is not None:
            had = f", which had {run.rows_skipped:,} already" if run.rows_skipped else ""
            note(f"added {plural(run.rows_added, 'row')} to {into}{had}")
        else:
            note(done if view else f"{done} into {out or into}")
    else:
        with _standard_output(options.get("prefix") or "") as stream:
            options["out"] = stream
            # A table on a terminal is no spreadsheet's input.
            options.setdefault("verbatim", sys.stdout.isatty())
            scorer.predict(rows, **options)


def explain(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    values: SetOption = None,
    worked: WorkedOption = False,
    **options: Unpack[ExplainOptions],
) -> None:
    """Show each feature's part in each row's score."""
    rows, explainer = _rows(source, values), database.model(model)
    if worked and options.get("out"):
        raise UsageError("--worked is for reading, and --out for rows; give one of them")
    printed = options.get("out", "-") == "-"
    if worked or (printed and sys.stdout.isatty()):
        reading: dict[str, Any] = {
            key: value for key, value in options.items() if key in declared(RowOptions)
        }
        print_worked(explainer.work_out(rows, **reading))
        if "row" not in options and not values:
            note("this is row 1; --row picks another, and --out or a pipe gets them all")
    else:
        if printed:
            options["out"] = sys.stdout.buffer
        explainer.explain(rows, **options)


def _rows(source: str | None, values: list[str] | None) -> Any:
    from nbsql.io.read.source import TypedRow

    if values and source is not None:
        raise UsageError("give the rows once: as SOURCE or with --set")
    if not values:
        return source
    return TypedRow(
        {name: value or None for name, value in parameters.pairs(values, "--set").items()}
    )


@contextmanager
def _standard_output(prefix: str) -> Iterator[BinaryIO]:
    """A stream for CSV: a pipe gets it as it is, and a terminal its first rows as a table."""
    if not sys.stdout.isatty():
        yield sys.stdout.buffer
        return
    with tempfile.TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        csv.field_size_limit(2**31 - 1)
        header, *rows = islice(
            csv.reader(io.TextIOWrapper(spool, "utf-8", newline="")), _ROWS_SHOWN + 2
        )
    first = header.index(f"{prefix}prediction")
    numbers = {
        index
        for index, name in enumerate(header)
        if index > first and _RESULT_NUMBER.fullmatch(name.removeprefix(prefix))
    }
    shown = [[_cell(cell, i in numbers) for i, cell in enumerate(row)] for row in rows]
    console.print_table(header, shown[:_ROWS_SHOWN], left=set(range(len(header))) - numbers)
    if len(rows) > _ROWS_SHOWN:
        note(f"these are the first {_ROWS_SHOWN} rows; --out or a pipe gets them all")


def _cell(text: str, is_number: bool) -> str:
    if is_number and text:
        return f"{float(text):.4f}"
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"
