"""SQLite."""

import sqlite3
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import ClassVar

from nbsql.core.errors import InputError, StorageError
from nbsql.dialects import Sql
from nbsql.dialects.sqlite import DIALECT
from nbsql.engines.base import ObjectType
from nbsql.engines.dbapi import DriverEngine
from nbsql.engines.fields import BATCH_ROWS, Batches, PortableField, Row, as_text
from nbsql.engines.locks import lock_timeout, still_locked
from nbsql.engines.messages import one_line
from nbsql.engines.names import Name, split_name
from nbsql.engines.sqlite import functions
from nbsql.engines.sqlite.replacing import OldSQLiteTable

# Any column can hold any value, so a declared type is believed only if its values pass a test.
_DECLARED = [
    ("BOOL", "boolean", "{0} in (0, 1)"),
    ("DATETIME", "timestamp", "substr({0}, 1, 19) = datetime({0})"),
    ("TIMESTAMP", "timestamp", "substr({0}, 1, 19) = datetime({0})"),
    ("DATE", "date", "{0} = date({0})"),
    ("INT", "bigint", "typeof({0}) = 'integer'"),
    *((word, "double", "typeof({0}) = 'real'") for word in ("REAL", "FLOA", "DOUB")),
    *((word, "text", "true") for word in ("CHAR", "CLOB", "TEXT")),
    ("", "unknown", "false"),
]
# Otherwise the column has the first of these types that can hold all its values.
_STORED = {"integer": "bigint", "real": "double", "text": "text", "blob": "other"}

_NATIVE = ("text", "bigint", "double", "boolean", "blob", "other", "unknown")
_BAD_INPUT = {
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_TOOBIG,
}


