"""Which column a feature's evidence is put down to, in reasons and in charts."""

from collections.abc import Iterator
from typing import NamedTuple

from nbsql.core.spec import COUNTS_FEATURE, Role, Spec


class Owner(NamedTuple):
    feature: str
    column: str
    share: float
    kind: str
    role: Role


def owners(spec: Spec) -> list[Owner]:
    return list(_owners(spec))


def _owners(spec: Spec) -> Iterator[Owner]:
    """A likelihood given parents is of its own column. A scorecard's pair is as much of either."""
    roles: dict[str, Role] = {column.name: column.role for column in spec.inputs}
    roles[COUNTS_FEATURE] = "counts"
    for feature in spec.features:
        names = [COUNTS_FEATURE] if feature.name == COUNTS_FEATURE else list(feature.columns)
        names += feature.parents if spec.is_scorecard else ()
        yield from (
            Owner(feature.name, each, 1 / len(names), feature.kind, roles[each]) for each in names
        )
