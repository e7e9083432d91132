"""Evaluate: a stored model against labelled rows."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from nbsql.compiler.positive import positive_class
from nbsql.core.notices import purpose
from nbsql.engines import Engine
from nbsql.evaluate.measuring import measure
from nbsql.evaluate.overlap import overlap
from nbsql.evaluate.results import Evaluation
from nbsql.evaluate.rules import with_terms
from nbsql.evaluate.scored import scored_rows
from nbsql.evaluate.segments import segmented, segments
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model.store import Stored
from nbsql.relations import Relation


@purpose("Score the labelled rows")
def evaluate(
    engine: Engine, stored: Stored, source: Source, options: Mapping[str, Any]
) -> Evaluation:
    terms = with_terms(engine, stored.spec, stored.counts(engine), stored.spec.rule, options)
    na = given.names(options.get("na"))

    def work(source_engine: Engine, relation: Relation) -> Evaluation:
        with ExitStack() as stack:
            by = None
            if "by" in options:
                parted = segmented(source_engine, stored.spec.with_na(na), relation, options["by"])
                by = stack.enter_context(parted)
            rows, keep = (by.source, [by.column.name]) if by else (relation, [])
            scored = stack.enter_context(
                scored_rows(engine, stored, source_engine, rows, na=na, keep=keep)
            )
            found = measure(scored, terms, overlap(scored))
            if not by:
                return found
            positive = positive_class(scored.classes, terms)
            return replace(
                found, by=by.name, segments=segments(scored, by, positive.number if positive else 0)
            )

    return source.visit(engine, work, stored.spec.labelled_columns)
