"""predict and explain."""

import csv
import io
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Annotated, Any, BinaryIO

import typer

from nbsql.cli import console, groups
from nbsql.cli.groups import Keywords, ModelOption, Place, SourceArgument, option
from nbsql.cli.worked import print_worked
from nbsql.core.errors import UsageError
from nbsql.core.notices import note, plural

commands = typer.Typer()

SetOption = Annotated[
    list[str] | None,
    option(
        "One row, in place of SOURCE. Columns left out are missing.", "--set", value="COL=VALUE"
    ),
]
OutOption = Annotated[
    str | None, option("Write to a .csv, .tsv, .parquet, .jsonl or .xlsx file.", value="FILE")
]
VerbatimOption = Annotated[
    bool, option("Write CSV cells exactly, even those that a spreadsheet would run.", "--verbatim")
]

#: A terminal gets this many rows, with cells cut to this width.
_ROWS_SHOWN = 40
_CELL_WIDTH = 40
_RESULT_NUMBER = re.compile(r"(probability|log_odds|p_.*|top_\d+_probability|reason_\d+_strength)")


@groups.command(
    commands,
    "predict new.parquet --model car --keep id --out scores.parquet",
    reading=groups.reading,
    place=groups.place,
)
def predict(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    values: SetOption = None,
    out: OutOption = None,
    into: Annotated[str | None, option("Write to a table in --db.", value="TABLE")] = None,
    view: Annotated[
        str | None, option("Make a view of scores that follows the table.", value="NAME")
    ] = None,
    replace: Annotated[
        bool,
        option("Replace that table or view, or a file that predict did not write.", "--replace"),
    ] = False,
    verbatim: VerbatimOption = False,
    keep: Annotated[list[str] | None, option("Pass on only these columns.", value="COLS")] = None,
    prefix: Annotated[str | None, option("Put this before results' names.", value="TEXT")] = None,
    top: Annotated[
        int | None, option("The best K classes, not a column for each.", value="K")
    ] = None,
    reasons: Annotated[
        int | None, option("The N strongest reasons against the runner-up.", value="N")
    ] = None,
    log_odds: Annotated[
        bool, option("Add a score that ranks where probabilities round to 1.", "--log-odds")
    ] = False,
    max_unseen: Annotated[
        float | None, option("Fail if more of a feature's values are unseen.", value="SHARE")
    ] = None,
    run_report: Annotated[
        str | None, option("Write counts and warnings as JSON, on failure too.", value="FILE")
    ] = None,
    reading: Keywords,
    place: Place,
) -> None:
    """Score rows."""
    options = reading | groups.given(
        {
            "into": into,
            "view": view,
            "replace": replace,
            "verbatim": verbatim,
            "keep": groups.listed(keep),
            "prefix": prefix,
            "top": top,
            "reasons": reasons,
            "log_odds": log_odds,
            "max_unseen": max_unseen,
            "run_report": run_report,
        }
    )
    rows, scorer = _rows(source, values), place.model(model)
    if (out and out != "-") or into or view:
        run = scorer.predict(rows, out=out, **options)
        done = f"made the view {view}" if view else f"scored {plural(run.rows or 0, 'row')}"
        note(done if view else f"{done} into {out or into}")
    else:
        with _standard_output(prefix or "") as stream:
            # A table on a terminal is no spreadsheet's input.
            options["verbatim"] = verbatim or sys.stdout.isatty()
            scorer.predict(rows, out=stream, **options)


@groups.command(
    commands,
    "explain --model jogo --set tempo=sol --set vento=sim",
    reading=groups.reading,
    place=groups.place,
)
def explain(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    values: SetOption = None,
    row: Annotated[int | None, option("Explain only this row, from 1.", value="N")] = None,
    out: OutOption = None,
    replace: Annotated[
        bool, option("Replace a file that explain did not write.", "--replace")
    ] = False,
    verbatim: VerbatimOption = False,
    worked: Annotated[
        bool, option("Work Bayes' theorem by hand, as on a terminal, in a pipe too.", "--worked")
    ] = False,
    reading: Keywords,
    place: Place,
) -> None:
    """Show each feature's part in each row's score."""
    rows, explainer = _rows(source, values), place.model(model)
    if worked and out:
        raise UsageError("--worked is for reading, and --out for rows; give one of them")
    if worked or (sys.stdout.isatty() and out in (None, "-")):
        print_worked(explainer.work_out(rows, row=1 if row is None else row, **reading))
        if row is None and not values:
            note("this is row 1; --row picks another, and --out or a pipe gets them all")
    else:
        to = sys.stdout.buffer if out in (None, "-") else out
        explainer.explain(rows, row=row, out=to, replace=replace, verbatim=verbatim, **reading)


def _rows(source: str | None, values: list[str] | None) -> Any:
    from nbsql.io.read.source import TypedRow

    if values and source is not None:
        raise UsageError("give the rows once: as SOURCE or with --set")
    if not values:
        return source
    return TypedRow({name: value or None for name, value in groups.pairs(values, "--set").items()})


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
        place
        for place, name in enumerate(header)
        if place > first and _RESULT_NUMBER.fullmatch(name.removeprefix(prefix))
    }
    shown = [[_cell(cell, i in numbers) for i, cell in enumerate(row)] for row in rows]
    console.print_table(header, shown[:_ROWS_SHOWN], left=set(range(len(header))) - numbers)
    if len(rows) > _ROWS_SHOWN:
        note(f"these are the first {_ROWS_SHOWN} rows; --out or a pipe gets them all")


def _cell(text: str, is_number: bool) -> str:
    if is_number and text:
        return f"{float(text):.4f}"
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"
