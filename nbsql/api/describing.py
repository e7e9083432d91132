"""Describing a model."""

from nbsql import store, summaries
from nbsql.api.handle import Handle
from nbsql.summaries import Summary


class DescribingMethods(Handle):
    def show(self) -> Summary:
        """The classes, each column's role, and the settings."""
        with self._database.open() as engine:
            return summaries.summarise(engine, store.fetch(engine, self.name))
