"""Waiting for other writers, and for other threads."""

import math
import os
import threading
from collections.abc import Hashable
from contextlib import suppress
from weakref import WeakValueDictionary

from nbsql.core.errors import UsageError

_LOCKS: "WeakValueDictionary[Hashable, threading.RLock]" = WeakValueDictionary()
_GUARD = threading.Lock()


def thread_lock(key: Hashable) -> threading.RLock:
    """The lock of this key, which lasts while any thread holds it or waits for it."""
    with _GUARD:
        return _LOCKS.setdefault(key, threading.RLock())


def reset_thread_locks() -> None:
    global _GUARD
    _GUARD = threading.Lock()
    _LOCKS.clear()


def lock_timeout() -> float:
    """How many seconds to wait for another writer."""
    typed = os.environ.get("NBSQL_LOCK_TIMEOUT") or "30"
    with suppress(ValueError):
        if 0 <= (seconds := float(typed)) < math.inf:
            return seconds
    raise UsageError(f"NBSQL_LOCK_TIMEOUT must be a number of seconds, not {typed!r}")


def still_locked(label: str, holder: str = "another writer") -> str:
    return (
        f"{label} is still locked by {holder} after {lock_timeout():g} s; "
        "try again, or raise NBSQL_LOCK_TIMEOUT"
    )