class SQLiteEngine(DriverEngine):
    dialect = DIALECT
    has_temporary_tables = True
    _begin = "begin immediate"
    _type_names: ClassVar[Mapping[str, str]] = {"wide integer": "integer"}

    def _set_up(self) -> None:
        if not self._joined:
            self._override("isolation_level", None)
        functions.register(self._driver)
        if self._owns_connection:
            # Python hears Ctrl-C only while it runs, so it must get a turn in queries and waits.
            self._driver.set_progress_handler(lambda: None, 100_000)
            self._run("pragma busy_timeout = 100")
            self._run("pragma main.secure_delete = on")  # Forgotten rows must not linger.
        [(file,)] = self._run("select file from pragma_database_list where name = 'main'")
        self.path = Path(file).resolve() if file else None
        self.objects()  # SQLite does not look at the file until it has to.

    def objects(self) -> dict[str, ObjectType]:
        found = self._run("""
            select name, type from main.sqlite_master
            where type in ('table', 'view') and name not glob 'sqlite_*'""")
        return dict(found)

    def definition(self, name: str) -> str:
        *schema, bare = split_name(name)
        found = self._run(f"""
            select sql from {self.dialect.identifier(*schema or ["main"], "sqlite_master")}
            where type = 'view' and name = {self.dialect.literal(bare)} collate nocase""")
        return found[0][0] if found else ""

    def user_table(self, name: str) -> OldSQLiteTable:
        return OldSQLiteTable(self, name, self._run)

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        def recreate() -> None:
            # The SELECT may read the old table, and a rename would fail over views built on it.
            with self.temporary(select) as staged:
                self.drop(name, "table")
                self._fill("table", name, f"select * from {staged}")

        with self.transaction():
            if replace and self.find_table(name):
                self.user_table(name).replace(select, recreate)
            else:
                self._fill("table", name, select)

    @contextmanager
    def temporary(self, select: str) -> Iterator[Sql]:
        with self._temporary_name() as name:
            self._fill("temporary table", name, select)
            yield name

    def _fill(self, what: str, name: str, select: str) -> None:
        """CREATE TABLE AS would forget which columns are booleans and dates."""
        declared = self._declared_types(select)
        if not any(word in of for of in declared.values() for word in ("BOOL", "DATE", "TIME")):
            self.execute(f"create {what} {name} as\n{select}")
            return
        quoted = self.dialect.identifier
        columns = ", ".join(f"{quoted(column)} {of}" for column, of in declared.items())
        self.execute(f"create {what} {name} ({columns})")
        self.execute(f"insert into {name}\n{select}")

    def replace_view(self, name: str, select: str) -> None:
        with self.transaction():
            self.drop(name, "view")
            self.execute(f"create view {name} as\n{select}")
            self._run(f"select * from {name} limit 0")  # Creating a view checks only its syntax.

    def erase_free_space(self) -> None:
        # VACUUM would rewrite users' tables too, and may renumber their rows.
        with self.transaction(), self._temporary_name() as filler:
            [(free,)] = self._run("pragma main.freelist_count")
            zeros = f"""
                with recursive pages (page) as (
                    select 0 union all select page + 1 from pages where page < {free})
                select zeroblob(page_size) from pages, pragma_page_size"""
            self.create_table(filler, zeros)
        self.execute("pragma main.wal_checkpoint(truncate)")

    def _in_transaction(self) -> bool:
        return bool(self._driver.in_transaction)

    def _join(self) -> None:
        self._run(self._begin)

    def _run(self, statement: str) -> list[Row]:
        with self._errors(), closing(self._start(statement)) as cursor:
            return cursor.fetchall()

    def _stream(self, select: str) -> Generator[Sequence[Row], None, None]:
        with self._errors(), closing(self._start(select)) as cursor:
            while batch := cursor.fetchmany(BATCH_ROWS):
                yield batch

    def _start(self, statement: str) -> sqlite3.Cursor:
        deadline = time.monotonic() + lock_timeout()
        cursor: sqlite3.Cursor = self._driver.cursor()
        cursor.row_factory = None
        while True:
            try:
                return cursor.execute(statement)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
                time.sleep(0.01)

    def _fields(self, select: str) -> list[PortableField]:
        declared = self._expected_types(select)
        return self._infer_types(declared, f"(\n{select}\n)")

    @contextmanager
    def _send(self, select: str) -> Iterator[tuple[list[PortableField], Batches]]:
        declared = self._expected_types(select)
        with self.temporary(select) as table:  # Or else examining it would run it twice.
            fields = self._infer_types(declared, table)
            values = ", ".join(
                self.dialect.cast(name, "text") if field.type == "text" else name
                for field in fields
                for name in [self.dialect.identifier(field.name)]
            )
            with closing(self._stream(f"select {values} from {table} order by _rowid_")) as rows:
                yield fields, rows

    def _expected_types(self, select: str) -> dict[str, tuple[str, str]]:
        """Each column's declared type, and the test that its values must pass."""
        return {
            name: next((of, test) for word, of, test in _DECLARED if word in declared)
            for name, declared in self._declared_types(select).items()
        }

    def _declared_types(self, select: str) -> dict[str, str]:
        with self._temporary_name("view") as view:
            self._run(f"create temporary view {view} as\n{select}")
            return {row[1]: row[2].upper() for row in self._run(f"pragma table_info({view})")}

    def _infer_types(
        self, declared: Mapping[str, tuple[str, str]], relation: str
    ) -> list[PortableField]:
        """Settle the types by a look at every value. Text needs none, as it can hold anything."""
        types = {name: of for name, (of, _) in declared.items()}
        if unchecked := [name for name, of in types.items() if of != "text"]:
            ranks = " ".join(f"when '{stored}' then {rank}" for rank, stored in enumerate(_STORED))
            # For each column: the widest kind of value, and whether any fails the test.
            checks = ", ".join(
                f"max(case typeof({column}) {ranks} end)"
                f" + 10 * max({column} is not null and ({test.format(column)}) is not true)"
                for name in unchecked
                for column, test in [(self.dialect.identifier(name), declared[name][1])]
            )
            [found] = self._run(f"select {checks} from {relation}")
            for name, code in zip(unchecked, found, strict=True):
                if code is not None and code >= 10:
                    types[name] = list(_STORED.values())[code - 10]
        return [PortableField(*pair) for pair in types.items()]

    def _default_schemas(self) -> list[str]:
        return ["main"]

    def _table_names(self, wanted: Sequence[Name]) -> Iterator[Name]:
        for _, schema, _ in self._run("pragma database_list"):
            catalog = self.dialect.identifier(schema, "sqlite_master")
            for (name,) in self._run(f"select name from {catalog} where type in ('table', 'view')"):
                yield from [(name,), (schema, name)]

    @contextmanager
    def _receive(self, fields: Sequence[PortableField], batches: Batches) -> Iterator[Sql]:
        spell = [field.type not in _NATIVE for field in fields]
        with self._temporary_name() as name:
            self._run(f"create temporary table {name} ({self.column_definitions(fields)})")
            insert = f"insert into {name} values ({', '.join('?' * len(fields))})"
            for batch in batches:
                if any(spell):
                    batch = [tuple(map(_bindable, row, spell)) for row in batch]
                # One commit a batch. Unlike BEGIN IMMEDIATE, it leaves the database unlocked.
                self._run("savepoint nbsql_batch")
                try:
                    with self._errors():
                        self._driver.executemany(insert, batch)
                finally:
                    if self._in_transaction():
                        self._run("release nbsql_batch")
            yield name

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OverflowError as error:
            raise InputError("SQLite cannot hold an integer of more than 64 bits") from error
        except sqlite3.Error as error:
            code, message = _code(error), one_line(error)
            # The driver swallows what a callback raises, and nbsql's raise only for Ctrl-C.
            if self._owns_connection and (
                code == sqlite3.SQLITE_INTERRUPT or "user-defined" in message
            ):
                raise KeyboardInterrupt from None
            if code == sqlite3.SQLITE_BUSY:
                raise StorageError(still_locked(self.label)) from error
            if code == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{self.label} is not an SQLite database") from error
            if code in _BAD_INPUT:
                raise InputError(message) from error
            raise StorageError(f"{self.label}: {message}") from error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _bindable(value: object, spell: bool) -> object:
    return as_text(value) if spell and value is not None else value
