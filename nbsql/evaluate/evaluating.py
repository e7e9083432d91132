"""Evaluate: a stored model against labelled rows."""

from collections.abc import Mapping
from typing import Any

from nbsql.core.notices import purpose
from nbsql.engines import Engine
from nbsql.evaluate.measuring import measure
from nbsql.evaluate.results import Evaluation
from nbsql.evaluate.rules import with_terms
from nbsql.evaluate.scored import scored_rows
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
        with scored_rows(engine, stored, source_engine, relation, na=na) as scored:
            return measure(scored, terms)

    return source.visit(engine, work, stored.spec.labelled_columns)
