"""What PostgreSQL's catalog says of a table that is to be replaced."""

from nbsql.core.errors import InputError
from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.replacing import OldTable
from nbsql.engines.tables import DeclaredColumn

#: The bits of pg_trigger.tgtype for DELETE and TRUNCATE.
_ON_REMOVAL = 8 | 32


def oid(name: str) -> str:
    # Slicing gives plain text, which becomes a literal where Sql would not.
    return f"to_regclass({DIALECT.literal(name[:])})"


def with_partitions(table: str) -> str:
    """A SELECT of the table's oid and those of its partitions."""
    return f"select {oid(table)} union select relid from pg_partition_tree({oid(table)})"


def blocking_publications(table: str) -> str:
    """A SELECT of those that forbid a DELETE, since they could not say which row went."""
    return f"""
        select pg_publication.*
        from pg_publication join pg_publication_tables as listed using (pubname)
        join pg_namespace on nspname = schemaname
        join pg_class on relnamespace = pg_namespace.oid and relname = tablename
        where pg_class.oid in ({with_partitions(table)}) and pubdelete and relreplident <> 'f'
            and not exists (
                select from pg_index where indrelid = pg_class.oid and indimmediate
                    and (indisreplident or indisprimary and relreplident = 'd'))"""


class OldPostgreSQLTable(OldTable):
    plain_types = frozenset(["text", "bigint", "double precision", "boolean", "date"])

    def declared(self, table: str) -> list[DeclaredColumn]:
        found = self.run(f"""
            select attname, format_type(atttypid, atttypmod), atthasdef or attidentity <> '',
                attnotnull or attacl is not null or col_description(attrelid, attnum) is not null
                or exists (
                    select from pg_depend
                    where (refclassid, refobjid, refobjsubid)
                        = ('pg_class'::regclass, attrelid, attnum))
            from pg_attribute
            where attrelid = {oid(table)} and attnum > 0 and not attisdropped
            order by attnum""")
        return [DeclaredColumn(*row) for row in found]

    def obstacle(self) -> str | None:
        found = self.run(f"""
            with family (member) as ({with_partitions(self.name)})
            select 'it is not an ordinary table' from pg_class
            where oid = {oid(self.name)} and relkind not in ('r', 'p')
            union all
            select format('%s has a foreign key to it', conrelid::regclass) from pg_constraint
            where confrelid in (table family) and conrelid not in (table family)
            union all
            select format('%s inherits from it', inhrelid::regclass) from pg_inherits
            where inhparent in (table family) and inhrelid not in (table family)
            union all
            select format('removing its rows would fire the trigger %I', tgname) from pg_trigger
            where tgrelid in (table family) and tgtype & {_ON_REMOVAL} <> 0
                and not tgisinternal and tgenabled in ('O', 'A')
            union all
            select format('the rule %I would rewrite the change', rulename) from pg_rewrite
            where ev_class = {oid(self.name)} and ev_type in ('3', '4') and ev_enabled in ('O', 'A')
            union all
            select 'row security may hide some of its rows from this role'
            where row_security_active({oid(self.name)})""")
        return found[0][0] if found else None

    def is_set_up(self) -> bool:
        [(set_up,)] = self.run(f"""
            select relacl is not null or pg_get_userbyid(relowner) <> current_user
                or relrowsecurity or relforcerowsecurity or reloptions is not null
                or (relkind, relpersistence, relreplident, reltablespace) <> ('r', 'p', 'd', 0)
                or exists (select from pg_inherits where inhrelid = it.oid)
                or exists (
                    select from pg_description where (classoid, objoid) = (it.tableoid, it.oid))
                or exists (select from pg_seclabel where (classoid, objoid) = (it.tableoid, it.oid))
                or exists (
                    select from pg_attribute where attrelid = it.oid and attnum > 0
                        and (attnotnull or attacl is not null))
                or exists (
                    select from pg_depend
                    where (refclassid, refobjid) = (it.tableoid, it.oid) and deptype <> 'i')
                or exists (
                    select from pg_publication_tables join pg_namespace on nspname = schemaname
                    where (pg_namespace.oid, tablename) = (relnamespace, relname))
            from pg_class as it where oid = {oid(self.name)}""")
        return bool(set_up)

    def holds(self, staged: str, old: DeclaredColumn, new: DeclaredColumn) -> bool:
        value = DIALECT.identifier(new.name)
        back = f"cast({self.converted(value, old.type)} as {new.type})"
        try:
            with self.engine.transaction():
                return not self.run(
                    f"select 1 from {staged} where {back} is distinct from {value} limit 1"
                )
        except InputError:
            return False

    def empty(self) -> None:
        # TRUNCATE needs no replica identity, but readers have to wait for it.
        blocking = blocking_publications(self.name)
        if self.run(f"select bool_and(pubtruncate) from ({blocking}) as blocking") == [(True,)]:
            self.engine.execute(f"truncate {self.name}")
        else:
            super().empty()
