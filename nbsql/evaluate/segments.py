"""The figures for each value of a column or, if it holds dates, for each month."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.derivation import CONSTANTS
from nbsql.compiler.evaluation import figures_query
from nbsql.compiler.fields import find_columns
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.core.spec import MISSING_LEVEL, Derivation, Input, Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.evaluate.measuring import ranked_classes
from nbsql.evaluate.results import Segment
from nbsql.evaluate.scored import Scored
from nbsql.model.derive import dates
from nbsql.model.derive.flattening import materialised
from nbsql.model.schema.profiles import profile
from nbsql.model.schema.roles import choose
from nbsql.relations import Column, Relation

_MOST_SEGMENTS = 1_000
_MOMENT = "nbsql_by"


class Segmented(NamedTuple):
    source: Relation
    #: The column that parts its rows, and what the user calls that.
    column: Column
    name: str

    @property
    def dated(self) -> bool:
        return self.column.name == _MOMENT


@contextmanager
def segmented(engine: Engine, spec: Spec, source: Relation, by: str) -> Iterator[Segmented]:
    """The source, with each row's moment beside it if the column holds dates."""
    column = find_columns(source, [by])[by]
    if column.family == "other":
        raise InputError(f"{column.name!r} holds neither text nor numbers; cast it with --query")
    seen = profile(engine, source, spec.reading, [column], sampled=True)[column.name]
    if not (choose(seen).dated or column.name in spec.dates(spec.links)):
        yield Segmented(source, column, column.name)
        return
    moment = Input(_MOMENT, "number", source=column.name, transform="moment")
    spelling = source.date_format or spec.derivation.date_format
    derivation = Derivation(date_format=spelling, orders=spec.derivation.orders)
    own = Spec(spec.target, (moment,), (), reading=spec.reading, derivation=derivation)
    own = dates.settled(engine, own, source, [column.name])
    with materialised(engine, own, source, {}, (each.name for each in source.columns)) as flat:
        yield Segmented(replace(flat, derived=False), Column(_MOMENT, "float"), column.name)


@purpose("Measure each segment")
def segments(scored: Scored, by: Segmented, positive: int) -> list[Segment]:
    """`scored` has kept the column. `positive` is a class's number, or 0."""
    engine, classes, dialect = scored.engine, scored.classes, scored.engine.dialect
    keyed = figures_query(dialect, classes, {"evaluate/scored": scored.table}, **CONSTANTS).select(
        "evaluate/segment_keys",
        dated=by.dated,
        family=by.column.family,
        cells=Cells(dialect, scored.scoring.rows.spec.reading),
    )
    numbers = "dense_rank() over (order by segment_key nulls last) as segment"
    with engine.temporary(f"select keyed.*, {numbers} from ({keyed}) as keyed") as table:
        found = engine.rows(
            f"select segment, min(segment_key), min(spelling) from {table} as keyed"
            f" group by segment limit {_MOST_SEGMENTS + 1}"
        )
        if len(found) > _MOST_SEGMENTS:
            raise InputError(
                f"{by.name!r} has over {_MOST_SEGMENTS:,} different values, too many for --by; "
                "group them with --query"
            )
        ranked = {n: Sql(f"p_{n}") for n in ranked_classes(scored, positive) if n}
        query = figures_query(
            dialect, classes, {"evaluate/scored": table}, ranked=ranked, segmented=True
        )
        figures = engine.rows(query.select("evaluate/segments", positive=positive))
    values = {number: _value(key, spelling) for number, key, spelling in found}
    return sorted((_segment(values[n], rest, positive) for n, *rest in figures), key=_order)


def _value(key: Any, spelling: str | None) -> str:
    if key is None:
        return MISSING_LEVEL
    return spelling or f"{1970 + int(key) // 12:04}-{int(key) % 12 + 1:02}"


def _segment(value: str, figures: Sequence[Any], positive: int) -> Segment:
    rows, accuracy, baseline, loss, auc, average_precision, *of_class = figures
    observed, probability, precision, recall = of_class if positive else [None] * 4
    return Segment(
        value=value,
        rows=int(rows),
        accuracy=accuracy,
        baseline_accuracy=baseline,
        log_loss=loss,
        roc_auc=auc,
        average_precision=average_precision,
        observed=observed,
        probability=probability,
        precision=precision,
        recall=recall,
    )


def _order(segment: Segment) -> tuple[int, float, str]:
    """Numbers by their size, then texts, then the rows that have no value."""
    value = segment["value"]
    if value.removeprefix("-").replace(".", "", 1).isdecimal():
        return 0, float(value), ""
    return 1 + (value == MISSING_LEVEL), 0, value.casefold()
