"""Work that goes on beside the caller's, and turns on what serves one thread at a time."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

_LOCKS: "WeakValueDictionary[Hashable, threading.RLock]" = WeakValueDictionary()
_CHOOSING = threading.Lock()


@contextmanager
def alongside(work: Callable[[], object]) -> Iterator[None]:
    """Do `work` in another thread. The block's end waits for it, and raises what it raised.

    A pool would refuse once the main thread has ended, which a job's own thread may outlive.
    """
    failures: list[Exception] = []

    def attempt() -> None:
        try:
            work()
        except Exception as failure:
            failures.append(failure)

    thread = threading.Thread(target=attempt, name="nbsql alongside", daemon=True)
    thread.start()
    try:
        yield
    finally:
        thread.join()
    if failures:
        raise failures.pop()


def turn(key: Hashable) -> threading.RLock:
    """The lock of this key, which lasts while any thread holds it or waits for it."""
    with _CHOOSING:
        return _LOCKS.setdefault(key, threading.RLock())


def _start_afresh() -> None:
    """A fork has none of the threads that held the locks."""
    global _CHOOSING
    _CHOOSING = threading.Lock()
    _LOCKS.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
