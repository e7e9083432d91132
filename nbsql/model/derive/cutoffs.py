"""Signs, in training, that related rows which count may not have been known in time."""

from contextlib import suppress
from dataclasses import replace

from nbsql.core.errors import InputError
from nbsql.core.notices import note, plural, purpose, warn
from nbsql.core.spec import Input, Link, Spec
from nbsql.engines import Engine
from nbsql.model.derive import dates
from nbsql.model.derive.flattening import derived_select
from nbsql.relations import Relation

#: Even hourly rows have far fewer midnights.
_MANY_MIDNIGHTS = 0.2


def compare_times(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation
) -> None:
    """Times of different sorts can put a later row before the cut-off."""
    time, at = spec.derivation.time, link.qualified(link.at)
    own, its = (
        dates.look(engine, spec, source, time),
        dates.look(engine, spec, table, link.at, link),
    )
    if its.earliest is None:
        raise InputError(
            f"no row of {table.label} is before the {time!r} of a row that it belongs to; "
            f"check --time, and {link.at!r}"
        )
    if own.on_the_calendar != its.on_the_calendar:
        raise InputError(f"only one of {time!r} and {at!r} holds dates; give both one form")
    if link.by_day:
        note(f"{at!r} often has no time of day, so only rows of the days before {time!r} count")
    if own.counts:
        note(f"{time!r} and {at!r} hold plain numbers, so a day stands for one of their units")
    own_zoned = dates.is_zoned(engine, spec, source, time)
    if own_zoned != dates.is_zoned(engine, spec, table, link.at):
        zoned, bare = (time, at) if own_zoned else (at, time)
        raise InputError(
            f"{zoned!r} has a zone and {bare!r} has none, so the cut-off could be hours late; "
            "give both a zone, or neither, with --query or a view"
        )


def has_only_days(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation
) -> bool:
    """Whether a related row of a row's own day may have come after it, for all its time shows."""
    return dates.look(engine, spec, source, spec.derivation.time).has_clock and (
        (dates.look(engine, spec, table, link.at, link).midnights or 0) > _MANY_MIDNIGHTS
    )


@purpose("Look for rows that count themselves")
def check_self_join(engine: Engine, spec: Spec, source: Relation, link: Link) -> None:
    time = spec.derivation.time
    if link.at == time or link.at not in (column.name for column in source.columns):
        return
    lead = Input("nbsql_lead", "number", source=link.at, transform="days")
    spec = replace(dates.settled(engine, spec, source, [link.at]), inputs=(lead,))
    leads = derived_select(engine.dialect, spec, source, {}, [])
    [(early,)] = engine.rows(f"select count(*) from (\n{leads}\n) as leads where nbsql_lead > 0")
    if early:
        warn(
            f"in {plural(early, 'row')} {link.at!r} is before the row's own {time!r}, so "
            f"{link.name} holds the row itself; leave out what was not known of it by then, with "
            f"--ignore {link.qualified('COL')}"
        )


def check_joined(
    engine: Engine, spec: Spec, source: Relation, link: Link, table: Relation, dated: list[str]
) -> None:
    """A table with one row for each key is joined whatever its dates, which may be the future's."""
    end = dates.look(engine, spec, source, spec.derivation.time)
    for name in dated if end.on_the_calendar else ():
        with suppress(InputError):  # Nobody asked for these dates to be read.
            seen = dates.look(
                engine, dates.settled(engine, spec, table, [name], link), table, name, link
            )
            if (seen.latest or 0) > (end.latest or 0):
                warn(
                    f"{seen.name!r} runs past the latest {end.name!r}; if that is when a row was "
                    f'known, end --related with "at {name}", and otherwise with "at none"'
                )
