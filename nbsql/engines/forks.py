"""The guards against a fork.

A child gets its parent's locks and DuckDB databases without the threads that served them, and must
not touch the files that they spill to.
"""

import atexit
import ctypes
import functools
import os
import shutil
import sys
import tempfile
from pathlib import Path
from weakref import WeakKeyDictionary

from nbsql.core.errors import InputError, UsageError
from nbsql.engines.base import Engine
from nbsql.engines.locks import reset_thread_locks
from nbsql.engines.names import unique_name

#: The DuckDB engines that nbsql opened, and the process for which each is set up.
_PROCESSES: WeakKeyDictionary[Engine, int] = WeakKeyDictionary()


def spill_folder(name: str) -> str:
    """By default it is beside the file, where readers in several processes would share it."""
    return str(Path(_spill_root(os.getpid()), name))


def track(engine: Engine) -> None:
    _PROCESSES[engine] = os.getpid()


def adopt(engine: Engine) -> None:
    """Make an engine fit for this process, if it came from the parent."""
    if _PROCESSES.get(engine) in (None, os.getpid()):
        return
    # DuckDB 2 would wait for ever for the threads that read ahead.
    if engine.rows("select 1 from duckdb_settings() where name = 'read_ahead_depth'"):
        engine.execute("set read_ahead_depth = 0")
    try:
        folder = engine.dialect.literal(spill_folder(unique_name()))
        engine.execute(f"set temp_directory = {folder}")
    except InputError as error:
        raise UsageError(
            "this model's database had spilled to disk before the process forked; "
            "train with a path as db, which any process can open"
        ) from error
    track(engine)


@functools.cache
def _spill_root(process: int) -> str:
    root = tempfile.mkdtemp(prefix=f"nbsql-{process}-")

    @atexit.register
    def remove() -> None:
        if os.getpid() == process:
            shutil.rmtree(root, ignore_errors=True)

    return root


def _never_free() -> None:
    """Freeing a database joins its threads, which in a fork hangs or crashes, even at exit."""
    inherited: list[object] = list(_PROCESSES)
    # DuckDB 1 opens a database of its own as it is imported.
    if (duckdb := sys.modules.get("duckdb")) and duckdb.__version__.startswith("1."):
        inherited.append(duckdb.default_connection())
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reset_thread_locks)
    os.register_at_fork(after_in_child=_never_free)
