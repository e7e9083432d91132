"""Engines run SQL and know nothing of Bayes. `connect` picks one for whatever `db` is."""

from nbsql.engines.base import Engine, LocalEngine, ObjectType
from nbsql.engines.fields import Row
from nbsql.engines.registry import connect

__all__ = ["Engine", "LocalEngine", "ObjectType", "Row", "connect"]
