"""Queries that split rows into folds, and measure scores against labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nbsql.compiler.cells import Cells
from nbsql.compiler.constants import Class
from nbsql.compiler.fields import find_cell
from nbsql.compiler.model import model_query
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.shuffling import shuffling
from nbsql.compiler.templates import DEFINITION, Plan, Query
from nbsql.core.spec import Reading
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column, Relation

#: The columns that sql/evaluate/folded.sql adds to a source.
NUMBER, FOLD = "nbsql_number", "nbsql_fold"


@dataclass(frozen=True)
class Split:
    """How rows are parted: into `folds`, unless a `holdout` share is given."""

    folds: int
    holdout: float | None
    seed: int
    group: str | None
    #: Folds follow each other in time, and each is tested by those before it.
    in_time: bool = False


def split_query(
    dialect: Dialect,
    source: Relation,
    columns: Sequence[Column],
    target: str,
    reading: Reading,
    split: Split,
) -> Query:
    """For evaluate/numbered, buckets and folded. `columns` are those to pass on."""
    group = find_cell(dialect, source, split.group) if split.group else (None, None)
    label = find_cell(dialect, source, target)
    return Query(
        dialect,
        source=Sql(source.numbered or source.sql),
        number=Sql(NUMBER) if source.numbered else dialect.render("row_number"),
        columns=columns,
        cells=Cells(dialect, reading),
        target=label[0],
        label_family=label[1],
        group=group[0],
        group_family=group[1],
        in_time=split.in_time,
        folds=split.folds,
        holdout=split.holdout,
        **shuffling(split.seed),
    )


def labels_select(scoring: Scoring) -> Sql:
    rows = scoring.rows
    target, family = find_cell(rows.dialect, rows.source, rows.spec.target)
    return model_query(rows.dialect, rows.spec, scoring.counts).select(
        "evaluate/labels",
        source=Sql(rows.source.sql),
        target=target,
        label_family=family,
        classes=scoring.constants.classes,
    )


def scored_select(
    scoring: Scoring,
    labels: str,
    classes: Sequence[Class],
    *,
    numbered: bool = False,
    extra: Sequence[str] = (),
) -> Sql:
    """The target is the first column that `scoring` keeps. The rest are passed on.

    `extra` columns of the source are carried through the plan.
    """
    rows = scoring.rows
    carried = {f"nbsql_kept_{n}": rows.column(name) for n, name in enumerate(scoring.keep or (), 1)}
    carried["nbsql_kept_1"] = find_cell(rows.dialect, rows.source, rows.spec.target)[0]
    passed = [Sql(name) for name in carried][1:]
    carried |= {name: rows.column(name) for name in extra}
    if numbered:
        carried["nbsql_row"] = rows.dialect.render("row_number")
        passed.append(Sql("nbsql_row"))
    elif scoring.regroups:
        carried["nbsql_row"] = rows.dialect.render("row_id")
    query = scoring.query({"evaluate/labels": labels}, carried)
    own = {each.key: each for each in scoring.constants.classes}
    return query.select("evaluate/scored", passed=passed, all_classes=classes, own=own)


def figures_query(
    dialect: Dialect,
    classes: Sequence[Class],
    given: Mapping[str, str],
    plan: Plan = DEFINITION,
    **context: Any,
) -> Query:
    """For the steps that read evaluate/scored."""
    context |= {"classes": classes, "probabilities": [Sql(f"p_{c.number}") for c in classes]}
    return Query(dialect, given, plan, {"evaluate/outcomes": False}, **context)
