"""From scored rows to an Evaluation. The figures are computed in sql/evaluate/."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.evaluation import figures_query
from nbsql.compiler.planner.evaluating import plans_for_ranking
from nbsql.compiler.positive import positive_class
from nbsql.compiler.templates import DEFINITION, Plan
from nbsql.core.notices import purpose
from nbsql.core.spec import Rule
from nbsql.dialects import Sql
from nbsql.evaluate import overlap, remarks
from nbsql.evaluate.results import ClassFigures, Decile, Evaluation, Overlap, Top
from nbsql.evaluate.scored import Scored

#: Past this many classes, the confusion matrix leaves out its zeros.
_MOST_IN_FULL = 200
#: The most by which gathering probabilities into bins may move an AUC.
_LARGEST_ERROR = 1e-4


@purpose("Measure the scores against the labels")
def measure(scored: Scored, rule: Rule | None = None, trained_on: Overlap = None) -> Evaluation:
    """`rule` names the positive class and the costs, if the model's own should not."""
    engine, names = scored.engine, scored.labels.names
    own_rule = scored.scoring.rows.spec.rule
    rule = rule or own_rule
    numbers = {each.key: each.number for each in scored.classes}
    sought = positive_class(scored.classes, rule)
    positive = sought.number if sought else 0
    ranked = ranked_classes(scored, positive)

    given = {"evaluate/scored": scored.table}
    counting = figures_query(engine.dialect, scored.classes, given).select("evaluate/confusion")
    with (
        engine.temporary(counting) as confusion,
        score_histogram(scored, ranked, exact=False) as histogram,
    ):
        given = {"evaluate/confusion": confusion, "evaluate/histogram": histogram}
        query = figures_query(engine.dialect, scored.classes, given, positive=positive)
        [summary] = engine.rows(query.select("evaluate/summary"))
        by_class = engine.rows(query.select("evaluate/classes"))
        deciles = engine.rows(query.select("evaluate/deciles"))
        tops = engine.rows(query.select("evaluate/top")) if positive else []
        pairs = engine.rows(f"select truth, chosen, tally from {confusion} as confusion")
        costs: Sequence[Any] = (None, None, None)
        if rule.costs:
            prices = [(numbers[true], numbers[said], cost) for true, said, cost in rule.costs]
            [costs] = engine.rows(query.select("evaluate/costs", prices=prices))

    rows, coverage, accuracy, baseline, f1, loss, baseline_loss, *rest = summary
    brier, auc, precision, expected, right = rest
    total_cost, mean_cost, baseline_cost = costs
    found = Evaluation(
        rows=int(rows),
        rows_without_label=scored.labels.missing,
        coverage=coverage,
        accuracy=accuracy,
        baseline_accuracy=baseline,
        macro_f1=f1,
        log_loss=loss,
        baseline_log_loss=baseline_loss,
        brier_score=brier,
        roc_auc=auc,
        average_precision=precision,
        total_cost=total_cost,
        mean_cost=mean_cost,
        baseline_mean_cost=baseline_cost,
        positive=names.get(positive),
        classes=_classes(names, by_class),
        confusion=_confusion(names, pairs),
        calibration=[
            Decile(decile=int(decile), rows=int(n), probability=p, observed=observed, lift=lift)
            for decile, n, p, observed, lift in deciles
        ],
        remarks=[],
        top=[
            Top(share=per_mille / 1000, rows=int(n), threshold=p, precision=a, recall=b, lift=lift)
            for per_mille, n, p, a, b, lift in tops
        ],
        trained_on=trained_on,
    )
    tested = Counter[int]()
    for truth, _, tally in pairs:
        tested[truth] += int(tally)
    sizes = [tested[number] for number in ranked]
    found_remarks = [
        *remarks.against_baseline(found, own_rule, sizes),
        *remarks.overconfidence(expected, right, found.rows),
        *overlap.remark(trained_on),
    ]
    return replace(found, remarks=found_remarks)


def ranked_classes(scored: Scored, positive: int) -> list[int]:
    """The numbers of those whose probabilities are ranked. 0 is each row's likeliest."""
    numbers = {each.number for each in scored.classes}
    return [positive] if len(numbers) == 2 else sorted({positive, *numbers})


@contextmanager
def score_histogram(scored: Scored, classes: Sequence[int], *, exact: bool = True) -> Iterator[Sql]:
    """A table of sql/evaluate/histogram.sql for these class numbers, to give to evaluate/curve."""
    engine, given = scored.engine, {"evaluate/scored": scored.table}
    ranked = {number: Sql(f"p_{number or 'top'}") for number in classes}

    def by(plan: Plan) -> Sql:
        query = figures_query(engine.dialect, scored.classes, given, plan, ranked=ranked)
        return query.select("evaluate/histogram")

    for plan in () if exact else plans_for_ranking(scored.rows * len(classes)):
        with engine.temporary(by(plan)) as table:
            check = figures_query(engine.dialect, scored.classes, {"evaluate/histogram": table})
            [(error,)] = engine.rows(check.select("evaluate/error_bound"))
            if error <= _LARGEST_ERROR:
                yield table
                return
    with engine.temporary(by(DEFINITION)) as table:
        yield table


def _classes(names: dict[int, str], rows: Sequence[tuple[Any, ...]]) -> dict[str, ClassFigures]:
    absent = ClassFigures(precision=None, recall=None, f1=None, support=0)
    found = {
        number: ClassFigures(precision=precision, recall=recall, f1=f1, support=int(support))
        for number, precision, recall, f1, support in rows
    }
    return {name: found.get(number) or absent.copy() for number, name in names.items()}


def _confusion(names: dict[int, str], rows: Sequence[tuple[Any, ...]]) -> dict[str, dict[str, int]]:
    zeros = dict.fromkeys(names.values() if len(names) <= _MOST_IN_FULL else (), 0)
    matrix = {name: zeros.copy() for name in names.values()}
    for truth, chosen, tally in sorted(row for row in rows if row[1] is not None):
        matrix[names[truth]][names[chosen]] = tally
    return matrix
