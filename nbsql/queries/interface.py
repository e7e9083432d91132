"""The views and macros through which a model is used from SQL alone."""

from nbsql.dialects import Dialect, Sql
from nbsql.queries.constants import Constants
from nbsql.queries.counting import Rows
from nbsql.queries.model import model_query
from nbsql.queries.scoring import Plan, Scoring
from nbsql.relations import Column, Relation
from nbsql.spec import Spec


def public_views(dialect: Dialect, name: str, spec: Spec, counts: str) -> dict[str, Sql]:
    query = model_query(dialect, spec, counts)
    views = ("counts", "priors", "likelihoods", "gaussians")
    return {f"{name}_{view}": query.select(f"model/{view}") for view in views}


def unseen_source(spec: Spec, sql: str) -> Relation:
    """A table that is not at hand, and is taken to have the model's columns."""
    columns = tuple(Column(column.name, "unknown") for column in spec.inputs)
    return Relation(sql, columns, "the table", ordered=True)


def public_macros(
    dialect: Dialect,
    name: str,
    spec: Spec,
    counts: str,
    constants: Constants,
    plan: Plan | None = None,
) -> list[Sql]:
    rows = Rows(dialect, spec, unseen_source(spec, dialect.say("macro_table")))
    scoring = Scoring(rows, counts, constants, keep=None, forced=plan, strict=True)
    bodies = {
        "predict": scoring.predictions(),
        "explain": scoring.explaining().select("score/explanation", worked=False),
    }
    return [
        dialect.say("macro", dialect.identifier(f"{name}_{macro}"), body)
        for macro, body in bodies.items()
    ]
