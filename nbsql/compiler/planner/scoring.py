"""Which plan scores the rows."""

import math
from collections.abc import Collection
from dataclasses import replace

from nbsql.compiler.model import speaking
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.planner.related import plan_related
from nbsql.compiler.planner.terms import Clean, has_lists, wide_terms
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import DEFINITION, Plan
from nbsql.compiler.wide import Lookup, Wide
from nbsql.core.spec import Feature, Spec
from nbsql.dialects import Dialect, Sql

_MATRIX_KINDS = ("category", "gaussian", "histogram")
_WIDE_KINDS = (*_MATRIX_KINDS, "dependent", "words")
#: The wide plan has a term for each feature and class. Past this, planning it costs more than it
#: saves. An engine with constant lists may plan far more: its dialect says how many.
_MOST_TERMS_JOINED = 2_000
#: Past this many levels, a hash join is faster than a look-up in a list.
_MOST_LEVELS = 1_000
#: Planning slows with the length of a statement: these bound its weights, by feature and in all.
_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL = 4_000, 200_000
#: Each place in a ranking takes a pass over the classes or the features, which has to be planned.
_MOST_RANKED, _MOST_EXPLAINED = 10, 200
#: explain sorts its terms, and holds them all to do so.
_MOST_TERMS_SORTED = 2_000_000


_UNCHECKED = Clean()


def constants_limits(
    dialect: Dialect, spec: Spec, classes: int, *, unlimited: bool = False
) -> dict[str, int] | None:
    """The context of fast/wide/constants. None if the wide plan would have no use for them.

    An export has no stored model to join, so its constants are `unlimited`.
    """
    features = speaking(spec)
    wanted = any(feature.kind in _WIDE_KINDS and feature.kind != "words" for feature in features)
    if not (allowed(Fast.WIDE) and wanted and classes * len(features) <= dialect.max_terms):
        return None
    if unlimited:
        return {"most_levels": 2**62, "most_weights": 2**62}
    most = min(_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL // len(features))
    return {"most_levels": _MOST_LEVELS, "most_weights": most}


def plan_scoring(scoring: Scoring, clean: Clean = _UNCHECKED, *, wide: bool = True) -> Scoring:
    """By the wide plan, or else the matrix plan, or else the definition. Both need `wide`."""
    plan = plan_related(scoring.rows.spec)
    if wide:
        plan |= _wide_plan(scoring, clean) or _matrix_plan(scoring) or DEFINITION
    return replace(scoring, plan=plan)


def _wide_plan(scoring: Scoring, clean: Clean) -> Plan | None:
    """If it can give what is asked, and the engine can plan it."""
    rows, classes = scoring.rows, len(scoring.constants.classes)
    dialect, features = rows.dialect, speaking(rows.spec)
    most_terms = dialect.max_terms if has_lists(dialect) else _MOST_TERMS_JOINED
    if not (
        allowed(Fast.WIDE)
        and all(feature.kind in _WIDE_KINDS for feature in features)
        and classes * len(features) <= most_terms
        and 6 * classes + 4 * len(rows.source.columns) < dialect.max_columns
    ):
        return None
    terms = wide_terms(rows, scoring.constants, clean)
    if terms.joins >= dialect.max_joins or not _gives_extras(scoring, terms):
        return None
    return Plan({"score/scored": "fast/score/scored"}, {"wide": terms})


def _matrix_plan(scoring: Scoring) -> Plan | None:
    """It takes longer over each term than the wide plan, and no longer to plan for more classes."""
    rows = scoring.rows
    kinds, rule = {feature.kind for feature in speaking(rows.spec)}, rows.spec.rule
    if not (
        allowed(Fast.MATRIX)
        and rows.dialect.lambdas
        and not rows.exported
        and kinds
        and kinds <= {*_MATRIX_KINDS}
        and len(scoring.constants.classes) > 1
        and not (rule.costs or rule.threshold is not None)
    ):
        return None
    overrides = {"score/scored": "fast/matrix/scored", "score/rivals": "fast/matrix/rivals"}
    return Plan(overrides, {"most_ranked": _MOST_RANKED})


def _gives_extras(scoring: Scoring, wide: Wide) -> bool:
    """The wide plan ranks finite scores, and has reasons where the weights are in lists."""
    extras, classes = scoring.extras, scoring.constants.classes
    if not extras.steps:
        return True
    listed = has_lists(scoring.rows.dialect) and not wide.joins
    return (
        allowed(Fast.WIDE_EXTRAS)
        and len(classes) > 1
        and not scoring.can_rule_out
        and all(math.isfinite(each.log_prior) for each in classes)
        and max(extras.top, extras.reasons) <= _MOST_RANKED
        and (not extras.reasons or (listed and 0 < len(wide.terms) <= _MOST_EXPLAINED))
    )


def exact_match_candidates(scoring: Scoring) -> list[Lookup]:
    """The categories whose values are first checked against the model's own spellings."""
    if not (allowed(Fast.EXACT_MATCH) and scoring.rows.dialect.supports("listed")):
        return []
    lookups = wide_terms(scoring.rows, scoring.constants, _UNCHECKED).lookups
    return [each for each in lookups if each.feature.kind == "category" and not each.joined]


def may_lack_evidence(scoring: Scoring, not_null: Collection[str]) -> bool:
    """Whether rows must be scored once more, to count those that get the priors.

    They need not be if a feature that gives evidence has a known value in every row.
    """
    constants = scoring.constants

    def informative(feature: Feature) -> bool:
        if feature.name in constants.weights:
            weights = constants.weights[feature.name].values()
            return any(map(any, weights)) or feature.name in constants.gaussians
        return feature.name in constants.gaussians or feature.kind == "category"

    known = (each for each in speaking(scoring.rows.spec) if each.name in not_null)
    return scoring.can_rule_out or not (allowed(Fast.NOT_NULL) and any(map(informative, known)))


def view_select(scoring: Scoring) -> Sql:
    """No filter passes an engine's fences, so there a view's reader would wait for every row."""
    dialect = scoring.rows.dialect
    fenced = dialect.supports("lateral") and dialect.render("optimization_fence")
    alone = scoring.wide and not (scoring.wide.joins or scoring.rows.tables)
    if fenced and alone and allowed(Fast.LATERAL_VIEWS):
        return scoring.row_by_row()
    return scoring.predictions()


def rows_a_slice(scoring: Scoring, rows: int) -> int | None:
    """How many of so many rows explain takes at once. None is all."""
    terms = len(scoring.constants.classes) * (1 + len(speaking(scoring.rows.spec)))
    size = max(_MOST_TERMS_SORTED // terms, 1)
    return size if rows > size and allowed(Fast.SLICES) else None
