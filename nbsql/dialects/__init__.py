"""How each engine spells things. A dialect is data: it runs nothing and knows nothing of Bayes."""

from importlib import import_module

from nbsql.core.errors import UsageError, did_you_mean
from nbsql.dialects.base import Dialect, Sql
from nbsql.dialects.duckdb import DIALECT as DUCKDB

__all__ = ["DUCKDB", "NAMES", "Dialect", "Sql", "named"]

NAMES = (
    "duckdb",
    "postgresql",
    "sqlite",
    "spark",
    "mysql",
    "mariadb",
    "clickhouse",
    "trino",
    "bigquery",
)


def named(name: str) -> Dialect:
    if name.lower() not in NAMES:
        raise UsageError(f"there is no dialect {name!r}{did_you_mean(name, NAMES)}")
    dialect: Dialect = import_module(f"{__name__}.{name.lower()}").DIALECT
    return dialect
