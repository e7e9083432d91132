"""show, report and list."""

from typing import Unpack

import nbsql
from nbsql.cli import console
from nbsql.cli.commands import DatabaseAddress, JsonOption, ModelOption, SourceArgument
from nbsql.cli.summary import print_summary
from nbsql.core.notices import note, rows_text
from nbsql.core.options import ReportOptions


def show(
    database: DatabaseAddress, *, model: ModelOption = "model", as_json: JsonOption = False
) -> None:
    """Describe a model: its classes, columns, settings and features."""
    print_summary(database.model(model).show(), as_json=as_json)


def report(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    **options: Unpack[ReportOptions],
) -> None:
    """Draw a model in one HTML file. With SOURCE, its results on those labelled rows too."""
    database.model(model).report(source, **options)
    note(f"wrote {options['out']}")


def list_models(database: DatabaseAddress, *, as_json: JsonOption = False) -> None:
    """List the models in a database."""
    models = nbsql.list_models(database.resolve())
    if as_json:
        console.print_json(models)
        return
    rows = [(m["name"], m["revision"], rows_text(m["rows"]), m["trained_at"]) for m in models]
    console.print_table(("model", "revision", "rows", "trained at"), rows, left=(0, 3))
