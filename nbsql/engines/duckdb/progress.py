"""Waits for a DuckDB statement, which tells its progress only when asked and may ignore Ctrl-C."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from duckdb import DuckDBPyConnection

T = TypeVar("T")

_POLL_SECONDS = 0.2


def run_interruptibly(
    connection: DuckDBPyConnection,
    work: Callable[[], T],
    progress: Callable[[float | None], None] | None,
) -> T:
    """Do `work` in another thread, and report percentages, then None. Quick work reports nothing.

    DuckDB looks for signals only between tasks, and one task can be the whole of a long query.
    """
    results: list[T] = []
    failures: list[BaseException] = []
    claim = threading.Lock()

    def attempt() -> None:
        if not claim.acquire(blocking=False):
            return
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)

    thread = threading.Thread(target=attempt, name="nbsql statement", daemon=True)
    reported = False
    try:
        thread.start()
        thread.join(_POLL_SECONDS)
        while thread.is_alive():
            if progress and (percent := connection.query_progress()) >= 0:
                reported = True
                progress(min(percent, 100.0))
            thread.join(_POLL_SECONDS)
    finally:
        # Ctrl-C may come as the thread starts. Taking the claim first keeps the work from running.
        begun = not claim.acquire(blocking=False)
        # Again and again, since an interrupt that comes before the statement starts is forgotten.
        while begun and not (results or failures):
            connection.interrupt()
            time.sleep(0.01)
        if progress and reported:
            progress(None)
    if failures:
        raise failures.pop()
    return results[0]
