"""A user's table as it is declared, and adding rows to it so that no value is rounded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from nbsql.core.errors import InputError, listing
from nbsql.engines.base import Engine
from nbsql.engines.fields import Row


class DeclaredColumn(NamedTuple):
    """A column as its table declares it."""

    name: str
    #: In the engine's own words, with any length or scale.
    type: str
    #: It gets a value where a new row has none, as a serial number or a time of arrival does.
    has_default: bool = False
    #: Dropping it would take something else along, and the engine would not object.
    in_use: bool = False


Columns = Mapping[str, DeclaredColumn]


class UserTable(ABC):
    """Arguments called `staged` name a temporary table."""

    def __init__(self, engine: Engine, name: str, run: Callable[[str], list[Row]]) -> None:
        """`run` runs a statement unannounced."""
        self.engine, self.name, self.run = engine, name, run

    def append(self, staged: str, key: Sequence[str]) -> int:
        old, new = self.columns(self.name), self.columns(staged)
        if extra := [each.name for name, each in new.items() if name not in old]:
            raise self._misfit(f"it has no column {listing(extra)}", "add what it lacks")
        if absent := [c.name for name, c in old.items() if name not in new and not c.has_default]:
            way = "score as before, give such a column a default"
            raise self._misfit(f"the new rows lack its {listing(absent)}", way)
        self._check_types(staged, old, new)
        rows = f"from {staged} as staged"
        if key:
            first = self.engine.dialect.identifier(key[0])
            rows += f" left join {self._matching(old, new, key)} where held.{first} is null"
        [(added,)] = self.engine.rows(f"select count(*) {rows}")
        if added:
            self._insert(old, new, rows)
        return int(added)

    def holding(self, staged: str, key: Sequence[str], column: str) -> str:
        old, new = self.columns(self.name), self.columns(staged)
        keys = {name: new[name] for name in map(self._key, key)}
        if extra := [each.name for name, each in keys.items() if name not in old]:
            raise self._misfit(f"it has no column {listing(extra)}", "give another --key")
        self._check_types(staged, old, keys)
        matching = self._matching(old, new, key)
        return f"select distinct staged.{column} from {staged} as staged join {matching}"

    def columns(self, table: str) -> dict[str, DeclaredColumn]:
        return {self._key(each.name): each for each in self.declared(table)}

    def converted(self, value: str, to: str) -> str:
        # Every type has a cast to text and one from it.
        return f"cast({self.engine.dialect.cast(value, 'text')} as {to})"

    @abstractmethod
    def declared(self, table: str) -> list[DeclaredColumn]: ...

    @abstractmethod
    def holds(self, staged: str, old: DeclaredColumn, new: DeclaredColumn) -> bool:
        """Whether each of a column's new values would come back unchanged from its old type."""

    def _key(self, name: str) -> str:
        return name if self.engine.dialect.folds_names else name.lower()

    def _value(self, wanted: DeclaredColumn, given: DeclaredColumn, alias: str = "staged.") -> str:
        column = alias + self.engine.dialect.identifier(given.name)
        return column if wanted.type == given.type else self.converted(column, wanted.type)

    def _insert(self, old: Columns, new: Columns, rows: str) -> None:
        names = ", ".join(self.engine.dialect.identifier(each.name) for each in new.values())
        values = ", ".join(self._value(old[name], each) for name, each in new.items())
        self.engine.execute(f"insert into {self.name} ({names}) select {values} {rows}")

    def _matching(self, old: Columns, new: Columns, key: Sequence[str]) -> str:
        quoted = self.engine.dialect.identifier
        pairs = [(old[name], new[name]) for name in map(self._key, key)]
        equal = (f"held.{quoted(its.name)} = {self._value(its, own)}" for its, own in pairs)
        return f"{self.name} as held on {' and '.join(equal)}"

    def _check_types(self, staged: str, old: Columns, new: Columns) -> None:
        for name, each in new.items():
            if old[name].type != each.type and not self.holds(staged, old[name], each):
                cause = f"{each.name!r} is {old[name].type}, and its new values need {each.type}"
                raise self._misfit(cause, "change the column's type")

    def _misfit(self, cause: str, way: str) -> InputError:
        return InputError(f"cannot add to {self.name}: {cause}; {way}, or choose another table")
