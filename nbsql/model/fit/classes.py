"""What a class that comes or goes means for the label's type, the priors and the rule."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from nbsql.core.errors import InputError, listing
from nbsql.core.spec import Spec

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_LABELS = {
    "integer": ("whole numbers", INTEGER.pattern),
    "float": ("numbers", r"-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]{1,2})?"),
    "boolean": ("true or false", r"true|false"),
}


def check_covered(spec: Spec, labels: Mapping[str, str]) -> None:
    """Refuse classes, given as labels by key, for which the model would have to guess."""
    if spec.label_type in _LABELS:
        what, pattern = _LABELS[spec.label_type]
        if unfit := [label for key, label in labels.items() if not re.fullmatch(pattern, key)]:
            raise InputError(
                f"the labels in {spec.target!r} are {what}, unlike {listing(unfit)}; "
                "mend those rows, or train again on all the rows"
            )
    priors = spec.smoothing.priors
    settings = (
        ("given priors", priors if isinstance(priors, Mapping) else (), "--priors counts"),
        ("costs", {key for key, _, _ in spec.rule.costs}, "--reset-rule"),
    )
    for what, covered, option in settings:
        if covered and (new := [label for key, label in labels.items() if key not in covered]):
            raise InputError(
                f"the model's {what} have none for the new class {listing(new)}; "
                f"run tune {option} first, and give them again afterwards"
            )


def narrowed(spec: Spec, keys: Collection[str]) -> tuple[Spec, list[str]]:
    """The spec with no mention of any other class, and a warning for each part that changed."""
    priors, rule, warnings = spec.smoothing.priors, spec.rule, []
    if isinstance(priors, Mapping) and any(key not in keys for key in priors):
        left = {key: prior for key, prior in priors.items() if key in keys}
        total = math.fsum(left.values())
        priors = {key: prior / total for key, prior in left.items()} if total else None
        how = "were scaled to sum to 1" if total else "were all 0, so the counts now give them"
        warnings.append(f"the given priors of the classes that remain {how}")
    if rule.positive is not None and rule.positive not in keys:
        rule = replace(rule, positive=None, threshold=None)
        warnings.append("the positive class has gone, and any threshold with it")
    costs = tuple(cost for cost in rule.costs if cost[0] in keys and cost[1] in keys)
    smoothing = replace(spec.smoothing, priors=priors)
    return replace(spec, smoothing=smoothing, rule=replace(rule, costs=costs)), warnings
