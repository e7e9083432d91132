"""What users set up on a model's table or view, as statements that set it up on its successor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nbsql.core.errors import InputError
from nbsql.dialects.postgresql import DIALECT
from nbsql.engines.fields import Row
from nbsql.engines.postgresql.replacing import oid

_ROLE = "case {0} when 0 then 'public' else {0}::regrole::text end"


@dataclass(frozen=True)
class TableSettings:
    """Names, roles and clauses are SQL already."""

    is_table: bool
    owner: str
    row_security: bool
    forced: bool
    columns: frozenset[str]
    #: A role, a privilege, a column or "" for all, and whether the role may pass it on.
    grants: frozenset[Row]
    #: A policy's name, and what follows the table's name in CREATE POLICY.
    policies: frozenset[Row]
    #: "unique" or "", and what follows the table's name in CREATE INDEX.
    indexes: frozenset[Row]
    #: A column or "" for the whole, and its comment.
    comments: frozenset[Row]

    @classmethod
    def of(cls, name: str, run: Callable[[str], list[Row]]) -> "TableSettings | None":
        it = oid(name)
        found = run(f"""
            select relkind <> 'v', relowner::regrole::text, relrowsecurity, relforcerowsecurity
            from pg_class where oid = {it}""")
        if not found:
            return None
        columns = f"pg_attribute where attrelid = {it} and attnum > 0 and not attisdropped"
        grants = f"""
            select {_ROLE.format("grantee")}, privilege_type, part, is_grantable
            from (
                select '', coalesce(relacl, acldefault('r', relowner))
                from pg_class where oid = {it}
                union all select quote_ident(attname), attacl from {columns}
            ) as lists (part, acl), aclexplode(acl)"""
        policies = f"""
            select quote_ident(polname), concat(
                'as ', case when polpermissive then 'permissive' else 'restrictive' end,
                ' for ', case polcmd when 'r' then 'select' when 'a' then 'insert'
                    when 'w' then 'update' when 'd' then 'delete' else 'all' end,
                ' to ', (select string_agg({_ROLE.format("id")}, ', ') from unnest(polroles) as id),
                ' using (' || pg_get_expr(polqual, polrelid) || ')',
                ' with check (' || pg_get_expr(polwithcheck, polrelid) || ')')
            from pg_policy where polrelid = {it}"""
        indexes = f"""
            select case when indisunique then 'unique' else '' end,
                substring(pg_get_indexdef(indexrelid) from ' USING .*')
            from pg_index where indrelid = {it} and indisvalid"""
        comments = f"""
            select * from (
                select '', obj_description({it}, 'pg_class')
                union all select quote_ident(attname), col_description(attrelid, attnum)
                from {columns}
            ) as comments (part, comment) where comment is not null"""
        names = frozenset(name for (name,) in run(f"select quote_ident(attname) from {columns}"))
        lists = (frozenset(run(select)) for select in (grants, policies, indexes, comments))
        [(is_table, owner, row_security, forced)] = found
        return cls(is_table, owner, row_security, forced, names, *lists)

    def copy_to(self, name: str, run: Callable[[str], list[Row]]) -> Iterator[str]:
        """The statements that make `name` like this. Run each before asking for the next."""
        target = TableSettings.of(name, run)
        assert target
        if target.owner != self.owner:
            # Views read with their owner's rights, and the next change may be the owner's.
            yield f"alter table {name} owner to {self.owner}"
            target = TableSettings.of(name, run) or target
        yield from self._copy_grants(name, target)
        for column, comment in sorted(self.comments - target.comments):
            if column in target.columns:
                yield f"comment on column {name}.{column} is {DIALECT.literal(comment)}"
            elif not column:
                kind = "table" if target.is_table else "view"
                yield f"comment on {kind} {name} is {DIALECT.literal(comment)}"
        if target.is_table:
            yield from self._copy_policies(name, target)
            for unique, clauses in sorted(self.indexes - target.indexes):
                yield f"create {unique} index on {name}{clauses}"
        elif self.row_security:
            raise InputError(
                "the model's counts have row security, which a live model's cannot; "
                "disable it first, or train without --live"
            )

    def _copy_grants(self, name: str, target: "TableSettings") -> Iterator[str]:
        if target.grants == self.grants:
            return
        # Default privileges may have given the target some that were revoked from the original.
        if roles := sorted({role for role, *_ in target.grants}):
            yield f"revoke all on {name} from {', '.join(roles)} cascade"
        for role, privilege, column, grantable in sorted(self.grants):
            if not column or column in target.columns:
                part, passing = column and f" ({column})", " with grant option" * grantable
                yield f"grant {privilege}{part} on {name} to {role}{passing}"

    def _copy_policies(self, name: str, target: "TableSettings") -> Iterator[str]:
        for policy, _ in sorted(target.policies - self.policies):
            yield f"drop policy {policy} on {name}"
        for policy, clauses in sorted(self.policies - target.policies):
            yield f"create policy {policy} on {name} {clauses}"
        if target.row_security != self.row_security:
            switch = "enable" if self.row_security else "disable"
            yield f"alter table {name} {switch} row level security"
        if target.forced != self.forced:
            yield f"alter table {name} {'' if self.forced else 'no '}force row level security"
