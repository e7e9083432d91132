"""show and list."""

from typing import TYPE_CHECKING

import typer

import nbsql
from nbsql.cli import console, groups
from nbsql.cli.console import count
from nbsql.cli.groups import JsonOption, ModelOption, Place
from nbsql.notices import plural

if TYPE_CHECKING:
    from nbsql.summaries import Summary

commands = typer.Typer()


@groups.command(commands, "show --model car", place=groups.place)
def show(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """Describe a model: its classes, columns and settings."""
    print_summary(place.model(model).show(), as_json=as_json)


@groups.command(commands, "list --db models.duckdb", name="list", place=groups.place)
def list_models(*, as_json: JsonOption = False, place: Place) -> None:
    """List the models in a database."""
    models = nbsql.list_models(place.db)
    if as_json:
        console.print_json(models)
        return
    rows = [(m["name"], m["revision"], count(m["rows"]), m["trained_at"]) for m in models]
    console.print_table(("model", "revision", "rows", "trained at"), rows, left=(0, 3))


def print_summary(summary: "Summary", *, as_json: bool) -> None:
    if as_json:
        console.print_json(summary.to_json())
        return
    console.say(
        f"Model {summary.name}, revision {summary.revision}: "
        f"{summary.target} from {plural(summary.rows, 'row')}"
    )
    console.say()
    classes = [(each.label, count(each.n), f"{each.prior:.4f}") for each in summary.classes]
    console.print_table(("class", "rows", "prior"), classes)
    console.say()
    columns = [
        (each.name, each.role, count(each.levels), count(each.missing), each.reason)
        for each in summary.columns
    ]
    console.print_table(("column", "role", "levels", "missing", "why"), columns, left=(0, 1, 4))
