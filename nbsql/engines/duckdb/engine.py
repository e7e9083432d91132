"""DuckDB, through its own API."""

import json
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import duckdb

from nbsql.core.errors import Error, InputError, StorageError
from nbsql.dialects import DUCKDB, Sql
from nbsql.engines.base import LocalEngine, ObjectType, Resources
from nbsql.engines.duckdb import guesses, settings
from nbsql.engines.duckdb.frame import fetch_frame
from nbsql.engines.duckdb.progress import T, run_interruptibly
from nbsql.engines.duckdb.replacing import OldDuckDBTable
from nbsql.engines.fields import BATCH_ROWS, Batches, PortableField, Row, as_text
from nbsql.engines.locks import lock_timeout, still_locked, thread_lock
from nbsql.engines.messages import one_line
from nbsql.engines.names import Name, split_name, unique_name

if TYPE_CHECKING:
    import pandas

_PORTABLE = {
    **dict.fromkeys(["varchar", "enum"], "text"),
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint"], "bigint"),
    **dict.fromkeys(["utinyint", "usmallint", "uinteger"], "bigint"),
    **dict.fromkeys(["ubigint", "hugeint", "uhugeint"], "wide integer"),
    **dict.fromkeys(["float", "double"], "double"),
    **dict.fromkeys(["timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"], "timestamp"),
    **{name: name for name in ["boolean", "date", "time", "blob"]},
    "timestamp with time zone": "timestamptz",
    "null": "unknown",
}


