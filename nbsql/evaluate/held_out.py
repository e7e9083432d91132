"""Scores for rows that a model was trained on, each by a model that has not seen it."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.evaluation import FOLD, NUMBER, Split, scored_select
from nbsql.compiler.model import model_query
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import DataWarning, InputError
from nbsql.core.notices import NOTES, purpose
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.evaluate import overlap
from nbsql.evaluate.folds import Folds, assign_folds
from nbsql.evaluate.scored import Scored
from nbsql.model import search
from nbsql.model.fit.counting import Counted, class_labels, count
from nbsql.model.predict.preparing import scoring_by
from nbsql.model.schema.inference import SchemaInference
from nbsql.relations import Relation, name_key

_FOLDS = 5


@contextmanager
def cross_validated(scored: Scored) -> Iterator[Scored]:
    """If the model has all these rows it forgets each fold in turn, and else learns the others."""
    engine, whole = scored.engine, scored.scoring
    rows = overlap.as_in_training(whole)
    if (weight := whole.rows.spec.reading.weight) and not rows.spec.reading.weight:
        raise InputError(
            f"the model was trained on these rows, and cross-validating them needs their "
            f"{weight!r}; give that column too, or give other rows"
        )
    split = Split(min(_FOLDS, sum(scored.labels.rows.values())), None, 0, None)
    names = {column.name for column in rows.source.columns}
    with ExitStack() as stack, purpose("Score each fold by the others"):
        folds = stack.enter_context(assign_folds(engine, rows.source, rows.spec, split, names))
        models = _refitted if rows.spec.is_scorecard else _recounted
        tables = [
            stack.enter_context(
                engine.temporary(scored_select(model, scored.labels.table, scored.classes))
            )
            for model in models(engine, whole, folds)
        ]
        union = " union all ".join(f"select * from {table}" for table in tables)
        yield replace(scored, table=Sql(f"({union})"))


def _recounted(engine: Engine, whole: Scoring, folds: Folds) -> Iterator[Scoring]:
    rows = replace(overlap.as_in_training(whole), source=folds.source)
    with count(engine, rows, FOLD, coarsen=False) as counted:
        cells = overlap.compared(engine, whole, counted.counts(counted.parts))
        stored = model_query(engine.dialect, rows.spec, whole.counts)
        for fold in folds.tested:
            parts = f"select * from {counted.parts} as parts where fold <> {fold}"
            if cells.different and not cells.beyond:
                parts = stored.select("evaluate/without_fold", parts=counted.parts, fold=fold)
            with scoring_of(
                engine, counted, counted.counts(f"({parts})"), folds.only(fold)
            ) as model:
                yield model


def _refitted(engine: Engine, whole: Scoring, folds: Folds) -> Iterator[Scoring]:
    spec = whole.rows.spec
    options = _options(engine, whole, folds.source)
    for fold in folds.tested:
        rest = folds.without(fold)
        with (
            engine.temporary(f"select * from {rest.sql} as source order by {NUMBER}") as table,
            quietly(),
        ):
            inference = SchemaInference(
                engine, replace(rest.copied(table), ordered=True), spec.target, options
            )
            with (
                search.learn(inference, options) as own,
                scoring_of(engine, own, own.counts(), folds.only(fold)) as model,
            ):
                yield model


def _options(engine: Engine, whole: Scoring, source: Relation) -> dict[str, Any]:
    """Those that train a scorecard like this one, on rows that have its derived inputs."""
    spec: Spec = whole.rows.spec
    read = {field.column.name: field.input.role for field in whole.rows.fields.values()}
    used = {name_key(name) for name in (spec.target, spec.reading.weight or "", *read)}
    texts = [each for each in spec.features if each.kind == "words" and each.columns[0] in read]
    options: dict[str, Any] = {
        role: [name for name in read if read[name] == role] for role in set(read.values())
    }
    priors, labels = spec.smoothing.priors, class_labels(engine, whole.counts)
    options |= {
        "ignore": [column.name for column in source.columns if name_key(column.name) not in used],
        "scorecard": True,
        "pairs": sum(bool(each.parents) for each in spec.features),
        "bins": max(2, *(len(column.cuts) + 1 for column in spec.inputs)),
        "ngrams": max((each.ngrams for each in texts if not each.characters), default=1),
        "char_ngrams": {each.name: each.ngrams for each in texts if each.characters},
        "priors": {labels[k]: p for k, p in priors.items()}
        if isinstance(priors, Mapping)
        else priors,
    }
    options |= {key: getattr(spec.smoothing, key) for key in ("prior_alpha", "min_count")}
    for key in ("weight", "exact_values", "na", "text_model", "stop_words"):
        options[key] = getattr(spec.reading, key)
    return {key: value for key, value in options.items() if value is not None}


@contextmanager
def scoring_of(
    engine: Engine, counted: Counted, select: str, source: Relation
) -> Iterator[Scoring]:
    """How to score a source by the counts that a SELECT gives."""
    with engine.temporary(select) as counts:
        rows = replace(counted.rows, source=source, training=False)
        keep = [rows.spec.target]
        with scoring_by(engine, rows, counts, keep=keep) as scoring, engine.joining_in_bulk():
            yield plan_scoring(scoring)


@contextmanager
def quietly() -> Iterator[None]:
    def silence(_: logging.LogRecord) -> bool:
        return False

    NOTES.addFilter(silence)
    try:
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            yield
    finally:
        NOTES.removeFilter(silence)
