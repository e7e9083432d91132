"""Score every fold in one scan.

The wide plan has its model written into it as constants. Here each constant becomes a list with an
entry for each fold, and a row takes the entry of its own. The plan itself is unchanged.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from nbsql.dialects import Sql
from nbsql.queries.constants import Constants, speaking
from nbsql.queries.evaluation import FOLD
from nbsql.queries.scoring import Scoring
from nbsql.relations import Relation

#: The kinds whose constants are all numbers, and whether the plan looks them up by a row's level.
_LOOKED_UP = {"category": True, "gaussian": False}
#: Past this many numbers, a statement for each fold is as quick.
_MOST_NUMBERS = 1_000_000


def stacked(models: Sequence[Scoring], source: Relation, *, respelt: bool) -> Scoring | None:
    """The models of folds 1, 2, ... as one, or None if they differ in more than their numbers.

    `respelt` says that some level has several spellings, of which each model may list another.
    """
    first, dialect = models[0], models[0].rows.dialect
    if not (dialect.has("at_number") and all(_alike(first, each, respelt) for each in models)):
        return None
    classes = first.constants.classes
    if (
        sum(sum(map(len, m.constants.features.values())) for m in models) * len(classes)
        > _MOST_NUMBERS
    ):
        return None

    def listed(numbers: Sequence[float]) -> Sql:
        return Sql(", ".join(map(repr, map(float, numbers))))

    def by_fold(numbers: Sequence[float]) -> Any:
        return dialect.say("at_number", listed(numbers), FOLD)

    features: dict[str, Any] = {}
    for feature in speaking(first.rows.spec):
        tables = [model.constants.features[feature.name] for model in models]
        write = listed if _LOOKED_UP[feature.kind] else by_fold
        # A level that a fold's model never saw gives no evidence.
        unseen = [0.0] * len(classes)
        features[feature.name] = {
            item: list(map(write, zip(*(each.get(item, unseen) for each in tables), strict=True)))
            for item in dict.fromkeys(item for each in tables for item in each)
        }
    priors = (
        by_fold([m.constants.classes[k].log_prior for m in models]) for k in range(len(classes))
    )
    classes = tuple(replace(each, log_prior=p) for each, p in zip(classes, priors, strict=True))

    # In a list of levels, each level's folds now stand side by side.
    at = dialect.say("at_number", "{0}", f"({{1}} - 1) * {len(models)} + {FOLD}")
    phrases = {name: phrase for name, phrase in dialect.phrases.items() if name != "record"}
    dialect = replace(dialect, phrases=phrases | {"at": at})
    rows = replace(first.rows, dialect=dialect, source=source)
    return replace(first, rows=rows, constants=Constants(classes, features))


def _alike(first: Scoring, other: Scoring, respelt: bool) -> bool:
    own, spec = other.constants.features, other.rows.spec
    return (
        other.plan == "wide"
        and spec == first.rows.spec
        and other.rows.decimals == first.rows.decimals
        and all(feature.kind in _LOOKED_UP and feature.name in own for feature in speaking(spec))
        and [each.key for each in other.constants.classes]
        == [each.key for each in first.constants.classes]
        and not (
            respelt
            and any(
                own[name].keys() != items.keys() for name, items in first.constants.features.items()
            )
        )
    )
