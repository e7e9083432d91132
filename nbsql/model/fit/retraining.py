"""What a model keeps of the one that it replaces: the decision rule, which no training sets."""

from dataclasses import replace

from nbsql.compiler.model import model_query
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import note
from nbsql.core.spec import Rule, Spec
from nbsql.engines import Engine
from nbsql.model.fit.counting import class_labels
from nbsql.model.store import Stored
from nbsql.relations import name_key


def with_rule_of(engine: Engine, old: Stored | None, spec: Spec, counts: str, way_out: str) -> Spec:
    """`spec`, unless it has a rule, with the old model's, in the keys of its own `counts`."""
    if not old or old.spec.rule == Rule() or spec.rule != Rule():
        return spec
    rule = old.spec.rule

    def refusal(cause: str) -> InputError:
        return InputError(f"model {old.name!r} has a decision rule {cause}; drop it with {way_out}")

    if name_key(old.spec.target) != name_key(spec.target):
        raise refusal(f"for another target, {old.spec.target!r}")
    # A live model's table may be gone, and keys are labels too.
    spelt = {} if old.storage.live else class_labels(engine, old.counts(engine))
    named = {
        key: spelt.get(key, key) for key in (rule.positive, *(c[0] for c in rule.costs)) if key
    }
    select = model_query(engine.dialect, spec, counts).select
    found: dict[str, str | None] = (
        dict(engine.rows(select("model/labels", labels=[*named.values()]))) if named else {}
    )
    keys = {key: match for key, label in named.items() if (match := found[label])}

    if rule.positive is not None and rule.positive not in keys:
        raise refusal(f"for the class {named[rule.positive]!r}, which these rows lack")
    if len(set(keys.values())) < len(keys):
        raise refusal("for classes that are now one")
    labels = class_labels(engine, counts)
    if rule.costs and (new := [label for key, label in labels.items() if key not in keys.values()]):
        raise refusal(f"with no costs for the new class {listing(new)}")
    costs = tuple((keys[a], keys[b], cost) for a, b, cost in rule.costs if {a, b} <= keys.keys())
    kept = replace(rule, positive=keys.get(rule.positive or ""), costs=costs)
    note(f"kept the decision rule, which tune --reset-rule drops: {kept.described(labels)}")
    return replace(spec, rule=kept)
