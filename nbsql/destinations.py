"""Where result rows go: a data frame, a file, a stream or a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from nbsql import outputs, store
from nbsql.database import Source
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.errors import InputError
from nbsql.options import Out
from nbsql.relations import Column, Relation

if TYPE_CHECKING:
    import pandas as pd


def new_table(engine: Engine, typed: str, source: Source, *, replace: bool) -> Sql:
    """The quoted name for a table of results, once it is known that nothing would be lost."""
    name, existing = engine.quote_table(typed), engine.find_table(typed)
    if existing is None:
        return name
    # A schema may be spelt out or not, so names are compared by their last part.
    reserved = [store.REGISTRY]
    reserved += [each for entry in store.entries(engine) for each in store.opened(entry).owned]
    if any(existing.endswith(engine.dialect.identifier(each)) for each in reserved):
        raise InputError(f"{typed!r} is part of a model; choose another name")
    read = engine.find_table(source.rows) if not source.local and source.rows else None
    if read and (read.endswith(existing) or existing.endswith(read)):
        raise InputError(f"{typed!r} is the input; choose another name for the output")
    if not replace:
        raise InputError(f"{engine.label} already has {typed!r}; replace it with --replace")
    return name


def check_out(out: Out | None, engine: Engine, relation: Relation) -> None:
    if isinstance(out, str | PathLike):
        outputs.check_destination(Path(out), protected(engine, relation))


def protected(engine: Engine, relation: Relation) -> list[Path]:
    return [*relation.paths, *filter(None, [engine.path])]


def write(place: Engine, select: str, out: Out, passed: Sequence[Column] = ()) -> None:
    with _locally(place, select) as local_select:
        if isinstance(out, str | PathLike):
            outputs.write_file(place.local(), local_select, Path(out), passed)
        else:
            outputs.write_csv(place.local(), local_select, out)


def frame(place: Engine, select: str) -> "pd.DataFrame":
    with _locally(place, select) as local_select:
        return place.local().frame(local_select)


@contextmanager
def _locally(place: Engine, select: str) -> Iterator[str]:
    if place.local() is place:
        yield select
    else:
        with place.local().borrow(place, select) as rows:
            yield f"select * from {rows} as fetched"
