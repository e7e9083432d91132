"""Engines run SQL and know nothing of Bayes. `connect` picks one for whatever `db` is."""

import os
import re
from collections.abc import Callable
from typing import Any

from nbsql.core.errors import UsageError
from nbsql.engines.base import Engine, LocalEngine, ObjectType, Resources
from nbsql.engines.fields import Row

__all__ = ["Engine", "LocalEngine", "ObjectType", "Row", "connect"]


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
    resources = Resources(threads, memory_limit, progress)
    # An object is known by its classes' packages, so that only its own driver is imported.
    packages = {cls.__module__.partition(".")[0].lstrip("_") for cls in type(db).__mro__}
    url = re.match(r"([a-z][\w+]+)://", db, re.IGNORECASE) if isinstance(db, str) else None
    scheme = url[1].lower().partition("+")[0] if url else None

    if scheme in ("postgresql", "postgres"):
        from nbsql.engines.postgresql import opening as postgresql

        return postgresql.connect(db, resources)
    if scheme == "sqlite" or "sqlalchemy" in packages:
        from nbsql.engines import alchemy

        return alchemy.connect(db, resources, create=create)
    if scheme in ("spark", "sc") or "pyspark" in packages:
        from nbsql.engines.spark import opening as spark

        return spark.connect(db, resources, create=create)
    if scheme:
        raise UsageError(
            f"nbsql has no engine for {scheme}://; --db takes a DuckDB file, or a URL that starts "
            "with postgresql://, sqlite:///, spark:// or sc://"
        )

    if isinstance(db, str) and re.search(r"://|^\w\w+:.*@|\bpassword=", db):
        # As a file's name it would be quoted in messages, password and all.
        raise UsageError("the database URL is malformed; it starts like postgresql://USER@HOST")

    import duckdb

    from nbsql.engines.duckdb import opening

    if isinstance(db, duckdb.DuckDBPyConnection):
        return opening.lent(db, resources)
    if db is None or (isinstance(db, str) and db == ":memory:"):
        return opening.in_memory(resources)
    if isinstance(db, str | os.PathLike):
        return opening.on_file(os.fspath(db), resources, write=write, create=create)
    raise UsageError(
        "db must be a path, a URL, a DuckDB connection, an SQLAlchemy engine or a SparkSession, "
        f"not {type(db).__name__}"
    )
