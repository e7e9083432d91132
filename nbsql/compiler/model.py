"""Queries over a model's counts alone, and what every other query knows of its model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nbsql.compiler.cells import LARGEST, Cells
from nbsql.compiler.histograms import coarse_histograms
from nbsql.compiler.templates import Query
from nbsql.core.kinds import KINDS
from nbsql.core.spec import COUNTS_FEATURE, MISSING_LEVEL, Feature, Spec
from nbsql.dialects import Dialect, Sql

#: The steps that scoring reads and that need only the counts, each with what it holds.
_MODEL_STEPS = {
    "classes/priors": "Each class's prior.",
    "category/matches": "A key that a value may have, and the level that it stands for.",
    "category/weights": "What a level adds to a class's score.",
    "dependent/likelihoods": "The likelihood of a level, given a class and its parents' levels.",
    "gaussian/weights": "A number's bell curve in a class.",
    "histogram/weights": "What a number's bin adds to a class's score.",
    "words/vocabulary": "The terms that a feature knows.",
    "words/weights": "What a term adds to a class's score.",
    "words/lookup": "What a term adds to each class's score.",
}


def model_steps(spec: Spec) -> dict[str, str]:
    """What can be worked out ahead of the rows, or away from them."""
    unused = {kind.name for kind in KINDS} - {feature.kind for feature in spec.features}
    if spec.histograms:
        unused.remove("gaussian")
    return {step: about for step, about in _MODEL_STEPS.items() if step.split("/")[0] not in unused}


def model_query(
    dialect: Dialect,
    spec: Spec,
    counts: str | None,
    given: Mapping[str, str] | None = None,
    **context: Any,
) -> Query:
    """`counts` is what follows FROM for the model's counts, if it has any yet."""

    def by_feature(column: str, what: str) -> Sql:
        read: Callable[[Feature], float] = spec.alpha if what == "alpha" else lambda f: f.weight
        values = {feature.name: float(read(feature)) for feature in spec.features}
        return _by_name(dialect, column, values)

    features = context.pop("features", spec.features)
    keys = sorted(each.key for each in context.get("classes", ()))
    return Query(
        dialect,
        ({"counts": counts} if counts else {}) | dict(given or {}),
        spec=spec,
        reading=spec.reading,
        smoothing=spec.smoothing,
        rule=spec.rule,
        cells=Cells(dialect, spec.reading),
        missing_level=MISSING_LEVEL,
        counts_feature=COUNTS_FEATURE,
        kinds=[kind for kind in KINDS if _of_kind(features, kind.name)],
        all_kinds=KINDS,
        features_of=lambda *kinds: _of_kind(features, *kinds),
        coarse_histograms=coarse_histograms(spec),
        largest=LARGEST,
        by_feature=by_feature,
        places={key: index for index, key in enumerate(keys, 1)},
        **context,
    )


def _of_kind(features: Sequence[Feature], *kinds: str) -> list[Feature]:
    return [feature for feature in features if feature.kind in kinds]


def _by_name(dialect: Dialect, column: str, values: Mapping[str, float]) -> Sql:
    """The value for the name in a column. Most often all have the same, and no CASE is needed."""
    literal = dialect.literal
    usual = next(iter(values.values()), 1.0)
    cases = [f"when {literal(k)} then {literal(v)}" for k, v in values.items() if v != usual]
    if not cases:
        return literal(usual)
    return Sql(f"case {column} {' '.join(cases)} else {literal(usual)} end")
