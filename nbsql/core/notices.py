"""What the library has to say. It never prints: callers choose what to show."""

import inspect
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from nbsql.core.errors import DataWarning

#: What was assumed or done, at INFO.
NOTES = logging.getLogger("nbsql")
#: Each statement before it runs, at DEBUG. Its record's `purpose` says what it is for.
STATEMENTS = logging.getLogger("nbsql.sql")

_PURPOSE = ContextVar("purpose", default="")


@contextmanager
def purpose(text: str) -> Iterator[None]:
    """What the statements of a block or a function are for, unless one within says otherwise."""
    token = _PURPOSE.set(text)
    try:
        yield
    finally:
        _PURPOSE.reset(token)


def log_statement(statement: str) -> None:
    STATEMENTS.debug("%s", statement, extra={"purpose": _PURPOSE.get()})


def note(message: str) -> None:
    NOTES.info("%s", message)


def warn(message: str) -> None:
    # The warning names the caller's line, which is the first outside this package.
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in (
        "nbsql",
        "contextlib",
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)


def plural(count: float, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def rows_text(number: float | None) -> str:
    """Rows, which have a fraction only when they are weighted."""
    if number is None:
        return ""
    return f"{number:,.0f}" if number == round(number) else f"{number:,.6g}"
