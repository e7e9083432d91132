"""Rows with a model's derived inputs beside their own columns, in a table for one job."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from nbsql.compiler.derivation import TIME
from nbsql.compiler.fields import find_columns
from nbsql.compiler.planner.related import is_crowded, plan_related
from nbsql.compiler.rows import Rows, derived_column
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import purpose, warn
from nbsql.core.spec import Input, Link, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.engines import Engine
from nbsql.io.read.source import read_once
from nbsql.model.derive import dates, keys
from nbsql.model.derive.tables import Table, join_of, keyed, opened, pointed, relations
from nbsql.model.schema import faults
from nbsql.relations import Relation, name_key

#: Fewer rows may lack a common level by chance.
_ENOUGH_ROWS = 20


@dataclass(frozen=True)
class Flat:
    relation: Relation
    #: The model as these rows were read: with their spellings of dates, and their tables' names.
    spec: Spec
    tables: Mapping[str, Table] = field(default_factory=dict)


@contextmanager
def flatten(
    home: Engine, engine: Engine, spec: Spec, source: Relation, keep: Iterable[str]
) -> Iterator[Flat]:
    """For a stored model. `engine` has the rows, and `home` the user's tables."""
    pairs = pointed(spec, source.related)
    if source.derived or not any(each.transform for each in spec.inputs):
        yield Flat(source, spec)
        return
    if source.date_format:
        spec = replace(spec, derivation=replace(spec.derivation, date_format=source.date_format))
    names = [each.name for each in find_columns(source, [*spec.columns, *keep]).values()]
    with ExitStack() as stack:
        if source.costly:
            with purpose("Read the rows once"):
                source = stack.enter_context(read_once(engine, source, names))
        spec = dates.settled(engine, spec, source, spec.dates(spec.links))
        _warn_of_lost_clocks(engine, spec, source)
        tables = {}
        for link, told in pairs:
            table = stack.enter_context(opened(home, engine, told, link.columns))
            relation = replace(table.relation, date_format=source.date_format)
            spec = dates.settled(engine, spec, relation, link.dates, link)
            link = with_numbers_checked(spec, link, table)
            _, join = join_of(engine, spec, source, link, relation)
            relation = stack.enter_context(keyed(engine, join))
            found = keys.match(engine, spec, source, link, relation)
            keys.check_for_new_rows(engine, spec, source, link, relation, found)
            spec = spec.with_links([crowding(link, found)])
            tables[link.name] = replace(table, relation=relation)
        flat = stack.enter_context(materialised(engine, spec, source, relations(tables), names))
        _warn_of_lost_levels(engine, spec, flat)
        yield Flat(flat, spec, tables)


@contextmanager
def materialised(
    engine: Engine,
    spec: Spec,
    source: Relation,
    tables: Mapping[str, Relation],
    names: Iterable[str],
    *,
    timed: bool = False,
) -> Iterator[Relation]:
    """The named columns and the derived inputs. `TIME` is there if it is needed, or `timed`."""
    wanted = set(names)
    own = tuple(column for column in source.columns if column.name in wanted)
    derived = [each for each in spec.inputs if each.transform]
    if clashes := {name_key(c.name) for c in own} & {name_key(each.name) for each in derived}:
        raise InputError(
            f"{source.label} already has {listing(sorted(clashes))}, which the model derives; "
            "rename it, or leave it out with --query"
        )
    time, inputs = spec.derivation.time, list(derived)
    if time and (timed or any(link.at for link in spec.links)):
        inputs.append(Input(TIME, "number", source=time, transform="moment"))
    select = derived_select(
        engine.dialect, replace(spec, inputs=tuple(inputs)), source, tables, [c.name for c in own]
    )
    with ExitStack() as stack:
        with purpose("Derive inputs from dates and related tables"):
            table = stack.enter_context(engine.temporary(select))
        columns = (*own, *map(derived_column, derived))
        yield replace(source.copied(table), columns=columns, derived=True)


def derived_select(
    dialect: Dialect,
    spec: Spec,
    source: Relation,
    tables: Mapping[str, Relation],
    own: Sequence[str],
) -> Sql:
    """The source's `own` columns, then the spec's inputs, all of which are derived."""
    used = {link.name: tables[link.name] for link in spec.links}
    rows = Rows(dialect, replace(spec, features=()), source, tables=used)
    carried = {f"nbsql_kept_{n}": rows.column(name) for n, name in enumerate(own, 1)}
    outputs = [(dialect.identifier(name), kept) for name, kept in zip(own, carried, strict=True)]
    outputs += [(dialect.identifier(name), f.alias("input")) for name, f in rows.fields.items()]
    if in_order := bool(used and source.ordered):
        carried["nbsql_row"] = dialect.render("row_id")
    query = rows.query(carried, plan=plan_related(spec), strict=True)
    return query.select("derive/table", outputs=outputs, sorted=in_order)


def crowding(link: Link, found: keys.Matches) -> Link:
    return replace(link, crowded=bool(link.at) and is_crowded(found.pairs, found.paired_rows))


def with_numbers_checked(spec: Spec, link: Link, table: Table) -> Link:
    """With the decimal marks that this table has. A number that cannot be read is refused."""
    engine, own = table.origin, Spec(spec.target, link.inputs, (), reading=spec.reading)
    rows = Rows(engine.dialect, own, table.original)
    if not (written := [name for name, field in rows.fields.items() if field.written]):
        return link

    def faults_by(marks: Mapping[str, str]) -> faults.Faults:
        with purpose(f"Check the numbers of {link.name}"):
            found = engine.rows(replace(rows, decimals=marks).faults(written))
        return {(column, fault): int(tally) for column, fault, tally in found}

    found = faults_by(marks := faults.given_decimals(engine, rows))
    if faults.marks_in_doubt(table.original, found):
        found = faults_by(marks := faults.found_decimals(engine, rows))
    faults.refuse(engine, replace(rows, decimals=marks), found)
    for message in faults.skipped(found):
        warn(f"{table.original.label}: {message}")
    inputs = (replace(each, decimal=marks.get(each.name, each.decimal)) for each in link.inputs)
    return replace(link, inputs=tuple(inputs))


@purpose("Look for levels that the related rows no longer have")
def _warn_of_lost_levels(engine: Engine, spec: Spec, flat: Relation) -> None:
    """A level that is spelt anew would otherwise pass for a share of 0."""
    shares = [each for each in spec.inputs if each.transform == "share"]
    if not shares:
        return
    names = (engine.dialect.identifier(each.name) for each in shares)
    tests = ", ".join(f"count({name}) >= {_ENOUGH_ROWS} and max({name}) = 0" for name in names)
    [lost] = engine.rows(f"select {tests} from {flat.sql} as source")
    found = {(c.related, c.source, c.level) for c, gone in zip(shares, lost, strict=True) if gone}
    for table, column, level in sorted(found):
        warn(f"no row of {table} that counts has {level!r} in {column!r}, as many had in training")


def _warn_of_lost_clocks(engine: Engine, spec: Spec, source: Relation) -> None:
    for each in spec.inputs:
        if each.transform == "hour" and not each.related:
            seen = dates.look(engine, spec, source, each.source)
            if seen.span and not seen.has_clock:
                warn(f"{each.source!r} had times of day in training, and here all are midnight")
