"""What the engines other than DuckDB share: a DuckDB of their own, for files and data frames."""

from nbsql.engines.base import Engine, LocalEngine, Resources


class ExternalEngine(Engine):
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._local: LocalEngine | None = None

    def close(self) -> None:
        if self._local:
            self._local.close()
            self._local = None

    def local(self) -> LocalEngine:
        if self._local is None:
            # Work that stays in the database need not wait for DuckDB to be imported.
            from nbsql.engines.duckdb.opening import in_memory

            self._local = in_memory(self._resources)
            self._local.on_statement = self._show
        return self._local
