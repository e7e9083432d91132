"""A guess at each category's spellings, by which a large file is counted as codes and not as text.

The guess changes no count: a feature that turns out to have another spelling is counted again.
Labels are read in full, since one rare class would spoil every feature's counts.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.profiles import spellings_select
from nbsql.queries.counting import Apart, Rows
from nbsql.queries.fields import cell_of, find_columns
from nbsql.relations import Column, Relation, could_be_enum, likely_complete

#: The guess comes from this many rows, or from fewer if there would be too many cells.
_SAMPLE_ROWS, _SAMPLE_CELLS = 8_192, 200_000
#: Each value that has no code costs DuckDB an error message that lists all that have.
_MOST_CODES = 64


@contextmanager
def count_parts(
    engine: Engine, rows: Rows, apart: Apart | None, promising: Collection[str]
) -> Iterator[Sql]:
    """A table of sql/count/parts.sql."""
    guessing = _with_codes(engine, rows, apart, promising)
    categories = [feature for feature in rows.spec.features if feature.kind == "category"]
    if guessing.expected and not guessing.bundled(categories, apart):
        guessing = rows
    with engine.temporary(guessing.counting(apart).select("count/parts")) as parts:
        wrong = f"select feature from {parts} as parts where kind = 'unexpected'"
        names = [name for (name,) in engine.rows(wrong)] if guessing.expected else []
        if not names:
            yield parts
            return
        features = tuple(feature for feature in rows.spec.features if feature.name in names)
        again = replace(rows, spec=replace(rows.spec, features=features)).counting(apart)
        listed = engine.dialect.literal(names)
        with engine.temporary(f"""
            select * from {parts} as parts where feature not in ({listed})
            union all
            select * from ({again.select("count/parts")}) as parts where feature in ({listed})
        """) as mended:
            yield mended


def _with_codes(
    engine: Engine, rows: Rows, apart: Apart | None, promising: Collection[str]
) -> Rows:
    source, target = rows.source, rows.spec.target
    plain = {feature.columns[0] for feature in rows.spec.features if feature.kind == "category"}
    categories = [c.name for c in rows.inputs if c.role == "category" and c.name in plain]
    found = find_columns(source, [target, *categories])
    label = found.pop(target)
    texts = {name: c for name, c in found.items() if c.family == "text" and c.name in promising}
    guessing = replace(rows, expected=_guesses(engine, rows, texts))
    if label.family != "text" or (apart and apart.strata):
        return guessing
    # Every grouping has the label in it: one of text would undo the codes' gain, and be hashed
    # again for each word.
    worded = source.dictionaries and not source.few and any(c.role == "text" for c in rows.inputs)
    worthwhile = worded or (guessing.expected and label.name in promising)
    labels = _labels(engine, source, label) if worthwhile else []
    return replace(guessing, labels=labels) if could_be_enum(labels, _MOST_CODES) else rows


def _guesses(engine: Engine, rows: Rows, columns: Mapping[str, Column]) -> dict[str, list[str]]:
    if not columns:
        return {}
    sample = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(columns))
    select = spellings_select(engine, rows.source, rows.spec.reading, [*columns.values()], sample)
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, spelling, tally in engine.rows(select):
        if spelling:
            seen[name][spelling] = tally
    return {
        name: sorted(seen[column.name])
        for name, column in columns.items()
        if likely_complete(seen[column.name], _MOST_CODES)
    }


def _labels(engine: Engine, source: Relation, label: Column) -> list[str]:
    found = engine.rows(
        f"select distinct {cell_of(engine.dialect, label)} from {source.sql} as source"
    )
    return sorted(spelling for (spelling,) in found if spelling)
