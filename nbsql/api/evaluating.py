"""Measuring a model against labelled rows."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from nbsql.api.handle import Handle
from nbsql.model import options as given
from nbsql.model.options import SourceOptions, TrainOptions

if TYPE_CHECKING:
    from nbsql.evaluate.results import Evaluation


class TermOptions(TypedDict, total=False):
    #: The class whose probability is judged. It changes no prediction.
    positive: Any
    #: What the predictions cost: {(true, predicted): cost}, "yes:no=5,no:yes=1", or a CSV file.
    costs: Mapping[Any, Any] | str | os.PathLike[str] | None


class EvaluateOptions(SourceOptions, TermOptions, total=False):
    pass


class ValidateOptions(TrainOptions, TermOptions, total=False):
    pass


class EvaluatingMethods(Handle):
    def evaluate(self, source: Any = None, **options: Unpack[EvaluateOptions]) -> "Evaluation":
        """Measure the model, under its decision rule, against labelled rows."""
        from nbsql.evaluate import evaluating

        given.refuse_unknown(options, EvaluateOptions)
        rows = given.source(source, options)
        with self._revision() as (engine, stored):
            return evaluating.evaluate(engine, stored, rows, options)


def validate(
    source: Any = None,
    target: str = "",
    *,
    folds: int | None = None,
    holdout: float | None = None,
    group: str | None = None,
    db: Any = None,
    **options: Unpack[ValidateOptions],
) -> "Evaluation":
    """Train on some rows and test on the rest, in 5 `folds` or on one `holdout` share.

    Rows that share a value of `group` stay together. Nothing is stored: `db` is opened only to
    read a table or a query.
    """
    from nbsql.evaluate import validating
    from nbsql.evaluate.folds import checked_split

    given.refuse_unknown(options, ValidateOptions)
    split = checked_split(folds, holdout, options.get("seed"), group)
    rows = given.source(source, options)
    # A folder needs no database, and neither does a query that reads files alone.
    on_disk = isinstance(db, str | os.PathLike) and "://" not in os.fspath(db)
    optional = rows.folder or rows.query is not None
    if rows.local or (optional and on_disk and not os.path.exists(db)):  # noqa: PTH110
        db = None
    with given.database(db, options).open() as engine:
        return validating.validate(engine.for_reading(), rows, given.target(target), split, options)
