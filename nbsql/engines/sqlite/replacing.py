"""What SQLite's catalog says of a table that is to be replaced."""

import re

from nbsql.dialects.sqlite import DIALECT
from nbsql.engines.names import split_name, unique_name
from nbsql.engines.replacing import OldTable
from nbsql.engines.tables import DeclaredColumn

_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]""")
#: What a CREATE TABLE may say besides names and types.
_CLAUSES = re.compile(
    r"\b(primary|unique|check|references|default|not|collate|as|using)\b|\)\s*strict|--|/\*",
    re.IGNORECASE,
)


class OldSQLiteTable(OldTable):
    def declared(self, table: str) -> list[DeclaredColumn]:
        schema, bare = self._located(table)
        found = self.run(f"""
            select name, upper(type), dflt_value is not null or hidden > 0
                or (pk and upper(type) = 'INTEGER'), "notnull"
            from pragma_table_xinfo({DIALECT.literal([bare, schema])})""")
        return [DeclaredColumn(*row) for row in found]

    def obstacle(self) -> str | None:
        schema, bare = self._located(self.name)
        for (other,) in self.run(f"""
            select tables.name
            from {DIALECT.identifier(schema, "sqlite_master")} as tables,
                pragma_foreign_key_list(tables.name, {DIALECT.literal(schema)}) as keys
            where tables.type = 'table' and tables.name <> {DIALECT.literal(bare)}
                and keys."table" = {DIALECT.literal(bare)} collate nocase"""):
            return f"{other} has a foreign key to it"
        for kind, name, sql in self._definitions():
            if kind == "view":
                return "it is not an ordinary table"
            if kind == "trigger" and re.search(r"\bdelete\s+on\b", sql, re.IGNORECASE):
                return f"removing its rows would fire the trigger {name}"
        return None

    def is_set_up(self) -> bool:
        return any(kind != "table" or _CLAUSES.search(sql) for kind, _, sql in self._definitions())

    def holds(self, staged: str, old: DeclaredColumn, new: DeclaredColumn) -> bool:
        # A column converts its values by other rules than CAST does, so one has to be tried.
        trial, value = unique_name(), DIALECT.identifier(new.name)
        self.run(f"create temporary table {trial} (stored {old.type}, given)")
        self.run(f"insert into {trial} select {value}, {value} from {staged}")
        changed = self.run(f"""
            select 1 from {trial}
            where given is not case typeof(given)
                when 'text' then cast(stored as text)
                when 'integer' then cast(stored as integer)
                when 'real' then cast(stored as real)
                else stored end
            limit 1""")
        self.run(f"drop table {trial}")
        return not changed

    def converted(self, value: str, to: str) -> str:
        # Without an affinity of its own, a value is compared as the other column would store it.
        return f"+{value}"

    def _definitions(self) -> list[tuple[str, str, str]]:
        """The table, its indexes and its triggers, each with its SQL less names and texts."""
        schema, bare = self._located(self.name)
        found = self.run(f"""
            select type, name, sql from {DIALECT.identifier(schema, "sqlite_master")}
            where tbl_name = {DIALECT.literal(bare)} collate nocase""")
        return [(kind, name, _QUOTED.sub(" ", sql or "")) for kind, name, sql in found]

    def _located(self, table: str) -> tuple[str, str]:
        """Its schema and its name as stored. Temporary tables hide others."""
        *schema, bare = split_name(table)
        within = f"and schema = {DIALECT.literal(schema)} collate nocase" if schema else ""
        [(found, name)] = self.run(f"""
            select schema, name from pragma_table_list
            where name = {DIALECT.literal(bare)} collate nocase {within}
            order by schema <> 'temp', schema <> 'main' limit 1""")
        return found, name
