"""A session with PostgreSQL, through psycopg: settings, transactions and passing rows."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import psycopg
from psycopg import errors
from psycopg.rows import tuple_row

from nbsql.dialects import Sql
from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.base import (
    lock_timeout,
    one_line,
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


class PostgreSQLSession(DriverEngine):
    dialect = DIALECT
    # At a stricter level, a writer that has waited its turn would read what was there before.
    _begin = "begin isolation level read committed"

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

    def _filled(self, name: str) -> None:
        self._run(f"analyze {name}")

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

    @contextmanager
    def _receive(self, fields: Sequence[Field], batches: Batches) -> Iterator[Sql]:
        short_names([field.name for field in fields])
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


def short_names(names: Sequence[str]) -> tuple[str, ...]:
    """Refuse names that PostgreSQL would cut, since what is left may be another's name."""
    for name in names:
        if len(name.encode()) > _NAME_BYTES:
            raise InputError(
                f"{name!r} is longer than PostgreSQL's {_NAME_BYTES} bytes; shorten it"
            )
    return tuple(names)
