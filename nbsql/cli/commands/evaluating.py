"""evaluate and validate."""

from typing import Annotated

import typer

import nbsql
from nbsql.cli import groups, model_options
from nbsql.cli.figures import print_evaluation
from nbsql.cli.groups import JsonOption, Keywords, ModelOption, Place, SourceArgument, option
from nbsql.cli.model_options import TargetOption

commands = typer.Typer()


def terms(
    positive: Annotated[
        str | None, option("The class whose probability is judged.", value="LABEL")
    ] = None,
    costs: Annotated[
        str | None,
        option("Price the predictions: TRUE:PREDICTED=COST,... or a CSV file.", value="TEXT|FILE"),
    ] = None,
) -> Keywords:
    return groups.given(locals())


@groups.command(
    commands,
    "evaluate data/car.csv --model car",
    terms=terms,
    reading=groups.reading,
    place=groups.place,
)
def evaluate(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    terms: Keywords,
    reading: Keywords,
    place: Place,
) -> None:
    """Measure a stored model against labelled rows."""
    print_evaluation(place.model(model).evaluate(source, **terms, **reading), as_json=as_json)


@groups.command(
    commands,
    "validate data/car.csv --target class --folds 10",
    terms=terms,
    roles=model_options.roles,
    smoothing=model_options.smoothing,
    structure=model_options.structure,
    reading=groups.reading,
    place=groups.place,
)
def validate(
    *,
    source: SourceArgument = None,
    target: TargetOption,
    folds: Annotated[int | None, option("Test each of K parts in turn (5).", value="K")] = None,
    holdout: Annotated[
        float | None, option("Test once, on this share of the rows.", value="SHARE")
    ] = None,
    group: Annotated[
        str | None, option("Keep rows together that share this column's value.", value="COL")
    ] = None,
    as_json: JsonOption = False,
    terms: Keywords,
    roles: Keywords,
    smoothing: Keywords,
    structure: Keywords,
    reading: Keywords,
    place: Place,
) -> None:
    """Train on some rows and test on the rest. Nothing is stored."""
    options = terms | roles | smoothing | structure | reading | place.keywords
    found = nbsql.validate(source, target, folds=folds, holdout=holdout, group=group, **options)
    print_evaluation(found, as_json=as_json)
