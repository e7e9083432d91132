"""Spares a command the import of Pydantic, with which Typer checks even a value that is absent.

That import would be a quarter of a short command's time. Typer still gets every value that is
wrong, and every flag that has a callback, such as --help.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, get_args, get_type_hints

from typer.core import TyperCommand, TyperGroup


class _Quick:
    callback: Callable[..., Any] | None
    get_params: Callable[[Any], list[Any]]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        hints = get_type_hints(self.callback)
        for each in self.get_params(ctx):
            each.process_value = partial(_processed, each, hints.get(each.name))
        return super().parse_args(ctx, args)  # type: ignore[misc, no-any-return]


class QuickGroup(_Quick, TyperGroup):
    pass


class QuickCommand(_Quick, TyperCommand):
    pass


def _processed(parameter: Any, hint: Any, context: Any, value: Any) -> Any:
    declared = {hint, *get_args(hint)}
    if value is None or value is False:
        if not parameter.required:
            return value
    elif declared & {str, list[str], bool} and not parameter.callback:
        return value
    elif numbers := declared & {int, float}:
        with suppress(ValueError):
            return numbers.pop()(value)
    return type(parameter).process_value(parameter, context, value)
