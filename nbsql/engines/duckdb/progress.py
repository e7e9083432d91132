"""Waits for a DuckDB statement, which tells its progress only when asked and may ignore Ctrl-C."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from queue import SimpleQueue
from typing import TypeVar

from duckdb import DuckDBPyConnection

T = TypeVar("T")

#: Something to do, and what to call once its thread is free again.
_Job = tuple[Callable[[], None], Callable[[], None]]

_POLL_SECONDS = 0.2
#: The queues of threads that have nothing to do, by process: a forked one has lost its threads.
_IDLE: defaultdict[int, list[SimpleQueue[_Job]]] = defaultdict(list)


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

    told = False
    try:
        _hand_over((attempt, unfinished.release))
        while not unfinished.acquire(timeout=_POLL_SECONDS):
            if tell and (percent := connection.query_progress()) >= 0:
                told = True
                tell(min(percent, 100.0))
    finally:
        # Ctrl-C may come as the work is handed over. Taking the claim first keeps it from running.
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


def _hand_over(job: _Job) -> None:
    """Threads are kept, since a new one and its cold memory cost as much as a small statement."""
    try:
        jobs = _IDLE[os.getpid()].pop()
    except IndexError:
        jobs = SimpleQueue()
        threading.Thread(target=_serve, args=[jobs], name="nbsql statements", daemon=True).start()
    jobs.put(job)


def _serve(jobs: SimpleQueue[_Job]) -> None:
    while True:
        attempt, done = jobs.get()
        attempt()
        del attempt  # It holds the result and the connection, which may lock a file.
        _IDLE[os.getpid()].append(jobs)
        done()
