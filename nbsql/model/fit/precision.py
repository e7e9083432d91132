"""How fine a number's histogram is: the finest that leaves it at most 1,000 cells.

Cells nest, and more rows only ever fill more of them. So the precision is the same whether rows are
counted at once, in batches or in shards, and no finer than what suits any part of them.
"""

from collections.abc import Mapping
from dataclasses import replace

from nbsql.compiler.model import model_query
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.rows import Rows
from nbsql.core.notices import purpose
from nbsql.core.spec import FINEST, Spec
from nbsql.engines import Engine

MOST_CELLS = 1_000
#: Veltkamp's splitting keeps two bits or more.
_COARSEST = 2
#: Up to this many rows are counted in the finest cells. More are first judged by a sample.
_FEW_ROWS, _SAMPLE_ROWS = 20_000, 4_096


def no_finer(spec: Spec, precisions: Mapping[str, int]) -> Spec:
    inputs = (
        replace(each, precision=min(each.precision, precisions.get(each.name, FINEST)))
        for each in spec.inputs
    )
    return replace(spec, inputs=tuple(inputs))


@purpose("Choose how fine the histograms are")
def fitted(engine: Engine, spec: Spec, parts: str) -> Spec:
    """The spec, with cells as coarse as these parts of the counts need."""
    if not spec.histograms:
        return spec
    query = model_query(engine.dialect, spec, None, {"count/parts": parts})
    crowded = engine.rows(query.select("histogram/crowded", most=MOST_CELLS))
    return no_finer(spec, {n: max(_COARSEST, FINEST - int(b).bit_length()) for n, b in crowded})


@purpose("See whether the rows are many")
def sampled(engine: Engine, rows: Rows) -> Spec:
    """The spec, with cells as coarse as the first rows need, so that many rows make few groups."""
    spec, source, names = rows.spec, rows.source, rows.spec.histograms
    if not (names and allowed(Fast.COARSE_CELLS)):
        return spec
    if not engine.rows(f"select 1 from {source.sql} as source limit 1 offset {_FEW_ROWS}"):
        return spec
    numbers = replace(
        spec,
        inputs=tuple(each for each in spec.inputs if each.name in names),
        features=tuple(each for each in spec.features if each.kind == "histogram"),
    )
    first = f"(select * from {source.sql} as source limit {_SAMPLE_ROWS})"
    sample = replace(rows, spec=numbers, source=replace(source, sql=first, costly=True))
    return fitted(engine, spec, f"({sample.counting().select('count/parts')})")
