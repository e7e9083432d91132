"""Replacing a user's table, so that what they set up on it stays and no value is rounded."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence

from nbsql.core.errors import InputError, listing
from nbsql.core.notices import warn
from nbsql.engines.tables import DeclaredColumn, UserTable


class OldTable(UserTable):
    """A plain table is recreated. One that has anything set up on it only changes its rows."""

    #: The types that say nothing of the user's wishes, and so may give way to the new rows'.
    plain_types: frozenset[str] = frozenset()

    def replace(self, select: str, recreate: Callable[[], None]) -> None:
        with self.engine.transaction():
            before = self.columns(self.name)
            try:
                self._replace(select, recreate, before)
            except _CannotReplaceError as error:
                raise InputError(
                    f"cannot replace {self.name}: {error}; change or drop the table first, "
                    "or choose another name"
                ) from error.__cause__
            after = self.columns(self.name)
        if gone := [old.name for key, old in before.items() if key not in after]:
            warn(f"{self.name} no longer has {listing(gone)}, which the new rows lack")
        for key, old in before.items():
            if "(" in old.type and key in after and after[key].type != old.type:
                warn(f"{old.name!r} in {self.name} is now {after[key].type}, not {old.type}")

    def _replace(
        self, select: str, recreate: Callable[[], None], old: Mapping[str, DeclaredColumn]
    ) -> None:
        if obstacle := self.obstacle():
            raise _CannotReplaceError(obstacle)
        if not self.is_set_up():
            recreate()
            return
        with self.engine.temporary(select) as staged:  # The SELECT may read the old table.
            new = self.columns(staged)
            changes = [self._change(staged, old.get(key), new.get(key)) for key in new | dict(old)]
            try:
                if any(changes):
                    self.alter([change for change in changes if change])
                self.empty()
                self._insert(self.columns(self.name), new, f"from {staged} as staged")
            except InputError as error:
                raise _CannotReplaceError(str(error).rstrip(".")) from error

    def _change(
        self, staged: str, old: DeclaredColumn | None, new: DeclaredColumn | None
    ) -> str | None:
        """What ALTER TABLE must do to one column, for the table to hold the new rows."""
        quoted = self.engine.dialect.identifier
        if not old:
            return f"add column {quoted(new.name)} {new.type}" if new else None
        if not new:
            if old.in_use and not old.has_default:
                raise _CannotReplaceError(
                    f"the new rows lack {old.name!r}, on which something depends"
                )
            return None if old.has_default else f"drop column {quoted(old.name)}"
        if old.type == new.type or self.holds(staged, old, new):
            return None
        if old.type in self.plain_types:
            value = self._value(new, old, alias="")
            return f"alter column {quoted(old.name)} type {new.type} using {value}"
        raise _CannotReplaceError(f"{old.name!r} is {old.type}, and its new values need {new.type}")

    def alter(self, changes: Sequence[str]) -> None:
        for change in changes:
            self.engine.execute(f"alter table {self.name} {change}")

    def empty(self) -> None:
        self.engine.execute(f"delete from {self.name}")

    @abstractmethod
    def obstacle(self) -> str | None:
        """Why removing its rows would change another table, or leave some of them behind."""

    @abstractmethod
    def is_set_up(self) -> bool:
        """Whether dropping it would lose more than its rows and columns."""


class _CannotReplaceError(Exception):
    """The reason why the table must stay as it is."""
