"""How an option is declared, and how a value that is given for it is checked."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache
from io import TextIOBase
from numbers import Integral, Number
from os import PathLike
from types import NoneType
from typing import Any, BinaryIO, Literal, NamedTuple, get_args, get_origin, get_type_hints

from nbsql.core.errors import UsageError, did_you_mean

#: Takes an option's keyword and value, and gives the value as it is used.
Check = Callable[[str, Any], Any]

#: No option is larger. A seed of 128 bits fits, and no sum or product of options overflows.
_LARGEST = 1e40

#: For a type in an annotation: what passes for it, and what a message calls it.
_TYPES: dict[Any, tuple[Any, str]] = {
    bool: (Integral, "True or False"),
    int: (Number, "a whole number"),
    float: (Number, "a number"),
    str: (str, "a string"),
    Literal: (str, "a string"),
    Hashable: (Hashable, "a name"),
    PathLike: (PathLike, "a path"),
    Mapping: (Mapping, "a mapping"),
    BinaryIO: ((), "a binary stream"),
}


class Option(NamedTuple):
    """What a keyword's name and type do not say."""

    help: str
    #: What the help calls its value. A flag has none.
    metavar: str | None = None
    check: Check | None = None
    #: What holds when it is left out, if one value says that.
    default: Any = None
    #: Its heading in the help, unless it is one of a command's own.
    section: str | None = None


class Keyword(NamedTuple):
    type: Any
    required: bool
    #: None if only Python has it.
    option: Option | None


@cache
def declared(group: Any) -> dict[str, Keyword]:
    """The keywords of a TypedDict."""
    annotated = get_type_hints(group, include_extras=True)
    return {
        key: Keyword(hint, key in group.__required_keys__, next(_options(annotated[key]), None))
        for key, hint in get_type_hints(group).items()
    }


def checked(options: Mapping[str, Any], group: Any) -> dict[str, Any]:
    """The options that are given, as they are used. None counts as left out."""
    keywords, found = declared(group), {}
    for key in options:
        if key not in keywords:
            raise UsageError(f"there is no option {key!r}{did_you_mean(key, keywords)}")
    for key, (hint, required, option) in keywords.items():
        if (value := options.get(key)) is not None:
            check_type(key, value, hint)
            found[key] = option.check(key, value) if option and option.check else value
        elif required:
            raise UsageError(f"the option {key!r} is required")
    return found


def with_defaults(options: Mapping[str, Any], group: Any) -> dict[str, Any]:
    """A value for each of the group's keywords: the one that is given, or else its default."""
    return {
        key: option.default if option and options.get(key) is None else options.get(key)
        for key, (_, _, option) in declared(group).items()
    }


def check_type(key: str, value: object, hint: Any) -> None:
    members = [get_origin(each) or each for each in get_args(hint | None) if each is not NoneType]
    if not any(_passes_for(each, value) for each in members):
        wanted = " or ".join(_TYPES[each][1] for each in members)
        raise UsageError(f"{key} must be {wanted}, not {type(value).__name__}")


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def is_boolean(value: object) -> bool:
    """Python's or NumPy's, which derives from no standard type."""
    return type(value).__name__ in ("bool", "bool_")


def not_negative(key: str, value: Any) -> float:
    return _at_least(0, key, value)


def whole(least: int, most: float = math.inf) -> Check:
    def check(key: str, value: Any) -> int:
        if _at_least(least, key, value) % 1 or value > most:
            limit = f" up to {most}" if most < math.inf else ""
            raise UsageError(f"{flag(key)} must be a whole number{limit}, not {value!r}")
        return int(value)

    return check


def share(key: str, value: Any) -> float:
    if not 0 <= value <= 1:
        raise UsageError(f"{flag(key)} is a number from 0 to 1, not {value!r}")
    return float(value)


def one_of(choices: Sequence[str]) -> Check:
    def check(key: str, value: str) -> str:
        if (choice := value.strip().lower().replace("_", "-")) not in choices:
            raise UsageError(f"{flag(key)} is one of {', '.join(choices)}, not {value!r}")
        return choice

    return check


def as_text(_key: str, value: object) -> str:
    return str(value)


def _at_least(least: float, key: str, value: Any) -> float:
    try:
        if value > _LARGEST:
            raise UsageError(f"{flag(key)} is too large; no option may be above {_LARGEST:g}")
        if least <= value:
            return float(value)
    except TypeError:
        pass
    raise UsageError(f"{flag(key)} must be a number, {least} or more, not {value!r}")


def _passes_for(member: Any, value: object) -> bool:
    if member is BinaryIO:
        return hasattr(value, "write") and not isinstance(value, TextIOBase)
    # Anything can be read as labels or as a list of names.
    accepted = _TYPES[member][0] if member in _TYPES else object
    return isinstance(value, accepted) or (member is bool and is_boolean(value))


def _options(hint: Any) -> Iterator[Option]:
    """Those in an annotation, which `Required` may wrap."""
    for each in get_args(hint):
        yield from [each] if isinstance(each, Option) else _options(each)


def as_typed(options: Mapping[str, Any]) -> str:
    """Options as a command line has them, with long values cut short."""
    return " ".join(
        flag(key if value else f"no_{key}")
        if isinstance(value, bool)
        else f"{flag(key)} {_typed(value)}"
        for key, value in options.items()
    )


def _typed(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{key}={_typed(item)}" for key, item in value.items()]
    if isinstance(value, tuple | list):
        return ",".join(map(str, value[:8])) + (
            f" and {len(value) - 8:,} more" if value[8:] else ""
        )
    return f"{value:g}" if isinstance(value, float) else str(value)
