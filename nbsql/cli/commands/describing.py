"""show, report and list."""

from typing import Annotated

import typer

import nbsql
from nbsql.cli import console, groups
from nbsql.cli.groups import JsonOption, Keywords, ModelOption, Place, SourceArgument, option
from nbsql.cli.summary import print_summary
from nbsql.core.notices import note, rows_text

commands = typer.Typer()


@groups.command(commands, "show --model car", place=groups.place)
def show(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """Describe a model: its classes, columns and settings, and what each feature tells."""
    print_summary(place.model(model).show(), as_json=as_json)


@groups.command(
    commands,
    "report data/car.csv --model car --out report.html",
    reading=groups.reading,
    place=groups.place,
)
def report(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    out: Annotated[str, option("The .html file to write.", value="FILE")],
    row: Annotated[int | None, option("The row to explain, from 1.", value="N")] = None,
    show_rows: Annotated[
        bool, option("Put the cells of single rows, and rare words, in it.", "--show-rows")
    ] = False,
    replace: Annotated[
        bool, option("Overwrite a file that is not an earlier report.", "--replace")
    ] = False,
    reading: Keywords,
    place: Place,
) -> None:
    """Draw a model, and its results on labelled rows, in one HTML file."""
    place.model(model).report(
        source, out=out, row=row, show_rows=show_rows, replace=replace, **reading
    )
    note(f"wrote {out}")


@groups.command(commands, "list --db models.duckdb", name="list", place=groups.place)
def list_models(*, as_json: JsonOption = False, place: Place) -> None:
    """List the models in a database."""
    models = nbsql.list_models(place.db)
    if as_json:
        console.print_json(models)
        return
    rows = [(m["name"], m["revision"], rows_text(m["rows"]), m["trained_at"]) for m in models]
    console.print_table(("model", "revision", "rows", "trained at"), rows, left=(0, 3))
