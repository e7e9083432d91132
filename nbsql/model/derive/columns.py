"""The roles of a related table's columns, by the rows of it that count."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbsql.compiler.fields import find_columns
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.keywords import flag
from nbsql.core.notices import purpose
from nbsql.core.spec import Input, Link, Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read import UNNAMED
from nbsql.model import options as given
from nbsql.model.derive.tables import join_of
from nbsql.model.schema import names
from nbsql.model.schema.profiles import Profile, decimal_marks, profile
from nbsql.model.schema.roles import Choice, as_asked, choose
from nbsql.relations import Relation, name_key

_OPTIONS = ("category", "number", "text", "date", "ignore")
_FIRST_ROWS = 2_000
#: A category gives the shares of so many levels, of those that have so many rows.
_MOST_LEVELS, _LEAST_ROWS = 5, 5
#: Unix's seconds have been more than this since 1973.
_UNIX_TIMES = 1e8


@dataclass(frozen=True)
class Columns:
    link: Link
    #: By their qualified names, with the reason for each.
    ignored: dict[str, str]
    #: Those that hold dates, and are no key.
    dates: list[str]


def asked_of(link: Link, table: Relation, options: Mapping[str, Any]) -> dict[str, str]:
    """The option that names a column, as in --ignore orders.note, for each that is named."""
    prefix, asked = name_key(link.qualified("")), dict[str, str]()
    for key in _OPTIONS:
        for typed in given.names(options.get(key)):
            if name_key(typed).startswith(prefix):
                name = typed.strip()[len(prefix) :]
                column = find_columns(table, [name])[name].name
                if asked.setdefault(column, key) != key:
                    raise UsageError(
                        f"{typed!r} cannot be both {flag(asked[column])} and {flag(key)}"
                    )
    return asked


@purpose("Look at the related table's columns")
def infer(
    engine: Engine, spec: Spec, link: Link, rows: Relation, asked: Mapping[str, str], *, many: bool
) -> Columns:
    """`rows` are those that count for some row of a sample."""
    own = find_columns(rows, [*(its for _, its in link.keys), *filter(None, [link.at])])
    columns = [column for column in rows.columns if column not in own.values()]
    if not columns:
        return Columns(link, {}, [])
    first = rows
    if many:
        order = ", ".join(engine.dialect.identifier(column.name) for column in own.values())
        first = replace(
            rows, sql=f"(select * from {rows.sql} as source order by {order} limit {_FIRST_ROWS})"
        )
    seen = profile(engine, first, spec.reading, columns, sampled=False)
    doubtful = [each.column for each in seen.values() if many and not each.tally()]
    seen |= profile(engine, rows, spec.reading, doubtful, sampled=False) if doubtful else {}

    choices = {name: _choice(spec, each, asked.get(name), many=many) for name, each in seen.items()}
    numbers = [seen[name] for name, choice in choices.items() if choice.role == "number"]
    marks = decimal_marks(rows, numbers, {})
    inputs = tuple(
        Input(
            name,
            choice.role,
            choice.reason,
            marks.get(name, "."),
            unit=choice.unit,
            fractional=choice.role == "category" and seen[name].column.family == "float",
        )
        for name, choice in choices.items()
        if choice.role
    )
    ignored = {link.qualified(name): each.reason for name, each in choices.items() if not each.role}
    dates = [name for name, each in seen.items() if _holds_dates(each)]
    return Columns(replace(link, inputs=inputs), ignored, dates)


@purpose("Find the related table's commonest levels")
def commonest_levels(
    engine: Engine, spec: Spec, source: Relation, link: Link, rows: Relation
) -> dict[str, list[str]]:
    categories = [each.name for each in link.inputs if each.role == "category"]
    shares = [
        Input("", "number", source=c, transform="share", related=link.name) for c in categories
    ]
    levels: dict[str, list[str]] = {}
    if shares:
        query, _ = join_of(engine, replace(spec, inputs=tuple(shares)), source, link, rows)
        select: Sql = query.select("related/levels", most=_MOST_LEVELS, least=_LEAST_ROWS)
        for name, key in engine.rows(select):
            levels.setdefault(name, []).append(key)
    return levels


def refuse_untimed(table: Relation, dates: list[str]) -> None:
    if dates:
        raise InputError(
            f"{table.label} has several rows for a key, and dates in {listing(dates)}, so later "
            f'rows could give the label away; end --related with "at {dates[0]}" and give --time, '
            'or with "at none" if all its rows are known beforehand'
        )


def _choice(spec: Spec, seen: Profile, option: str | None, *, many: bool) -> Choice:
    name = seen.column.name
    if name_key(name) == name_key(spec.target):
        return Choice(None, "the target")
    if option:
        choice = as_asked(option, seen)
    elif name.startswith(UNNAMED):
        choice = Choice(None, "it has no name")
    else:
        choice = Choice(None, "dates") if _holds_dates(seen) else choose(seen)
    return Choice(None, "free text") if many and choice.role == "text" else choice


def _holds_dates(seen: Profile) -> bool:
    choice, named = choose(seen), names.named_like_a_date(seen.column.name)
    return choice.dated or (named and seen.span[0] > _UNIX_TIMES)
