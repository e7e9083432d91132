"""Which module opens which `db`. A new engine is a folder here and an entry in `ENGINES`."""

import os
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from nbsql.core.errors import UsageError
from nbsql.engines.base import Engine, Resources


class Opener(NamedTuple):
    #: It has `connect(db, resources, *, write, create)`, and is imported only to be called.
    module: str
    #: The schemes of its URLs.
    schemes: tuple[str, ...] = ()
    #: The packages whose connections or sessions it takes.
    packages: tuple[str, ...] = ()


_DUCKDB = Opener("nbsql.engines.duckdb.opening", packages=("duckdb",))

ENGINES = [
    _DUCKDB,
    Opener("nbsql.engines.postgresql.opening", schemes=("postgresql", "postgres")),
    Opener("nbsql.engines.alchemy", schemes=("sqlite",), packages=("sqlalchemy",)),
    Opener("nbsql.engines.spark.opening", schemes=("spark", "sc"), packages=("pyspark",)),
]


def connect(
    db: Any,
    *,
    write: bool,
    create: bool = False,
    threads: int | None = None,
    memory_limit: str | None = None,
    progress: Callable[[float | None], None] | None = None,
) -> Engine:
    """Open `db`: None for memory, a DuckDB file, a URL, or a connection or session that is open.

    A missing file is made only with `create`. `threads`, `memory_limit` and `progress` concern
    DuckDB, whether it is the database or only reads files for one. `progress` is called
    with a long statement's percentage, and with None when that statement ends.
    """
    if isinstance(db, str):
        opener = _for_text(db)
    else:
        opener = _DUCKDB if db is None or isinstance(db, os.PathLike) else _for_object(db)
    resources = Resources(threads, memory_limit, progress)
    engine: Engine = import_module(opener.module).connect(db, resources, write=write, create=create)
    return engine


def _for_text(db: str) -> Opener:
    if url := re.match(r"([a-z][\w+]+)://", db, re.IGNORECASE):
        scheme = url[1].lower().partition("+")[0]
        by_scheme = {name: opener for opener in ENGINES for name in opener.schemes}
        if scheme in by_scheme:
            return by_scheme[scheme]
        *others, last = (f"{name}://" for name in by_scheme)
        raise UsageError(
            f"nbsql has no engine for {scheme}://; --db takes a DuckDB file, or a URL that starts "
            f"with {', '.join(others)} or {last}"
        )
    if re.search(r"://|^\w\w+:.*@|\bpassword=", db):
        # As a file's name it would be quoted in messages, password and all.
        raise UsageError("the database URL is malformed; it starts like postgresql://USER@HOST")
    return _DUCKDB


def _for_object(db: object) -> Opener:
    # An object is known by its classes' packages, so that only its own driver is imported.
    packages = {cls.__module__.partition(".")[0].lstrip("_") for cls in type(db).__mro__}
    for opener in ENGINES:
        if packages.intersection(opener.packages):
            return opener
    raise UsageError(
        "db must be a path, a URL, a DuckDB connection, an SQLAlchemy engine or a SparkSession, "
        f"not {type(db).__name__}"
    )
