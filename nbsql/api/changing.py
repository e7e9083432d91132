"""Changing a stored model."""

from nbsql import store
from nbsql.api.handle import Handle


class ChangingMethods(Handle):
    def drop(self) -> None:
        """Remove the model, with its counts, views and macros."""
        with self._database.open(write=True) as engine:
            store.drop(engine, self.name)
