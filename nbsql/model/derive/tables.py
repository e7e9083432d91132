"""Related tables: finding each, and bringing it to the engine that has the source's rows."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from nbsql.compiler.derivation import CONSTANTS, Deriving, Join
from nbsql.compiler.fields import find_columns
from nbsql.compiler.rows import Rows
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.notices import purpose
from nbsql.core.related import Related, stem
from nbsql.core.spec import Link, Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read import is_table
from nbsql.io.read.source import Source, read_once
from nbsql.relations import Relation, name_key


@dataclass(frozen=True)
class Table:
    #: On the engine that has the source's rows.
    relation: Relation
    #: Where it came from, and what it is there.
    origin: Engine
    original: Relation
    #: What a model stores to find it again.
    address: str


def pointed(spec: Spec, given: Sequence[Related]) -> list[tuple[Link, Related]]:
    """The links that a model uses, each with its table: the last that is given, or else its own."""
    found = {_link_for(spec.derivation.links, each).name: each for each in given}
    pairs = []
    for link in spec.links:
        told = found.get(link.name, Related(link.source))
        if told.at is not None and told.timeless == bool(link.at):
            raise UsageError(
                f"the model was trained with {link.name} at {link.at or 'none'}, so it cannot be "
                f"at {told.at} now"
            )
        own = {name_key(name): its for name, its in told.keys}
        keys = tuple((name, own.get(name_key(name), its)) for name, its in link.keys)
        link = replace(link, keys=keys, at=link.at and (told.at or link.at))
        pairs.append((link, replace(told, name=link.name)))
    return pairs


def with_related(source: Source, spec: Spec) -> Source:
    """With every table that the model will read for it, so that no output replaces one."""
    return replace(source, related=tuple(each for _, each in pointed(spec, source.related)))


def table_of(told: Related) -> str:
    """A file's or a frame's rows are taken to be in a table of its name."""
    return told.source if is_table(told.source) else stem(told.source) or told.called


def _link_for(links: Sequence[Link], told: Related) -> Link:
    keys = {name_key(own) for own, _ in told.keys}
    alike = [link for link in links if not keys or keys == {name_key(k) for k, _ in link.keys}]
    called = name_key(told.called)
    by_name = [link for link in alike if name_key(link.name) == called]
    by_source = [link for link in alike if name_key(stem(link.source)) == called]
    found = by_name or ([] if told.name else by_source or alike)
    if len(found) != 1:
        known = listing(each.described for each in links)
        hint = (
            f'; it has {known}. Name one, as in "{told.called} as {links[0].name}"' if links else ""
        )
        raise UsageError(f"{told.called!r} stands for no one related table of the model's{hint}")
    return found[0]


@contextmanager
def opened(
    home: Engine, engine: Engine, told: Related, expected: Sequence[str], *, whole: bool = False
) -> Iterator[Table]:
    """The `expected` columns, or the `whole` table. `home` has the user's tables."""
    if isinstance(told.source, str) and told.source in ("", "-"):
        cause = "was a data frame in training" if not told.source else "cannot be standard input"
        raise InputError(f"the related table {told.called!r} {cause}; give it with --related")
    with ExitStack() as stack:

        def hold(origin: Engine, relation: Relation) -> tuple[Engine, Relation]:
            wanted = {each.name for each in find_columns(relation, expected).values()}
            columns = tuple(
                each
                for each in relation.columns
                if each.name in wanted
                or (whole and each.family != "other" and not each.name.startswith("nbsql_"))
            )
            label = relation.label if stem(told.source) else f"the related table {told.called}"
            relation = replace(relation, columns=columns, label=label)
            if relation.lasting:
                return origin, relation
            copy = read_once(origin, relation, (each.name for each in columns))
            return origin, replace(stack.enter_context(copy), locate="row {}".format)

        try:
            with purpose(f"Read {told.called}"):
                origin, original = Source(told.source).visit(home, hold, expected)
        except InputError as error:
            raise InputError(f"cannot read the related table {told.called!r}: {error}") from error
        relation = original
        if origin is not engine:
            names = ", ".join(origin.dialect.identifier(each.name) for each in original.columns)
            fetched = engine.borrow(origin, f"select {names} from {original.sql} as source")
            relation = original.copied(stack.enter_context(fetched))
        yield Table(relation, origin, original, _address(told.source, original))


@contextmanager
def keyed(engine: Engine, join: Join) -> Iterator[Relation]:
    """A related table. If its keys or moments take parsing, that is done just once."""
    side = join.side
    passed = [Sql(name or "") for name, _ in side.columns]
    parsed = any(
        find_columns(side.relation, [its])[its].family == "text" for _, its in join.link.keys
    )
    if not (parsed or side.written):
        yield side.relation
        return
    query = Query(engine.dialect, **CONSTANTS, strict=True)
    moments = [date.alias("moment") for date in side.dates.values()]
    with ExitStack() as stack:
        with purpose(f"Work out the keys and times of {join.link.name}"):
            select = query.select("derive/held", side=side, columns=passed + moments)
            table = stack.enter_context(engine.temporary(select))
        yield replace(side.relation.copied(table), derived=True)


def join_of(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation
) -> tuple[Query, Join]:
    """For the steps of sql/related/, with one link."""
    spec = spec.with_links([link])
    deriving = Deriving(engine.dialect, spec, source, {link.name: table})
    join = deriving.joins[link.name]
    rows = Rows(engine.dialect, replace(spec, inputs=(), features=()), source)
    return rows.query({}, deriving=deriving, join=join, strict=True), join


def relations(tables: Mapping[str, Table]) -> dict[str, Relation]:
    return {name: table.relation for name, table in tables.items()}


def _address(typed: object, relation: Relation) -> str:
    if relation.paths:
        assert isinstance(typed, str | os.PathLike)
        return os.path.abspath(os.path.expanduser(os.fsdecode(typed)))  # noqa: PTH100, PTH111
    return typed if isinstance(typed, str) else ""
