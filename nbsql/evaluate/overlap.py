"""Whether labelled rows are those that a model was trained on, as far as its counts can tell.

Equal counts settle it. Otherwise rare cells do: fresh rows fall in cells that training never had
at a rate that its cells of one observation foretell (Good and Turing), and its own rows never do.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

from nbsql.compiler.model import model_query
from nbsql.compiler.planner.counting import plan_counting
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.core.notices import purpose
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.evaluate.results import Overlap
from nbsql.evaluate.scored import Scored
from nbsql.model.counts import ask
from nbsql.model.predict.shifts import sampled
from nbsql.model.predict.stability import surprise_of_share
from nbsql.relations import name_key

#: The unseen cells must fall this far short of fresh rows', with less than e⁻¹⁰ left to chance.
_SHORTFALL, _LEAST_SURPRISE = 0.7, 10

REMARKS: dict[Literal["all", "many"], str] = {
    "all": "These are the rows that the model was trained on",
    "many": "Many of these rows are among those that the model was trained on",
}


class Cells(NamedTuple):
    different: int
    #: Those with more observations than the model has.
    beyond: int
    #: Observations, by how often training had their cell.
    unseen: int
    seen_once: int


@purpose("See whether the model was trained on these rows")
def overlap(scored: Scored) -> Overlap:
    engine, scoring, labelled = scored.engine, scored.scoring, scored.labels.rows
    numbers = {each.key: each.number for each in scored.classes}
    found = ask(engine, scoring.rows.spec, scoring.counts, "evaluate/rare_cells")
    trained = {numbers[key]: [int(each) for each in figures] for key, *figures in found}
    alike = labelled == {number: rows for number, (rows, _, _) in trained.items()}
    if alike and not _cells(engine, scoring).different:
        return "all"

    rows = sum(labelled.values())
    expected, next_expected = (
        sum(
            labelled.get(number, 0) * times * each[times] / each[0]
            for number, each in trained.items()
        )
        for times in (1, 2)
    )
    if expected < _LEAST_SURPRISE:
        return None
    with sampled(engine, scoring, rows + scored.labels.missing) as sample:
        cells = _cells(engine, sample)
    rare, usual = cells.unseen + cells.seen_once, expected / (expected + next_expected)
    if not rare or cells.unseen / rare > _SHORTFALL * usual:
        return None
    # One row's observations are not independent, so they count for one at most.
    surprise = surprise_of_share(usual, cells.unseen / rare, min(rare, rows))
    return "many" if surprise > _LEAST_SURPRISE else None


def remark(found: Overlap) -> list[str]:
    advice = "so the figures flatter it. Give rows that it has not seen, or run validate."
    return [f"{REMARKS[found]}, {advice}"] if found else []


def as_in_training(scoring: Scoring) -> Rows:
    """The rows, with their weights if they have brought them."""
    rows, weight = scoring.rows, scoring.rows.spec.reading.weight or ""
    present = name_key(weight) in {name_key(column.name) for column in rows.source.columns}
    reading = replace(rows.spec.reading, weight=weight if weight and present else None)
    return replace(rows, spec=replace(rows.spec, reading=reading), training=True)


def compared(engine: Engine, scoring: Scoring, counts: str) -> Cells:
    """`counts` is a SELECT of those of the rows `as_in_training`."""
    spec = scoring.rows.spec
    select = model_query(engine.dialect, spec, scoring.counts).select(
        "evaluate/overlap",
        own=Sql(f"({counts})"),
        same_weights=as_in_training(scoring).spec.reading == spec.reading,
    )
    return Cells(*(int(each or 0) for each in engine.rows(select)[0]))


def _cells(engine: Engine, scoring: Scoring) -> Cells:
    rows = as_in_training(scoring)
    alone = tuple(feature for feature in rows.spec.features if not feature.parents)
    rows = replace(rows, spec=replace(rows.spec, features=alone))
    with engine.temporary(rows.counting(plan_counting(rows)).select("count/parts")) as parts:
        merged = model_query(engine.dialect, rows.spec, None, {"count/parts": parts})
        return compared(engine, scoring, merged.select("count/merge"))
