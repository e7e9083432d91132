"""train and load."""

from typing import Annotated

import typer

import nbsql
from nbsql.cli import console, groups, model_options
from nbsql.cli.groups import JsonOption, Keywords, ModelOption, Place, SourceArgument, option
from nbsql.cli.model_options import TargetOption
from nbsql.cli.summary import print_summary
from nbsql.core.notices import note, plural

commands = typer.Typer()


@groups.command(
    commands,
    "train data/car.csv --target class --model car",
    roles=model_options.roles,
    smoothing=model_options.smoothing,
    structure=model_options.structure,
    reading=groups.reading,
    place=groups.place,
)
def train(
    *,
    source: SourceArgument = None,
    target: TargetOption,
    model: ModelOption = "model",
    replace: Annotated[bool, option("Replace a model of that name.", "--replace")] = False,
    reset_rule: Annotated[
        bool, option("Drop the replaced model's decision rule.", "--reset-rule")
    ] = False,
    live: Annotated[bool, option("Make the counts follow the table.", "--live")] = False,
    as_json: JsonOption = False,
    roles: Keywords,
    smoothing: Keywords,
    structure: Keywords,
    reading: Keywords,
    place: Place,
) -> None:
    """Count labelled rows, and store the model."""
    options = roles | smoothing | structure | reading
    with place.database().kept_open() as db:
        new = nbsql.train(
            source,
            target,
            db=db,
            name=model,
            replace=replace,
            live=live,
            reset_rule=reset_rule,
            **options,
        )
        summary = new.show(brief=True)
    print_summary(summary, as_json=as_json)
    if not (live or structure.keys() & {"auto", "bins", "parents"}):
        note("this is plain Naive Bayes; --auto usually finds a more accurate model")


@groups.command(
    commands, "load data/car.csv --table cars", reading=groups.reading, place=groups.place
)
def load(
    *,
    source: SourceArgument = None,
    table: Annotated[str, option("The table to make.", "--table", value="NAME")],
    replace: Annotated[bool, option("Replace a table of that name.", "--replace")] = False,
    as_json: JsonOption = False,
    reading: Keywords,
    place: Place,
) -> None:
    """Copy a file into the database."""
    rows = nbsql.load(source, table, replace=replace, **reading, **place.keywords)
    if as_json:
        console.print_json({"table": table, "rows": rows})
    else:
        console.say(f"Loaded {plural(rows, 'row')} into {table}.")
