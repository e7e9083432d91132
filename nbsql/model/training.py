"""Train: draft a spec, count the rows, store the counts."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from nbsql.core import commits
from nbsql.core.errors import listing
from nbsql.core.learners import NAIVE_BAYES, SCORECARD, require_additive
from nbsql.core.notices import note, purpose
from nbsql.engines import Engine
from nbsql.io.read.source import Source
from nbsql.model import store
from nbsql.model.derive import checksums
from nbsql.model.derive.proposing import propose
from nbsql.model.fit.leakage import warn_of_leakage
from nbsql.model.fit.retraining import with_rule_of
from nbsql.model.live import check_source, definition
from nbsql.model.options import searches
from nbsql.model.provenance import provenance
from nbsql.model.schema.inference import SchemaInference, expected_columns
from nbsql.model.search import learn
from nbsql.model.store import Stored
from nbsql.relations import Relation


@purpose("Train the model")
def train(
    engine: Engine,
    source: Source,
    target: str,
    name: str,
    options: Mapping[str, Any],
    *,
    replace: bool,
    live: bool,
    reset_rule: bool,
) -> Stored:
    def work(source_engine: Engine, relation: Relation) -> Stored:
        inference = SchemaInference(source_engine, relation, target, options)
        with (
            propose(engine, inference, options) as proposal,
            proposal.applied(inference) as flat,
            learn(inference, options) as counted,
        ):
            view = definition(engine, counted, relation) if live else None
            spec = checksums.started(source_engine, counted.spec, flat)
            with (
                engine.borrow(source_engine, counted.counts()) as counts,
                commits.final(engine.transaction()),
            ):
                store.refuse_to_replace(engine, name, replace=replace)
                old = None if reset_rule else store.find(engine, name)
                spec = with_rule_of(engine, old, spec, counts, "--reset-rule")
                select = view["select"] if view else f"select * from {counts} as counts"
                stored = store.commit(engine, name, spec, select, "train", told, live=view)
            counted.announce()
            if not searches(options) and (dates := inference.unused_dates):
                note(f"left out the dates in {listing(dates)}; --date learns from them")
            # A live model's view would count the table again at each mention.
            with engine.temporary(counted.counts()) if live else nullcontext() as held:
                warn_of_leakage(engine, stored.spec, held or stored.counts(engine))
        return stored

    if live:
        require_additive(SCORECARD if options.get("scorecard") else NAIVE_BAYES, "--live")
        check_source(engine, source)
    store.refuse_to_replace(engine, name, replace=replace)
    told = provenance(engine, source, options)
    return source.visit(engine, work, expected_columns(target, options))
