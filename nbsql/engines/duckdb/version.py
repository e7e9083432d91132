"""Which DuckDB is at work, for the few things that its releases do differently."""

import re


def duckdb_before(*version: int) -> bool:
    import duckdb

    return tuple(map(int, re.findall(r"\d+", duckdb.__version__))) < version
