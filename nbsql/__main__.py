"""The process that runs a command: its streams, its signals and its exit."""

import io
import os
import signal
import sys

from nbsql.core import commits
from nbsql.core.errors import INTERRUPTED


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Only Python's UTF-8 mode can read an accent in an argument and still open such a path.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    _fill_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Summaries in a pipe are UTF-8, as rows are.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    # A scheduler's stop gets the same clean-up as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    commits.BEFORE.append(_ignore_stops)
    try:
        from nbsql.cli import run

        status = run()
    except KeyboardInterrupt:  # It came before the command could hear it.
        status = INTERRUPTED
    _drop_unwritten()
    sys.exit(status)


def _fill_closed_streams() -> None:
    """A file would otherwise take a closed one's number. Reading or writing rows still fails."""
    streams = (
        ("stdin", "r", os.O_WRONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    )
    for name, mode, access in streams:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def _ignore_stops() -> None:
    """A change that is being committed is seen through, so that the exit status tells of it."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)


def _drop_unwritten() -> None:
    """Python flushes once more on its way out, and a failure there would change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    main()
