"""Reports how far DuckDB's current statement has come, which it tells only when asked."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_POLL_SECONDS = 0.2


@contextmanager
def polling(ask: Callable[[], float], tell: Callable[[float | None], None]) -> Iterator[None]:
    """Pass percentages on while the block runs, then None. A quick block reports nothing."""
    finished = threading.Event()

    def poll() -> None:
        told = False
        while not finished.wait(_POLL_SECONDS):
            if (percent := ask()) >= 0:
                tell(min(percent, 100.0))
                told = True
        if told:
            tell(None)

    thread = threading.Thread(target=poll, name="nbsql progress", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
