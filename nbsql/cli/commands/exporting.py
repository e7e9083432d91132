"""export and copy."""

from typing import Annotated

import typer

from nbsql.cli import console, groups
from nbsql.cli.groups import ModelOption, Place, option
from nbsql.core.notices import note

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
    rare_words: Annotated[
        bool, option("Export words seen only once, which may identify someone.", "--rare-words")
    ] = False,
    out: Annotated[str | None, option("Write it to this file.", value="FILE")] = None,
    replace: Annotated[
        bool, option("Overwrite a file that is not an earlier export.", "--replace")
    ] = False,
    place: Place,
) -> None:
    """Print one SELECT that scores a table, with the weights inside."""
    file = None if out == "-" else out
    select = place.model(model).export(
        dialect=dialect,
        table=table,
        dbt=dbt,
        keep=groups.listed(keep),
        prefix=prefix,
        rare_words=rare_words,
        out=file,
        replace=replace,
    )
    if file is None:
        console.print_sql(select)
    else:
        note(f"wrote {file}")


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
