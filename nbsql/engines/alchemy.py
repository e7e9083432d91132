"""Opens SQLite from a URL, and it or PostgreSQL from one of SQLAlchemy's objects."""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from nbsql.core.errors import StorageError, UsageError
from nbsql.engines.base import Engine, Resources
from nbsql.engines.dbapi import DriverEngine
from nbsql.engines.files import check_database_file
from nbsql.engines.messages import missing_extra, one_line


def connect(db: Any, resources: Resources, *, write: bool, create: bool) -> Engine:
    owned = isinstance(db, str | sqlalchemy.URL)
    if owned:
        db = _engine(_parse(db) if isinstance(db, str) else db, create=create)
    if not isinstance(db, sqlalchemy.Engine | sqlalchemy.Connection):
        raise UsageError(f"db must be an SQLAlchemy Engine or Connection, not {type(db).__name__}")
    kind, label = _kind(db.dialect), _label(db.engine.url)
    cleanup = ExitStack()
    try:
        given = db if isinstance(db, sqlalchemy.Connection) else None
        connection = given or cleanup.enter_context(db.engine.connect())
        driver, joined = connection.connection.driver_connection, connection.in_transaction()

        @cleanup.callback
        def discard_if_lost() -> None:
            # Or else the pool would try to reset it, and log the failure with its traceback.
            if getattr(driver, "closed", False):
                connection.invalidate()

        return kind(driver, resources, cleanup, label=label, joined=joined, owns_connection=owned)
    except SQLAlchemyError as error:
        cause = getattr(error, "orig", None) or error
        raise StorageError(f"cannot connect to {label}: {one_line(cause)}") from cause
    except BaseException:
        cleanup.close()
        raise


def _kind(dialect: sqlalchemy.Dialect) -> type[DriverEngine]:
    if (dialect.name, dialect.driver) == ("sqlite", "pysqlite"):
        from nbsql.engines.sqlite.engine import SQLiteEngine

        return SQLiteEngine
    if (dialect.name, dialect.driver) == ("postgresql", "psycopg"):
        from nbsql.engines.postgresql.engine import PostgreSQLEngine

        return PostgreSQLEngine
    raise UsageError(
        f"nbsql cannot use a {dialect.name}+{dialect.driver} engine; "
        "create it with a URL that starts with postgresql+psycopg:// or sqlite://"
    )


def _parse(typed: str) -> sqlalchemy.URL:
    try:
        return sqlalchemy.make_url(typed)
    except (ArgumentError, ValueError):
        raise UsageError("the database URL is malformed; write sqlite:///FILE") from None


def _engine(url: sqlalchemy.URL, *, create: bool) -> sqlalchemy.Engine:
    backend = url.get_backend_name().lower()
    if backend in ("postgresql", "postgres"):
        if not find_spec("psycopg"):
            raise missing_extra("PostgreSQL", "psycopg", "postgresql")
        query = {"connect_timeout": "10", "application_name": "nbsql", **url.query}
        url = url.set(drivername="postgresql+psycopg", query=query)
    elif backend != "sqlite":
        raise UsageError(f"nbsql has no engine for {backend}://")
    elif url.host or url.username:
        raise UsageError("write sqlite:///FILE, with three slashes, or four before a full path")
    elif url.database and url.database != ":memory:" and "uri" not in url.query:
        check_database_file(url.database, create=create)
        url = url.set(drivername="sqlite", database=str(Path(url.database).expanduser()))
    return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)


def _label(url: sqlalchemy.URL) -> str:
    if url.get_backend_name() == "sqlite":
        return f"sqlite:///{url.database or ':memory:'}"
    # The query is left out as well, since it can hold a password too.
    parts = url.username, None, url.host, url.port, url.database
    return str(sqlalchemy.URL.create(url.get_backend_name(), *parts))
