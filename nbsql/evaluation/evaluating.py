"""Evaluate: a stored model against labelled rows."""

from collections.abc import Mapping
from typing import Any

from nbsql import options as given
from nbsql.database import Source
from nbsql.engines import Engine
from nbsql.evaluation.measuring import measure
from nbsql.evaluation.results import Evaluation
from nbsql.evaluation.rules import with_terms
from nbsql.evaluation.scored import scored_rows
from nbsql.relations import Relation
from nbsql.store import Stored


def evaluate(
    engine: Engine, stored: Stored, source: Source, options: Mapping[str, Any]
) -> Evaluation:
    terms = with_terms(engine, stored.spec, stored.counts(engine), stored.spec.rule, options)
    na = given.names(options.get("na"))

    def work(place: Engine, relation: Relation) -> Evaluation:
        with scored_rows(engine, stored, place, relation, na=na) as scored:
            return measure(scored, terms)

    return source.visit(engine, work, stored.spec.labelled_columns)
