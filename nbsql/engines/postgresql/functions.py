"""Functions that take a row of any table."""

from collections.abc import Callable
from itertools import count

from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.fields import Row


def signature(name: str) -> str:
    return f"{name}(anyelement)"


def definition(name: str, columns: str, select: str) -> str:
    """In plain SQL and stable, so that the planner can make it a part of its caller's query."""
    tag = next(each for n in count() if (each := f"$nbsql{n or ''}$") not in select)
    return (
        f"create or replace function {signature(name)} returns table ({columns})"
        f" language sql stable as {tag}\n{select}\n{tag}"
    )


def exists(name: str, run: Callable[[str], list[Row]]) -> bool:
    here = f"quote_ident(current_schema()) || {DIALECT.literal(f'.{signature(name)}')}"
    return run(f"select to_regprocedure({here})") != [(None,)]
