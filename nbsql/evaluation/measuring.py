"""From scored rows to an Evaluation. The figures are computed in sql/evaluate/."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from nbsql.dialects import Sql
from nbsql.evaluation.results import ClassFigures, Decile, Evaluation
from nbsql.evaluation.scored import Scored
from nbsql.queries.evaluation import figures_query
from nbsql.spec import Rule

#: Past this many classes, the confusion matrix leaves out its zeros.
_MOST_IN_FULL = 200
#: Sorting more probabilities than this would take longer than scoring them did. They are gathered
#: into steps of log-odds instead: the widest that cannot move an AUC by more than the doubt.
_MOST_SORTED = 2_000_000
_STEPS = (512, 4096, 32_768)
_MOST_DOUBT = 1e-4
#: A model is overconfident if it expects this much more accuracy than it has, and more than
#: chance would explain.
_OVERCONFIDENCE = 0.05
_STANDARD_ERRORS = 2


def measure(scored: Scored, rule: Rule | None = None) -> Evaluation:
    """`rule` names the positive class and the costs, if the model's own should not."""
    engine, names = scored.engine, scored.labels.names
    rule = rule or scored.scoring.rows.spec.rule
    numbers = {each.key: each.number for each in scored.classes}
    two = len(numbers) == 2
    positive = numbers[rule.positive] if rule.positive is not None else 2 if two else 0
    ranked = [positive] if two else sorted({positive, *numbers.values()})

    given = {"evaluate/scored": scored.table}
    counting = figures_query(engine.dialect, scored.classes, given).select("evaluate/confusion")
    with engine.temporary(counting) as confusion, ladder(scored, ranked, exact=False) as rungs:
        given = {"evaluate/confusion": confusion, "evaluate/ladder": rungs}
        query = figures_query(engine.dialect, scored.classes, given, positive=positive)
        [summary] = engine.rows(query.select("evaluate/summary"))
        by_class = engine.rows(query.select("evaluate/classes"))
        deciles = engine.rows(query.select("evaluate/deciles"))
        pairs = engine.rows(f"select truth, chosen, tally from {confusion} as confusion")
        costs: Sequence[Any] = (None, None, None)
        if rule.costs:
            prices = [(numbers[true], numbers[said], cost) for true, said, cost in rule.costs]
            [costs] = engine.rows(query.select("evaluate/costs", prices=prices))

    rows, coverage, accuracy, baseline, f1, loss, brier, auc, precision, expected, found = summary
    total_cost, mean_cost, baseline_cost = costs
    remarks = []
    if mean_cost is not None and mean_cost >= baseline_cost:
        remarks.append(
            f"The model is no better than the baseline: a row costs {mean_cost:.4g}, and always "
            f"giving the same answer would cost {baseline_cost:.4g}."
        )
    if mean_cost is None and accuracy is not None and accuracy <= baseline:
        remarks.append(
            f"The model is no better than the baseline: it is right on {accuracy:.1%} of rows, "
            f"and always answering with the commonest class would be on {baseline:.1%}."
        )
    chance = _STANDARD_ERRORS * math.sqrt(max(0, expected * (1 - expected)) / rows)
    if expected - found > max(_OVERCONFIDENCE, chance):
        remarks.append(
            f"The model is overconfident: it gives its likeliest class {expected:.1%} on average, "
            f"and that class is right on {found:.1%} of rows."
        )
    return Evaluation(
        rows=int(rows),
        rows_without_label=scored.labels.missing,
        coverage=coverage,
        accuracy=accuracy,
        baseline_accuracy=baseline,
        macro_f1=f1,
        log_loss=loss,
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
        remarks=remarks,
    )


@contextmanager
def ladder(scored: Scored, classes: Sequence[int], *, exact: bool = True) -> Iterator[Sql]:
    """A table of sql/evaluate/ladder.sql for these class numbers, to give to evaluate/curve."""
    engine, ranked = scored.engine, [{"number": number} for number in classes]
    query = figures_query(engine.dialect, scored.classes, {"evaluate/scored": scored.table})
    for steps in _STEPS if not exact and scored.rows * len(classes) > _MOST_SORTED else ():
        with engine.temporary(query.select("evaluate/ladder", ranked=ranked, steps=steps)) as table:
            check = figures_query(engine.dialect, scored.classes, {"evaluate/ladder": table})
            [(doubt,)] = engine.rows(check.select("evaluate/doubt"))
            if doubt <= _MOST_DOUBT:
                yield table
                return
    with engine.temporary(query.select("evaluate/ladder", ranked=ranked, steps=None)) as table:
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
