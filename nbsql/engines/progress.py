"""Waits for a DuckDB statement, which tells its progress only when asked and may ignore Ctrl-C."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from duckdb import DuckDBPyConnection

T = TypeVar("T")

_POLL_SECONDS = 0.2


def watched(
    connection: DuckDBPyConnection,
    work: Callable[[], T],
    tell: Callable[[float | None], None] | None,
) -> T:
    """Do `work` in another thread, and pass on percentages, then None. Quick work tells nothing.

    DuckDB looks for signals only between tasks, and one task can be the whole of a long query.
    """
    results: list[T] = []
    failures: list[BaseException] = []
    # Bare locks, since Ctrl-C can land between the steps of an Event and leave it stuck.
    claim, unfinished = threading.Lock(), threading.Lock()
    unfinished.acquire()

    def attempt() -> None:
        if not claim.acquire(blocking=False):
            return
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        finally:
            unfinished.release()

    worker = threading.Thread(target=attempt, name="nbsql statement", daemon=True)
    told = False
    try:
        worker.start()
        while not unfinished.acquire(timeout=_POLL_SECONDS):
            if tell and (percent := connection.query_progress()) >= 0:
                told = True
                tell(min(percent, 100.0))
    finally:
        # Ctrl-C may come as the thread starts. Taking the claim first keeps it from the work.
        begun = not claim.acquire(blocking=False)
        # Again and again, since an interrupt that comes before the statement starts is forgotten.
        while begun and not (results or failures):
            connection.interrupt()
            time.sleep(0.01)
        if tell and told:
            tell(None)
    if failures:
        raise failures.pop()
    return results[0]
