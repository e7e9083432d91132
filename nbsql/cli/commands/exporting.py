"""export and copy."""

import sys
from typing import Annotated

import typer

from nbsql.cli import groups
from nbsql.cli.groups import ModelOption, Place, option
from nbsql.notices import note

commands = typer.Typer()


@groups.command(
    commands, "export --model car --dialect postgresql --table sales.cars", place=groups.place
)
def export(
    *,
    model: ModelOption = "model",
    dialect: Annotated[
        str, option("duckdb, postgresql, sqlite, spark or mysql.", "--dialect", value="NAME")
    ],
    table: Annotated[str, option("The table that it will score.", "--table", value="TABLE")],
    dbt: Annotated[
        bool, option("Write a dbt model. TABLE is then a model, or SOURCE.TABLE.", "--dbt")
    ] = False,
    keep: Annotated[list[str] | None, option("Pass on only these columns.", value="COLS")] = None,
    prefix: Annotated[str, option("Put this before results' names.", value="TEXT")] = "",
    place: Place,
) -> None:
    """Print one SELECT that scores a table, with the weights inside."""
    select = place.model(model).export(
        dialect=dialect, table=table, dbt=dbt, keep=groups.listed(keep), prefix=prefix
    )
    # As bytes, so that neither the locale nor line ends change a value.
    sys.stdout.buffer.write(select.encode())


@groups.command(
    commands, "copy --model car --to postgresql://analyst@warehouse/sales", place=groups.place
)
def copy(
    *,
    model: ModelOption = "model",
    to: Annotated[str, option("The other database: a DuckDB file or a URL.", "--to", value="DB")],
    name: Annotated[str | None, option("The copy's name.", "--name", value="NAME")] = None,
    replace: Annotated[bool, option("Replace a model of that name.", "--replace")] = False,
    place: Place,
) -> None:
    """Copy a model to another database."""
    copied = place.model(model).copy(to, name, replace)
    note(f"copied the model {copied.name!r}")
