"""How the source's keys meet a related table's, and when that cannot be what was meant."""

from typing import NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import find_cell, find_columns
from nbsql.core.errors import InputError
from nbsql.core.notices import plural, purpose, warn
from nbsql.core.spec import Link, Spec
from nbsql.engines import Engine
from nbsql.model.derive.tables import join_of
from nbsql.model.schema.profiles import profile
from nbsql.relations import Relation

#: Keys match almost nothing if neither side finds this share of its own in the other.
_LEAST_SHARE = 0.05
#: Fewer new rows than this may all be new keys.
_ENOUGH_KEYS = 20


class Matches(NamedTuple):
    """The result of sql/related/matches.sql."""

    own_keys: int
    its_keys: int
    shared_keys: int
    most_rows: int
    most_matched_rows: int
    pairs: int
    paired_rows: int

    @property
    def poor(self) -> bool:
        """A table of rare events has few of the source's keys, but the source has most of its."""
        return self.shared_keys < _LEAST_SHARE * max(1, min(self.own_keys, self.its_keys))


@purpose("Match the keys")
def match(engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation) -> Matches:
    query, _ = join_of(engine, spec, source, link, table)
    return Matches(*map(int, engine.rows(query.select("related/matches"))[0]))


def dated_keys(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation
) -> tuple[str, ...]:
    def dated(relation: Relation, name: str) -> bool:
        column = find_columns(relation, [name])[name]
        if column.family not in ("text", "unknown"):
            return column.family == "date"
        seen = profile(engine, relation, spec.reading, [column], sampled=True)[column.name]
        return seen.tally("date") >= max(1, 0.9 * seen.tally())

    return tuple(own for own, its in link.keys if dated(source, own) or dated(table, its))


def check_for_training(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation, found: Matches
) -> None:
    if found.poor:
        raise InputError(
            f"{_complaint(engine, spec, source, link, table, found)[0]}; check the key"
        )


def check_for_new_rows(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation, found: Matches
) -> None:
    """New rows may well have new keys, but not keys of another sort."""
    joined = any(each.related == link.name and each.transform == "joined" for each in spec.inputs)
    if (joined or link.date_inputs) and found.most_matched_rows > 1:
        raise InputError(
            f"{table.label} had one row for each key in training, and now has up to "
            f"{found.most_matched_rows:,}; remove the repeats, or train again"
        )
    if found.poor and found.own_keys >= _ENOUGH_KEYS:
        complaint, alike = _complaint(engine, spec, source, link, table, found)
        if not alike:
            raise InputError(f"{complaint}; check the key, or point to the table with --related")
        warn(complaint)


def _complaint(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation, found: Matches
) -> tuple[str, bool]:
    """And whether the two sides' keys look alike."""
    for relation, count in ((source, found.own_keys), (table, found.its_keys)):
        if not count:
            what = "a key and a time" if link.at and relation is source else "a key"
            return f"{relation.label} has no row with {what}", False
    cells, examples = Cells(engine.dialect, spec.reading), []
    for relation, names in zip((source, table), zip(*link.keys, strict=True), strict=True):
        texts = (cells.text(*find_cell(engine.dialect, relation, name)) for name in names)
        listed = ", ".join(f"max({text})" for text in texts)
        examples.append(engine.rows(f"select {listed} from {relation.sql} as source")[0])
    own, its = (", ".join(map(repr, each)) for each in examples)
    sorts = [
        [
            _sort(key or "")
            for key, (name, _) in zip(each, link.keys, strict=True)
            if name not in link.dated
        ]
        for each in examples
    ]
    return (
        f"{found.shared_keys:,} of the {plural(found.own_keys, 'key')} of {source.label} are in "
        f"{table.label}: one has {own}, and the other {its}"
    ), sorts[0] == sorts[1]


def _sort(key: str) -> set[str]:
    return {"9" if each.isdigit() else "a" if each.isalpha() else each for each in key.strip()}
