"""The views and macros through which a model is used from SQL alone."""

from dataclasses import replace
from typing import Literal

from nbsql.compiler.constants import Constants
from nbsql.compiler.macro_rows import for_macros, named_rows
from nbsql.compiler.model import model_query
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.core.spec import Link, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column, Relation

_VIEWS = ("counts", "priors", "likelihoods", "gaussians")
_MACROS = ("predict", "explain")
_LIVE_COUNTS = "nbsql_live_counts"


def _views(spec: Spec) -> tuple[str, ...]:
    return (*_VIEWS, "points") if spec.is_scorecard else _VIEWS


def public_objects(
    dialect: Dialect, name: str, spec: Spec
) -> dict[str, Literal["view", "macro", "function"]]:
    objects: dict[str, Literal["view", "macro", "function"]] = {
        f"{name}_{each}": "view" for each in _views(spec)
    }
    for each in _MACROS if dialect.supports("macro") or dialect.row_functions else ():
        objects[f"{name}_{each}"] = "function" if dialect.row_functions else "macro"
    return objects


def public_views(
    dialect: Dialect, name: str, spec: Spec, counts: str, *, live: bool = False
) -> dict[str, Sql]:
    query = model_query(dialect, spec, _LIVE_COUNTS if live else counts)
    selects = {f"{name}_{view}": query.select(f"model/{view}") for view in _views(spec)}
    return {
        view: _counting_once(dialect, counts, select) if live else select
        for view, select in selects.items()
    }


def unseen_source(reader: Spec | Link, sql: str) -> Relation:
    """A table that is not at hand, and is taken to have the model's columns."""
    columns = tuple(Column(name, "unknown") for name in reader.columns)
    return Relation(sql, columns, "the table", ordered=True)


def public_macros(
    dialect: Dialect,
    name: str,
    spec: Spec,
    counts: str,
    constants: Constants,
    *,
    live: bool = False,
) -> dict[str, Sql]:
    tables = {
        link.name: unseen_source(
            link, named_rows(dialect, link, dialect.literal(link.source or link.name))
        )
        for link in spec.links
    }
    source = unseen_source(spec, named_rows(dialect, spec))
    rows = Rows(for_macros(dialect), spec, source, tables=tables)
    scoring = Scoring(rows, counts, constants, keep=None, strict=True)
    if live:
        scoring = replace(scoring, counts=_LIVE_COUNTS, constants=with_costs(constants, spec))
    scoring = plan_scoring(scoring, wide=not live)
    bodies = {
        "predict": scoring.predictions(),
        "explain": scoring.explaining().select("score/explanation", worked=False),
    }
    return {
        f"{name}_{macro}": _counting_once(dialect, counts, body) if live else body
        for macro, body in bodies.items()
    }


def with_costs(constants: Constants, spec: Spec) -> Constants:
    """A live model's classes, but for any that came after the costs were given."""
    costed = {key for key, _, _ in spec.rule.costs}
    return Constants(tuple(each for each in constants.classes if each.key in costed or not costed))


def _counting_once(dialect: Dialect, counts: str, select: str) -> Sql:
    """Each mention of a live model's counts would otherwise scan its table again."""
    once = f"{_LIVE_COUNTS} as {dialect.render('materialized')} (select * from {counts})"
    return Sql(f"with {once}\nselect * from (\n{select}\n) as nbsql_live")
