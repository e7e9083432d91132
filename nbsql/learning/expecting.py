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
    guessing = _with_codes(engine, rows, apart, survey)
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


def _with_codes(engine: Engine, rows: Rows, apart: Apart | None, survey: Survey) -> Rows:
    source, target = rows.source, rows.spec.target
    categories = [feature for feature in rows.spec.features if feature.kind == "category"]
    plain = {feature.columns[0] for feature in categories}
    names = [c.name for c in rows.inputs if c.role == "category" and c.name in plain]
    found = find_columns(source, [target, *names])
    label = found.pop(target)
    known = survey.spellings
    coded = replace(rows, expected={n: known[c.name] for n, c in found.items() if c.name in known})
    if label.family == "text" and not (apart and apart.strata):
        # Every grouping has the label in it. As text it would undo the codes' gain, and be hashed
        # again for each word.
        labels = survey.labels if coded.expected else ()
        worded = any(column.role == "text" for column in rows.inputs)
        if worded and source.promising and not labels:
            labels = few_labels(engine, source, label)
        coded = replace(coded, labels=labels) if labels else rows
    return coded if not coded.expected or coded.bundled(categories, apart) else rows
