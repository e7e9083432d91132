"""What PostgreSQL and SQLite share: a driver's connection, taken from SQLAlchemy."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from nbsql.core.errors import Error
from nbsql.engines.base import ObjectType, Resources
from nbsql.engines.external import ExternalEngine
from nbsql.engines.names import unique_name


class DriverEngine(ExternalEngine):
    """Statements go straight to the driver, so that `%` and `:x` in them are never parameters.

    Outside `transaction` each one commits by itself, unless the caller has a transaction open:
    then all of them belong to it, and it is the caller's to end.
    """

    has_transactions = True
    #: The statement that starts a transaction.
    _begin: str

    def __init__(
        self,
        driver: Any,
        resources: Resources,
        cleanup: ExitStack,
        *,
        label: str,
        joined: bool,
        owns_connection: bool,
    ) -> None:
        super().__init__(resources)
        self.label = label
        self._driver = driver
        self._cleanup = cleanup
        self._joined = joined or self._in_transaction()
        self._owns_connection = owns_connection
        self._set_up()

    def close(self) -> None:
        super().close()
        self._cleanup.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._atomic():
            self._exclude_writers()
            yield

    def drop(self, name: str, object_type: ObjectType) -> None:
        with self.transaction():
            super().drop(name, object_type)

    @contextmanager
    def _atomic(self) -> Iterator[None]:
        if self._joined and not self._in_transaction():
            self._join()
        if self._joined or self._in_transaction():
            savepoint = f"savepoint {unique_name()}"
            start, keep = savepoint, f"release {savepoint}"
            undo = [f"rollback to {savepoint}", keep]
        else:
            start, keep, undo = self._begin, "commit", ["rollback"]
        self._control(start)
        try:
            yield
            self._control(keep)
        except BaseException:
            with suppress(Error):  # Some failures end the transaction by themselves.
                for statement in undo:
                    self._control(statement)
            raise

    def _override(self, attribute: str, value: object) -> None:
        """Set an attribute of the driver's connection until the engine closes."""
        before = getattr(self._driver, attribute)
        setattr(self._driver, attribute, value)

        @self._cleanup.callback
        def restore() -> None:
            with suppress(Error), self._errors():  # The connection may be lost.
                setattr(self._driver, attribute, before)

    def _control(self, statement: str) -> None:
        """Start or end a transaction or a savepoint."""
        self._run(statement)

    def _join(self) -> None:
        """Start the caller's transaction, if the driver would put that off."""

    def _exclude_writers(self) -> None:
        """Keep other nbsql writers out until the transaction ends, if `_begin` does not."""

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _in_transaction(self) -> bool: ...

    @abstractmethod
    def _errors(self) -> AbstractContextManager[None]: ...
