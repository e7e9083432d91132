"""The few settings that change what a query means, on a DuckDB that someone else has set up."""

from nbsql.core.errors import UsageError
from nbsql.engines.base import LocalEngine


def check(engine: LocalEngine) -> None:
    [(collation, order, keeps_order)] = engine.rows("""
        select current_setting('default_collation'), current_setting('default_order'),
            current_setting('preserve_insertion_order')""")
    # Only files and frames need their order, so reading one is what gets refused.
    engine.keeps_order = keeps_order
    if collation.lower() not in ("", "binary", "c", "posix"):
        raise UsageError(
            f"the database is open with default_collation = {collation}, which would mix up a "
            "model's levels and classes; give that collation to your columns instead"
        )
    if order.lower().startswith("desc"):
        raise UsageError(
            "the database is open with a descending default_order, which would turn nbsql's "
            "sorting around; run RESET default_order first"
        )
