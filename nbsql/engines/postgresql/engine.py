"""PostgreSQL's tables, views and types."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from psycopg import errors

from nbsql.core.errors import InputError
from nbsql.dialects import Sql
from nbsql.engines.base import ObjectType
from nbsql.engines.fields import Batches, PortableField, Row
from nbsql.engines.names import Name, split_name, unique_name
from nbsql.engines.postgresql import functions
from nbsql.engines.postgresql.access import TableSettings
from nbsql.engines.postgresql.replacing import OldPostgreSQLTable, blocking_publications, oid
from nbsql.engines.postgresql.session import PostgreSQLSession, short_names
from nbsql.engines.postgresql.values import as_text_select, with_types
from nbsql.relations import Column

_TOO_WIDE = (
    "these rows are too wide for PostgreSQL, which takes 1,600 columns and 8 kB of numbers; "
    "give scores fewer columns with --top or --keep, or a model fewer with --ignore"
)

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
            where oid = {oid(name)} and relkind = 'v'""")
        return found[0][0] if found else ""

    def same_table(self, one: Sql, other: Sql) -> bool:
        return self.rows(f"select {oid(one)} = {oid(other)}") == [(True,)]

    def user_table(self, name: str) -> OldPostgreSQLTable:
        return OldPostgreSQLTable(self, name, self._run)

    def create_table(self, name: str, select: str, *, replace: bool = False) -> None:
        *schema, bare = short_names(split_name(name))

        def recreate() -> None:
            staged = self.dialect.identifier(*schema, unique_name())
            self.execute(f"create table {staged} as\n{select}")
            self.drop(name, "table")
            self.execute(f"alter table {staged} rename to {self.dialect.identifier(bare)}")

        with self.transaction():
            if replace and self._exists(name):
                self.user_table(name).replace(select, recreate)
            else:
                super().create_table(name, select)
            self._analyze(name)

    def replace_view(self, name: str, select: str) -> None:
        short_names(split_name(name))
        with self.transaction():
            # OR REPLACE would reset options such as security_invoker.
            [(options,)] = self._run(f"""
                select (select ' with (' || array_to_string(reloptions, ', ') || ')'
                    from pg_class where oid = {oid(name)})""")
            named = name + (options or "")
            try:
                with self._atomic():
                    super().replace_view(named, select)
            except InputError as error:
                if not isinstance(error.__cause__, errors.InvalidTableDefinition):
                    raise
                # Its columns change, which only a view that nothing is built on can do.
                settings, attached = TableSettings.of(name, self._run), self._attached(name)
                self.drop(name, "view")
                super().replace_view(named, select)
                self._copy_settings(settings, name)
                for statement in attached:
                    self.execute(statement)

    def replace_function(
        self, name: str, columns: str, select: str, like: str, *, ours: bool
    ) -> None:
        with self.transaction():
            if not ours and functions.exists(name, self._run):
                raise InputError(f"the function {name} already exists")
            try:
                with self._atomic():
                    self.execute(functions.definition(name, columns, select))
            except InputError as error:
                if not isinstance(error.__cause__, errors.InvalidFunctionDefinition):
                    raise
                # Its columns change, which only one that nothing is built on can do.
                self.drop(name, "function")
                self.execute(functions.definition(name, columns, select))
            # The next change may be the owner's, and not this member's of that role.
            [(owner,)] = self._run(
                f"select relowner::regrole::text from pg_class where oid = {oid(like)}"
            )
            self.execute(f"alter function {functions.signature(name)} owner to {owner}")

    def drop(self, name: str, object_type: ObjectType) -> None:
        super().drop(functions.signature(name) if object_type == "function" else name, object_type)

    def replace_row(self, table: str, columns: Sequence[Column], key: str, row: Row | None) -> None:
        with self.transaction():
            # A publication refuses a DELETE from a table whose rows it cannot tell apart.
            if new := not self._exists(table):
                fields = [PortableField.of(column) for column in columns]
                self.execute(f"create table {table} ({self.column_definitions(fields)})")
            if new or self._run(blocking_publications(table)):
                self.execute(f"alter table {table} replica identity full")
            super().replace_row(table, columns, key, row)

    def inherit_access(self, name: str, like: str) -> None:
        with self.transaction():
            self._copy_settings(TableSettings.of(like, self._run), name)

    def _copy_settings(self, settings: TableSettings | None, name: str) -> None:
        for statement in settings.copy_to(name, self._run) if settings else ():
            self.execute(statement)

    def _attached(self, view: str) -> list[str]:
        """The statements that made a view's triggers and rules."""
        found = self._run(f"""
            select pg_get_triggerdef(oid) from pg_trigger where tgrelid = {oid(view)}
            union all select pg_get_ruledef(oid) from pg_rewrite
            where ev_class = {oid(view)} and rulename <> '_RETURN'""")
        return [statement for (statement,) in found]

    def _exists(self, name: str) -> bool:
        return self._run(f"select {oid(name)}") != [(None,)]

    @contextmanager
    def _send(self, select: str) -> Iterator[tuple[list[PortableField], Batches]]:
        fields = self._fields(select)
        with with_types(fields, self.batches(as_text_select(fields, select))) as sent:
            yield sent

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            with super()._errors():
                yield
        except InputError as error:
            cause = error.__cause__
            if isinstance(cause, errors.TooManyColumns) or (
                # Unlike the message, the function's name is the same in every language.
                isinstance(cause, errors.ProgramLimitExceeded)
                and cause.diag.source_function == "RelationGetBufferForTuple"
            ):
                raise InputError(_TOO_WIDE) from cause
            raise

    def _new_name(self, typed: str) -> Name:
        # As in PostgreSQL's own SQL, so that the name can be typed there the same way.
        return short_names(super()._new_name(typed if '"' in typed else typed.lower()))

    def _fields(self, select: str) -> list[PortableField]:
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

    def _table_names(self, wanted: Sequence[Name]) -> Iterator[Name]:
        for database, schema, name, visible in self._run("""
            select current_database(), nspname, relname, pg_table_is_visible(pg_class.oid)
            from pg_class join pg_namespace on pg_namespace.oid = relnamespace
            where relkind in ('r', 'p', 'f', 'm', 'v')"""):
            yield from [(database, schema, name), (schema, name)]
            if visible:
                yield (name,)


def _field(column: Any, type_name: str) -> PortableField:
    if type_name == "numeric" and 0 <= (column.scale or 0) <= (column.precision or 99) <= 38:
        return PortableField(column.name, f"decimal({column.precision},{column.scale or 0})")
    return PortableField(column.name, _PORTABLE.get(type_name, "other"))
