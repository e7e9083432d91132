"""Taking a model to another database."""

from typing import Any, Self

from nbsql import dialects, store
from nbsql import options as given
from nbsql.api.handle import Handle
from nbsql.errors import UsageError
from nbsql.options import Names


class ExportingMethods(Handle):
    def export(
        self,
        *,
        dialect: str,
        table: str,
        dbt: bool = False,
        keep: Names | None = None,
        prefix: str = "",
    ) -> str:
        """One SELECT that scores `table`, with the weights inside. It holds values from training.

        With `dbt` it is a dbt model, and `table` is a model's name or SOURCE.TABLE.
        """
        from nbsql.exporting.statement import export

        given.check_types(dialect=dialect, table=table, dbt=dbt, prefix=prefix)
        target = dialects.named(dialect)
        kept = None if keep is None else list(dict.fromkeys(given.names(keep)))
        with self._database.open() as engine:
            stored = store.fetch(engine, self.name)
            return export(engine, stored, target, table, dbt=dbt, keep=kept, prefix=prefix)

    def copy(self, to: Any, name: str | None = None, replace: bool = False) -> Self:
        """Store this revision in the database `to`, which is anything that `db` can be."""
        from nbsql.exporting.copying import copy

        given.check_types(replace=replace)
        if to is None:
            raise UsageError("name the database to copy to with --to")
        copied = type(self)(given.database(to, {}), self.name if name is None else name)
        copy(self._database, self.name, copied._database, copied.name, replace=replace)
        return copied
