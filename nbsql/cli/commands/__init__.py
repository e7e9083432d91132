"""The commands, by topic, and what they share. Each imports the API only when it runs.

A command is a function of the database, its own parameters by keyword, and `**options` for the API.
"""

import sys
from typing import TYPE_CHECKING, Annotated, NamedTuple, Unpack

import typer

import nbsql
from nbsql.cli import console
from nbsql.core.options import ResourceOptions

if TYPE_CHECKING:
    from nbsql.engines.database import Database

SourceArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="SOURCE", help="A file, a glob, - for standard input, or a table or view in --db."
    ),
]
TargetOption = Annotated[
    str, typer.Option("--target", metavar="COL", help="The column to predict.")
]
ModelOption = Annotated[
    str, typer.Option("--model", metavar="NAME", help="The model's name.", envvar="NBSQL_MODEL")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class DatabaseAddress(NamedTuple):
    """Where the database is, and what it may use. Nothing is open yet."""

    db: str
    resources: ResourceOptions

    def resolve(self) -> "Database":
        from nbsql.model import options

        return options.database(self.db, self.resources)

    def model(self, name: str) -> "nbsql.Model":
        """The model's first method looks for it, so the database is opened only once."""
        return nbsql.Model(self.resolve(), name)


def database_address(
    *,
    db: Annotated[
        str,
        typer.Option(
            "--db",
            metavar="DB",
            help="A DuckDB file, or a postgresql://, sqlite:///, spark:// or sc:// URL.",
            envvar="NBSQL_DB",
            rich_help_panel="Database",
        ),
    ] = "nbsql.duckdb",
    show_sql: Annotated[
        bool,
        typer.Option(
            "--show-sql", help="Print each statement to standard error.", rich_help_panel="Database"
        ),
    ] = False,
    **options: Unpack[ResourceOptions],
) -> DatabaseAddress:
    """Every command has these parameters."""
    if show_sql:
        console.show_sql()
    options["progress"] = console.progress if sys.stderr.isatty() else None
    return DatabaseAddress(db, options)
