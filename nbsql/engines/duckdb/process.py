"""What DuckDB has in one process alone: its threads, and a folder to spill to.

A fork gets its parent's databases without their threads, and must not touch their files.
"""

import atexit
import ctypes
import functools
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from nbsql.core.errors import InputError, UsageError
from nbsql.engines.base import unique_name
from nbsql.engines.duckdb.version import duckdb_before

if TYPE_CHECKING:
    from nbsql.engines.duckdb.engine import DuckDBEngine

#: The engines that nbsql opened, and the process for which each is set up.
_PROCESSES: "WeakKeyDictionary[DuckDBEngine, int]" = WeakKeyDictionary()


def spill_folder(name: str) -> str:
    """By default it is beside the file, where readers in several processes would share it."""
    return str(Path(_spill_root(os.getpid()), name))


def own(engine: "DuckDBEngine") -> None:
    _PROCESSES[engine] = os.getpid()


def adopt(engine: "DuckDBEngine") -> None:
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
    own(engine)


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
    if (duckdb := sys.modules.get("duckdb")) and duckdb_before(2):
        inherited.append(duckdb.default_connection())
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_free)
