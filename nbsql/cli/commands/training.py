"""train and load; install and adopt, for training in SQL."""

from typing import Annotated, Unpack

import typer

import nbsql
from nbsql.cli import console
from nbsql.cli.commands import (
    DatabaseAddress,
    JsonOption,
    ModelOption,
    SourceArgument,
    TargetOption,
)
from nbsql.cli.summary import print_summary
from nbsql.core.notices import note, plural
from nbsql.core.options import LoadOptions, MergeOptions, TrainOptions


def train(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    target: TargetOption,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[TrainOptions],
) -> None:
    """Count labelled rows, and store the model."""
    with database.resolve().kept_open() as db:
        summary = nbsql.train(source, target, db=db, name=model, **options).show(brief=True)
    print_summary(summary, as_json=as_json)
    if not options.keys() & {"live", "auto", "scorecard", "bins", "parents"}:
        note("this is plain Naive Bayes; --auto or --scorecard is usually more accurate")


def load(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    table: Annotated[str, typer.Option("--table", metavar="NAME", help="The table to make.")],
    as_json: JsonOption = False,
    **options: Unpack[LoadOptions],
) -> None:
    """Copy a file into the database."""
    rows = nbsql.load(source, table, db=database.resolve(), **options)
    if as_json:
        console.print_json({"table": table, "rows": rows})
    else:
        console.say(f"Loaded {plural(rows, 'row')} into {table}.")


def install(database: DatabaseAddress) -> None:
    """Define functions that train and score from SQL alone."""
    nbsql.install(database.resolve())
    note("defined nbsql_train, nbsql_predict and the rest")


def adopt(
    database: DatabaseAddress,
    *,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="What nbsql_train made.")],
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[MergeOptions],
) -> None:
    """Make a model that SQL trained into an ordinary one."""
    with database.resolve().kept_open() as db:
        summary = nbsql.adopt(table, db=db, name=model, **options).show(brief=True)
    print_summary(summary, as_json=as_json)
