"""The commands that make or find models."""

from typing import Any, Unpack

from nbsql.api.model import Model
from nbsql.model import options as given
from nbsql.model import store, training
from nbsql.model.options import LoadOptions, ResourceOptions, TrainOptions


def train(
    source: Any = None,
    target: str = "",
    *,
    db: Any = None,
    name: str = "model",
    replace: bool = False,
    live: bool = False,
    reset_rule: bool = False,
    **options: Unpack[TrainOptions],
) -> Model:
    """Count labelled rows, and store the counts in `db` as a model.

    `db` is a DuckDB file, a URL, a DuckDB connection, an SQLAlchemy engine or a SparkSession. Left
    out, the model is in memory. A model that is replaced passes its decision rule on, unless
    `reset_rule` is true.
    """
    given.refuse_unknown(options, TrainOptions)
    given.check_types(replace=replace, live=live, reset_rule=reset_rule)
    name, rows = store.checked_name(name), given.source(source, options)
    database = given.database(db, options)
    create = rows.local or rows.folder or rows.query is not None
    with database.open(write=True, create=create) as engine:
        training.train(
            engine,
            rows,
            given.target(target),
            name,
            options,
            replace=replace,
            live=live,
            reset_rule=reset_rule,
        )
    return Model(database, name)


def load_model(name: str = "model", db: Any = None, **options: Unpack[ResourceOptions]) -> Model:
    """A model that is stored in `db`."""
    given.refuse_unknown(options, ResourceOptions)
    name, database = store.checked_name(name), given.database(db, options)
    with database.open() as engine:
        store.fetch(engine, name, recount=False)
    return Model(database, name)


def load(
    source: Any = None,
    table: str = "",
    *,
    db: Any,
    replace: bool = False,
    **options: Unpack[LoadOptions],
) -> int:
    """Copy a file or a data frame into a table of `db`, and give the number of rows."""
    from nbsql.model import loading

    given.refuse_unknown(options, LoadOptions)
    given.check_types(table=table, replace=replace)
    rows, na = given.source(source, options), given.names(options.get("na"))
    with given.database(db, options).open(write=True, create=True) as engine:
        return loading.load(engine, rows, table, na, replace=replace)


def list_models(db: Any) -> list[dict[str, Any]]:
    """Each model in `db`: its name, format_version, revision, rows and trained_at."""
    with given.database(db, {}).open() as engine:
        return [
            {
                "name": name,
                "format_version": version,
                "revision": revision,
                "rows": rows,
                "trained_at": store.moment(trained_at).isoformat(timespec="seconds"),
            }
            for name, version, revision, rows, trained_at, _ in store.entries(engine)
        ]
