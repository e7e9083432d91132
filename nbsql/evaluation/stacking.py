"""Score every fold in one scan.

The wide plan has its model written into it as constants. Here the folds' constants go into two
small tables, and each row is joined to those of its own fold. Joins on a dense range of integers
cost DuckDB next to nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.queries.constants import Constants, speaking
from nbsql.queries.evaluation import FOLD, scored_select
from nbsql.queries.scoring import Scoring
from nbsql.relations import Column, Relation

#: Past this many joins, or columns of constants, planning costs more than the scans that it saves.
_MOST_CATEGORIES = 64
_MOST_COLUMNS = 600


def can_stack(models: Sequence[Scoring], *, respelt: bool) -> bool:
    """Whether the models differ in their numbers alone.

    `respelt` says that some level has several spellings, of which each model may list another.
    """
    first, features = models[0], speaking(models[0].rows.spec)
    kinds = [feature.kind for feature in features]

    def shape(model: Scoring) -> object:
        found = model.constants.features
        items = {name: set(items) if respelt else None for name, items in found.items()}
        classes = [each.key for each in model.constants.classes]
        return model.plan, model.rows.spec, model.rows.decimals, classes, items

    return (
        len(models) > 1
        and first.plan == "wide"
        and first.rows.dialect.has("position")
        and set(kinds) <= {"category", "gaussian"}
        and not any(column.cuts for column in first.rows.spec.inputs)
        and all(feature.name in first.constants.features for feature in features)
        and kinds.count("category") <= _MOST_CATEGORIES
        and (3 * kinds.count("gaussian") + 1) * len(first.constants.classes) <= _MOST_COLUMNS
        and all(shape(model) == shape(first) for model in models)
    )


@contextmanager
def stacked_select(
    engine: Engine, models: Sequence[Scoring], source: Relation, labels: str
) -> Iterator[Sql]:
    """evaluate/scored for a source whose rows are in folds 1, 2, ..., given each fold's model."""
    first = models[0]
    categories = [f.name for f in speaking(first.rows.spec) if f.kind == "category"]
    constants, columns = _as_columns([model.constants for model in models], categories)
    with ExitStack() as stack:

        def table(key: str, names: Sequence[str], rows: Sequence[Sequence[float]]) -> Sql:
            typed = [Column(key, "integer"), *(Column(name, "float") for name in names)]
            numbered = [(number, *row) for number, row in enumerate(rows, 1)]
            return stack.enter_context(engine.receive(typed, iter([numbered])))

        by_fold = table(FOLD, list(columns), list(zip(*columns.values(), strict=True)))
        joined = f"(select * from {source.sql} as source join {by_fold} as folds using ({FOLD}))"
        rows = replace(first.rows, source=replace(source, sql=joined))
        scoring = replace(first, rows=rows, constants=constants)
        stand_in = None
        if categories:
            levels, starts, entries = _as_entries([model.constants for model in models], categories)
            weights = table("entry", [f"class_{c.number}" for c in constants.classes], entries)
            stand_in = {
                "levels": levels,
                "starts": starts,
                "weights": weights,
                "folds": len(models),
            }
        yield scored_select(
            scoring, labels, constants.classes, extra=[FOLD, *columns], categories=stand_in
        )


def _as_columns(
    folds: Sequence[Constants], categories: Sequence[str]
) -> tuple[Constants, dict[str, Sequence[float]]]:
    """Constants in which a column's name stands for each number, and that column by fold."""
    columns: dict[str, Sequence[float]] = {}

    def column(by_fold: Sequence[float]) -> Any:
        name = Sql(f"nbsql_constant_{len(columns) + 1}")
        columns[name] = by_fold
        return name

    classes = tuple(
        replace(same[0], log_prior=column([each.log_prior for each in same]))
        for same in zip(*(fold.classes for fold in folds), strict=True)
    )
    features = {
        name: {
            item: list(map(column, zip(*(f.features[name][item] for f in folds), strict=True)))
            for item in items
        }
        for name, items in folds[0].features.items()
        if name not in categories
    }
    return Constants(classes, features), columns


def _as_entries(
    folds: Sequence[Constants], categories: Sequence[str]
) -> tuple[dict[str, list[str]], dict[str, int], list[Sequence[float]]]:
    """Each category's levels and where its entries start, and the weights by level, then fold."""
    no_evidence = [0.0] * len(folds[0].classes)
    levels, starts, entries = {}, {}, []  # type: dict[str, list[str]], dict[str, int], list[Any]
    for name in categories:
        tables = [fold.features[name] for fold in folds]
        levels[name] = list(dict.fromkeys(level for each in tables for level in each))
        starts[name] = len(entries)
        entries += [no_evidence] * len(folds)
        entries += [each.get(level, no_evidence) for level in levels[name] for each in tables]
    return levels, starts, entries
