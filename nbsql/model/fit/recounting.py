"""Count rows by the spec of a model that exists, so that no role is chosen again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from nbsql.compiler.rows import Rows
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.model.fit.counting import Counted, count
from nbsql.model.schema import faults
from nbsql.relations import Relation


@contextmanager
def recount(
    engine: Engine, spec: Spec, source: Relation, *, coarsen: bool = True
) -> Iterator[Counted]:
    """With the decimal marks of training, or with the source's own if those do not fit."""
    rows = Rows(engine.dialect, spec, source, training=True)
    rows = replace(rows, decimals=faults.given_decimals(engine, rows))
    with count(engine, rows, coarsen=coarsen) as counted:
        if not faults.marks_in_doubt(source, counted.faults):
            faults.refuse(engine, rows, counted.faults)
            yield counted
            return
    rows = replace(rows, decimals=faults.found_decimals(engine, rows))
    with count(engine, rows, coarsen=coarsen) as counted:
        faults.refuse(engine, rows, counted.faults)
        yield counted
