"""A feature that gives the label away."""

from nbsql.core.notices import purpose, warn
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.model.counts import ask


@purpose("Look for a feature that gives the label away")
def warn_of_leakage(engine: Engine, spec: Spec, counts: str) -> None:
    for (feature,) in sorted(ask(engine, spec, counts, "diagnostics/leakage")):
        warn(
            f"{feature!r} gives the label away; if it is not known at the time of scoring, "
            "leave it out with --ignore"
        )
