"""Compare: several models on the same rows, and whether their differences are more than chance."""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from statistics import NormalDist
from typing import Any, Literal

from nbsql.compiler.evaluation import NUMBER, figures_query
from nbsql.compiler.fields import refuse_reserved
from nbsql.compiler.positive import positive_class
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.dialects import Sql
from nbsql.engines import Engine, Row
from nbsql.evaluate.measuring import measure
from nbsql.evaluate.overlap import overlap
from nbsql.evaluate.results import Challenge, Comparison, Difference, Evaluation
from nbsql.evaluate.rules import with_terms
from nbsql.evaluate.scored import scored_rows
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model.store import Stored
from nbsql.relations import Column, Relation, name_key

_Z = NormalDist().inv_cdf(0.975)
#: With fewer rows, or fewer on either side of a ranking, a mean is too far from normal.
_LEAST_ROWS, _LEAST_A_SIDE = 30, 5
#: The sign of a difference that is a gain.
_BETTER = {"accuracy": 1, "log_loss": -1, "roc_auc": 1}
#: A smaller difference is rounding.
_NONE = 1e-9


@purpose("Score the rows by each model")
def compare(
    models: Mapping[str, tuple[Engine, Stored]], source: Source, options: Mapping[str, Any]
) -> Comparison:
    """The first is the champion, and the rows are in its database if they are in any."""
    (champion, (home, first)), *_ = models.items()
    for name, (_, stored) in models.items():
        if name_key(stored.spec.target) != name_key(first.spec.target):
            raise InputError(
                f"{champion!r} predicts {first.spec.target!r} and {name!r} predicts "
                f"{stored.spec.target!r}; compare models of one target"
            )
    na = given.names(options.get("na"))

    def work(source_engine: Engine, relation: Relation) -> Comparison:
        found: dict[str, Evaluation] = {}
        paired: dict[str, Sql] = {}
        asked, dialect = dict(options), source_engine.dialect
        with ExitStack() as stack:
            rows = _numbered(source_engine, relation, stack)
            for name, (engine, stored) in models.items():
                terms = with_terms(
                    engine, stored.spec, stored.counts(engine), stored.spec.rule, asked
                )
                own = replace(rows, related=_related(rows, stored))
                with scored_rows(
                    engine, stored, source_engine, own, na=na, keep=[NUMBER]
                ) as scored:
                    found[name] = measure(scored, terms, overlap(scored))
                    # All are ranked by the champion's class.
                    asked["positive"] = found[champion].positive
                    sought = (
                        positive_class(scored.classes, terms) if len(scored.classes) == 2 else None
                    )
                    query = figures_query(
                        dialect, scored.classes, {"evaluate/scored": scored.table}
                    )
                    select = query.select(
                        "evaluate/paired", positive=sought.number if sought else 0
                    )
                    paired[name] = stack.enter_context(source_engine.temporary(select))
            challenges = []
            for name in list(models)[1:]:
                select = Query(dialect).select(
                    "evaluate/differences", champion=paired[champion], challenger=paired[name]
                )
                differences = _differences(source_engine.rows(select))
                challenges.append(_challenge(champion, name, found, differences))
        return Comparison(found[champion].rows, found, challenges)

    columns = (name for _, stored in models.values() for name in stored.spec.labelled_columns)
    return source.visit(home, work, list(dict.fromkeys(columns)))


def _numbered(engine: Engine, source: Relation, stack: ExitStack) -> Relation:
    """A copy, since a table may give its rows in another order each time."""
    refuse_reserved(source, source.columns, "--query")
    number = engine.dialect.render("row_id")
    select = f"select source.*, {number} as {NUMBER} from {source.sql} as source"
    table = stack.enter_context(engine.temporary(select))
    return replace(source.copied(table), columns=(*source.columns, Column(NUMBER, "integer")))


def _related(source: Relation, stored: Stored) -> tuple[Any, ...]:
    """Those of the user's related tables that this model has."""
    names = {name_key(link.name) for link in stored.spec.links}
    return tuple(each for each in source.related if name_key(each.called) in names)


def _differences(sides: Sequence[Row]) -> dict[str, Difference]:
    """Paired means, and for ROC AUC DeLong's variance: that of each side's placements, added."""
    sizes = [side[0] for side in sides]
    found = {}
    for index, figure in enumerate(_BETTER):
        sums = [(side[0], *side[1 + 2 * index : 3 + 2 * index]) for side in sides]
        if figure != "roc_auc":
            groups, least = [tuple(map(math.fsum, zip(*sums, strict=True)))], _LEAST_ROWS
        elif len(sides) == 2 and sums[0][1] is not None:
            groups, least = sums, _LEAST_A_SIDE
        else:
            continue
        mean, margin = groups[0][1] / groups[0][0], None
        if min(n for n, _, _ in groups) >= least and sum(sizes) >= _LEAST_ROWS:
            variances = (max(0, square - total**2 / n) / (n - 1) / n for n, total, square in groups)
            margin = _Z * math.sqrt(sum(variances))
        low, high = (None, None) if margin is None else (mean - margin, mean + margin)
        found[figure] = Difference(difference=mean, low=low, high=high)
    return found


def _challenge(
    champion: str, name: str, found: Mapping[str, Evaluation], differences: dict[str, Difference]
) -> Challenge:
    gains, losses = [], []
    for figure, each in differences.items():
        if each["low"] is not None and each["high"] is not None:
            ends = [_BETTER[figure] * each["low"], _BETTER[figure] * each["high"]]
            shown = figure.replace("roc_auc", "ROC AUC").replace("_", " ")
            gains += [shown] * (min(ends) > _NONE)
            losses += [shown] * (max(ends) < -_NONE)
    better, worse = " and ".join(gains), " and ".join(losses)
    verdict: Literal["better", "worse", "mixed", "unclear", "unfair"]
    if trained := [repr(each) for each in (champion, name) if found[each].trained_on]:
        verdict, who = "unfair", " and ".join(trained)
        said = f"These rows cannot tell if {name!r} is better: they were in the training of {who}."
    elif gains and losses:
        verdict, said = (
            "mixed",
            f"{name!r} is better than {champion!r} in {better}, and worse in {worse}.",
        )
    elif gains:
        verdict, said = (
            "better",
            f"{name!r} is better than {champion!r}, beyond chance, in {better}.",
        )
    elif losses:
        verdict, said = "worse", f"{name!r} is worse than {champion!r}, beyond chance, in {worse}."
    else:
        verdict, said = (
            "unclear",
            f"These rows do not show that {name!r} is better or worse than {champion!r}.",
        )
    return Challenge(model=name, verdict=verdict, remark=said, differences=differences)
