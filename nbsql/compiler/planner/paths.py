"""The fast paths, and the switch that turns them off."""

import os
from enum import StrEnum

from nbsql.core.errors import UsageError, listing


class Fast(StrEnum):
    """The fast paths. docs/architecture.md says what each does, and docs/benchmarks.md its gain."""

    KEYS_ONCE = "keys-once"
    GROUPING_SETS = "grouping-sets"
    BATCHES = "batches"
    VARIANCE = "variance"
    COARSE_CELLS = "coarse-cells"
    SPLIT_TEXT = "split-text"
    RUNNING_TOTALS = "running-totals"
    WIDE = "wide"
    WIDE_EXTRAS = "wide-extras"
    MATRIX = "matrix"
    LISTS = "lists"
    BIN_NUMBERS = "bin-numbers"
    HASHED_LISTS = "hashed-lists"
    EXACT_MATCH = "exact-match"
    NOT_NULL = "not-null"
    SLICES = "slices"
    LATERAL_VIEWS = "lateral-views"
    PREPARED_SCORER = "prepared-scorer"
    FOLDS_IN_PLACE = "folds-in-place"
    STACKED_FOLDS = "stacked-folds"
    BINNED_SCORES = "binned-scores"
    LOCAL_COUNTS = "local-counts"


def allowed(path: Fast) -> bool:
    """NBSQL_FAST_OFF names the paths to do without, or is `all`."""
    off = {name.strip().lower() for name in os.environ.get("NBSQL_FAST_OFF", "").split(",")} - {""}
    if unknown := off - {"all", *Fast}:
        raise UsageError(
            f"NBSQL_FAST_OFF has {listing(sorted(unknown))}; give all, or some of {', '.join(Fast)}"
        )
    return not off & {"all", path}
