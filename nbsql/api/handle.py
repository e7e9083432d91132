"""What every method of a model needs: its database and its name."""

from nbsql import store
from nbsql.database import Database


class Handle:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self.name = store.checked_name(name)

    def __repr__(self) -> str:
        return f"<nbsql.Model {self.name!r}>"
