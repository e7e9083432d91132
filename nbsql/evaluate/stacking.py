"""Score every fold in one scan.

The folds' models are worked out together, as one model with a copy of each feature for each fold.
The wide plan would have their weights written into it. Here they go into two small tables, and each
row is joined to those of its own fold. Joins on a dense range of integers cost DuckDB very little.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.constants import Constants
from nbsql.compiler.evaluation import FOLD, scored_select
from nbsql.compiler.model import model_query
from nbsql.compiler.scoring import Scoring
from nbsql.dialects import Sql
from nbsql.engines import Engine

#: Past this many joins, or columns of constants, planning costs more than the scans that it saves.
_MOST_CATEGORIES = 64
_MOST_COLUMNS = 600

#: A constant's feature, its item and its class's key.
Address = tuple[str, str, str]


def can_stack(whole: Scoring) -> bool:
    """`whole` scores by the model of all the rows."""
    spec, constants = whole.rows.spec, whole.constants
    categories = [f.name for f in spec.features if f.kind == "category"]
    numbers = [f.name for f in spec.features if f.kind in ("gaussian", "histogram")]
    return (
        whole.plan == "wide"
        and whole.rows.dialect.supports("position")
        and not constants.bins
        and len(categories) + len(numbers) == len(spec.features)
        and set(categories) <= set(constants.features)
        and len(categories) <= _MOST_CATEGORIES
        and (3 * len(numbers) + 1) * len(constants.classes) <= _MOST_COLUMNS
    )


@contextmanager
def stacked_select(
    engine: Engine, whole: Scoring, parts: str, folds: Sequence[int], labels: str
) -> Iterator[Sql | None]:
    """evaluate/scored for a source whose rows are in `folds`, which were counted as `parts`.

    None if some fold's model bins a number.
    """
    spec, source = whole.rows.spec, whole.rows.source
    categories = [f.name for f in spec.features if f.kind == "category"]
    constants, columns = _as_columns(whole.constants, spec.target, categories)
    with ExitStack() as stack:
        near, held = stack.enter_context(engine.nearby(parts))
        context = {"classes": constants.classes, "folds": folds, "parts": held}
        model = model_query(near.dialect, spec, None, None, **context)

        def work_out(step: str, known_as: str | None = None, **context: Any) -> Sql:
            table = stack.enter_context(near.temporary(model.select(step, **context)))
            model.given[known_as or step] = table
            return table

        def brought(table: str) -> Sql:
            return stack.enter_context(engine.borrow(near, f"select * from {table}"))

        model.given["count/parts"] = held
        copies = model.select("evaluate/stacked/parts")
        model.given["count/parts"] = model.given["histogram/coarsened"] = f"({copies})"
        counts = work_out("count/merge", "counts")
        if spec.histograms and near.rows(f"select 1 from {work_out('histogram/misfits')} limit 1"):
            yield None
            return
        priors = {
            fold: model_query(
                near.dialect, spec, f"({_of_fold(near, counts, fold, spec.target)})"
            ).select("classes/priors")
            for fold in folds
        }
        by_fold = work_out("evaluate/stacked/constants", priors=priors, columns=columns)
        largest = max(abs(each) for row in near.rows(f"select * from {by_fold}") for each in row)
        constants, by_fold = replace(constants, largest=largest), brought(by_fold)
        joined = f"(select * from {source.sql} as source join {by_fold} as folds using ({FOLD}))"
        rows = replace(whole.rows, source=replace(source, sql=joined))
        scoring = replace(whole, rows=rows, constants=constants)
        stand_in = None
        if categories:
            places: dict[str, dict[str, int]] = {name: {} for name in categories}
            listing = f"select feature, item, place from {work_out('evaluate/stacked/places')}"
            for feature, item, index in near.rows(f"{listing} order by place"):
                places[feature][item] = index
            entries = brought(
                work_out("evaluate/stacked/entries", relative=not scoring.can_rule_out)
            )
            stand_in = {"item_places": places, "entries": entries, "folds": folds}
        yield scored_select(
            scoring, labels, constants.classes, extra=[FOLD, *columns], categories=stand_in
        )


def _of_fold(engine: Engine, counts: str, fold: int, target: str) -> str:
    name = engine.dialect.literal(f"{fold} {target}")
    return f"select * from {counts} as counts where feature = {name}"


def _as_columns(
    constants: Constants, target: str, categories: Sequence[str]
) -> tuple[Constants, dict[Sql, Address]]:
    """Constants in which a column's name stands for each number, and what each column holds."""
    columns: dict[Sql, Address] = {}

    def column(address: Address) -> Any:
        name = Sql(f"nbsql_constant_{len(columns) + 1}")
        columns[name] = address
        return name

    # Only the chosen class's number is wanted, and that is cheaper to pass on than its label.
    classes = tuple(
        replace(each, label=Sql(each.number), log_prior=column((target, "", each.key)))
        for each in constants.classes
    )
    features = {
        name: {item: [column((name, item, each.key)) for each in classes] for item in items}
        for name, items in constants.features.items()
        if name not in categories
    }
    return Constants(classes, features), columns
