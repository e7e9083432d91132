"""A database that is opened for each piece of work, and the rows that the work is on."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from nbsql import sources
from nbsql.dialects import Sql
from nbsql.engines import Engine, connect
from nbsql.engines.duckdb_process import adopt
from nbsql.engines.duckdb_settings import heed_settings
from nbsql.errors import InputError, UsageError, did_you_mean
from nbsql.notices import STATEMENTS, note
from nbsql.queries.templates import preload
from nbsql.relations import Column, Relation, name_key
from nbsql.sources import ReadOptions
from nbsql.sources.queried import checked
from nbsql.threads import turn

T = TypeVar("T")

_FEW_CELLS = 50_000
_FEW_BYTES = 200_000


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
        """Nothing else changes it while it is open: it is DuckDB's, and not lent."""
        return self.db in (None, ":memory:") or self._file is not None

    def _turn(self) -> AbstractContextManager[object]:
        """Threads queue for a DuckDB file or a connection. A URL or a pool gives each its own."""
        if self.exclusive:
            return turn(os.path.realpath(self._file) if self._file else id(self))
        pool = type(getattr(self.db, "pool", None)).__name__
        if isinstance(self.db, str) or pool in ("QueuePool", "NullPool"):
            return nullcontext()
        return turn(id(self.db))

    @contextmanager
    def open(self, *, write: bool = False, create: bool = False) -> Iterator[Engine]:
        with self.glance(write=write, create=create) as engine:
            # Each time: the process may have forked since, or a connection's settings changed.
            if engine.dialect.name == "duckdb":
                adopt(engine.local())
                heed_settings(engine.local())
            yield engine

    @contextmanager
    def glance(self, *, write: bool = False, create: bool = False) -> Iterator[Engine]:
        """`open`, for a query so plain that no setting of the database bears on it."""
        with self._turn():
            engine = self._kept or connect(
                self.db, write=write, create=create, meanwhile=preload, **self._resources
            )
            engine.on_statement = lambda statement: STATEMENTS.debug("%s", statement)
            if self._keeping or (engine.dialect.name == "duckdb" and self._file is None):
                self._kept = engine
                yield engine
            else:
                with engine:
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


@contextmanager
def within_reach(engine: Engine, relation: Relation) -> Iterator[Relation]:
    """A user's table or query, brought over if `engine` works for the database that has it."""
    if engine.upstream is None:
        yield relation
        return
    with engine.borrow(engine.upstream, f"select * from {relation.sql} as source") as table:
        yield relation.copied(table)


class TypedRow(dict[str, str | None]):
    """One row as it is typed on a command line, where a column that is left out is missing."""

    def completed(self, expected: Sequence[str]) -> dict[str, str | None]:
        # A model of the columns b and B calls the second B~2, which may be typed as B.
        twins = {Column(name, "text").spelt: name for name in expected}
        row = {k if k in expected else twins.get(k, k): value for k, value in self.items()}
        given = {name_key(name) for name in row}
        absent = [name for name in expected if name_key(name) not in given]
        known = {name_key(name) for name in expected}
        # With every column given, another can only be meant to pass through.
        for name in row if absent else ():
            if name_key(name) not in known:
                raise InputError(f"the model has no column {name!r}{did_you_mean(name, absent)}")
        return row | dict.fromkeys(absent)


@dataclass(frozen=True)
class Source:
    """Rows as a user names them: a file, a frame, a table or a query."""

    rows: Any = None
    query: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        if (self.rows is None) == (self.query is None):
            raise UsageError(
                "give the rows once: as a file, a table or a data frame, or by --query"
            )

    @property
    def local(self) -> bool:
        """The rows are on this machine, not in the database."""
        return self.query is None and (
            not isinstance(self.rows, str) or sources.is_local(self.rows)
        )

    @property
    def folder(self) -> bool:
        """The name is a folder's, which is read unless the database has such a table."""
        return isinstance(self.rows, str) and os.path.isdir(self.rows)  # noqa: PTH112

    def visit(
        self, engine: Engine, work: Callable[[Engine, Relation], T], expected: Sequence[str] = ()
    ) -> T:
        """Do work where the rows are: in the database, or in DuckDB for files and frames.

        The work may be started again if a file needs closer reading.
        """
        home = engine.upstream or engine
        if not (self.local or (self.folder and not home.find_table(self.rows))):
            with within_reach(engine, self._relation(home)) as relation:
                return work(engine, relation)
        local = engine.local()

        def noted(relation: Relation) -> T:
            if self._few(relation):
                relation = replace(relation, few=True)
            result = work(local, relation)
            if relation.assumed:
                note(f"read {relation.label}: {'; '.join(relation.assumed)}")
            return result

        rows = self.rows.completed(expected) if isinstance(self.rows, TypedRow) else self.rows
        return sources.read(rows, self.options, local, noted, expected=expected)

    @property
    def single(self) -> bool:
        return isinstance(self.rows, Mapping)

    def _few(self, relation: Relation) -> bool:
        if relation.paths:
            files = relation.paths
            return (
                all(map(Path.is_file, files)) and sum(f.stat().st_size for f in files) < _FEW_BYTES
            )
        sized = isinstance(self.rows, Mapping | list) or hasattr(type(self.rows), "iloc")
        return sized and (self.single or len(self.rows) * len(relation.columns) < _FEW_CELLS)

    def _relation(self, engine: Engine) -> Relation:
        if self.options != ReadOptions(decimal=self.options.decimal):
            raise UsageError("of the reading options, only --decimal applies to a table or query")
        if self.query is not None:
            # The line break keeps a closing comment from taking the parenthesis.
            sql, label = Sql(f"({self.query.strip().rstrip(';')}\n)"), "the query"
        elif found := engine.find_table(self.rows):
            sql, label = found, f"table {self.rows}"
        else:
            raise InputError(
                f"{self.rows!r} is no file, and no table or view in {engine.label}"
                + did_you_mean(self.rows, engine.objects())
            )
        try:
            columns = engine.columns(f"select * from {sql} as source")
        except InputError as error:
            raise InputError(f"cannot read {label}: {error}") from error
        relation = Relation(
            sql,
            columns,
            label,
            costly=self.query is not None,
            ordered=True,
            decimal=self.options.decimal,
        )
        if self.query is not None and engine.dialect.name == "duckdb":
            return checked(engine, relation)
        return relation
