"""Questions about a table of counts, put to the engine that answers them soonest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from nbsql.compiler.constants import Constants, classes_from, constants_from
from nbsql.compiler.model import model_query, speaking
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.planner.scoring import constants_limits
from nbsql.core.notices import purpose
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine, Row


class Held(NamedTuple):
    engine: Engine
    table: Sql


@contextmanager
def at_hand(engine: Engine, table: str) -> Iterator[Held]:
    """A small table where it is or, if its engine is slow to start a query, a copy in DuckDB."""
    local = allowed(Fast.LOCAL_COUNTS)
    with engine.nearby(table) if local else nullcontext((engine, Sql(table))) as held:
        yield Held(*held)


def ask(engine: Engine, spec: Spec, counts: str, step: str, **context: Any) -> list[Row]:
    with at_hand(engine, counts) as held:
        select = model_query(held.engine.dialect, spec, held.table, **context).select(step)
        return held.engine.rows(select)


@purpose("Fetch the classes")
def classes_of(engine: Engine, spec: Spec, counts: str) -> Constants:
    """All that the definition has written into it."""
    return Constants(classes_from(ask(engine, spec, counts, "model/classes")))


@purpose("Fetch the weights, to write them into the scoring")
def constants_of(
    engine: Engine,
    spec: Spec,
    counts: str,
    given: Mapping[str, str] | None = None,
    *,
    unlimited: bool = False,
) -> Constants:
    """The classes, and the weights that the wide plan would have written into it."""
    with at_hand(engine, counts):
        classes = classes_of(engine, spec, counts).classes
        limits = constants_limits(engine.dialect, spec, len(classes), unlimited=unlimited)
        if limits is None:
            return Constants(classes)
        context = {"given": given, "only": speaking(spec), "classes": classes, **limits}
        return constants_from(classes, ask(engine, spec, counts, "fast/wide/constants", **context))
