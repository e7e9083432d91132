"""The process that runs a command: its encodings, its signals and its exit."""

import gc
import io
import os
import signal
import sys

from nbsql.errors import INTERRUPTED


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Only Python's UTF-8 mode can read an accent in an argument and still open such a path.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Summaries in a pipe are UTF-8, as rows are.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    # Imports and exit make many objects and no garbage, so looking for some is wasted there.
    gc.set_threshold(300_000)
    # A statement that ends while another thread runs Python would otherwise wait 5 ms to be heard.
    sys.setswitchinterval(0.0003)
    # A scheduler's stop gets the same clean-up as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from nbsql.cli import run

        status = run()
    except KeyboardInterrupt:  # It came before the command could hear it.
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
