"""Users' views of scores, which follow both their table and their model."""

from collections.abc import Mapping
from typing import Any

from nbsql.engines import Engine
from nbsql.spec import Spec


def refresh(
    engine: Engine, spec: Spec, counts: str, views: Mapping[str, Mapping[str, Any]]
) -> None:
    """Write each view again for a new revision."""


def drop(engine: Engine, views: Mapping[str, Mapping[str, Any]]) -> None:
    """Remove the views of a model that is being dropped."""
