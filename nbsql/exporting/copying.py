"""Copy: carry a model's counts and spec to another database."""

from nbsql import commits, store
from nbsql.database import Database
from nbsql.live import revision, steady_counts
from nbsql.queries.model import model_query


def copy(origin: Database, model: str, to: Database, name: str, *, replace: bool) -> None:
    # One is closed before the other opens, since the two may be the same file.
    with (
        revision(origin, model) as (engine, stored),
        steady_counts(engine, stored, engine) as counts,
    ):
        query = model_query(engine.dialect, stored.spec, counts)
        batches = list(engine.batches(query.select("model/counts")))
    with (
        to.open(write=True, create=True) as engine,
        engine.receive(store.COUNTS_COLUMNS, batches) as counts,
        commits.final(engine.transaction()),
    ):
        store.refuse_to_replace(engine, name, replace=replace, option="--name")
        about = {key: getattr(stored.storage, key) for key in ("batches", "ledger", "rounding")}
        store.commit(
            engine, name, stored.spec, f"select * from {counts} as counts", "copy", **about
        )
