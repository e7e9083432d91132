"""What nbsql asks of a database. An engine runs SQL and knows nothing of Bayes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal

from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column

Row = tuple[Any, ...]
ObjectType = Literal["table", "view", "macro"]


class Engine(ABC):
    """Arguments called `name` or `table` are quoted already; `select` is a whole SELECT."""

    dialect: Dialect
    #: What messages call the database. It never holds a password.
    label: str

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    @abstractmethod
    def rows(self, select: str) -> list[Row]: ...

    @abstractmethod
    def batches(self, select: str) -> Iterator[Sequence[Row]]:
        """The rows in order, a bounded number at a time."""

    @abstractmethod
    def columns(self, select: str) -> tuple[Column, ...]: ...

    @abstractmethod
    def objects(self) -> dict[str, ObjectType]:
        """The lasting objects of the current schema, by their names as stored."""

    @abstractmethod
    def find_table(self, typed: str) -> Sql | None:
        """The quoted name of the table or view that a user typed, with or without its schema."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, with other nbsql writers kept out. It joins a transaction that is open."""

    @abstractmethod
    def temporary(self, select: str) -> AbstractContextManager[Sql]:
        """Run a SELECT once and name its rows, until the block ends. Works when read-only."""

    @abstractmethod
    def receive(
        self, columns: Sequence[Column], batches: Iterable[Sequence[Row]]
    ) -> AbstractContextManager[Sql]:
        """Name rows that come from elsewhere, until the block ends."""

    @abstractmethod
    def close(self) -> None:
        """Release what nbsql opened. A lent connection stays open, as it was."""

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        """Leave the whole new table, or else whatever was there before."""
        raise NotImplementedError

    def replace_view(self, name: str, select: str) -> None:
        """Create or redefine a view. Views that users built on it stay."""
        raise NotImplementedError

    def replace_row(self, table: str, columns: Sequence[Column], key: str, row: Row | None) -> None:
        """In a small table, made on first use, set or delete the row whose first column is `key`."""
        raise NotImplementedError

    def drop(self, name: str, object_type: ObjectType) -> None:
        raise NotImplementedError

    @contextmanager
    def borrow(self, origin: "Engine", select: str) -> Iterator[Sql]:
        """Something to put after FROM here, for a SELECT that runs in `origin`."""
        if origin is self:
            yield Sql(f"({select})")
        else:
            with self.receive(origin.columns(select), origin.batches(select)) as name:
                yield name
