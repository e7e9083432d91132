"""What the library has to say. It never prints: callers choose what to show."""

import logging
import warnings

from nbsql.errors import DataWarning

#: What was assumed or done, at INFO.
NOTES = logging.getLogger("nbsql")
#: Each statement before it runs, at DEBUG.
STATEMENTS = logging.getLogger("nbsql.sql")


def note(message: str) -> None:
    NOTES.info("%s", message)


def warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)


def plural(count: float, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"
