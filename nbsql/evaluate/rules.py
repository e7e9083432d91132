"""Choose how probabilities become a prediction."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbsql.compiler.positive import positive_class
from nbsql.core.errors import InputError, UsageError
from nbsql.core.notices import note, warn
from nbsql.core.spec import Rule, Spec
from nbsql.engines import Engine
from nbsql.evaluate.costs import read_costs
from nbsql.evaluate.thresholds import Goal, learn
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model.counts import classes_of
from nbsql.model.fit.counting import class_keys, class_labels
from nbsql.model.store import Stored

#: A rule holds a cost for every pair of classes, and scoring has a term for each.
_MOST_PRICED = 100


def choose_rule(
    engine: Engine, stored: Stored, source: Source | None, options: Mapping[str, Any]
) -> Rule:
    """The stored rule, as the options change it. `source` has labelled rows to learn a cut-off."""
    spec, counts = stored.spec, stored.counts(engine)
    labels = class_labels(engine, counts)
    goal, priced = Goal.of(options), options.get("costs") is not None
    threshold, least = options.get("threshold"), options.get("min_probability")
    if goal and source is None:
        raise UsageError(
            f"--{goal.option} needs {'' if goal.name == 'flag' else 'labelled '}rows; give a SOURCE"
        )
    if source is not None and not goal and (not priced or threshold is not None):
        raise UsageError(
            "rows are read only to learn a cut-off, as by --best or --costs; leave them out"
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
    if len(labels) > 2 and goal and goal.option == "best" and goal.name != "f1":
        raise UsageError(f"--best {goal.name} is for two classes, and the model has {len(labels)}")
    if rule.costs and rule.threshold is None and not goal:
        _warn_of_idle_classes(rule, labels)

    if source is not None and not goal and len(labels) > 2:
        warn("the rows were not read: past two classes, the costs alone settle the rule")
    elif source is not None:
        rule = learn(engine, stored, source, rule, goal, options)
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


def _warn_of_idle_classes(rule: Rule, labels: Mapping[str, str]) -> None:
    """Such costs are most often gains, or have a pair left out by mistake."""
    costs = {(true, said): cost for true, said, cost in rule.costs}
    for true, label in labels.items():
        if any(costs[true, said] <= costs[true, true] for said in labels if said != true):
            warn(f"by these costs, a mistake on {label!r} is no worse than the right answer")
