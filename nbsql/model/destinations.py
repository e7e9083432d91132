"""Where result rows go: a data frame, a file, a stream or a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fsdecode
from pathlib import Path
from typing import TYPE_CHECKING

from nbsql.core.errors import InputError
from nbsql.core.options import Out
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read.folders import find
from nbsql.io.read.references import Dependencies, read_by
from nbsql.io.read.source import Source
from nbsql.io.write import Recognise, check_destination, write_csv, write_file
from nbsql.model import store
from nbsql.relations import Column

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Output:
    """A file or a stream for rows, with the user's say in how it is written."""

    to: Out
    replace: bool = False
    verbatim: bool = False

    def check(self, engine: Engine, source: Source, recognise: Recognise) -> None:
        if isinstance(self.to, str | PathLike):
            path, spared = Path(self.to), inputs(engine, source)
            check_destination(engine.local(), path, spared, recognise, replace=self.replace)

    def write(self, engine: Engine, select: str, passed: Sequence[Column] = ()) -> None:
        local = engine.local()
        with _locally(engine, select) as rows:
            if isinstance(self.to, str | PathLike):
                write_file(local, rows, Path(self.to), passed, verbatim=self.verbatim)
            else:
                write_csv(local, rows, self.to, verbatim=self.verbatim)


def new_table(
    engine: Engine, typed: str, source: Source, *, replace: bool, append: bool | None = None
) -> Sql:
    """The quoted name for a table of results, once it is known that nothing would be lost.

    `append` is None for a command that cannot.
    """
    name, existing = engine.quote_table(typed), engine.find_table(typed)
    if existing is None:
        return name
    # A schema may be spelt out or not, so names are compared by their last part.
    reserved = [store.REGISTRY]
    owned = (each for entry in store.entries(engine) for each in store.opened(entry).owned.items())
    reserved += [each for each, object_type in owned if object_type != "function"]
    if any(existing.endswith(engine.dialect.identifier(each)) for each in reserved):
        raise InputError(f"{typed!r} is part of a model; choose another name")
    if append and engine.definition(existing):
        raise InputError(f"{typed!r} is a view, and --append adds to a table; choose another name")
    if append:
        return name
    if any(engine.same_table(existing, table) for table in _read(engine, source).tables):
        raise InputError(f"{typed!r} is the input; choose another name for the output")
    if not replace:
        way = "replace it" if append is None else "add to it with --append, or replace all its rows"
        raise InputError(f"{engine.label} already has {typed!r}; {way} with --replace")
    return name


def inputs(engine: Engine, source: Source | None) -> list[Path]:
    """The files that no output may replace: the database's, and those behind the rows."""
    files = _read(engine, source).files if source else []
    return [*files, *filter(None, [engine.path])]


def _read(engine: Engine, source: Source) -> Dependencies:
    found = [_behind(engine, each) for each in (source, *source.related_sources)]
    return Dependencies({t for d in found for t in d.tables}, [f for d in found for f in d.files])


def _behind(engine: Engine, source: Source) -> Dependencies:
    if source.query is not None:
        return read_by(engine, source.query)
    if not source.local and (table := engine.find_table(source.rows)):
        return read_by(engine, f"select * from {table}")
    named = isinstance(source.rows, str | PathLike)
    return Dependencies(files=[file.path for file in find(fsdecode(source.rows))] if named else [])


def frame(engine: Engine, select: str) -> "pd.DataFrame":
    with _locally(engine, select) as local_select:
        return engine.local().frame(local_select)


@contextmanager
def _locally(engine: Engine, select: str) -> Iterator[str]:
    if engine.local() is engine:
        yield select
    else:
        with engine.local().borrow(engine, select) as rows:
            yield f"select * from {rows} as fetched"
