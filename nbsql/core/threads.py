"""Turns on what serves one thread at a time."""

import os
import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary

_LOCKS: "WeakValueDictionary[Hashable, threading.RLock]" = WeakValueDictionary()
_CHOOSING = threading.Lock()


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
