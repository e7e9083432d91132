"""Models in a database.

A revision's counts are a table that never changes. The model's row in nbsql_models names that
table, so writing the row is what commits a revision, even where there are no transactions.
"""

from nbsql.model.store.formats import FORMAT_VERSION
from nbsql.model.store.registry import (
    COUNTS_COLUMNS,
    REGISTRY,
    Storage,
    Stored,
    checked_name,
    counted_rows,
    entries,
    fetch,
    find,
    moment,
    opened,
    refuse_to_replace,
    register,
    stamp,
)
from nbsql.model.store.revisions import commit, drop, restore, revise, strip, uniform

__all__ = [
    "COUNTS_COLUMNS",
    "FORMAT_VERSION",
    "REGISTRY",
    "Storage",
    "Stored",
    "checked_name",
    "commit",
    "counted_rows",
    "drop",
    "entries",
    "fetch",
    "find",
    "moment",
    "opened",
    "refuse_to_replace",
    "register",
    "restore",
    "revise",
    "stamp",
    "strip",
    "uniform",
]
