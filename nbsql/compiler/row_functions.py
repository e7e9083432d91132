"""The functions through which PostgreSQL scores any table's row."""

from collections.abc import Mapping
from typing import NamedTuple

from nbsql.compiler.constants import Constants
from nbsql.compiler.interface import unseen_source
from nbsql.compiler.model import weight_steps
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import Query
from nbsql.core.spec import Spec
from nbsql.dialects import Dialect, Sql


class Function(NamedTuple):
    #: The definitions of its result's columns.
    columns: Sql
    select: Sql


def row_functions(
    dialect: Dialect,
    name: str,
    spec: Spec,
    counts: str,
    classes: Constants,
    related: Mapping[str, Sql],
) -> dict[str, Function]:
    """Anyone may read a function's text, so these hold no weights: they read the counts."""
    tables = {link.name: unseen_source(link, related[link.name]) for link in spec.links}
    rows = Rows(dialect, spec, unseen_source(spec, "(select ($1).*)"), exported=True, tables=tables)
    scoring = Scoring(rows, counts, classes, strict=True)
    label, number, text = (dialect.types[each] for each in (spec.label_type, "float", "text"))

    def select(query: Query, step: str, **context: object) -> Sql:
        # A caller's query then works the weights out once, and not for each row.
        query.materialized = {**query.materialized, **dict.fromkeys(weight_steps(spec), True)}
        return query.select(step, **context)

    outputs = scoring.outputs
    long = any(len(each.encode()) > dialect.longest_name for each in scoring.result_names)
    if long or len(outputs) > dialect.max_columns // 2:
        outputs = outputs[:2]
    types = [f"{column} {number if index else label}" for index, (column, _) in enumerate(outputs)]
    terms = select(scoring.explaining(1), "score/explanation", worked=False)
    return {
        f"{name}_predict": Function(
            Sql(", ".join(types)),
            select(scoring.explaining(1), "score/predictions", outputs=outputs, sorted=False),
        ),
        f"{name}_explain": Function(
            Sql(f"class {label}, feature {text}, value {text}, log_likelihood {number}"),
            Sql(f"select class, feature, value, log_likelihood from (\n{terms}\n) as terms"),
        ),
    }
