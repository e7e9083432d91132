"""Whether related rows are still as they were when a model counted them, which forget relies on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.compiler.derivation import TIME
from nbsql.compiler.fields import cell_of, find_columns
from nbsql.core.notices import purpose
from nbsql.core.spec import Link, Spec
from nbsql.engines import Engine
from nbsql.model.derive.flattening import Flat
from nbsql.model.derive.tables import join_of

Checksum = tuple[int, int, int]


class Comparison(NamedTuple):
    #: The links whose tables are not known to be as they were.
    changed: list[str]
    #: By link: the checksums that were compared, and one that covers them and the new rows.
    compared: Mapping[str, Sequence[Checksum]]
    renewed: Mapping[str, Checksum]

    def after_update(self, spec: Spec) -> Spec:
        """`spec` may have gained checksums from another update meanwhile."""

        def updated(link: Link) -> Link:
            if link.name in self.changed or not link.checksums:
                return replace(link, checksums=())
            others = (each for each in link.checksums if each not in self.compared[link.name])
            return replace(link, checksums=(*others, self.renewed[link.name]))

        return spec.with_links(map(updated, spec.links))


def compare(engine: Engine, flat: Flat, *, renew: bool) -> Comparison:
    changed = [
        link.name
        for link in flat.spec.links
        if not link.checksums
        or any(each != _checksum(engine, flat, link, each[0]) for each in link.checksums)
    ]
    compared = {link.name: link.checksums for link in flat.spec.links}
    return Comparison(changed, compared, _renewed(engine, flat) if renew else {})


def _renewed(engine: Engine, flat: Flat) -> dict[str, Checksum]:
    """For each link, one checksum that covers both these rows and those counted before."""
    latest = 0
    if any(link.at for link in flat.spec.links):
        [(found,)] = engine.rows(f"select max({TIME}) from {flat.relation.sql} as source")
        latest = int(found or 0)
    return {
        link.name: _checksum(engine, flat, link, max([latest, *(c[0] for c in link.checksums)]))
        for link in flat.spec.links
    }


def started(engine: Engine, spec: Spec, flat: Flat) -> Spec:
    """For a model that has just been trained on these rows."""
    found = _renewed(engine, replace(flat, spec=spec))
    return spec.with_links(replace(link, checksums=(found[link.name],)) for link in spec.links)


def merged(ours: Spec, theirs: Spec) -> Spec:
    """Ours, for the sum of both models' counts."""
    others = {link.name: link.checksums for link in theirs.links}

    def both(link: Link) -> Link:
        other = others.get(link.name, ())
        known = sorted({*link.checksums, *other}) if link.checksums and other else ()
        return replace(link, checksums=tuple(known))

    return ours.with_links(map(both, ours.links))


@purpose("Take a checksum of the related rows")
def _checksum(engine: Engine, flat: Flat, link: Link, horizon: int) -> Checksum:
    """Engines hash differently, so it is taken where the table lives, wherever the rows are."""
    table = flat.tables[link.name]
    origin, relation = table.origin, table.relation if table.origin is engine else table.original
    query, join = join_of(origin, flat.spec, flat.relation, link, relation)
    columns = [
        join.side.moment(name) if name in link.dates else cell_of(origin.dialect, column)
        for name, column in find_columns(relation, link.columns).items()
    ]
    horizon = horizon if link.at else 0
    [(rows, total)] = origin.rows(
        query.select("related/checksum", columns=columns, horizon=horizon)
    )
    return horizon, int(rows), int(total)
