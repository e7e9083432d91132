"""The moment at which a command's change becomes final, for a process that has to know of it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

#: Called when all that is left to do is to commit, and once that has succeeded.
BEFORE: list[Callable[[], object]] = []
AFTER: list[Callable[[], object]] = []


@contextmanager
def final(transaction: AbstractContextManager[object] | None = None) -> Iterator[None]:
    """The block that makes a command's change. Without a transaction, it is itself the commit."""
    if transaction is None:
        _call(BEFORE)
    with transaction or nullcontext():
        yield
        _call(BEFORE)
    _call(AFTER)


def _call(listeners: list[Callable[[], object]]) -> None:
    for listener in listeners:
        listener()
