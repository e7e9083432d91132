"""A database that is opened for each piece of work."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from nbsql.core.errors import UsageError
from nbsql.core.notices import log_statement, purpose
from nbsql.engines import Engine, connect
from nbsql.engines.forks import adopt
from nbsql.engines.locks import thread_lock


class Database:
    """A file is locked only while work is under way. A database in memory lasts as long as this."""

    def __init__(self, db: Any, **resources: Any) -> None:
        self.db = db
        self._resources = resources
        self._kept: Engine | None = None
        self._keeping = False

    def __getstate__(self) -> dict[str, Any]:
        if self.db == ":memory:" or not isinstance(self.db, str | PathLike):
            raise UsageError(
                "a Model in memory or on a lent connection cannot be pickled; "
                "train with a path or a URL as db, or use nbsql.sklearn.NaiveBayes"
            )
        return vars(self)

    def same_as(self, other: "Database") -> bool:
        return self is other or (self.db not in (None, ":memory:") and self.db == other.db)

    def file_stamp(self) -> list[tuple[int, int, int]]:
        """What any write to a DuckDB file changes, in it or in its log. Empty if there is none."""
        files = [self._file, self._file.with_name(f"{self._file.name}.wal")] if self._file else []
        found = [file.stat() for file in files if file.exists()]
        return [(each.st_ino, each.st_size, each.st_mtime_ns) for each in found]

    @property
    def _file(self) -> Path | None:
        named = isinstance(self.db, str | PathLike) and self.db != ":memory:"
        return Path(self.db) if named and "://" not in str(self.db) else None

    @property
    def exclusive(self) -> bool:
        """Nothing else changes it while it is open: it is DuckDB's, and no caller's connection."""
        return self.db in (None, ":memory:") or self._file is not None

    def _lock(self) -> AbstractContextManager[object]:
        """Threads queue for a DuckDB file or a connection. A URL or a pool gives each its own."""
        if self.exclusive:
            return thread_lock(os.path.realpath(self._file) if self._file else id(self))
        pool = type(getattr(self.db, "pool", None)).__name__
        if isinstance(self.db, str) or pool in ("QueuePool", "NullPool"):
            return nullcontext()
        return thread_lock(id(self.db))

    @contextmanager
    def open(
        self, *, write: bool = False, create: bool = False, check_settings: bool = True
    ) -> Iterator[Engine]:
        """Do without `check_settings` only for a query so plain that no setting bears on it."""
        with self._lock(), ExitStack() as stack:
            engine = self._kept or connect(self.db, write=write, create=create, **self._resources)
            engine.on_statement = log_statement
            if self._keeping or engine.keep_open:
                self._kept = engine
            else:
                stack.enter_context(engine)
            # Each time: the process may have forked since, or a connection's settings changed.
            adopt(engine)
            if check_settings:
                with purpose("Check the database's settings"):
                    engine.check_settings()
            yield engine

    @contextmanager
    def kept_open(self) -> Iterator["Database"]:
        """What the block's first piece of work opens serves the others too, and is then closed."""
        self._keeping = True
        try:
            yield self
        finally:
            engine, self._kept, self._keeping = self._kept, None, False
            if engine:
                engine.close()
