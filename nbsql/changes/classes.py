"""What a class that comes or goes means for the label's type, the priors and the rule."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from nbsql.errors import InputError, listing
from nbsql.spec import Spec

_LABELS = {
    "integer": ("whole numbers", r"0|-?[1-9][0-9]{0,17}"),
    "float": ("numbers", r"-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]{1,2})?"),
    "boolean": ("true or false", r"true|false"),
}


def check_new(spec: Spec, new: Mapping[str, str]) -> None:
    """Refuse classes, given as labels by key, for which the model would have to guess."""
    if not new:
        return
    if spec.label_type in _LABELS:
        what, pattern = _LABELS[spec.label_type]
        if unfit := [label for key, label in new.items() if not re.fullmatch(pattern, key)]:
            raise InputError(
                f"the labels in {spec.target!r} are {what}, unlike {listing(unfit)}; "
                "mend those rows, or train again on all the rows"
            )
    named = f"the new class {listing(new.values())}"
    if isinstance(spec.smoothing.priors, Mapping):
        raise InputError(
            f"the model's given priors have none for {named}; "
            "run tune --priors counts first, and give them again afterwards"
        )
    if spec.rule.costs:
        raise InputError(
            f"the model's costs have none for {named}; "
            "run tune --reset-rule first, and give them again afterwards"
        )


def without(spec: Spec, gone: Collection[str]) -> tuple[Spec, list[str]]:
    """The spec with no mention of these class keys, and a warning for each part that changed."""
    priors, rule, warnings = spec.smoothing.priors, spec.rule, []
    if gone and isinstance(priors, Mapping):
        left = {key: prior for key, prior in priors.items() if key not in gone}
        total = math.fsum(left.values())
        priors = {key: prior / total for key, prior in left.items()} if total else None
        how = "were scaled to sum to 1" if total else "were all 0, so the counts now give them"
        warnings.append(f"the given priors of the classes that remain {how}")
    if rule.positive in gone:
        rule = replace(rule, positive=None, threshold=None)
        warnings.append("the positive class has gone, and any threshold with it")
    costs = tuple(cost for cost in rule.costs if cost[0] not in gone and cost[1] not in gone)
    smoothing = replace(spec.smoothing, priors=priors)
    return replace(spec, smoothing=smoothing, rule=replace(rule, costs=costs)), warnings
