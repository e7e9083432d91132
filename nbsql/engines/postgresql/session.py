"""A session with PostgreSQL, through psycopg: settings, transactions and passing rows.

A pooler such as PgBouncer may give the server's session to another client between transactions.
So each transaction here starts the next as it ends, and no setting outlasts one.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress

import psycopg
from psycopg import errors
from psycopg.rows import tuple_row

from nbsql.core.errors import Error, InputError, StorageError
from nbsql.dialects import Sql
from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.dbapi import DriverEngine
from nbsql.engines.fields import BATCH_ROWS, Batches, PortableField, Row
from nbsql.engines.locks import lock_timeout, still_locked
from nbsql.engines.messages import one_line
from nbsql.engines.names import unique_name

_WRITERS_LOCK = int.from_bytes(b"nbsql")
_NAME_BYTES = 63

#: Each setting, the value that it is given, and a pattern for the values that need no change.
#: These decide how a literal is read, and how a double or a date is spelt as a level.
_FORMAT_SETTINGS = [
    ("standard_conforming_strings", "on", "^on"),
    ("extra_float_digits", "1", "^[1-9]"),
    ("DateStyle", "ISO", "^ISO"),
]
#: The transaction that waits while a file is read holds no lock and no snapshot.
_TIMEOUT_SETTINGS = [
    ("idle_in_transaction_session_timeout", "0", "^0$"),
    ("transaction_timeout", "0", "^0$"),
]
#: The planner takes a join on several keys to give one row. It then loops over the next step for
#: each, or merges by one key of few values. A cross join still needs a loop, whose penalty would
#: have the statement compiled.
_BULK_SETTINGS = [(name, "off", "^off") for name in ("enable_nestloop", "enable_mergejoin", "jit")]


class PostgreSQLSession(DriverEngine):
    dialect = DIALECT
    # At a stricter level, a writer that has waited its turn would read what was there before.
    _begin = "begin isolation level read committed"
    #: Statements are to stand or fall together, not each by itself.
    _in_block = False

    def _set_up(self) -> None:
        self._joined = self._joined and (self._in_transaction() or not self._driver.autocommit)
        self._in_block = self._joined
        self._settings: dict[str, str] = {}
        if not self._joined:
            self._override("autocommit", True)
            self._cleanup.callback(self._finish)
            self._control(self._begin)
        [(self.has_temporary_tables, work_mem)] = self._run("""
            select not current_setting('transaction_read_only')::boolean
                    and has_database_privilege(current_database(), 'temporary'),
                pg_size_bytes(current_setting('work_mem'))""")
        for name, before, needed in self._settings_to_change(
            _FORMAT_SETTINGS + ([] if self._joined else _TIMEOUT_SETTINGS)
        ):
            self._settings[name] = needed
            if self._joined:
                self._cleanup.callback(self._run_cleanup, self._setting(name, before))
        if self._owns_connection:
            self._settings |= {
                # Compiling a model's long expressions takes far longer than it saves.
                "jit": "off",
                "lock_timeout": str(max(1, round(lock_timeout() * 1000))),
                "work_mem": f"{max(work_mem // 1024, 65536)}kB",
            }
        if self._settings:
            self._apply_settings()

    @contextmanager
    def joining_in_bulk(self) -> Iterator[None]:
        usual = self._settings
        changed = self._settings_to_change(_BULK_SETTINGS)
        try:
            self._settings = usual | {name: needed for name, _, needed in changed}
            if changed:
                self._apply_settings()
            yield
        finally:
            self._settings = usual
            for name, before, _ in changed:
                self._run_cleanup(self._setting(name, before))

    def _settings_to_change(self, settings: Sequence[tuple[str, str, str]]) -> list[Row]:
        values = ", ".join(f"({self.dialect.literal(list(each))})" for each in settings)
        return self._run(f"""
            select name, current_setting(name, true), needed
            from (values {values}) as settings (name, needed, fit)
            where current_setting(name, true) !~ fit""")

    def _setting(self, name: str, value: str) -> str:
        return f"set local {name} = {self.dialect.literal(value)}"

    def _apply_settings(self, *statements: str) -> None:
        """Make the settings, after any statements that start a transaction."""
        settings = (self._setting(*each) for each in self._settings.items())
        self._control("; ".join([*statements, *settings]))

    def _finish(self) -> None:
        with suppress(Error):  # The connection may be lost.
            self._control("rollback")

    def _run_cleanup(self, statement: str) -> None:
        with suppress(Error):  # A lost connection or a failed transaction does the same job.
            self._run(statement)

    @contextmanager
    def _atomic(self) -> Iterator[None]:
        if self._in_block:
            with super()._atomic():
                yield
            return
        try:
            self._in_block = True
            yield
            # A check that failed in COMMIT itself would start no next transaction.
            self._apply_settings("set constraints all immediate", "commit and chain")
        except BaseException:
            with suppress(Error):
                self._apply_settings(
                    "rollback and chain" if self._in_transaction() else self._begin
                )
            raise
        finally:
            self._in_block = False

    def _analyze(self, name: str) -> None:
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
        # Without a savepoint, a statement that fails would abort the caller's transaction.
        guard = self._atomic() if self._joined or not self._in_block else nullcontext()
        with guard, self._errors(), self._driver.cursor(row_factory=tuple_row) as cursor:
            yield cursor

    def _run(self, statement: str) -> list[Row]:
        with self._cursor() as cursor:
            cursor.execute(statement, prepare=False)
            return cursor.fetchall() if cursor.description else []

    def _stream(self, select: str) -> Iterator[Sequence[Row]]:
        # WITH HOLD works the rows out at once, so that a slow reader holds no lock.
        name = unique_name()
        # A reader may give up without a word, and the cursor must not outlast the engine.
        with self._cleanup.enter_context(ExitStack()) as closing:
            closing.callback(self._run_cleanup, f"close {name}")
            self._run(f"declare {name} no scroll cursor with hold for\n{select}")
            while batch := self._run(f"fetch {BATCH_ROWS} from {name}"):
                yield batch

    @contextmanager
    def _receive(self, fields: Sequence[PortableField], batches: Batches) -> Iterator[Sql]:
        short_names([field.name for field in fields])
        with self._temporary_name() as name:
            self._run(f"create temporary table {name} ({self.column_definitions(fields)})")
            for batch in batches:
                with self._cursor() as cursor, cursor.copy(f"copy {name} from stdin") as copy:
                    for row in batch:
                        copy.write_row(row)
            self._analyze(name)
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
            failed = isinstance(error, psycopg.OperationalError | denied) and not too_large
            if failed or self._driver.closed:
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
