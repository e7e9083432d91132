"""Describing a model."""

from nbsql import store, summaries
from nbsql.api.handle import Handle
from nbsql.summaries import Summary


class DescribingMethods(Handle):
    def show(self, *, brief: bool = False) -> Summary:
        """The classes, columns, settings and, unless `brief`, what each feature tells."""
        with self._database.open() as engine:
            return summaries.summarise(engine, store.fetch(engine, self.name), brief=brief)
