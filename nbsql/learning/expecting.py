"""Counting by codes in place of text, for the spellings that a survey expects.

That changes no count: a feature that turns out to have another spelling is counted again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.learning.surveying import Survey, few_labels
from nbsql.queries.counting import Apart, Rows
from nbsql.queries.fields import find_columns


@contextmanager
def count_parts(engine: Engine, rows: Rows, apart: Apart | None, survey: Survey) -> Iterator[Sql]:
    """A table of sql/count/parts.sql."""
    coded = _with_codes(engine, rows, apart, survey)
    with engine.temporary(coded.counting(apart).select("count/parts")) as parts:
        wrong = f"select feature from {parts} as parts where kind = 'unexpected'"
        names = [name for (name,) in engine.rows(wrong)] if coded.expected or coded.labels else []
        if not names:
            yield parts
            return
        with engine.temporary(_mended(rows, apart, parts, names)) as mended:
            yield mended


def _mended(rows: Rows, apart: Apart | None, parts: Sql, unexpected: list[str]) -> str:
    if rows.spec.target in unexpected:  # Its rows are in every feature's counts, under no label.
        return rows.counting(apart).select("count/parts")
    features = tuple(feature for feature in rows.spec.features if feature.name in unexpected)
    again = replace(rows, spec=replace(rows.spec, features=features)).counting(apart)
    listed = rows.dialect.literal(unexpected)
    return f"""
        select * from {parts} as parts where feature not in ({listed})
        union all
        select * from ({again.select("count/parts")}) as parts where feature in ({listed})"""


def _with_codes(engine: Engine, rows: Rows, apart: Apart | None, survey: Survey) -> Rows:
    source, target = rows.source, rows.spec.target
    label = find_columns(source, [target])[target]
    if label.family == "text" and not (apart and apart.strata):
        # Words gain from a coded label too, which would otherwise be hashed again for each.
        worded = source.promising and any(column.role == "text" for column in rows.inputs)
        labels = survey.labels or (few_labels(engine, source, label) if worded else ())
        if not labels:
            # Every grouping has the label in it, so one of text leaves nothing to gain.
            return rows
        rows = replace(rows, labels=labels)

    categories = [feature for feature in rows.spec.features if feature.kind == "category"]
    plain = {feature.columns[0] for feature in categories}
    names = [c.name for c in rows.inputs if c.role == "category" and c.name in plain]
    expected = {
        name: survey.spellings[column.name]
        for name, column in find_columns(source, names).items()
        if column.name in survey.spellings
    }
    guessing = replace(rows, expected=expected)
    return guessing if guessing.bundled(categories, apart) else rows
