"""Rows as a user names them, and the engine on which work on them is done."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from nbsql.core.errors import InputError, UsageError, did_you_mean
from nbsql.core.notices import note
from nbsql.core.related import Related
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read import ReadOptions, is_local, read
from nbsql.io.read.queried import checked
from nbsql.relations import Column, Relation, name_key

T = TypeVar("T")


@contextmanager
def within_reach(engine: Engine, relation: Relation) -> Iterator[Relation]:
    """A user's table or query, brought over if `engine` works for the database that has it."""
    if engine.upstream is None:
        yield relation
        return
    with engine.borrow(engine.upstream, f"select * from {relation.sql} as source") as table:
        yield replace(relation.copied(table), lasting=False)


@contextmanager
def read_once(engine: Engine, source: Relation, names: Iterable[str]) -> Iterator[Relation]:
    """Some columns of a source that is costly to scan, held where scanning them is cheap."""
    wanted = set(names)
    columns = tuple(column for column in source.columns if column.name in wanted)
    listed = ", ".join(f"source.{engine.dialect.identifier(column.name)}" for column in columns)
    with engine.temporary(f"select {listed} from {source.sql} as source") as table:
        yield replace(source.copied(table), columns=columns)


class TypedRow(dict[str, str | None]):
    """One row as it is typed on a command line, where a column that is left out is missing."""

    def completed(self, expected: Sequence[str]) -> dict[str, str | None]:
        # A model of the columns b and B calls the second B~2, which may be typed as B.
        twins = {Column(name, "text").spelt: name for name in expected}
        row = {k if k in expected else twins.get(k, k): value for k, value in self.items()}
        given = {name_key(name) for name in row}
        absent = [name for name in expected if name_key(name) not in given]
        known = {name_key(name) for name in expected}
        # With every column given, another can only be meant to pass through.
        for name in row if absent else ():
            if name_key(name) not in known:
                raise InputError(f"the model has no column {name!r}{did_you_mean(name, absent)}")
        return row | dict.fromkeys(absent)


@dataclass(frozen=True)
class Source:
    """Rows as a user names them: a file, a frame, a table or a query."""

    rows: Any = None
    query: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    date_format: str | None = None
    related: tuple[Related, ...] = ()

    def __post_init__(self) -> None:
        if (self.rows is None) == (self.query is None):
            raise UsageError(
                "give the rows once: as a file, a table or a data frame, or by --query"
            )

    @property
    def local(self) -> bool:
        """The rows are on this machine, not in the database."""
        return self.query is None and (not isinstance(self.rows, str) or is_local(self.rows))

    @property
    def folder(self) -> bool:
        """The name is a folder's, which is read unless the database has such a table."""
        return isinstance(self.rows, str) and os.path.isdir(self.rows)  # noqa: PTH112

    def visit(
        self, engine: Engine, work: Callable[[Engine, Relation], T], expected: Sequence[str] = ()
    ) -> T:
        """Do work where the rows are: in the database, or in DuckDB for files and frames.

        The work may be started again if a file needs closer reading.
        """
        home = engine.upstream or engine
        if not (self.local or (self.folder and not home.find_table(self.rows))):
            with within_reach(engine, self._relation(home)) as relation:
                return work(engine, self._as_told(relation))
        local = engine.local()

        def noted(relation: Relation) -> T:
            result = work(local, replace(self._as_told(relation), stable=True))
            if relation.assumed:
                note(f"read {relation.label}: {'; '.join(relation.assumed)}")
            return result

        rows = self.rows.completed(expected) if isinstance(self.rows, TypedRow) else self.rows
        return read(rows, self.options, local, noted, expected=expected)

    @property
    def single(self) -> bool:
        return isinstance(self.rows, Mapping)

    @property
    def related_sources(self) -> list["Source"]:
        """Those that have a name."""
        named = (each.source for each in self.related if isinstance(each.source, str | os.PathLike))
        return [Source(each) for each in named if each]

    def _as_told(self, relation: Relation) -> Relation:
        return replace(relation, date_format=self.date_format, related=self.related)

    def _relation(self, engine: Engine) -> Relation:
        if self.options != ReadOptions(decimal=self.options.decimal):
            raise UsageError("of the reading options, only --decimal applies to a table or query")
        if self.query is not None:
            # The line break keeps a closing comment from taking the parenthesis.
            sql, label = Sql(f"({self.query.strip().rstrip(';')}\n)"), "the query"
        elif found := engine.find_table(self.rows):
            sql, label = found, f"table {self.rows}"
        else:
            raise InputError(
                f"{self.rows!r} is no file, and no table or view in {engine.label}"
                + did_you_mean(self.rows, engine.objects())
            )
        try:
            columns = engine.columns(f"select * from {sql} as source")
        except InputError as error:
            raise InputError(f"cannot read {label}: {error}") from error
        relation = Relation(
            sql,
            columns,
            label,
            costly=self.query is not None,
            lasting=self.query is None,
            ordered=True,
            decimal=self.options.decimal,
        )
        if self.query is not None:
            return checked(engine, relation)
        return relation
