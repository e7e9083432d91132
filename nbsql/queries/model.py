"""Queries over a model's counts alone, and what every other query knows of its model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nbsql.dialects import Dialect, Sql
from nbsql.kinds import KINDS
from nbsql.queries.cells import Cells
from nbsql.queries.templates import Query
from nbsql.spec import COUNTS_FEATURE, MISSING_LEVEL, Feature, Spec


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
        features_of=lambda kind: _of_kind(features, kind),
        by_feature=by_feature,
        **context,
    )


def _of_kind(features: Sequence[Feature], kind: str) -> list[Feature]:
    return [feature for feature in features if feature.kind == kind]


def _by_name(dialect: Dialect, column: str, values: Mapping[str, float]) -> Sql:
    """The value for the name in a column. Most often all have the same, and no CASE is needed."""
    literal = dialect.literal
    usual = next(iter(values.values()), 1.0)
    cases = [f"when {literal(k)} then {literal(v)}" for k, v in values.items() if v != usual]
    if not cases:
        return literal(usual)
    return Sql(f"case {column} {' '.join(cases)} else {literal(usual)} end")
