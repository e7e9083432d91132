"""PostgreSQL, through psycopg."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, ClassVar

import psycopg
from psycopg import errors
from psycopg.rows import tuple_row

from nbsql.dialects import Sql
from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.base import (
    ObjectType,
    lock_timeout,
    one_line,
    split_name,
    still_locked,
    unique_name,
)
from nbsql.engines.dbapi import DriverEngine
from nbsql.engines.fields import BATCH_ROWS, Batches, Field, Row
from nbsql.errors import Error, InputError, StorageError

_WRITERS_LOCK = int.from_bytes(b"nbsql")
_NAME_BYTES = 63

#: Of those that decide how a literal is read, and how a double or a date is spelt as a level.
_UNFIT_SETTINGS = """
    select name, current_setting(name), needed
    from (values
        ('standard_conforming_strings', 'on', '^on'),
        ('extra_float_digits', '1', '^[1-9]'),
        ('DateStyle', 'ISO', '^ISO')
    ) as settings (name, needed, fit)
    where current_setting(name) !~ fit"""

_PORTABLE = {
    **dict.fromkeys(["text", "varchar", "bpchar", "name"], "text"),
    **dict.fromkeys(["int2", "int4", "int8"], "bigint"),
    **dict.fromkeys(["float4", "float8"], "double"),
    **{name: name for name in ["date", "timestamp", "timestamptz", "time"]},
    "numeric": "decimal",
    # It has no cast to a double, and its text is an amount like any other.
    "money": "text",
    "bool": "boolean",
    "bytea": "blob",
}


class PostgreSQLEngine(DriverEngine):
    dialect = DIALECT
    # At a stricter level, a writer that has waited its turn would read what was there before.
    _begin = "begin isolation level read committed"
    _type_names: ClassVar[Mapping[str, str]] = {
        "double": "double precision",
        "wide integer": "numeric(39)",
        "blob": "bytea",
    }

    def _set_up(self) -> None:
        self._joined = self._joined and (self._in_transaction() or not self._driver.autocommit)
        if not self._joined:
            self._override("autocommit", True)
        if self._own:
            # Compiling a model's long expressions takes far longer than it saves.
            self._run(f"""
                set jit = off;
                set lock_timeout = {max(1, round(lock_timeout() * 1000))};
                select set_config(name, greatest(setting::int, 65536)::text, false)
                from pg_settings where name = 'work_mem'""")
        for name, before, needed in self._run(_UNFIT_SETTINGS):
            self._configure(name, needed)
            self._cleanup.callback(self._restore, name, before)

    def _configure(self, name: str, value: str) -> None:
        # In the caller's transaction, the change must not outlast it.
        self._run(f"select set_config({self.dialect.literal([name, value, self._joined])})")

    def _restore(self, name: str, value: str) -> None:
        with suppress(Error):  # A lost connection or a failed transaction takes the change along.
            self._configure(name, value)

    def objects(self) -> dict[str, ObjectType]:
        found = self._run("""
            select relname, case relkind when 'v' then 'view' else 'table' end
            from pg_class join pg_namespace on pg_namespace.oid = relnamespace
            where nspname = current_schema() and relkind in ('r', 'p', 'f', 'm', 'v')""")
        return dict(found)

    def definition(self, name: str) -> str:
        found = self._run(f"""
            select pg_get_viewdef(oid) from pg_class
            where oid = {self._oid(name)} and relkind = 'v'""")
        return found[0][0] if found else ""

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        *schema, bare = _short(split_name(name))
        with self.transaction():
            if not (replace and self._exists(name)):
                super().create_table(name, select)
            else:
                staged = self.dialect.identifier(*schema, unique_name())
                super().create_table(staged, select)
                if self._is_built_on(name) and self._shape(name) == self._shape(staged):
                    self.execute(f"delete from {name}")
                    self.execute(f"insert into {name} select * from {staged}")
                    self.drop(staged, "table")
                else:
                    self.drop(name, "table")
                    self.execute(f"alter table {staged} rename to {self.dialect.identifier(bare)}")
            self._filled(name)

    def replace_view(self, name: str, select: str) -> None:
        _short(split_name(name))
        with self.transaction():
            try:
                with self._atomic():
                    super().replace_view(name, select)
            except InputError as error:
                if not isinstance(error.__cause__, errors.InvalidTableDefinition):
                    raise
                # Its columns change, which only a view that nothing is built on can do.
                self.drop(name, "view")
                super().replace_view(name, select)

    def _exists(self, name: str) -> bool:
        return self._run(f"select {self._oid(name)}") != [(None,)]

    def _is_built_on(self, table: str) -> bool:
        """Whether a view, an index or a grant would go with the table."""
        [(built_on,)] = self._run(f"""
            select relacl is not null or exists (
                select from pg_depend
                where refclassid = 'pg_class'::regclass and refobjid = pg_class.oid
                    and deptype <> 'i')
            from pg_class where oid = {self._oid(table)}""")
        return bool(built_on)

    def _shape(self, table: str) -> list[Row]:
        return self._run(f"""
            select attname, atttypid from pg_attribute
            where attrelid = {self._oid(table)} and attnum > 0 and not attisdropped
            order by attnum""")

    def _oid(self, name: str) -> str:
        # Slicing gives plain text, which becomes a literal where Sql would not.
        return f"to_regclass({self.dialect.literal(name[:])})"

    def _filled(self, name: str) -> None:
        self._run(f"analyze {name}")

    def _new_name(self, typed: str) -> tuple[str, ...]:
        # As in PostgreSQL's own SQL, so that the name can be typed there the same way.
        return _short(super()._new_name(typed if '"' in typed else typed.lower()))

    def _in_transaction(self) -> bool:
        return bool(self._driver.info.transaction_status != psycopg.pq.TransactionStatus.IDLE)

    def _exclude_writers(self) -> None:
        deadline = time.monotonic() + lock_timeout()
        while self._run(f"select pg_try_advisory_xact_lock({_WRITERS_LOCK})") != [(True,)]:
            if time.monotonic() >= deadline:
                raise StorageError(still_locked(self.label))
            time.sleep(0.02)

    def _control(self, statement: str) -> None:
        with self._errors():
            self._driver.execute(statement, prepare=False)

    @contextmanager
    def _cursor(self) -> Iterator[psycopg.Cursor[Row]]:
        # Without a savepoint, a statement that fails would abort the lender's transaction.
        guard: AbstractContextManager[None] = self._atomic() if self._joined else nullcontext()
        with guard, self._errors(), self._driver.cursor(row_factory=tuple_row) as cursor:
            yield cursor

    def _run(self, statement: str) -> list[Row]:
        with self._cursor() as cursor:
            cursor.execute(statement, prepare=False)
            return cursor.fetchall() if cursor.description else []

    def _stream(self, select: str) -> Iterator[Sequence[Row]]:
        # WITH HOLD needs no transaction, which a reader that gives up would leave open.
        name = unique_name()
        self._run(f"declare {name} no scroll cursor with hold for\n{select}")
        try:
            while batch := self._run(f"fetch {BATCH_ROWS} from {name}"):
                yield batch
        finally:
            with suppress(Error):
                self._run(f"close {name}")

    def _fields(self, select: str) -> list[Field]:
        with self._cursor() as cursor:
            cursor.execute(f"select * from (\n{select}\n) as described limit 0", prepare=False)
            described = cursor.description or []
        oids = ", ".join(str(column.type_code) for column in described) or "0"
        # Enumerations and extensions' strings, such as citext, are text too.
        names = self._run(f"""
            select oid, case when typcategory in ('S', 'E') then 'text' else typname end
            from pg_type where oid in ({oids})""")
        by_oid: dict[int, str] = dict(names)
        return [_field(column, by_oid[column.type_code]) for column in described]

    def _table_names(self, wanted: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        for database, schema, name, visible in self._run("""
            select current_database(), nspname, relname, pg_table_is_visible(pg_class.oid)
            from pg_class join pg_namespace on pg_namespace.oid = relnamespace
            where relkind in ('r', 'p', 'f', 'm', 'v')"""):
            yield from [(database, schema, name), (schema, name)]
            if visible:
                yield (name,)

    @contextmanager
    def _receive(self, fields: Sequence[Field], batches: Batches) -> Iterator[Sql]:
        _short([field.name for field in fields])
        with self._temporary_name() as name:
            self._run(f"create temporary table {name} ({self._definitions(fields)})")
            for batch in batches:
                with self._cursor() as cursor, cursor.copy(f"copy {name} from stdin") as copy:
                    for row in batch:
                        copy.write_row(row)
            self._filled(name)
            yield name

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except errors.LockNotAvailable as error:
            raise StorageError(still_locked(self.label)) from error
        except errors.DependentObjectsStillExist as error:
            first = (error.diag.message_detail or "").partition("\n")[0]
            raise InputError(f"{one_line(first)}; drop what depends on it first") from error
        except psycopg.Error as error:
            message = one_line(error.diag.message_primary or error)
            denied = errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction
            too_large = (error.sqlstate or "").startswith("54")
            if isinstance(error, psycopg.OperationalError | denied) and not too_large:
                raise StorageError(f"{self.label}: {message}") from error
            raise InputError(message) from error


def _field(column: Any, type_name: str) -> Field:
    if type_name == "numeric" and 0 <= (column.scale or 0) <= (column.precision or 99) <= 38:
        return Field(column.name, f"decimal({column.precision},{column.scale or 0})")
    return Field(column.name, _PORTABLE.get(type_name, "other"))


def _short(names: Sequence[str]) -> tuple[str, ...]:
    """Refuse names that PostgreSQL would cut, since what is left may be another's name."""
    for name in names:
        if len(name.encode()) > _NAME_BYTES:
            raise InputError(
                f"{name!r} is longer than PostgreSQL's {_NAME_BYTES} bytes; shorten it"
            )
    return tuple(names)
