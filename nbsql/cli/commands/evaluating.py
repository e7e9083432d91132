"""evaluate, compare and validate."""

from typing import Annotated, Any, Unpack

import typer

import nbsql
from nbsql.cli.commands import (
    DatabaseAddress,
    JsonOption,
    ModelOption,
    SourceArgument,
    TargetOption,
)
from nbsql.cli.figures import print_comparison, print_evaluation
from nbsql.core.options import CompareOptions, EvaluateOptions, ValidateOptions


def evaluate(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[EvaluateOptions],
) -> None:
    """Measure a stored model against labelled rows."""
    print_evaluation(database.model(model).evaluate(source, **options), as_json=as_json)


def compare(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="NAME", help="The champion, and again for each challenger."
        ),
    ] = None,
    as_json: JsonOption = False,
    **options: Unpack[CompareOptions],
) -> None:
    """Put models side by side on the same labelled rows."""
    found = nbsql.compare(source, models or (), db=database.resolve(), **options)
    print_comparison(found, as_json=as_json)


def validate(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    target: TargetOption,
    as_json: JsonOption = False,
    **options: Unpack[ValidateOptions],
) -> None:
    """Train on some rows and test on the rest. Nothing is stored."""
    # Not the resolved database: rows in a file need none.
    asked: dict[str, Any] = {"db": database.db, **database.resources, **options}
    print_evaluation(nbsql.validate(source, target, **asked), as_json=as_json)