class DuckDBEngine(LocalEngine):
    dialect = DUCKDB
    has_transactions = True
    has_temporary_tables = True
    functions_take_names = True
    _type_names: ClassVar[Mapping[str, str]] = {"wide integer": "hugeint", "decimal": "text"}

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        resources: Resources,
        *,
        label: str,
        path: Path | None,
        owns_connection: bool = True,
    ) -> None:
        self._progress = resources.progress
        self.connection = connection
        self.label = label
        self.path = path
        self._owns_connection = owns_connection
        self._statements = 0
        self._begun = False
        self._parsed: dict[str, duckdb.Statement] = {}

    def close(self) -> None:
        if self._owns_connection:
            with self._errors():
                self.connection.close()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="nbsql-") as directory:
            yield Path(directory)

    @contextmanager
    def register(self, frame: object) -> Iterator[Sql]:
        name = unique_name()
        with self._running():
            self.connection.register(name, frame)
        try:
            yield self.dialect.identifier(name)
        finally:
            with suppress(duckdb.Error):
                self.connection.unregister(name)

    def poll(self, select: str) -> list[Row]:
        self._show(select)
        with self._running():
            if select not in self._parsed:
                [self._parsed[select]] = self.connection.extract_statements(select)
            return self.connection.execute(self._parsed[select]).fetchall()

    def frame(self, select: str) -> "pandas.DataFrame":
        self._show(select)
        return self._interruptibly(lambda: fetch_frame(self.connection, select))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # DuckDB's file lock keeps only other processes out.
        writers = thread_lock(("writers", self.path))
        if not writers.acquire(timeout=lock_timeout()):
            raise StorageError(still_locked(self.label))
        try:
            if self.in_transaction():
                yield
                return
            self._run("begin")
            self._begun = True
            try:
                yield
                self._run("commit")
            except BaseException:
                with suppress(Error):  # A commit that fails has rolled back already.
                    self._run("rollback")
                raise
            finally:
                self._begun = False
        finally:
            writers.release()

    def check_settings(self) -> None:
        settings.check(self)

    def objects(self) -> dict[str, ObjectType]:
        here = "database_name = current_database() and schema_name = current_schema()"
        found = self._run(f"""
            select table_name, 'table' from duckdb_tables() where {here}
            union all select view_name, 'view' from duckdb_views() where {here} and not internal""")
        return dict(found)

    def definition(self, name: str) -> str:
        *qualifiers, bare = (part.lower() for part in split_name(name))
        found = self._run(f"""
            select lower(database_name), lower(schema_name), current_database(), current_schema(),
                sql
            from duckdb_views() where lower(view_name) = {self.dialect.literal(bare)}""")
        for database, schema, *current, sql in found:
            here, usual = (part.lower() for part in current)
            ways = [[database, schema], *[[schema]] * (database == here)]
            if schema == usual:
                ways += [[database], *[[]] * (database == here)]
            if qualifiers in ways:
                return str(sql)
        return ""

    def file_patterns(self, typed: str) -> list[str]:
        return [typed, ".".join(split_name(typed))]  # It takes 'a.csv', "a.csv" and a.csv.

    def guessed_files(self, select: str) -> dict[str, str]:
        return guesses.guessed_files(self, select)

    def user_table(self, name: str) -> OldDuckDBTable:
        return OldDuckDBTable(self, name, self._run)

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        create = partial(super().create_table, name, select, replace=replace)
        if replace and self.find_table(name):
            self.user_table(name).replace(select, create)
        else:
            create()

    def drop(self, name: str, object_type: ObjectType) -> None:
        # nbsql's macros all return tables, and those have a namespace of their own.
        self.execute(
            f"drop {'macro table' if object_type == 'macro' else object_type} if exists {name}"
        )

    def erase_free_space(self) -> None:
        if not self.path:
            return
        if self.in_transaction():  # A checkpoint would abort it.
            raise StorageError("a transaction is open")
        self.execute("checkpoint")
        [(free, catalog)] = self._run("""
            select (free_blocks + 1) * block_size,
                (select count(*) from pragma_metadata_info()) * block_size
            from pragma_database_size() where database_name = current_database()""")
        with self._temporary_name() as filler, self._temporary_name("view") as padding:
            # Hashes do not compress, so each takes its eight bytes.
            self.create_table(filler, f"select hash(range) as noise from range({free // 8})")
            # The catalog's blocks have free slots too, with old macros and columns' least values.
            self._run(f"create view {padding} as select '{' ' * catalog}' as blank")
            self.execute("checkpoint")
        self.execute("checkpoint")

    def in_transaction(self) -> bool:
        # Trying BEGIN would abort an open transaction. Outside one, each statement has a new id.
        ask = "select txid_current()"
        return self._begun or self._run(ask) == self._run(ask)

    def _run(self, statement: str) -> list[Row]:
        return self._interruptibly(lambda: self.connection.execute(statement).fetchall())

    def _stream(self, select: str) -> Iterator[Sequence[Row]]:
        batch = self._interruptibly(lambda: self.connection.execute(select).fetchmany(BATCH_ROWS))
        mine = self._statements
        while batch:
            yield batch
            if self._statements != mine:  # DuckDB would report the end of the rows.
                raise RuntimeError("a statement ran while rows were being fetched")
            with self._errors():
                batch = run_interruptibly(
                    self.connection, lambda: self.connection.fetchmany(BATCH_ROWS), None
                )

    def _fields(self, select: str) -> list[PortableField]:
        with self._running():
            relation = self.connection.sql(f"select * from (\n{select}\n)")
            return [
                PortableField(
                    name, str(of).lower() if of.id == "decimal" else _PORTABLE.get(of.id, "other")
                )
                for name, of in zip(relation.columns, relation.types, strict=True)
            ]

    def _default_schemas(self) -> list[str]:
        names = "current_schemas(false) || [current_schema(), current_database()]"
        return [name for (name,) in self.rows(f"select unnest({names})")]

    def _table_names(self, wanted: Sequence[Name]) -> Iterator[Name]:
        for database, schema, name, visible in self._run("""
            select table_catalog, table_schema, table_name,
                in_search_path(table_catalog, table_schema)
            from information_schema.tables"""):
            yield from [(database, schema, name), (schema, name), (database, name)]
            if visible:
                yield (name,)

    @contextmanager
    def _receive(self, fields: Sequence[PortableField], batches: Batches) -> Iterator[Sql]:
        # A JSON array per column is the quick way in that needs no pyarrow and, unlike a pandas
        # frame, keeps NaN apart from NULL.
        values = ", ".join(map(_from_json, fields))
        with self._temporary_name() as name:
            self._run(f"create temporary table {name} ({self.column_definitions(fields)})")
            for batch in filter(None, batches):
                arrays = [json.dumps(part, default=as_text) for part in zip(*batch, strict=True)]
                with self._running():
                    self.connection.execute(f"insert into {name} select {values}", arrays)
            for field in fields:
                if field.type == "decimal":
                    self._fit_decimal(name, self.dialect.identifier(field.name))
            yield name

    def _fit_decimal(self, table: str, column: str) -> None:
        """Give decimals of no stated precision, held as text so far, a type that fits them."""
        [(plain, whole, scale)] = self._run(f"""
            select bool_and(regexp_full_match({column}, '-?[0-9.]+')),
                max(length(split_part({column}, '.', 1))), max(length(split_part({column}, '.', 2)))
            from {table}""")
        fitting = f"decimal(38, {scale})" if plain and whole + scale <= 38 else "double"
        self._run(f"alter table {table} alter {column} type {fitting}")

    def _interruptibly(self, work: Callable[[], T]) -> T:
        with self._running():
            return run_interruptibly(self.connection, work, self._progress)

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._statements += 1
        with self._errors():
            yield

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, RuntimeError) as error:
            if isinstance(error.__cause__, KeyboardInterrupt) or str(error) == "Query interrupted":
                self.connection.interrupt()  # Its worker threads have not heard yet.
                raise KeyboardInterrupt from None
            if isinstance(error, RuntimeError | duckdb.InternalException):
                raise
            raise translate(error, self.label) from error


def _from_json(field: PortableField) -> str:
    exact = field.type if field.type in ("double", "bigint", "boolean") else "varchar"
    values = f"""unnest(from_json(?, '["{exact}"]'))"""
    return f"unhex({values})" if field.type == "blob" else values


def translate(error: duckdb.Error, label: str) -> Error:
    """One line in nbsql's terms. The whole of DuckDB's message stays in `__cause__`."""
    message = one_line(re.sub(r"^[\w ]+ Error: ", "", str(error)).split("\n\n")[0])
    if isinstance(error, duckdb.OutOfMemoryException):
        return StorageError(f"out of memory: {message}; raise --memory-limit or lower --threads")
    if "read-only mode" in message:
        return StorageError(f"{label} is open read-only, so it cannot be changed")
    failures = (duckdb.OperationalError, duckdb.PermissionException, duckdb.FatalException)
    return StorageError(message) if isinstance(error, failures) else InputError(message)
