"""A look at a column of dates: how it is spelt, and what it spans."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.compiler.dates import Date, Format
from nbsql.compiler.derivation import CONSTANTS, Deriving
from nbsql.compiler.fields import find_columns
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.core.related import DAY, HOUR
from nbsql.core.spec import Link, Order, Spec
from nbsql.engines import Engine
from nbsql.model.schema.roles import SERIAL_DAYS
from nbsql.relations import Relation

#: The sizes at which sql/dates/moments.sql takes a number for another unit.
_UNITS = (1e7, 1e11, 1e14, 1e17)
#: Less than this would leave some weekday, or some month, unseen.
_A_WEEK, _A_YEAR = 6 * DAY, 330 * DAY
_ZONED = re.compile(r"(?i):\d\d[\d.,]* ?(z|utc|gmt|[-+]\d[\d:]*)$")


class Look(NamedTuple):
    name: str
    earliest: int | None
    latest: int | None
    #: The same since midnight.
    earliest_clock: int | None
    latest_clock: int | None
    #: The share of its values that have no time of day.
    midnights: float | None
    #: Examples, where there are such values.
    unreadable: str | None = None
    doubtful: str | None = None
    day_first: str | None = None
    month_first: str | None = None
    #: Of dates such as 24/01/15: how many different first and last fields, and the highest last.
    firsts: int = 0
    thirds: int = 0
    highest_third: str | None = None
    #: The sizes of bare numbers.
    smallest: float | None = None
    largest: float | None = None

    @property
    def span(self) -> int:
        return (self.latest or 0) - (self.earliest or 0)

    @property
    def counts(self) -> bool:
        """Its values are numbers such as a week's or a year's, which only have an order."""
        if self.smallest is None or self.largest is None or self.largest >= _UNITS[0]:
            return False
        return not SERIAL_DAYS[0] <= self.smallest <= self.largest <= SERIAL_DAYS[1]

    @property
    def on_the_calendar(self) -> bool:
        """A time of day by itself is read as one of 1970's first day."""
        clocks = self.earliest is not None and 0 <= self.earliest <= (self.latest or 0) < DAY
        return not (self.counts or clocks)

    @property
    def has_clock(self) -> bool:
        return bool(self.latest_clock)

    @property
    def parts(self) -> Iterator[str]:
        """Those that its values span enough to learn."""
        if self.span >= _A_WEEK:
            yield "weekday"
        varies = (self.latest_clock or 0) // HOUR != (self.earliest_clock or 0) // HOUR
        if varies and (self.span >= DAY - HOUR or not self.on_the_calendar):
            yield "hour"
        if self.span >= _A_YEAR:
            yield "month"


def settled(
    engine: Engine, spec: Spec, relation: Relation, names: Iterable[str], link: Link | None = None
) -> Spec:
    """With the order of day and month that each column has in these rows. Faults are refused.

    Values that show it come first, then the --date-format, and then what training found.
    """
    orders = dict(spec.derivation.orders)
    unordered = replace(spec, derivation=replace(spec.derivation, orders=()))
    for name, column in find_columns(relation, list(names)).items():
        if column.family != "date":
            seen = look(engine, unordered, relation, name, link)
            if order := _order(seen, relation, spec.derivation.date_format, orders.get(seen.name)):
                orders[seen.name] = order
    return replace(spec, derivation=replace(spec.derivation, orders=tuple(sorted(orders.items()))))


@purpose("Look at a column of dates")
def look(
    engine: Engine, spec: Spec, relation: Relation, name: str, link: Link | None = None
) -> Look:
    side = Deriving(engine.dialect, spec, relation, {}).date(relation, name, link)
    date = side.dates[name]
    query = Query(engine.dialect, **CONSTANTS, strict=False)
    [found] = engine.rows(query.select("dates/look", side=side, date=date))
    moments: list[Any] = [None if each is None else int(each) for each in found[:4]]
    return Look(date.name, *moments, *found[4:])


def is_zoned(engine: Engine, spec: Spec, relation: Relation, name: str) -> bool:
    """By its first value."""
    date: Date = Deriving(engine.dialect, spec, relation, {}).date(relation, name).dates[name]
    text = date.cells.text(date.cell, date.family)
    first = f"select {text} from {relation.sql} as source where {date.cell} is not null limit 1"
    return any(_ZONED.search(value or "") for (value,) in engine.rows(first))


def _order(seen: Look, relation: Relation, pattern: str, trained: Order | None) -> Order | None:
    def refusal(problem: str) -> InputError:
        return InputError(f"{relation.label}: in {seen.name!r}, {problem}")

    stated = Format.of(pattern).order if pattern else None
    if seen.unreadable is not None:
        raise refusal(
            f"{seen.unreadable!r} is not a date; mend it, name it as missing with --na, or say "
            "how dates are spelt with --date-format"
        )
    if seen.smallest is not None and seen.largest is not None:  # noqa: SIM102
        if bisect(_UNITS, seen.smallest) != bisect(_UNITS, seen.largest):
            raise refusal(
                f"{seen.smallest:.15g} and {seen.largest:.15g} cannot count the same unit of "
                "time; name a code for missing with --na, or write the column as dates"
            )
    # Years do not vary more than days do.
    if not (stated or trained) and seen.thirds > seen.firsts and (seen.highest_third or "") <= "31":
        example = seen.day_first or seen.month_first or seen.doubtful
        raise refusal(f"the year of {example} may be first or last; {_say('%y/%m/%d', '%d/%m/%y')}")
    if seen.day_first and seen.month_first:
        raise refusal(
            f"{seen.day_first} has the day first and {seen.month_first} the month; "
            "spell them one way"
        )
    shown: Order | None = "dmy" if seen.day_first else "mdy" if seen.month_first else None
    if shown and stated and shown != stated and relation.date_format:
        raise refusal(f"{seen.day_first or seen.month_first} does not fit --date-format {pattern}")
    order = shown or (stated if relation.date_format else None) or trained or stated
    if seen.doubtful and not order:
        raise refusal(
            f"{seen.doubtful} may have the day or the month first; {_say('%d/%m/%Y', '%m/%d/%Y')}"
        )
    return order if shown or seen.doubtful or seen.firsts else None


def _say(one: str, other: str) -> str:
    return f"say which with --date-format, such as {one} or {other}"
