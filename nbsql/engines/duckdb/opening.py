"""Opens DuckDB: in memory, on a file that others may hold, or on a caller's connection."""

import hashlib
import os
import re
import time
from dataclasses import replace
from pathlib import Path

import duckdb

from nbsql.core.errors import Error, InputError, StorageError, UsageError
from nbsql.engines import forks
from nbsql.engines.base import Resources
from nbsql.engines.duckdb.engine import DuckDBEngine, translate
from nbsql.engines.files import check_database_file
from nbsql.engines.locks import lock_timeout, still_locked, thread_lock
from nbsql.engines.names import unique_name

Config = dict[str, str | bool | int | float | list[str]]

#: Passes of the planner. Two only move expressions between steps, where sql/ has placed them with
#: care. Their time grows with the square of the columns: a quarter of scoring 1,000 classes. The
#: third makes a look at a file's first rows scan it twice.
_NEEDLESS_PASSES = ["projection_placement", "projection_pullup", "late_materialization"]
#: DuckDB starts as many as it is told to, before any work.
_MOST_THREADS = 1024
_FILE = "select path from duckdb_databases() where database_name = current_database()"


def connect(db: object, resources: Resources, *, write: bool, create: bool) -> DuckDBEngine:
    if isinstance(db, duckdb.DuckDBPyConnection):
        return _on_connection(db, resources)
    if db is None or (isinstance(db, str) and db == ":memory:"):
        return in_memory(resources)
    if isinstance(db, str | os.PathLike):
        return _on_file(os.fspath(db), resources, write=write, create=create)
    raise UsageError(f"db must be a DuckDB connection, not {type(db).__name__}")


def in_memory(resources: Resources) -> DuckDBEngine:
    connection = duckdb.connect(config=_config(unique_name()))
    engine = _set_up(connection, resources, "the in-memory database", None)
    engine.private = engine.keep_open = True
    return engine


def _on_connection(connection: duckdb.DuckDBPyConnection, resources: Resources) -> DuckDBEngine:
    _refuse_limits(resources)
    quiet = replace(resources, progress=None)
    engine = DuckDBEngine(
        connection, quiet, label="the DuckDB connection", path=None, owns_connection=False
    )
    engine.keep_open = True
    [(file,)] = engine.rows(_FILE)
    if file and not file.startswith(":memory:"):
        engine.label, engine.path = file, Path(file).resolve()
    return engine


def _on_file(typed: str, resources: Resources, *, write: bool, create: bool) -> DuckDBEngine:
    path = check_database_file(typed, create=create)
    deadline = time.monotonic() + lock_timeout()
    while True:
        try:
            connection, ours = _open(path, write=write or not path.exists())
            break
        except duckdb.Error as error:
            holder = _lock_holder(error, path)
            if holder is None:
                raise _cannot_open(error, typed) from error
            if time.monotonic() >= deadline:
                raise StorageError(still_locked(typed, holder)) from error
            time.sleep(0.05)
    return _set_up(connection, resources, typed, path, ours=ours)


def _open(path: Path, *, write: bool) -> tuple[duckdb.DuckDBPyConnection, bool]:
    """Connect, and say whether the database's settings are nbsql's to choose.

    A process has one instance of a file, which only a connection with the same options can join.
    So after nbsql's own options come those that the file's other users are likely to have given.
    """
    own = _config(hashlib.sha256(os.fsencode(path)).hexdigest()[:16])
    options = [(own, False), ({}, False)]
    if not write:
        options = [(own, True), *options, ({}, True)]
    while True:
        config, read_only = options.pop(0)
        try:
            return duckdb.connect(path, read_only=read_only, config=config), config is own
        except duckdb.ConnectionException:
            if not options:
                raise


def _config(spill_name: str) -> Config:
    return {
        "autoinstall_known_extensions": False,
        "storage_compatibility_version": "v1.4.0",
        "temp_directory": forks.spill_folder(spill_name),
    }


def _set_up(
    connection: duckdb.DuckDBPyConnection,
    resources: Resources,
    label: str,
    path: Path | None,
    *,
    ours: bool = True,
) -> DuckDBEngine:
    engine = DuckDBEngine(connection, resources, label=label, path=path)
    forks.track(engine)
    try:
        if ours:
            _skip_needless_passes(engine)
        else:
            _refuse_limits(resources)
        engine.execute(
            f"set enable_progress_bar = {resources.progress is not None};"
            "set enable_progress_bar_print = false;"
            # Otherwise a missing table's name is looked up among this module's variables.
            "set python_enable_replacements = false"
        )
        counted = f"a whole number from 1 to {_MOST_THREADS:,}"
        if resources.threads is not None and resources.threads not in range(1, _MOST_THREADS + 1):
            raise UsageError(f"--threads must be {counted}, not {resources.threads!r}")
        _limit(engine, "threads", resources.threads, counted)
        _limit(engine, "memory_limit", resources.memory_limit, "a size such as 500MB or 4GB")
        # DuckDB opens some data files as a view in a database in memory, where writes vanish.
        if path and engine.rows(_FILE)[0][0] in (None, ":memory:"):
            raise InputError(f"{label} holds data, not a DuckDB database; give it as the source")
    except BaseException:
        engine.close()
        raise
    return engine


def _skip_needless_passes(engine: DuckDBEngine) -> None:
    """Those that this DuckDB has. A file's connections share the setting, so the first makes it."""
    literal = engine.dialect.literal
    with thread_lock("disabled_optimizers"):
        [(passes,)] = engine.rows(f"""
            select string_agg(name, ',') from duckdb_optimizers()
            where name in ({literal(_NEEDLESS_PASSES)})
                and current_setting('disabled_optimizers') = ''""")
        if passes:
            engine.execute(f"set disabled_optimizers = {literal(passes)}")


def _limit(engine: DuckDBEngine, setting: str, value: int | str | None, expected: str) -> None:
    if value is not None:
        try:
            engine.execute(f"set {setting} = {engine.dialect.literal(value)}")
        except InputError as error:
            option = "--" + setting.replace("_", "-")
            raise UsageError(f"{option} must be {expected}, not {value!r}") from error


def _refuse_limits(resources: Resources) -> None:
    if resources.threads is not None or resources.memory_limit is not None:
        raise UsageError(
            "a database that you have open keeps its settings; "
            "set threads and memory_limit on your own connection"
        )


def _lock_holder(error: duckdb.Error, path: Path) -> str | None:
    """Who has the file, if it is someone worth waiting for."""
    if re.search(r"Could not set lock|used by another process", str(error)):
        process = re.search(r"PID (\d+)", str(error))
        return f"process {process[1]}" if process else "another process"
    if isinstance(error, duckdb.ConnectionException):
        try:
            connection, ours = _open(path, write=False)
        except duckdb.Error:
            return None
        connection.close()
        return "a reader in this process" if ours else None
    return None


def _cannot_open(error: duckdb.Error, label: str) -> Error:
    if isinstance(error, duckdb.ConnectionException) or "already attached" in str(error):
        return StorageError(
            f"{label} is open in this process with other options, such as read-only; "
            "close that connection, or pass it as db"
        )
    if "sqlite_scanner" in str(error):
        return InputError(f"{label} is an SQLite database; write it as sqlite:///{label}")
    if "not a valid DuckDB database" in str(error):
        return InputError(f"{label} is not a DuckDB database; name another file with --db")
    return StorageError(f"cannot open {label}: {translate(error, label)}")
