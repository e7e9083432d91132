"""Choose how probabilities become a prediction."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbsql.compiler.evaluation import figures_query
from nbsql.compiler.positive import positive_class
from nbsql.core.errors import InputError, UsageError
from nbsql.core.notices import note, plural, purpose, warn
from nbsql.core.spec import Rule, Spec
from nbsql.engines import Engine
from nbsql.evaluate.costs import read_costs
from nbsql.evaluate.measuring import score_histogram
from nbsql.evaluate.scored import scored_rows
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model.counts import classes_of
from nbsql.model.fit.counting import class_keys, class_labels
from nbsql.model.store import Stored
from nbsql.relations import Relation

#: A rule holds a cost for every pair of classes, and scoring has a term for each.
_MOST_PRICED = 100
#: A cut-off is put only between probabilities that differ by this share, which is well above what
#: scoring takes for a tie.
_GAP = 1e-9


def choose_rule(
    engine: Engine, stored: Stored, source: Source | None, options: Mapping[str, Any]
) -> Rule:
    """The stored rule, as the options change it. `source` has labelled rows to learn a cut-off."""
    spec, counts = stored.spec, stored.counts(engine)
    labels = class_labels(engine, counts)
    goal, priced = options.get("best"), options.get("costs") is not None
    threshold, least = options.get("threshold"), options.get("min_probability")
    if goal and threshold is not None:
        raise UsageError("--best finds the threshold; give --best or --threshold, not both")
    if goal and source is None:
        raise UsageError("--best needs labelled rows; give a SOURCE")
    if source is not None and not goal and (not priced or threshold is not None):
        raise UsageError(
            "rows are read only to learn a cut-off, by --best or --costs; leave them out"
        )

    old = Rule() if options.get("reset_rule") else spec.rule
    rule = with_terms(engine, spec, counts, old, options)
    if least is not None:
        rule = replace(rule, min_probability=least or None)
    if threshold is not None or goal or priced:
        rule = replace(rule, threshold=threshold)
    elif old.threshold is not None and rule.positive != old.positive:
        raise UsageError(
            f"the stored threshold is for {labels[old.positive or '']!r}; "
            "give --threshold or --best with another --positive, or --reset-rule"
        )
    if threshold is not None or goal or (source is not None and len(labels) == 2):
        classes = classes_of(engine, spec, counts).classes
        if (positive := positive_class(classes, rule)) is None:
            raise UsageError("name the class that the cut-off is for with --positive")
        rule = replace(rule, positive=positive.key)
    if len(labels) > 2 and goal not in (None, "f1"):
        raise UsageError(f"--best {goal} is for two classes, and the model has {len(labels)}")
    if rule.costs and rule.threshold is None and not goal:
        _warn_of_idle_classes(rule, labels)

    if source is not None and not goal and len(labels) > 2:
        warn("the rows were not read: past two classes, the costs alone settle the rule")
    elif source is not None:
        rule = _learn(engine, stored, source, rule, goal, options)
    if rule != spec.rule:
        note(f"the model now predicts {rule.described(labels)}")
    return rule


def with_terms(
    engine: Engine, spec: Spec, counts: str, rule: Rule, options: Mapping[str, Any]
) -> Rule:
    """`rule`, with the positive class and the costs that the options name."""
    if options.get("positive") is not None:
        label = given.label_text(options["positive"])
        rule = replace(rule, positive=class_keys(engine, spec, counts, [label])[label])
    if options.get("costs") is None:
        return rule
    classes = class_labels(engine, counts)
    if len(classes) > _MOST_PRICED:
        raise InputError(
            f"costs take up to {_MOST_PRICED} classes, and the model has {len(classes):,}"
        )
    typed = read_costs(engine, options["costs"])
    keys = class_keys(engine, spec, counts, sorted({name for row in typed for name in row[:2]}))
    prices: dict[tuple[str, str], float] = {}
    for true, said, cost in typed:
        if prices.setdefault((keys[true], keys[said]), cost) != cost:
            raise UsageError(f"--costs gives two costs for {true}:{said}; keep one")
    pairs = ((true, said) for true in classes for said in classes)
    return replace(rule, costs=tuple((a, b, prices.get((a, b), float(a != b))) for a, b in pairs))


@purpose("Find the best cut-off")
def _learn(
    engine: Engine,
    stored: Stored,
    source: Source,
    rule: Rule,
    goal: str | None,
    options: Mapping[str, Any],
) -> Rule:
    """`rule`, with the cut-off that is best on the rows: for the goal, or else for its costs."""

    def work(source_engine: Engine, relation: Relation) -> Rule:
        plain = replace(stored, spec=replace(stored.spec, rule=Rule()))
        na = given.names(options.get("na"))
        with scored_rows(engine, plain, source_engine, relation, na=na) as scored:
            classes, rows = scored.classes, scored.labels.rows
            positive = next(each for each in classes if each.key == rule.positive)
            if positive.number not in rows or len(rows) < 2:
                raise InputError(
                    f"a cut-off is learnt from rows of {positive.label!r} and of another class, "
                    f"and {relation.label} has only one of the two"
                )
            other = next(each for each in classes if each is not positive)
            prices = _prices(rule, positive.key, other.key) if not goal else {}
            with score_histogram(scored, [positive.number]) as histogram:
                query = figures_query(
                    source_engine.dialect, classes, {"evaluate/histogram": histogram}
                )
                select = query.select("evaluate/cutoff", goal=goal, prices=prices, gap=_GAP)
                [(taken, passed, utility)] = source_engine.rows(select)
        result = f"{goal} {utility:.4f}" if goal else f"a mean cost of {-utility + 0:.4g}"
        note(
            f"the best cut-off for {positive.label!r} has {result} on these "
            f"{plural(sum(rows.values()), 'row')}"
        )
        return replace(rule, threshold=_between(passed, taken))

    return source.visit(engine, work, stored.spec.labelled_columns)


def _prices(rule: Rule, positive: str, other: str) -> dict[str, float]:
    costs = {(true, said): cost for true, said, cost in rule.costs}
    return {
        "found": costs[positive, positive],
        "missed": costs[positive, other],
        "false_alarms": costs[other, positive],
        "cleared": costs[other, other],
    }


def _between(passed: float | None, taken: float | None) -> float:
    """A short number near the middle of the gap between the rows that a cut-off parts."""
    if passed is None or taken is None:
        return 0.0 if passed is None else 1.0
    middle, slack = (passed + taken) / 2, (taken - passed) / 4
    shortened = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(cut for cut in shortened if abs(cut - middle) <= slack)


def _warn_of_idle_classes(rule: Rule, labels: Mapping[str, str]) -> None:
    """Such costs are most often gains, or have a pair left out by mistake."""
    costs = {(true, said): cost for true, said, cost in rule.costs}
    for true, label in labels.items():
        if any(costs[true, said] <= costs[true, true] for said in labels if said != true):
            warn(f"by these costs, a mistake on {label!r} is no worse than the right answer")
