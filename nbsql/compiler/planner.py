"""The one place that chooses between a step's definition and a faster form of it."""

import os
from enum import StrEnum

from nbsql.core.errors import UsageError, listing


class Fast(StrEnum):
    """The fast paths. None changes a result, and docs/benchmarks.md has what each saves."""

    WIDE = "wide"


def allowed(path: Fast) -> bool:
    """NBSQL_FAST_OFF names the paths to do without, or is `all`."""
    off = {name.strip().lower() for name in os.environ.get("NBSQL_FAST_OFF", "").split(",")} - {""}
    if unknown := off - {"all", *Fast}:
        raise UsageError(
            f"NBSQL_FAST_OFF has {listing(sorted(unknown))}; give all, or some of {', '.join(Fast)}"
        )
    return not off & {"all", path}
