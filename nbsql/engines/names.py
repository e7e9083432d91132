"""Tables' names: the parts of one that a user typed, and new ones for temporary tables."""

import os
import re
from collections.abc import Iterable, Sequence

#: The unquoted parts of a name, as in ("sales", "Q1.2").
Name = tuple[str, ...]

_PART = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`\0]+'


def unique_name() -> str:
    return f"nbsql_tmp_{os.urandom(6).hex()}"


def split_name(typed: str) -> Name:
    """The unquoted parts of a name such as sales."Q1.2", or none if it is malformed."""
    typed = typed.strip()
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", typed):
        return ()
    return tuple(
        part[1:-1].replace(part[0] * 2, part[0]) if part[0] in '"`' else part
        for part in re.findall(_PART, typed)
    )


def best_match(wanted: Sequence[Name], known: Iterable[Name]) -> Name | None:
    """The first wanted name that is known: as it is written, in lower case, or in any case."""
    known = set(known)
    for parts in wanted:
        if alike := {name for name in known if lower(name) == lower(parts)}:
            return next((name for name in (parts, lower(parts)) if name in alike), min(alike))
    return None


def lower(name: Name) -> Name:
    return tuple(part.lower() for part in name)
