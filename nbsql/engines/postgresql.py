"""PostgreSQL's tables, views and types."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from psycopg import errors

from nbsql.engines.base import (
    ObjectType,
    split_name,
    unique_name,
)
from nbsql.engines.fields import Field, Row
from nbsql.engines.postgresql_session import PostgreSQLSession, short_names
from nbsql.errors import InputError

_PORTABLE = {
    **dict.fromkeys(["text", "varchar", "bpchar", "name"], "text"),
    **dict.fromkeys(["int2", "int4", "int8"], "bigint"),
    **dict.fromkeys(["float4", "float8"], "double"),
    **{name: name for name in ["date", "timestamp", "timestamptz", "time"]},
    "numeric": "decimal",
    # It has no cast to a double, and its text is an amount like any other.
    "money": "text",
    "bool": "boolean",
    "bytea": "blob",
}


class PostgreSQLEngine(PostgreSQLSession):
    _type_names: ClassVar[Mapping[str, str]] = {
        "double": "double precision",
        "wide integer": "numeric(39)",
        "blob": "bytea",
    }

    def objects(self) -> dict[str, ObjectType]:
        found = self._run("""
            select relname, case relkind when 'v' then 'view' else 'table' end
            from pg_class join pg_namespace on pg_namespace.oid = relnamespace
            where nspname = current_schema() and relkind in ('r', 'p', 'f', 'm', 'v')""")
        return dict(found)

    def definition(self, name: str) -> str:
        found = self._run(f"""
            select pg_get_viewdef(oid) from pg_class
            where oid = {self._oid(name)} and relkind = 'v'""")
        return found[0][0] if found else ""

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        *schema, bare = short_names(split_name(name))
        with self.transaction():
            if not (replace and self._exists(name)):
                super().create_table(name, select)
            else:
                staged = self.dialect.identifier(*schema, unique_name())
                super().create_table(staged, select)
                if self._is_built_on(name) and self._shape(name) == self._shape(staged):
                    self.execute(f"delete from {name}")
                    self.execute(f"insert into {name} select * from {staged}")
                    self.drop(staged, "table")
                else:
                    self.drop(name, "table")
                    self.execute(f"alter table {staged} rename to {self.dialect.identifier(bare)}")
            self._filled(name)

    def replace_view(self, name: str, select: str) -> None:
        short_names(split_name(name))
        with self.transaction():
            try:
                with self._atomic():
                    super().replace_view(name, select)
            except InputError as error:
                if not isinstance(error.__cause__, errors.InvalidTableDefinition):
                    raise
                # Its columns change, which only a view that nothing is built on can do.
                self.drop(name, "view")
                super().replace_view(name, select)

    def _exists(self, name: str) -> bool:
        return self._run(f"select {self._oid(name)}") != [(None,)]

    def _is_built_on(self, table: str) -> bool:
        """Whether a view, an index or a grant would go with the table."""
        [(built_on,)] = self._run(f"""
            select relacl is not null or exists (
                select from pg_depend
                where refclassid = 'pg_class'::regclass and refobjid = pg_class.oid
                    and deptype <> 'i')
            from pg_class where oid = {self._oid(table)}""")
        return bool(built_on)

    def _shape(self, table: str) -> list[Row]:
        return self._run(f"""
            select attname, atttypid from pg_attribute
            where attrelid = {self._oid(table)} and attnum > 0 and not attisdropped
            order by attnum""")

    def _oid(self, name: str) -> str:
        # Slicing gives plain text, which becomes a literal where Sql would not.
        return f"to_regclass({self.dialect.literal(name[:])})"

    def _new_name(self, typed: str) -> tuple[str, ...]:
        # As in PostgreSQL's own SQL, so that the name can be typed there the same way.
        return short_names(super()._new_name(typed if '"' in typed else typed.lower()))

    def _fields(self, select: str) -> list[Field]:
        with self._cursor() as cursor:
            cursor.execute(f"select * from (\n{select}\n) as described limit 0", prepare=False)
            described = cursor.description or []
        oids = ", ".join(str(column.type_code) for column in described) or "0"
        # Enumerations and extensions' strings, such as citext, are text too.
        names = self._run(f"""
            select oid, case when typcategory in ('S', 'E') then 'text' else typname end
            from pg_type where oid in ({oids})""")
        by_oid: dict[int, str] = dict(names)
        return [_field(column, by_oid[column.type_code]) for column in described]

    def _table_names(self, wanted: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        for database, schema, name, visible in self._run("""
            select current_database(), nspname, relname, pg_table_is_visible(pg_class.oid)
            from pg_class join pg_namespace on pg_namespace.oid = relnamespace
            where relkind in ('r', 'p', 'f', 'm', 'v')"""):
            yield from [(database, schema, name), (schema, name)]
            if visible:
                yield (name,)


def _field(column: Any, type_name: str) -> Field:
    if type_name == "numeric" and 0 <= (column.scale or 0) <= (column.precision or 99) <= 38:
        return Field(column.name, f"decimal({column.precision},{column.scale or 0})")
    return Field(column.name, _PORTABLE.get(type_name, "other"))
