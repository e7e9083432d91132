"""What Spark's catalog says of a table that rows are added to."""

from itertools import takewhile

from nbsql.engines.tables import DeclaredColumn, UserTable


class SparkTable(UserTable):
    def declared(self, table: str) -> list[DeclaredColumn]:
        # The columns are followed by a heading, and by those that part the table.
        rows = takewhile(lambda row: row[0] and row[1], self.run(f"describe {table}"))
        return [DeclaredColumn(name, of) for name, of, _ in rows]

    def holds(self, staged: str, old: DeclaredColumn, new: DeclaredColumn) -> bool:
        value = self.engine.dialect.identifier(new.name)
        back = f"try_cast(try_cast(cast({value} as string) as {old.type}) as {new.type})"
        return not self.run(f"select 1 from {staged} where {back} is distinct from {value} limit 1")
