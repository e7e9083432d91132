"""The inputs that a column of dates or a related table could give, and their names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nbsql.core.spec import Input, Link
from nbsql.model.derive.dates import Look
from nbsql.relations import name_key

_OF_NUMBERS = ("mean", "min", "max", "sum")
#: An input is a column for a while, and PostgreSQL cuts a longer name short.
_LONGEST = 63


def date_parts(column: str, seen: Look, time: str, link: Link | None = None) -> Iterator[Input]:
    part = Input(
        "", "category", f"from {seen.name}", source=column, related=link.name if link else ""
    )
    for transform in seen.parts:
        yield replace(part, name=f"{transform}({seen.name})", transform=transform)
    if time and seen.name != time and seen.on_the_calendar and seen.earliest is not None:
        yield replace(part, name=f"days({seen.name}, {time})", role="number", transform="days")


def joined(link: Link) -> Iterator[Input]:
    for column in link.inputs:
        yield _from(link, column, link.qualified(column.name), "joined")


def aggregates(
    link: Link, levels: Mapping[str, Sequence[str]], windows: Sequence[str]
) -> Iterator[Input]:
    """The plainest first. `levels` are the keys of each category's commonest."""
    number = Input("", "number", f"from {link.name}", related=link.name)
    for window in ("", *windows) if link.at else ("",):
        found = [replace(number, name="count", transform="count")]
        if link.at and not window:
            found.append(replace(number, name="days_since_last", transform="days_since_last"))
        for column in link.inputs:
            of_column = replace(number, source=column.name)
            for transform in _OF_NUMBERS if column.role == "number" else ():
                found.append(
                    replace(of_column, name=f"{transform}({column.name})", transform=transform)
                )
            for level in levels.get(column.name, ()):
                name = f"share({column.name}={level})"
                found.append(replace(of_column, name=name, transform="share", level=level))
            if link.at and not window:
                found.append(_from(link, column, f"last({column.name})", "last"))
        ending = f"[{window}]" * bool(window)
        yield from (replace(c, name=link.qualified(c.name) + ending, window=window) for c in found)


def distinctly_named(inputs: Sequence[Input]) -> list[Input]:
    """With names that every engine can take for columns, and can tell apart."""
    taken, found = set[str](), []
    for each in inputs:
        name, number = _shortened(each.name), 1
        while name_key(name) in taken:
            number += 1
            name = _shortened(f"{each.name}~{number}")
        taken.add(name_key(name))
        found.append(replace(each, name=name))
    return found


def _shortened(name: str) -> str:
    name = name.replace("\0", "\ufffd")
    if len(whole := name.encode()) <= _LONGEST:
        return name
    half = (_LONGEST - len("…".encode())) // 2
    return f"{whole[:half].decode(errors='ignore')}…{whole[-half:].decode(errors='ignore')}"


def _from(link: Link, column: Input, name: str, transform: str) -> Input:
    reason = f"from {link.name}"
    return Input(
        name,
        column.role,
        reason,
        fractional=column.fractional,
        source=column.name,
        transform=transform,
        related=link.name,
    )
