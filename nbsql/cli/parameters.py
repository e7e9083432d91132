"""A command's parameters: its own, as Typer has them, and one for each option that it passes on.

Typer reads a signature and cannot share a group of options. So it fills in a dataclass with a field
for each parameter, and the command is called with what that holds.
"""

import csv
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, make_dataclass
from typing import Annotated, Any, get_args

import typer

from nbsql.core.errors import UsageError
from nbsql.core.keywords import Keyword, declared, flag
from nbsql.core.options import Bins, Lengths, Names, Relations

Function = Callable[..., Any]

# int() refuses thousands of digits.
_WHOLE = re.compile(r"\s*\d{1,100}\s*")


def record_type(name: str, *functions: Function) -> type:
    """A dataclass for the parameters of all the functions. Typer can take it as a command."""
    fields: dict[str, tuple[Any, Any]] = {}
    for function in functions:
        own = {key: (each.annotation, each.default) for key, each in _own(function).items()}
        passed = {key: _parameter(key, each) for key, each in _passed_on(function).items()}
        # An option that two of them take is listed with the later one.
        fields = {key: each for key, each in fields.items() if key not in passed} | own | passed
    return make_dataclass(
        name,
        [
            (key, hint, field(default=MISSING if default is inspect.Parameter.empty else default))
            for key, (hint, default) in fields.items()
        ],
        kw_only=True,
        repr=False,
        eq=False,
    )


def arguments_for(function: Function, typed: Mapping[str, Any]) -> dict[str, Any]:
    """Its own parameters, and those of its options that were given."""
    arguments = {key: typed[key] for key in _own(function)}
    for key, keyword in _passed_on(function).items():
        if keyword.type is bool and typed[key]:
            arguments[key] = not _on_by_default(keyword)
        elif keyword.type is not bool and typed[key] is not None:
            read = _READERS.get(keyword.type)
            arguments[key] = read(typed[key], flag(key)) if read else typed[key]
    return arguments


def pairs(typed: list[str], option: str) -> dict[str, str]:
    found = {}
    for each in typed:
        name, equals, value = each.partition("=")
        if not equals or name in found:
            raise UsageError(f"{option} takes NAME=VALUE, once for each name, not {each!r}")
        found[name] = value
    return found


def _own(function: Function) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each for each in parameters if each.kind is each.KEYWORD_ONLY}


def _passed_on(function: Function) -> dict[str, Keyword]:
    """The options in its `**options: Unpack[...]`."""
    groups = get_args(function.__annotations__.get("options"))
    return {key: each for group in groups for key, each in declared(group).items() if each.option}


def _parameter(key: str, keyword: Keyword) -> tuple[Any, Any]:
    """An option's annotation and default, as Typer wants them."""
    hint, required, option = keyword
    assert option
    shown = hint is not bool and option.default is not None
    parameter = typer.Option(
        flag(f"no_{key}" if _on_by_default(keyword) else key),
        help=f"{option.help} Default: {option.default}." if shown else option.help,
        metavar=option.metavar,
        rich_help_panel=option.section,
        show_default=False,
    )
    default = inspect.Parameter.empty if required else False if hint is bool else None
    return Annotated[_TYPED_AS.get(hint, str), parameter], default


def _on_by_default(keyword: Keyword) -> bool:
    return keyword.option is not None and keyword.option.default is True


def _names(typed: list[str], _option: str) -> list[str]:
    """Repeated or comma-separated. A name with a comma goes in double quotes."""
    return [name.strip() for row in csv.reader(typed) for name in row if name.strip()]


def _number_or_word(typed: str, _option: str) -> int | str:
    return int(typed) if _WHOLE.fullmatch(typed) else typed


def _lengths(typed: list[str], option: str) -> object:
    items = _names(typed, option)
    if len(items) == 1 and "=" not in items[0]:
        return _whole(items[0], option)
    return {name: _whole(length, option) for name, length in pairs(items, option).items()}


def _whole(typed: str, option: str) -> int:
    if not _WHOLE.fullmatch(typed):
        raise UsageError(f"{option} takes a whole number, not {typed!r}")
    return int(typed)


#: By an option's type: what Typer gives for it, if not one string, and how that is then read.
_TYPED_AS: dict[Any, Any] = {
    bool: bool,
    int | None: int,
    float | None: float,
    Names | None: list[str],
    Lengths | None: list[str],
    Relations | None: list[str],
}
_READERS: dict[Any, Callable[[Any, str], Any]] = {
    Names | None: _names,
    Bins | None: _number_or_word,
    Lengths | None: _lengths,
}
