"""Copy: carry a model's counts and spec to another database."""

from nbsql.compiler.model import model_query
from nbsql.core import commits
from nbsql.core.notices import purpose
from nbsql.engines.database import Database
from nbsql.model import store
from nbsql.model.fit.retraining import with_rule_of
from nbsql.model.live import revision, steady_counts


@purpose("Copy the model")
def copy(origin: Database, model: str, to: Database, name: str, *, replace: bool) -> None:
    # One is closed before the other opens, since the two may be the same file.
    with (
        revision(origin, model) as (engine, stored),
        steady_counts(engine, stored, engine) as counts,
    ):
        query = model_query(engine.dialect, stored.spec, counts)
        told = f"model {stored.name}, revision {stored.revision}"
        batches = list(engine.batches(query.select("model/counts")))
    with (
        to.open(write=True, create=True) as engine,
        engine.receive(store.COUNTS_COLUMNS, batches) as counts,
        commits.final(engine.transaction()),
    ):
        store.refuse_to_replace(engine, name, replace=replace, option="--name")
        spec, old = stored.spec, store.find(engine, name)
        # A rule that came with an earlier copy is the original's, and goes when that one does.
        if old and _was_tuned(old):
            spec = with_rule_of(engine, old, spec, counts, "tune --reset-rule there first")
        about = {key: getattr(stored.storage, key) for key in ("batches", "ledger", "rounding")}
        store.commit(
            engine,
            name,
            spec,
            f"select * from {counts} as counts",
            "copy",
            {"source": told},
            **about,
        )


def _was_tuned(stored: store.Stored) -> bool:
    return any(change["action"] == "tune" for change in stored.storage.history)
