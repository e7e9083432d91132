"""What every method of a model needs: its database and its name."""

from contextlib import AbstractContextManager

from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.model import store
from nbsql.model.store import Stored


class Handle:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self.name = store.checked_name(name)

    def _revision(self, *, write: bool = False) -> AbstractContextManager[tuple[Engine, Stored]]:
        """How each method that reads the model starts."""
        from nbsql.model.live import revision

        return revision(self._database, self.name, write=write)

    def __repr__(self) -> str:
        return f"<nbsql.Model {self.name!r}>"
