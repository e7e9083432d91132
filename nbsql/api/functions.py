"""The functions that make, find or try out models. Each imports what only it needs."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Unpack

from nbsql.api.model import Model
from nbsql.core.errors import UsageError
from nbsql.core.keywords import check_type, checked
from nbsql.core.options import (
    CompareOptions,
    LoadOptions,
    MergeOptions,
    ResourceOptions,
    TrainOptions,
    ValidateOptions,
)
from nbsql.core.related import named, stem
from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.model import options as given
from nbsql.model import store, training
from nbsql.model.live import revision_in

if TYPE_CHECKING:
    from nbsql.evaluate.results import Comparison, Evaluation


def train(
    source: Any = None,
    target: str = "",
    *,
    db: Any = None,
    name: str = "model",
    **options: Unpack[TrainOptions],
) -> Model:
    """Count labelled rows, and store the counts in `db` as a model.

    `db` is a DuckDB file, a URL, a DuckDB connection, an SQLAlchemy engine or a SparkSession. Left
    out, the model is in memory. A model that is replaced passes its decision rule on, unless
    `reset_rule` is true.
    """
    asked = checked(options, TrainOptions)
    flags = {key: asked.pop(key, False) for key in ("replace", "live", "reset_rule")}
    model, rows = Model(given.database(db, asked), name), given.source(source, asked)
    create = rows.local or rows.folder or rows.query is not None
    with model._database.open(write=True, create=create) as engine:
        training.train(engine, rows, given.target(target), model.name, asked, **flags)
    model._frames = tuple(each for each in named(rows.related) if not stem(each.source))
    return model


def validate(
    source: Any = None, target: str = "", *, db: Any = None, **options: Unpack[ValidateOptions]
) -> "Evaluation":
    """Train on some rows and test on the rest, in 5 `folds` or on one `holdout` share.

    Rows that share a value of `group` stay together. Nothing is stored: `db` is opened only to
    read a table or a query.
    """
    from nbsql.evaluate import validating
    from nbsql.evaluate.folds import checked_split

    asked = checked(options, ValidateOptions)
    split, rows = checked_split(asked), given.source(source, asked)
    # A folder needs no database, and neither does a query that reads files alone.
    on_disk = isinstance(db, str | os.PathLike) and "://" not in os.fspath(db)
    sources = [rows, *rows.related_sources]
    optional = all(each.local or each.folder or each.query is not None for each in sources)
    if all(each.local for each in sources) or (optional and on_disk and not os.path.exists(db)):  # noqa: PTH110
        db = None
    with given.database(db, asked).open() as engine:
        return validating.validate(engine.for_reading(), rows, given.target(target), split, asked)


def compare(
    source: Any = None,
    models: Sequence[str | Model] = (),
    *,
    db: Any = None,
    **options: Unpack[CompareOptions],
) -> "Comparison":
    """Measure models on the same labelled rows, and judge each later one against the first.

    Each is a name in `db`, or a `Model` in any database. A table of rows is in the first's.
    """
    from nbsql.evaluate import comparing

    asked = checked(options, CompareOptions)
    if not isinstance(models, list | tuple) or len(models) < 2:
        raise UsageError("name two models or more, the champion first: --model A --model B")
    if db is None and not all(isinstance(each, Model) for each in models):
        raise UsageError("say which database holds the models, with db")
    database = given.database(db, {})
    handles = [each if isinstance(each, Model) else Model(database, each) for each in models]
    rows = given.source(source, asked, [frame for each in handles for frame in each._frames])
    with ExitStack() as stack:
        opened: dict[str, tuple[Engine, store.Stored]] = {}
        homes: list[tuple[Database, Engine]] = []
        for number, each in enumerate(handles, 1):
            home = next((engine for its, engine in homes if its.same_as(each._database)), None)
            homes.append((each._database, home or stack.enter_context(each._database.open())))
            name = f"{each.name} ({number})" if each.name in opened else each.name
            opened[name] = stack.enter_context(revision_in(*homes[-1], each.name))
        return comparing.compare(opened, rows, asked)


def load_model(name: str = "model", db: Any = None, **options: Unpack[ResourceOptions]) -> Model:
    """A model that is stored in `db`."""
    model = Model(given.database(db, checked(options, ResourceOptions)), name)
    with model._database.open() as engine:
        store.fetch(engine, model.name, recount=False)
    return model


def merge(
    first: str | Model,
    second: str | Model,
    *,
    db: Any = None,
    name: str = "model",
    **options: Unpack[MergeOptions],
) -> Model:
    """Store, as `name`, the model that training on the rows of both would have given.

    It keeps the smoothing and the decision rule of `first`. Each of the two is a name in `db`, or
    a `Model` in any database. Without `db` the result is beside them or, if they are in different
    databases, in memory.
    """
    from nbsql.update import merging

    asked = checked(options, MergeOptions)
    homes = [each._database for each in (first, second) if isinstance(each, Model)]
    if db is None and not homes:
        raise UsageError("say which database holds the models, with db")
    beside = db is None and homes[0].same_as(homes[-1])
    database = homes[0] if beside else given.database(db, asked)
    models = [
        each if isinstance(each, Model) else Model(database, each) for each in (first, second)
    ]
    pair, merged = [(each._database, each.name) for each in models], Model(database, name)
    merging.merge(database, pair, merged.name, replace=asked.get("replace", False))
    return merged


def load(source: Any = None, table: str = "", *, db: Any, **options: Unpack[LoadOptions]) -> int:
    """Copy a file or a data frame into a table of `db`, and give the number of rows."""
    from nbsql.model import loading

    asked = checked(options, LoadOptions)
    check_type("table", table, str)
    rows, na = given.source(source, asked), given.names(asked.get("na"))
    with given.database(db, asked).open(write=True, create=True) as engine:
        return loading.load(engine, rows, table, na, replace=asked.get("replace", False))


def install(db: Any, **options: Unpack[ResourceOptions]) -> None:
    """Define nbsql_train, nbsql_predict and the rest in `db`, for use from SQL alone."""
    from nbsql.export import standalone

    database = given.database(db, checked(options, ResourceOptions))
    with database.open(write=True, create=True) as engine:
        standalone.install(engine)


def adopt(table: str, *, db: Any, name: str = "model", **options: Unpack[MergeOptions]) -> Model:
    """Store, as `name`, the model that nbsql_train made as a table."""
    from nbsql.export import standalone

    asked = checked(options, MergeOptions)
    check_type("table", table, str)
    model = Model(given.database(db, asked), name)
    with model._database.open(write=True) as engine:
        standalone.adopt(engine, table, model.name, replace=asked.get("replace", False))
    return model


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
