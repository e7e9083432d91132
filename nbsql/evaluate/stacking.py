"""A fast path: score every fold in one scan.

The folds' models are worked out together, as one model with a copy of each feature for each fold.
The wide plan would have their weights written into it. Here they go into two small tables, and each
row is joined to those of its own fold.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.constants import Constants
from nbsql.compiler.evaluation import FOLD, scored_select
from nbsql.compiler.model import model_query
from nbsql.compiler.planner.evaluating import plan_stacked
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.scoring import Scoring
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model.counts import at_hand

#: A constant's feature, its item and its class's key.
Address = tuple[str, str, str]


@contextmanager
def stacked_select(
    engine: Engine, whole: Scoring, parts: str, folds: Sequence[int], labels: str
) -> Iterator[Sql | None]:
    """evaluate/scored for a source whose rows are in `folds`, which were counted as `parts`.

    `whole` scores by the model of all the rows. None if some fold's model bins a number.
    """
    spec, source = whole.rows.spec, whole.rows.source
    constants, columns = _as_columns(whole.constants, spec.target)
    names = [spec.target, *(feature.name for feature in spec.features)]
    copies = [(name, fold, f"{fold} {name}") for name in names for fold in folds]
    with ExitStack() as stack:
        near, held = stack.enter_context(at_hand(engine, parts))
        context: dict[str, Any] = {"classes": constants.classes, "folds": folds, "copies": copies}
        model = model_query(near.dialect, spec, None, {"count/parts": held}, **context)

        def work_out(step: str, **context: Any) -> Sql:
            return stack.enter_context(near.temporary(model.select(step, **context)))

        def brought(table: str) -> Sql:
            return stack.enter_context(engine.borrow(near, f"select * from {table}"))

        copied = f"({model.select('fast/folds/parts')})"
        model.given |= {"count/parts": copied, "histogram/coarsened": copied}
        model.given["counts"] = counts = work_out("count/merge")
        if spec.histograms:
            model.given["histogram/judged"] = cells = work_out("histogram/judged")
            binned = "keeps_gaussian = 0 or has_outliers = 1"
            if near.rows(f"select 1 from {cells} where {binned} limit 1"):
                yield None
                return

        def priors(fold: int) -> Sql:
            name = near.dialect.literal(f"{fold} {spec.target}")
            own = f"(select * from {counts} as counts where feature = {name})"
            return model_query(near.dialect, spec, own).select("classes/priors")

        by_fold = work_out(
            "fast/folds/constants", priors={k: priors(k) for k in folds}, columns=columns
        )
        largest = max(abs(each) for row in near.rows(f"select * from {by_fold}") for each in row)
        by_fold = brought(by_fold)
        joined = f"(select * from {source.sql} as source join {by_fold} as folds using ({FOLD}))"
        scoring = replace(
            whole,
            rows=replace(whole.rows, source=replace(source, sql=joined)),
            constants=replace(constants, largest=largest),
        )
        scoring, items = plan_stacked(plan_scoring(scoring), len(folds))
        if items:
            weights = brought(work_out("fast/folds/weights", items=items))
            scoring = replace(scoring, given={"fast/wide/weights": weights})
        yield scored_select(scoring, labels, constants.classes, extra=[FOLD, *columns])


def _as_columns(constants: Constants, target: str) -> tuple[Constants, dict[Sql, Address]]:
    """Constants in which a column's name stands for each parameter, and what each holds."""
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
    gaussians = {
        name: {item: [column((name, item, each.key)) for each in classes] for item in items}
        for name, items in constants.gaussians.items()
    }
    return replace(constants, classes=classes, gaussians=gaussians), columns
