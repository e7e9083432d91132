"""Taking a model to another database."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from nbsql import dialects
from nbsql.api.handle import Handle
from nbsql.core.errors import UsageError
from nbsql.io.write import atomic, check_overwrite
from nbsql.model import options as given
from nbsql.model.options import Names


class ExportingMethods(Handle):
    def export(
        self,
        *,
        dialect: str,
        table: str,
        dbt: bool = False,
        keep: Names | None = None,
        prefix: str = "",
        rare_words: bool = False,
        out: str | PathLike[str] | None = None,
        replace: bool = False,
    ) -> str:
        """One SELECT that scores `table`, with the weights inside. It holds values from training.

        With `dbt` it is a dbt model, and `table` is a model's name or SOURCE.TABLE.
        Words that were seen only once need `rare_words`. It is also written to `out`, if given.
        """
        from nbsql.export.statement import export, is_export

        given.check_types(dialect=dialect, table=table, dbt=dbt, prefix=prefix)
        given.check_types(rare_words=rare_words, replace=replace)
        if not isinstance(out, str | PathLike | None):
            raise UsageError(f"out must be a path, not {type(out).__name__}")
        target = dialects.named(dialect)
        kept = None if keep is None else list(dict.fromkeys(given.names(keep)))
        with self._revision() as (engine, stored):
            if out is not None:
                database = filter(None, [engine.path])
                check_overwrite(Path(out), database, replace=replace, earlier=is_export)
            select = export(
                engine,
                stored,
                target,
                table,
                dbt=dbt,
                keep=kept,
                prefix=prefix,
                rare_words=rare_words,
            )
        if out is not None:
            with atomic(Path(out)) as temporary:
                temporary.write_bytes(select.encode())
        return select

    def copy(self, to: Any, name: str | None = None, replace: bool = False) -> Self:
        """Store this revision in the database `to`, which is anything that `db` can be."""
        from nbsql.export.copying import copy

        given.check_types(replace=replace)
        if to is None:
            raise UsageError("name the database to copy to with --to")
        copied = type(self)(given.database(to, {}), self.name if name is None else name)
        copy(self._database, self.name, copied._database, copied.name, replace=replace)
        return copied
