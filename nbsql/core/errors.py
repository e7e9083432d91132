"""What can go wrong. Each message is one line that names the cause and the way out."""

from collections.abc import Iterable

#: The exit status after Ctrl-C or SIGTERM.
INTERRUPTED = 130


class Error(Exception):
    """The base of every error that nbsql raises on purpose."""

    exit_status = 1


class UsageError(Error, ValueError):
    """Options that are invalid, or that contradict each other."""

    exit_status = 2


class InputError(Error, ValueError):
    """Data, a name or a model that cannot be used as it is."""

    exit_status = 3


class LimitError(Error):
    """A limit that the user set was crossed."""

    exit_status = 4


class StorageError(Error):
    """A database that is locked or unreachable, or a failure to read or write."""

    exit_status = 5


class DataWarning(UserWarning):
    """The work was done, but something in the data deserves a look."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """End a "no such name" message with the closest name, or else with the first few."""
    import difflib

    names = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(typed.casefold(), names, n=1):
        return f"; did you mean {names[close[0]]!r}?"
    return f"; there is {listing(names.values())}" if names else ""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
