"""How related rows are aggregated."""

from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.templates import DEFINITION, Plan
from nbsql.core.spec import Spec

#: A running total costs a row about as much as this many of a join's pairs.
_MOST_PAIRS_A_ROW = 32


def is_crowded(pairs: float, rows: float) -> bool:
    """Whether joining so many rows of two tables into so many pairs is the slower way."""
    return pairs > _MOST_PAIRS_A_ROW * rows


def plan_related(spec: Spec) -> Plan:
    if any(link.crowded for link in spec.links) and allowed(Fast.RUNNING_TOTALS):
        return Plan({"related/totals": "fast/related/totals"})
    return DEFINITION
