"""What a revision's history says of where its rows came from, and of how it was asked for."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from nbsql.core.keywords import declared
from nbsql.core.options import ResourceOptions
from nbsql.core.related import Related
from nbsql.engines import Engine
from nbsql.io.read.references import read_by
from nbsql.io.read.source import Source


def provenance(engine: Engine, source: Source | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """A query's text is left out, since it may hold a password or name a person."""
    left_out = {"query", *declared(ResourceOptions)}
    given = {key: _plain(value) for key, value in options.items() if key not in left_out}
    return {"source": source and _described(engine, source), "options": given}


def _described(engine: Engine, source: Source) -> str:
    if source.query is not None:
        read = read_by(engine, source.query)
        names = [*sorted(map(str, read.tables)), *map(str, read.files)][:8]
        return "a query" + f" of {', '.join(names)}" * bool(names)
    if isinstance(source.rows, str | os.PathLike):
        return "standard input" if source.rows == "-" else os.fsdecode(source.rows)
    return "rows from Python"


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    match value:
        case bool() | int() | float() | str():
            return value
        case Related():
            return value.called
        case Mapping():
            return {
                ":".join(map(str, k)) if isinstance(k, tuple) else str(k): _plain(v)
                for k, v in value.items()
            }
        case Iterable():
            return list(map(_plain, value))
    return str(value)
