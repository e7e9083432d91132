"""Merging two models."""

from typing import Any, Unpack

from nbsql.api.model import Model
from nbsql.core.errors import UsageError
from nbsql.model import options as given
from nbsql.model import store
from nbsql.model.options import ResourceOptions
from nbsql.update import merging


def merge(
    first: str | Model,
    second: str | Model,
    *,
    db: Any = None,
    name: str = "model",
    replace: bool = False,
    **options: Unpack[ResourceOptions],
) -> Model:
    """Store, as `name`, the model that training on the rows of both would have given.

    It keeps the smoothing and the decision rule of `first`. Each of the two is a name in `db`, or
    a `Model` in any database. Without `db` the result is beside them or, if they are in different
    databases, in memory.
    """
    given.refuse_unknown(options, ResourceOptions)
    given.check_types(replace=replace)
    homes = [each._database for each in (first, second) if isinstance(each, Model)]
    if db is None and not homes:
        raise UsageError("say which database holds the models, with db")
    beside = db is None and homes[0].same_as(homes[-1])
    database = homes[0] if beside else given.database(db, options)
    pair = [each if isinstance(each, Model) else Model(database, each) for each in (first, second)]
    name = store.checked_name(name)
    merging.merge(database, [(each._database, each.name) for each in pair], name, replace=replace)
    return Model(database, name)
