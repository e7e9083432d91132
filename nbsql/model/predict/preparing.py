"""Bring a model to where the rows are, and check the rows before any is scored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from nbsql.compiler.fields import find_columns
from nbsql.compiler.model import model_query, weight_steps
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.planner.terms import Clean
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.core.notices import purpose
from nbsql.core.spec import Derivation
from nbsql.engines import Engine
from nbsql.io.read.source import read_once
from nbsql.model.counts import at_hand, classes_of, constants_of
from nbsql.model.derive.flattening import flatten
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
    #: How the rows' dates and related tables were read.
    derivation: Derivation


@contextmanager
def prepare(
    engine: Engine,
    stored: Stored,
    source_engine: Engine,
    source: Relation,
    *,
    na: Sequence[str] = (),
    check: Callable[[Scoring], None] = lambda _: None,
    wide: bool = True,
    **choices: Any,
) -> Iterator[Prepared]:
    """`choices` are Scoring's. `check` may refuse the work before any row is read.

    Weights are fetched, and written into the statement, only if it may be `wide`.
    """
    spec = stored.spec.with_na(na)
    needed = [column.name for column in find_columns(source, spec.columns).values()]
    with ExitStack() as stack:
        keep = choices.get("keep", ())
        flat = stack.enter_context(flatten(engine, source_engine, spec, source, keep))
        source = flat.relation
        counts = stack.enter_context(steady_counts(engine, stored, source_engine))
        rows = Rows(source_engine.dialect, spec, source)
        rows = replace(rows, decimals=faults.given_decimals(source_engine, rows))
        scoring = stack.enter_context(scoring_by(source_engine, rows, counts, wide, **choices))
        check(scoring)

        if source.costly:
            names = [*needed, *keep]
            with purpose("Read the rows once"):
                source = stack.enter_context(read_once(source_engine, source, names))
        scoring = replace(scoring, rows=replace(rows, source=source))
        drift = Drift.measure(source_engine, scoring)
        if faults.marks_in_doubt(source, drift.faults):
            decimals = faults.found_decimals(source_engine, scoring.rows)
            scoring = replace(scoring, rows=replace(scoring.rows, decimals=decimals))
            drift = Drift.measure(source_engine, scoring)
        faults.refuse(source_engine, scoring.rows, drift.faults)
        # A table may gain a row of any kind before it is scored.
        clean = Clean(drift.exact_match, drift.not_null) if source.stable else Clean()
        scoring = plan_scoring(scoring, clean, wide=wide)
        if not scoring.wide:
            stack.enter_context(source_engine.joining_in_bulk())
        yield Prepared(source_engine, scoring, drift, flat.spec.derivation)


@contextmanager
def scoring_by(
    engine: Engine, rows: Rows, counts: str, with_weights: bool = True, **choices: Any
) -> Iterator[Scoring]:
    """If the counts are at hand in another engine, the weights are worked out there."""
    with ExitStack() as stack:
        held = stack.enter_context(at_hand(engine, counts))
        constants = (constants_of if with_weights else classes_of)(engine, rows.spec, counts)
        given = {}
        if held.engine is not engine:
            model = model_query(
                held.engine.dialect, rows.spec, held.table, classes=constants.classes
            )
            for step in weight_steps(rows.spec):
                table = stack.enter_context(engine.offer(held.engine, model.select(step)))
                hint = engine.dialect.render("broadcast", "weights")
                given[step] = f"(select {hint} * from {table} as weights)"
        yield Scoring(rows, counts, constants, given=given, **choices)
