"""What nbsql asks of a database. An engine runs SQL and knows nothing of Bayes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal, Protocol, Self

from nbsql.core.errors import Error, InputError
from nbsql.dialects import Dialect, Sql
from nbsql.engines.fields import Batches, PortableField, Row, as_text, others_as_text
from nbsql.engines.names import Name, best_match, lower, split_name, unique_name
from nbsql.relations import Column

if TYPE_CHECKING:
    import duckdb
    import pandas

ObjectType = Literal["table", "view", "macro", "function"]


@dataclass(frozen=True)
class Resources:
    """What DuckDB may use, and whom it tells how far a long statement has come."""

    threads: int | None = None
    memory_limit: str | None = None
    progress: Callable[[float | None], None] | None = None


class Appendable(Protocol):
    """A user's table. `staged` names a temporary one, and both have the columns of `key`."""

    def append(self, staged: str, key: Sequence[str]) -> int:
        """Add the rows whose key it lacks, or all, and say how many. Do it in a transaction."""

    def holding(self, staged: str, key: Sequence[str], column: str) -> str:
        """A SELECT of one column of the rows whose key it has."""


class Engine(ABC):
    """Arguments called `name` or `table` are quoted already; `select` is a whole SELECT."""

    dialect: Dialect
    #: A failure in `transaction` undoes the block's changes.
    has_transactions: bool
    #: This connection may make temporary tables, which a standby and some roles may not.
    has_temporary_tables: bool
    #: Its table functions take the names of tables and files, as in read_csv('a.csv').
    functions_take_names: bool = False

    #: What messages call the database. It never holds a password.
    label: str
    #: The database's file, if it has one.
    path: Path | None = None
    #: No other client can ever open it.
    private: bool = False
    #: It stays open between pieces of work, as a database in memory must.
    keep_open: bool = False
    #: The database that this one does the work of, and where a user's tables are.
    upstream: "Engine | None" = None
    #: Called with each statement that a caller passes in, before it runs.
    on_statement: Callable[[str], None] | None = None

    #: This engine's names for the types of `PortableField`, where they differ.
    _type_names: ClassVar[Mapping[str, str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None:
        """Release what nbsql opened. A caller's own connection stays open, as it was."""

    @abstractmethod
    def local(self) -> "LocalEngine":
        """The DuckDB that reads files and data frames for this engine, and closes with it."""

    def for_reading(self) -> "Engine":
        """Where a job that only reads is done: here or, without temporary tables, in DuckDB."""
        if self.has_temporary_tables:
            return self
        self.local().upstream = self
        return self.local()

    # Statements

    def execute(self, statement: str) -> None:
        self._show(statement)
        self._run(statement)

    def rows(self, select: str) -> list[Row]:
        self._show(select)
        return self._run(select)

    def poll(self, select: str) -> list[Row]:
        """The rows of a query that is asked often, and is too short to want interrupting."""
        return self.rows(select)

    def batches(self, select: str) -> Iterator[Sequence[Row]]:
        """The rows in order, a bounded number at a time. Run nothing else here until the last."""
        self._show(select)
        return self._stream(select)

    def columns(self, select: str) -> tuple[Column, ...]:
        return tuple(field.column for field in self._fields(select))

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, with other nbsql writers kept out. It joins one that is open."""

    def joining_in_bulk(self) -> AbstractContextManager[None]:
        """For statements that join steps which are all large, whatever a planner may guess."""
        return nullcontext()

    def check_settings(self) -> None:  # noqa: B027
        """Refuse a setting of the connection that would change what nbsql's queries mean."""

    # Names

    @abstractmethod
    def objects(self) -> dict[str, ObjectType]:
        """The lasting tables and views of the current schema, by their names as stored."""

    def has_table(self, name: str) -> bool:
        """Whether `objects` has a table or view of this unquoted name, in any letter case."""
        return name.lower() in map(str.lower, self.objects())

    @abstractmethod
    def definition(self, name: str) -> str:
        """A view's SQL as the database keeps it. Empty for a table, or if there is nothing."""

    def find_table(self, typed: str) -> Sql | None:
        """The quoted name of the table or view that a user typed, with or without its schema."""
        wanted = [parts for parts in (split_name(typed), (typed,)) if parts]
        found = best_match(wanted, self._table_names(wanted))
        return self.dialect.identifier(*found) if found else None

    def quote_table(self, typed: str) -> Sql:
        """The quoted name for a table or view that a user wants made, perhaps in a schema."""
        return self.find_table(typed) or self.dialect.identifier(*self._new_name(typed))

    def same_table(self, one: Sql, other: Sql) -> bool:
        """Whether two quoted names are one table's, with its schema spelt out or not."""
        first, second = lower(split_name(one)), lower(split_name(other))
        if first[-1] != second[-1]:
            return False
        implied = {name.lower() for name in self._default_schemas()}
        return set(first[:-1]) - implied == set(second[:-1]) - implied

    def file_patterns(self, typed: str) -> list[str]:
        """The paths that a name after FROM may stand for, if it is no table's."""
        return []

    def guessed_files(self, select: str) -> dict[str, str]:
        """The files whose layout a query leaves to guesswork, each with the SQL that reads it."""
        return {}

    # Lasting objects

    @abstractmethod
    def user_table(self, name: str) -> Appendable: ...

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        """Leave the whole new table, or else whatever was there before."""
        self.execute(f"create {'or replace ' if replace else ''}table {name} as\n{select}")

    def replace_view(self, name: str, select: str) -> None:
        """Create or redefine a view. Views that users built on it stay."""
        self.execute(f"create or replace view {name} as\n{select}")

    def replace_function(
        self, name: str, columns: str, select: str, like: str, *, ours: bool
    ) -> None:
        """Define a function of any row, on an engine whose dialect has `row_functions`.

        It gets the owner of the table `like`. One that is there is replaced only if it is `ours`.
        """
        raise NotImplementedError

    def replace_row(self, table: str, columns: Sequence[Column], key: str, row: Row | None) -> None:
        """In a small table, made on first use, set or delete the row that starts with `key`."""
        literal, first = self.dialect.literal, self.dialect.identifier(columns[0].name)
        definitions = self.column_definitions([PortableField.of(column) for column in columns])
        with self.transaction():
            self.execute(f"create table if not exists {table} ({definitions})")
            self.execute(f"delete from {table} where {first} = {literal(key)}")
            if row is not None:
                values = [as_text(value) if isinstance(value, date) else value for value in row]
                self.execute(f"insert into {table} values ({literal(values)})")

    def drop(self, name: str, object_type: ObjectType) -> None:
        """Remove an object if it is there, and never anything that was built on it."""
        self.execute(f"drop {object_type} if exists {name}")

    def inherit_access(self, name: str, like: str) -> None:  # noqa: B027
        """Let those who may read one table or view read a new one that takes over its job."""

    def erase_free_space(self) -> None:  # noqa: B027
        """Overwrite what dropped tables left in the file. A server's files are out of reach."""

    # Rows that last for one block

    @contextmanager
    def temporary(self, select: str) -> Iterator[Sql]:
        """Run a SELECT once and name its rows, until the block ends."""
        with self._temporary_name() as name:
            self.execute(f"create temporary table {name} as\n{select}")
            self._analyze(name)
            yield name

    def receive(self, columns: Sequence[Column], batches: Batches) -> AbstractContextManager[Sql]:
        """Name rows that come from elsewhere, until the block ends. Dates become timestamps."""
        fields = [PortableField.of(column) for column in columns]
        return self._receive(fields, others_as_text(fields, batches))

    @contextmanager
    def borrow(self, origin: "Engine", select: str) -> Iterator[Sql]:
        """Something to put after FROM here, for a SELECT that runs in `origin`."""
        if origin is self:
            yield Sql(f"({select})")
            return
        with (
            origin._send(select) as (fields, batches),
            self._receive(fields, others_as_text(fields, batches)) as name,
        ):
            yield name

    @contextmanager
    def nearby(self, table: str) -> Iterator[tuple["Engine", Sql]]:
        """Where many small questions about a table of counts are cheapest, and its name there."""
        yield self, Sql(table)

    def offer(self, origin: "Engine", select: str) -> AbstractContextManager[Sql]:
        """As `borrow`, for rows that no statement may turn out to need."""
        return self.borrow(origin, select)

    # What each engine supplies

    @abstractmethod
    def _run(self, statement: str) -> list[Row]:
        """Run a statement unannounced, and give its rows if it has any."""

    @abstractmethod
    def _stream(self, select: str) -> Iterator[Sequence[Row]]: ...

    @abstractmethod
    def _fields(self, select: str) -> list[PortableField]: ...

    @abstractmethod
    def _table_names(self, wanted: Sequence[Name]) -> Iterator[Name]:
        """Each way to write each table's name. Those unlike any in `wanted` may be left out."""

    @abstractmethod
    def _receive(
        self, fields: Sequence[PortableField], batches: Batches
    ) -> AbstractContextManager[Sql]: ...

    @contextmanager
    def _send(self, select: str) -> Iterator[tuple[list[PortableField], Batches]]:
        yield self._fields(select), self.batches(select)

    def _analyze(self, name: str) -> None:  # noqa: B027
        """Gather the planner's statistics on a table that has just been filled."""

    def _default_schemas(self) -> list[str]:
        """The schemas and catalogs that a table's name may leave out."""
        return []

    def _new_name(self, typed: str) -> Name:
        if parts := split_name(typed):
            return parts
        raise InputError(f"{typed!r} is not a table's name; write TABLE or SCHEMA.TABLE")

    # Shared by the engines

    def _show(self, statement: str) -> None:
        if self.on_statement:
            self.on_statement(statement)

    def type_name(self, field: PortableField) -> str:
        portable = "text" if field.type in ("other", "unknown") else field.type
        return self._type_names.get(portable, portable)

    def column_definitions(self, fields: Sequence[PortableField]) -> str:
        quoted = self.dialect.identifier
        return ", ".join(f"{quoted(field.name)} {self.type_name(field)}" for field in fields)

    @contextmanager
    def _temporary_name(self, object_type: ObjectType = "table") -> Iterator[Sql]:
        name = self.dialect.identifier(unique_name())
        try:
            yield name
        finally:
            # A transaction that has failed refuses this, and its rollback does the same job.
            with suppress(Error):
                self._run(f"drop {object_type} if exists {name}")


class LocalEngine(Engine):
    """DuckDB, as the reader and writer of this machine's files and data frames."""

    connection: "duckdb.DuckDBPyConnection"
    #: Rows come out of a scan in the order that they are stored.
    keeps_order = True

    def local(self) -> Self:
        return self

    @abstractmethod
    def scratch(self) -> AbstractContextManager[Path]:
        """A private directory, removed when the block ends."""

    @abstractmethod
    def register(self, frame: object) -> AbstractContextManager[Sql]:
        """Name a pandas, Polars or Arrow object until the block ends, without copying it."""

    @abstractmethod
    def frame(self, select: str) -> "pandas.DataFrame": ...

    @abstractmethod
    def in_transaction(self) -> bool: ...
