"""What DuckDB's catalog says of a table that is to be replaced."""

from collections.abc import Sequence

from nbsql.dialects import DUCKDB
from nbsql.engines.names import split_name
from nbsql.engines.replacing import OldTable
from nbsql.engines.tables import DeclaredColumn


class OldDuckDBTable(OldTable):
    plain_types = frozenset(["VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN", "DATE"])

    def declared(self, table: str) -> list[DeclaredColumn]:
        return [
            DeclaredColumn(name, of, default is not None, nullable == "NO")
            for name, of, nullable, _, default, _ in self.run(f"describe {table}")
        ]

    def obstacle(self) -> str | None:
        found = self.run(f"""
            select keys.table_name || ' has a foreign key to it'
            from duckdb_constraints() as keys join ({self._entry}) as it using (schema_oid)
            where lower(referenced_table) = lower(it.table_name)
                and keys.table_oid <> it.table_oid""")
        return found[0][0] if found else None

    def is_set_up(self) -> bool:
        found = self.run(f"""
            select 1 from ({self._entry}) as it
            where comment is not null
                or table_oid in (select table_oid from duckdb_indexes())
                or table_oid in (select table_oid from duckdb_constraints())
                or table_oid in (
                    select table_oid from duckdb_columns()
                    where comment is not null or column_default is not null)""")
        return bool(found)

    def holds(self, staged: str, old: DeclaredColumn, new: DeclaredColumn) -> bool:
        # A cast that failed would end the transaction.
        value = DUCKDB.identifier(new.name)
        back = f"try_cast(try_cast(cast({value} as text) as {old.type}) as {new.type})"
        return not self.run(f"select 1 from {staged} where {back} is distinct from {value} limit 1")

    def empty(self) -> None:
        # DuckDB 1.4 loads an index for an insert but not for a delete, whose keys then stay taken.
        first = DUCKDB.identifier(self.declared(self.name)[0].name)
        self.run(f"insert into {self.name} ({first}) select null where false")
        super().empty()

    def alter(self, changes: Sequence[str]) -> None:
        if all(change.startswith("add ") for change in changes):
            super().alter(changes)
            return
        # DuckDB drops or retypes no column of a table that has an index.
        indexes = self.run(f"""
            select sql, comment, database_name, schema_name, index_name from duckdb_indexes()
            where table_oid in (select table_oid from ({self._entry}))""")
        for _, _, *name in indexes:
            self.engine.execute(f"drop index {DUCKDB.identifier(*name)}")
        super().alter(changes)
        for sql, comment, *name in indexes:
            self.engine.execute(sql)
            self.engine.execute(
                f"comment on index {DUCKDB.identifier(*name)} is {DUCKDB.literal(comment)}"
            )

    @property
    def _entry(self) -> str:
        """A SELECT of its row in duckdb_tables()."""
        *qualifiers, bare = (part.lower() for part in split_name(self.name))
        here = "in_search_path(database_name, schema_name)"
        if len(qualifiers) == 2:
            here = f"(lower(database_name), lower(schema_name)) = ({DUCKDB.literal(qualifiers)})"
        elif qualifiers:
            here = f"""{DUCKDB.literal(qualifiers)} in (
                case when database_name = current_database() then lower(schema_name) end,
                case when schema_name = 'main' then lower(database_name) end)"""
        return f"""
            select * from duckdb_tables()
            where lower(table_name) = {DUCKDB.literal(bare)} and {here}"""
