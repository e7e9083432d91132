"""Labelled rows with their scores, held in the engine that has the rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nbsql.compiler.cells import Cells
from nbsql.compiler.constants import Class
from nbsql.compiler.evaluation import labels_select, scored_select
from nbsql.compiler.fields import find_cell, find_columns
from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import plural, warn
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model.fit.labels import settle_markers
from nbsql.model.predict.drift import Drift
from nbsql.model.predict.preparing import prepare
from nbsql.model.schema.inference import MOST_CLASSES
from nbsql.model.store import Stored
from nbsql.relations import Relation, name_key


@dataclass(frozen=True)
class Labels:
    """The result of sql/evaluate/labels.sql, in a temporary table."""

    table: Sql
    #: By class number: the model's classes, then any that it never saw.
    names: dict[int, str]
    #: Rows by class number, for the classes that have any.
    rows: dict[int, int]
    missing: int


@dataclass(frozen=True)
class Scored:
    engine: Engine
    #: What follows FROM for the rows that have a label: truth and chosen (class numbers; chosen is
    #: null where the rule left the row undecided), and p_1, p_2, ... by class.
    table: Sql
    labels: Labels
    #: The model and the rows, as they are in `engine`.
    scoring: Scoring
    #: How the rows differ from those of training, if they were prepared for a stored model.
    drift: Drift | None = None

    @property
    def classes(self) -> Sequence[Class]:
        return self.scoring.constants.classes

    @cached_property
    def rows(self) -> int:
        return int(self.engine.rows(f"select count(*) from {self.table} as scored")[0][0])


@contextmanager
def scored_rows(
    engine: Engine,
    stored: Stored,
    source_engine: Engine,
    source: Relation,
    *,
    na: Sequence[str] = (),
    keep: Sequence[str] = (),
    numbered: bool = False,
) -> Iterator[Scored]:
    """Score a source inside `Source.visit`, which gives `source_engine` and `source`.

    The table also has the columns in `keep` as nbsql_kept_2, nbsql_kept_3, ... and, if `numbered`,
    each row's place in the source as nbsql_row.
    """
    target = stored.spec.target
    # Counting the rows again, to recognise them, needs their weights.
    weight = name_key(stored.spec.reading.weight or "")
    keep = [*keep, *(c.name for c in source.columns if weight and name_key(c.name) == weight)]
    found = find_columns(source, [target, *keep])
    kept = [found[name].name for name in (target, *keep)]
    with (
        prepare(engine, stored, source_engine, source, na=na, keep=kept) as prepared,
        read_labels(source_engine, prepared.scoring) as labels,
    ):
        scoring = prepared.scoring
        select = scored_select(scoring, labels.table, scoring.constants.classes, numbered=numbered)
        with source_engine.temporary(select) as table:
            for message in prepared.drift.warnings():
                warn(message)
            if labels.missing:
                warn(f"skipped {plural(labels.missing, 'row')} with no {target!r}")
            yield Scored(source_engine, table, labels, scoring, prepared.drift)


def has_labels(engine: Engine, spec: Spec, source: Relation) -> bool:
    if name_key(spec.target) not in {name_key(column.name) for column in source.columns}:
        return False
    cells = Cells(engine.dialect, spec.reading)
    label = cells.class_key(cells.text(*find_cell(engine.dialect, source, spec.target)))
    return bool(
        engine.rows(f"select 1 from {source.sql} as source where {label} is not null limit 1")
    )


@contextmanager
def read_labels(engine: Engine, scoring: Scoring) -> Iterator[Labels]:
    """Match the labels of the rows to the model's classes."""
    source, target = scoring.rows.source, scoring.rows.spec.target
    names = {each.number: each.label for each in scoring.constants.classes}
    with engine.temporary(labels_select(scoring)) as table:
        found = engine.rows(
            f"select truth, min(label), sum(tally) from {table} as labels group by truth"
            f" limit {2 * MOST_CLASSES + 2}"
        )
        rows: dict[Any, int] = {truth: int(tally) for truth, _, tally in found}
        missing = rows.pop(None, 0)
        if missing:
            skipped = engine.rows(f"select label from {table} as labels where truth is null")
            settle_markers(engine, scoring.rows, (label for (label,) in skipped))
        unseen = dict(sorted((n, label) for n, label, _ in found if n and n not in names))
        if not rows:
            raise InputError(f"{source.label} has no row with a label in {target!r}")
        if len(unseen) == len(rows) or len(unseen) > MOST_CLASSES:
            raise InputError(
                f"{target!r} in {source.label} holds {listing(unseen.values(), 3)}, and the "
                f"model's classes are {listing(names.values())}; give rows that are labelled alike"
            )
        if unseen:
            warn(
                f"the model never saw {listing(unseen.values())} in {target!r}, so it is wrong "
                f"on {plural(sum(rows[truth] for truth in unseen), 'row')}"
            )
        yield Labels(table, names | unseen, rows, missing)
