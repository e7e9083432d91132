"""Predict into a view, which any client can read."""

from dataclasses import replace

from nbsql.core import commits
from nbsql.core.errors import InputError, UsageError
from nbsql.core.notices import purpose, warn
from nbsql.engines import Engine
from nbsql.io.read import is_table
from nbsql.io.read.source import Source
from nbsql.model import destinations, store
from nbsql.model.predict.preparing import prepare
from nbsql.model.predict.runs import Run
from nbsql.model.predict.settings import PredictSettings
from nbsql.model.store import score_views
from nbsql.model.store.score_views import ScoreView
from nbsql.relations import Relation


@purpose("Define the view of scores")
def create(
    engine: Engine, model: str, source: Source, typed: str, settings: PredictSettings, run: Run
) -> None:
    """Check the rows that are there now, as predict does, and then make the view."""
    if settings.out is not None or settings.into is not None:
        raise UsageError("scores go to one place; give only one of --out, --into and --view")
    if settings.stamp:
        raise UsageError("a view scores afresh each time, so it takes no --stamp; use --into")
    if source.local:
        raise UsageError("--view follows a table in --db; put the rows there first, with load")
    if files := [each.called for each in source.related if not is_table(each.source)]:
        raise UsageError(
            f"--view follows tables in --db; put {files[0]!r} there with load, and point to it "
            "with --related"
        )

    def work(_: Engine, relation: Relation) -> ScoreView:
        stored = store.fetch(engine, model)
        with prepare(engine, stored, engine, relation, na=settings.na) as prepared:
            drift, decimals = prepared.drift, prepared.scoring.rows.decimals
            if settings.drift:
                drift.compare(engine, prepared.scoring, with_classes=settings.reported)
        run.record(drift, settings.limits)
        links = {link.name: link for link in stored.spec.links}
        moved = [t for t in source.related if t.keys or t.at or t.source != links[t.called].source]
        return ScoreView(
            relation.sql[:],
            settings.keep,
            settings.prefix,
            settings.extras_for(engine, stored).to_json(),
            settings.na,
            decimals,
            prepared.derivation.orders,
            prepared.derivation.date_format if source.date_format else "",
            [(each.source, dict(each.keys), each.at, each.name) for each in moved],
        )

    name = destinations.new_table(engine, typed, source, replace=settings.replace)
    if engine.find_table(typed) and not engine.definition(name):
        raise InputError(f"{typed!r} is a table, which a view cannot replace; choose another name")
    view = source.visit(engine, work)
    with commits.final(engine.transaction()):
        stored = store.fetch(engine, model)
        counts = stored.counts(engine)
        live = score_views.is_live(engine, counts)
        engine.replace_view(name, view.select(view.scoring(engine, stored.spec, counts, live=live)))
        views = score_views.standing(engine, stored.storage.score_views) | {name: view}
        recorded = {str(each): view.to_json() for each, view in views.items()}
        storage = replace(stored.storage, score_views=recorded)
        store.register(engine, replace(stored, storage=storage))
    for message in run.warnings:
        warn(message)
