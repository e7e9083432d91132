"""Queries over a model's counts alone, and what every other query knows of its model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nbsql.compiler.cells import LARGEST, Cells
from nbsql.compiler.fragments import Fragments
from nbsql.compiler.histograms import cell_width, coarse_histograms, splitter_for
from nbsql.compiler.owners import owners
from nbsql.compiler.slugs import slugs
from nbsql.compiler.templates import DEFINITION, Plan, Query
from nbsql.core.kinds import KINDS
from nbsql.core.learners import LEARNERS
from nbsql.core.spec import COUNTS_FEATURE, MISSING_LEVEL, Feature, Spec
from nbsql.dialects import Dialect, Sql

#: All that scoring reads of a model, and so all that a learner has to give.
_WEIGHTS = {
    "classes/priors": "Each class's prior.",
    "category/matches": "A key that a value may have, and the level that it stands for.",
    "category/weights": "What a level adds to a class's score.",
    "dependent/bands": "A level, and the key that tables of several columns know it by.",
    "dependent/weights": "What a level, beside other columns' levels, adds to a class's score.",
    "gaussian/weights": "A number's Gaussian in a class.",
    "histogram/weights": "What a number's bin adds to a class's score.",
    "words/vocabulary": "The terms that a feature knows.",
    "words/weights": "What a term adds to a class's score.",
    "fast/wide/term_weights": "What a term adds to each class's score.",
}
#: The steps above that serve a kind other than their folder's.
_KIND_OF = {"fast/wide/term_weights": "words"}


def weight_steps(spec: Spec) -> dict[str, str]:
    """What can be worked out ahead of the rows, or away from them, each with what it holds."""
    used = {"classes", *(feature.kind for feature in spec.features)}
    used |= {"gaussian"} if spec.histograms else set()
    return {
        step: about
        for step, about in _WEIGHTS.items()
        if _KIND_OF.get(step, step.split("/")[0]) in used
    }


def speaking(spec: Spec) -> list[Feature]:
    """The features that give evidence."""
    return [feature for feature in spec.features if feature.weight > 0]


def feature_slugs(spec: Spec) -> dict[str, str]:
    names = [feature.name for feature in spec.features]
    return dict(zip(names, slugs(names), strict=True))


def model_query(
    dialect: Dialect,
    spec: Spec,
    counts: str | None,
    given: Mapping[str, str] | None = None,
    plan: Plan = DEFINITION,
    *,
    only: Sequence[Feature] | None = None,
    **context: Any,
) -> Query:
    """`counts` is what follows FROM for the model's counts, if it has any yet.

    The steps take `only` those features, or else all.
    """

    def by_feature(column: str, what: str) -> Sql:
        read: Callable[[Feature], float] = spec.alpha if what == "alpha" else lambda f: f.weight
        return _by_name(dialect, column, {f.name: float(read(f)) for f in spec.features})

    def by_precision(numbers: Sequence[Feature], of: Callable[[int], float]) -> Sql:
        return _by_name(dialect, "feature", {f.name: of(precisions[f.name]) for f in numbers})

    taken = spec.features if only is None else only
    features = {kind.name: [f for f in taken if f.kind == kind.name] for kind in KINDS}
    counted = {feature.kind for feature in spec.features}
    precisions, named = spec.histograms, feature_slugs(spec)
    related = (name for f in features["dependent"] for name in (*f.columns, *f.parents))
    keys = sorted(each.key for each in context.get("classes", ()))
    return Query(
        dialect,
        ({"counts": counts} if counts else {}) | dict(given or {}),
        plan | Plan(LEARNERS[spec.learner].weights),
        spec=spec,
        reading=spec.reading,
        smoothing=spec.smoothing,
        rule=spec.rule,
        cells=Cells(dialect, spec.reading),
        missing_level=MISSING_LEVEL,
        counts_feature=COUNTS_FEATURE,
        largest=LARGEST,
        features=features,
        kinds=[kind for kind in KINDS if features[kind.name]],
        all_kinds=KINDS,
        has_moments=any("mean" in kind.counted for kind in KINDS if kind.name in counted),
        slug=lambda feature: Sql(named[feature.name]),
        lineage=lambda children: [(f.name, *(*f.columns, *f.parents, "")[:3]) for f in children],
        with_parents=list(dict.fromkeys(related)),
        owners=owners,
        by_feature=by_feature,
        by_precision=by_precision,
        cell_width=cell_width,
        splitter_for=splitter_for,
        coarse_histograms=coarse_histograms(spec),
        key_order={key: number for number, key in enumerate(keys, 1)},
        **context,
    )


def _by_name(dialect: Dialect, column: str, values: Mapping[str, float]) -> Sql:
    """The value for the name in a column. Most often all have the same, and no CASE is needed."""
    usual = next(iter(values.values()), 1.0)
    others = {name: value for name, value in values.items() if value != usual}
    return Fragments(dialect).case_of(column, others, usual)
