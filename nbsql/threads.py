"""Work that goes on beside the caller's."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
