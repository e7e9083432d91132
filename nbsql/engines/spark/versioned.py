"""A small table that changes in one step on Spark, which has no transactions.

Readers see a view. Each change writes the rows to a new table, numbered in turn, and points the
view at it. Only one writer can create the next number, so writers at once lose no rows.
"""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from nbsql.core.errors import Error, InputError
from nbsql.engines.fields import PortableField, Row, as_text
from nbsql.engines.locks import lock_timeout
from nbsql.engines.names import split_name
from nbsql.engines.spark.session import SparkClient

BACKING = re.compile(r"nbsql_rows_(\w+)_(\d+)")


class VersionedTable:
    def __init__(self, engine: SparkClient, view: str) -> None:
        self.engine = engine
        self.view = view

    def replace_row(self, fields: Sequence[PortableField], key: str, row: Row | None) -> None:
        engine, literal = self.engine, self.engine.dialect.literal
        number = self._claim(fields)
        table, previous = self._table(number), self._table(number - 1)
        first = engine.dialect.identifier(fields[0].name)
        selects = [f"select * from {previous} where {first} <> {literal(key)}"] * (number > 1)
        if row is not None:
            values = (
                f"cast({literal(as_text(value) if isinstance(value, date) else value)}"
                f" as {engine.type_name(field)})"
                for field, value in zip(fields, row, strict=True)
            )
            selects.append(f"select {', '.join(values)}")
        try:
            if selects:
                engine.execute(f"insert into {table} {' union all '.join(selects)}")
        except BaseException:
            with suppress(Error):
                engine.drop(table, "table")
            raise
        engine.replace_view(self.view, f"select * from {table}")
        # The previous table stays for readers who have started on it.
        if number > 2:
            engine.drop(self._table(number - 2), "table")

    def drop_rows(self) -> None:
        """Remove the tables behind the view, if it has any."""
        *schema, name = split_name(self.view)
        in_schema = f" in {self.engine.dialect.identifier(*schema)}" if schema else ""
        for _, table, _ in self.engine.catalog_rows(f"show tables{in_schema} like 'nbsql_rows_*'"):
            if (match := BACKING.fullmatch(table)) and match[1] == name.lower():
                self.engine.drop(self._table(int(match[2])), "table")

    def _claim(self, fields: Sequence[PortableField]) -> int:
        """Create the next table, empty, and give its number."""
        engine, definitions = self.engine, self.engine.column_definitions(fields)
        deadlines: dict[int, float] = {}
        while True:
            number = self._current() + 1
            table = self._table(number)
            try:
                engine.execute(f"create table {table} ({definitions}) using parquet")
            except InputError as error:
                if "already exists" not in str(error):
                    raise
                if time.monotonic() < deadlines.setdefault(
                    number, time.monotonic() + _stale_seconds()
                ):
                    time.sleep(0.2)
                else:  # Its writer was killed.
                    engine.drop(table, "table")
                    del deadlines[number]
                continue
            if self._current() == number - 1:
                return number
            engine.drop(table, "table")  # Others have used that number, dropped it and moved on.

    def _current(self) -> int:
        if not self.engine.exists(self.view):
            return 0
        [(definition,)] = self.engine.catalog_rows(f"show create table {self.view}")
        if match := BACKING.search(definition):
            return int(match[2])
        raise InputError(f"{self.view} was not made by nbsql; rename it, or use another schema")

    def _table(self, number: int) -> str:
        *schema, name = split_name(self.view)
        return self.engine.dialect.identifier(*schema, f"nbsql_rows_{name}_{number}")


def _stale_seconds() -> float:
    # A short NBSQL_LOCK_TIMEOUT must not make a writer that is at work pass for dead.
    return max(lock_timeout(), 30)
