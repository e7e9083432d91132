"""evaluate and validate."""

from typing import Any, Unpack

import nbsql
from nbsql.cli.commands import (
    DatabaseAddress,
    JsonOption,
    ModelOption,
    SourceArgument,
    TargetOption,
)
from nbsql.cli.figures import print_evaluation
from nbsql.core.options import EvaluateOptions, ValidateOptions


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
