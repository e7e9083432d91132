"""Copy: carry a model's counts and spec to another database."""

from nbsql import store
from nbsql.database import Database
from nbsql.errors import InputError
from nbsql.queries.model import model_query
from nbsql.relations import Column

#: The columns of sql/model/counts.sql. SQLite cannot tell the type of one that is all null.
_COUNTS = (
    *(
        Column(name, "text")
        for name in ("kind", "feature", "parent_1", "parent_2", "value_key", "value", "class_key")
    ),
    Column("tally", "integer"),
    *(Column(name, "float") for name in ("n", "mean", "m2")),
)


def copy(origin: Database, model: str, to: Database, name: str, *, replace: bool) -> None:
    # One is closed before the other opens, since the two may be the same file.
    with origin.open() as engine:
        stored = store.fetch(engine, model)
        query = model_query(engine.dialect, stored.spec, stored.counts(engine))
        batches = list(engine.batches(query.select("model/counts")))
    with (
        to.open(write=True, create=True) as engine,
        engine.receive(_COUNTS, batches) as counts,
        engine.transaction(),
    ):
        if store.find(engine, name) and not replace:
            raise InputError(
                f"{engine.label} already has a model {name!r}; "
                "replace it with --replace, or choose another name with --name"
            )
        store.commit(engine, name, stored.spec, f"select * from {counts} as counts", "copy")
