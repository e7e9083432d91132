"""Bring a model to where the rows are, and check the rows before any is scored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from nbsql.compiler.counting import Rows
from nbsql.compiler.fields import find_columns
from nbsql.compiler.model import model_query, model_steps
from nbsql.compiler.scoring import Scoring
from nbsql.engines import Engine
from nbsql.model import store
from nbsql.model.live import steady_counts
from nbsql.model.predict.drift import Drift
from nbsql.model.schema import faults
from nbsql.model.store import Stored
from nbsql.relations import Relation


@dataclass(frozen=True)
class Prepared:
    #: The engine that holds the rows, and runs the scoring.
    engine: Engine
    scoring: Scoring
    drift: Drift


@contextmanager
def prepare(
    engine: Engine,
    stored: Stored,
    source_engine: Engine,
    source: Relation,
    *,
    na: Sequence[str] = (),
    check: Callable[[Scoring], None] = lambda _: None,
    **choices: Any,
) -> Iterator[Prepared]:
    """`choices` are Scoring's. `check` may refuse the work before any row is read."""
    spec = stored.spec.with_na(na)
    needed = [column.name for column in find_columns(source, spec.columns).values()]
    with ExitStack() as stack:
        counts = stack.enter_context(steady_counts(engine, stored, source_engine))
        rows = Rows(source_engine.dialect, spec, source)
        rows = replace(rows, decimals=faults.given_decimals(source_engine, rows))
        scoring = stack.enter_context(scoring_by(source_engine, rows, counts, **choices))
        check(scoring)

        if source.costly:
            source = stack.enter_context(
                read_once(source_engine, source, [*needed, *(scoring.keep or ())])
            )
        scoring = replace(scoring, rows=replace(rows, source=source))
        drift = Drift.measure(source_engine, scoring)
        if faults.marks_in_doubt(source, drift.faults):
            rows = replace(
                scoring.rows, decimals=faults.found_decimals(source_engine, scoring.rows)
            )
            scoring = replace(scoring, rows=rows)
            drift = Drift.measure(source_engine, scoring)
        faults.refuse(source_engine, scoring.rows, drift.faults)
        rows = replace(scoring.rows, complete=drift.complete)
        yield Prepared(source_engine, replace(scoring, rows=rows, familiar=drift.familiar), drift)


@contextmanager
def scoring_by(engine: Engine, rows: Rows, counts: str, **choices: Any) -> Iterator[Scoring]:
    """Where counts are cheaper to ask about nearby, the model's own steps are worked out there."""
    with ExitStack() as stack:
        near, held = stack.enter_context(engine.nearby(counts))
        # The long plan joins the weights, so it needs only the classes written in.
        written = replace(rows.spec, features=()) if choices.get("forced") == "long" else rows.spec
        constants = store.constants(engine, written, counts)
        given = {}
        if near is not engine:
            model = model_query(near.dialect, rows.spec, held, classes=constants.classes)
            for step in model_steps(rows.spec):
                given[step] = stack.enter_context(engine.offer(near, model.select(step)))
        yield Scoring(rows, counts, constants, given=given, **choices)


@contextmanager
def read_once(engine: Engine, source: Relation, names: Sequence[str]) -> Iterator[Relation]:
    """Some columns of a source that is costly to scan, held where scanning them is cheap."""
    wanted = set(names)
    columns = tuple(column for column in source.columns if column.name in wanted)
    listed = ", ".join(f"source.{engine.dialect.identifier(column.name)}" for column in columns)
    with engine.temporary(f"select {listed} from {source.sql} as source") as table:
        yield replace(source.copied(table), columns=columns)
