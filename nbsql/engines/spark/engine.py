"""Spark's tables and views."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from nbsql.core.errors import Error, InputError
from nbsql.engines.base import ObjectType
from nbsql.engines.fields import PortableField, Row
from nbsql.engines.names import Name, split_name, unique_name
from nbsql.engines.spark.session import SparkClient
from nbsql.engines.spark.tables import SparkTable
from nbsql.engines.spark.versioned import BACKING, VersionedTable
from nbsql.relations import Column


class SparkEngine(SparkClient):
    """Spark has no transactions, so each change becomes visible by one call to its catalog."""

    def objects(self) -> dict[str, ObjectType]:
        views = {name for _, name, temporary in self.catalog_rows("show views") if not temporary}
        return {
            name: "view" if name in views else "table"
            for _, name, temporary in self.catalog_rows("show tables")
            if not temporary and not BACKING.fullmatch(name)
        }

    def has_table(self, name: str) -> bool:
        return self.exists(self.dialect.identifier(name))

    def definition(self, name: str) -> str:
        if not self.exists(name):
            return ""
        described = {
            label: text for label, text, _ in self.catalog_rows(f"describe extended {name}")
        }
        return str(described.get("View Text", ""))

    def file_patterns(self, typed: str) -> list[str]:
        return [".".join(split_name(typed)[1:])]  # It takes csv.`a.csv`.

    def user_table(self, name: str) -> SparkTable:
        return SparkTable(self, name, self._run)

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        """Write under another name, then rename. Between two renames the name is briefly free."""
        exists = self.exists(name)
        if exists and not replace:
            raise InputError(f"table {name} already exists")
        schema = split_name(name)[:-1]
        staged, old = (self.dialect.identifier(*schema, unique_name()) for _ in range(2))
        try:
            self.execute(f"create table {staged} using parquet as\n{select}")
            if exists:
                self.execute(f"alter table {name} rename to {old}")
            self.execute(f"alter table {staged} rename to {name}")
        except BaseException:
            with suppress(Error):
                if self.exists(old) and not self.exists(name):
                    self.execute(f"alter table {old} rename to {name}")
                self.drop(staged, "table")
            raise
        if exists:
            self.drop(old, "table")

    def replace_view(self, name: str, select: str) -> None:
        # CREATE OR REPLACE drops the view first.
        self.execute(f"{'alter' if self.exists(name) else 'create'} view {name} as\n{select}")

    def replace_row(self, table: str, columns: Sequence[Column], key: str, row: Row | None) -> None:
        VersionedTable(self, table).replace_row(
            [PortableField.of(column) for column in columns], key, row
        )

    def drop(self, name: str, object_type: ObjectType) -> None:
        super().drop(name, object_type)
        if object_type == "view":
            VersionedTable(self, name).drop_rows()

    def _default_schemas(self) -> list[str]:
        return list(self.rows("select current_schema(), current_catalog()")[0])

    def _table_names(self, wanted: Sequence[Name]) -> Iterator[Name]:
        for parts in wanted:
            with suppress(InputError):  # A name that this catalog cannot have.
                if self.exists(self.dialect.identifier(*parts)):
                    yield parts
