"""Predict: check the rows, score them, and publish the scores whole or not at all."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from nbsql.compiler.fields import find_columns, kept_columns
from nbsql.compiler.planner.scoring import may_lack_evidence
from nbsql.compiler.results import Stamp
from nbsql.core import commits
from nbsql.core.notices import plural, purpose, warn
from nbsql.engines import Engine
from nbsql.io.read.frames import is_pandas
from nbsql.io.read.source import Source
from nbsql.model import destinations
from nbsql.model.predict import appending
from nbsql.model.predict.frames import side_by_side, with_room_for_undecided
from nbsql.model.predict.prepared_scorer import PreparedScorer
from nbsql.model.predict.preparing import Prepared, prepare
from nbsql.model.predict.runs import Run
from nbsql.model.predict.settings import PredictSettings
from nbsql.model.store import Stored
from nbsql.relations import Relation

if TYPE_CHECKING:
    import pandas as pd

#: The results' names after `prediction`, without their prefix and each ended by a NUL.
_RESULTS = re.compile(
    r"probability\0(log_odds\0)?"
    r"((p_[^\0]*\0)+|(top_\d+\0top_\d+_probability\0)+)"
    r"(reason_\d+\0reason_\d+_strength\0)*"
    r"(model\0revision\0scored_at\0)?"
)


@purpose("Score the rows")
def predict(
    engine: Engine, stored: Stored, source: Source, settings: PredictSettings, run: Run
) -> "pd.DataFrame | None":
    """The scores as a frame, unless the settings send them elsewhere. `run` is filled in."""
    table = None
    if settings.into is not None:
        table = destinations.new_table(
            engine, settings.into, source, replace=settings.replace, append=settings.append
        )
    if settings.out:
        settings.out.check(engine, source, _are_scores)
    # These rows' own columns never enter SQL, so they keep their types whatever those are.
    beside = not (table or settings.out) and (is_pandas(source.rows) or type(source.rows) is dict)

    extras = settings.extras_for(engine, stored)
    stamp = Stamp(stored.name, stored.revision, datetime.now(UTC)) if settings.stamp else None

    def work(source_engine: Engine, relation: Relation) -> "pd.DataFrame | None":
        key = appending.key_columns(relation, settings.key)
        kept = kept_columns(relation, settings.keep)
        kept = [name for name in key if name not in kept] + kept
        if table and source_engine.local() is not source_engine:
            relation = replace(relation, ordered=False)
        with ExitStack() as stack:
            if table and key:
                lacking = appending.lacking(engine, table, source_engine, relation, key)
                relation, run.rows_skipped = stack.enter_context(lacking)
            prepared = stack.enter_context(
                prepare(
                    engine,
                    stored,
                    source_engine,
                    relation,
                    na=settings.na,
                    check=lambda scoring: scoring.refuse_clashes(kept),
                    keep=() if beside else kept,
                    prefix=settings.prefix,
                    extras=extras,
                    stamp=stamp,
                    # Writing the weights into a statement pays only over many rows.
                    wide=not source.single,
                )
            )
            select = stack.enter_context(_checked(prepared, settings, run))
            if table and settings.append:
                run.rows_added = appending.append(engine, table, source_engine, select, key)
                run.rows_skipped = (run.rows_skipped or 0) + prepared.drift.rows - run.rows_added
            elif table:
                with (
                    engine.borrow(source_engine, select) as scored,
                    commits.final(engine.transaction()),
                ):
                    everything = f"select * from {scored} as scores"
                    engine.create_table(table, everything, replace=settings.replace)
            elif settings.out is not None:
                passed = [*find_columns(relation, kept).values()]
                settings.out.write(source_engine, select, passed)
            else:
                scores = destinations.frame(source_engine, select)
                scores = with_room_for_undecided(scores, stored.spec, settings.prefix)
                return side_by_side(source.rows, settings.keep, scores) if beside else scores
        return None

    scores = source.visit(engine, work, stored.spec.columns)
    for message in run.warnings:
        warn(message)
    return scores


def at_once(scorer: PreparedScorer, rows: Any) -> "pd.DataFrame | None":
    """The scores of a single row, if the prepared scorer can give them."""
    if type(rows) is dict:
        return scorer.score(rows, beside=rows)
    if is_pandas(rows) and len(rows) == 1 and rows.columns.is_unique:
        cells = zip(rows.columns, rows.to_numpy(object, na_value=None)[0], strict=True)
        scores = scorer.score(dict(cells), beside={})
        return None if scores is None else side_by_side(rows, None, scores)
    return None


def _are_scores(names: Sequence[str], row: Sequence[Any]) -> bool:
    """Whether a table ends with predict's results, for any classes and options."""
    for at, name in enumerate(names):
        prefix = name.removesuffix("prediction")
        if prefix == name or not all(each.startswith(prefix) for each in names[at:]):
            continue
        results = [each.removeprefix(prefix) for each in names[at + 1 :]]
        if _RESULTS.fullmatch("".join(f"{each}\0" for each in results)):
            cells = zip(results, row[at + 1 :], strict=False)
            shares = [float(str(cell)) for each, cell in cells if each.startswith("p_")]
            return not shares or math.isclose(sum(shares), 1, abs_tol=1e-6)
    return False


@contextmanager
def _checked(prepared: Prepared, settings: PredictSettings, run: Run) -> Iterator[str]:
    """The SELECT of the predictions, once all that can be said against them is in `run`."""
    engine, scoring, drift = prepared.engine, prepared.scoring, prepared.drift
    if settings.drift:
        drift.compare(engine, scoring, with_classes=settings.reported)
    run.record(drift, settings.limits)
    with ExitStack() as stack:
        scored, blank, ruled_out = None, 0, 0
        if drift.rows and may_lack_evidence(scoring, drift.not_null):
            if scoring.regroups:
                scored = stack.enter_context(engine.temporary(scoring.scored()))
            with purpose("Count the rows that get the priors"):
                [(blank, ruled_out)] = engine.rows(scoring.oddities(scored))
        run.rows_without_evidence, run.rows_ruled_out = int(blank), int(ruled_out)
        if blank:
            run.warnings.append(f"{plural(blank, 'row')} had no evidence, and got the priors")
        if ruled_out:
            run.warnings.append(
                f"{plural(ruled_out, 'row')} had probability 0 in every class, and got the "
                "priors; an --alpha above 0 avoids that"
            )
        yield scoring.predictions(scored)
