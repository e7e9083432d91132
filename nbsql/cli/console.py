"""Standard error for notes, warnings and progress. Standard output for results."""

import json
import logging
import math
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from nbsql.cli.show_sql import Transcript
from nbsql.core.errors import DataWarning, InputError
from nbsql.core.notices import NOTES, STATEMENTS
from nbsql.dialects.terminal import CODES, visible

_BAR_WIDTH = 30


def plain(value: object) -> str:
    """On one line, and with nothing in it that a terminal would obey."""
    return "" if value is None else visible(str(value)).replace("\n", r"\n").replace("\t", r"\t")


def tell(what: str, message: str) -> None:
    print(f"{what}: {plain(message)}", file=sys.stderr)


def say(line: str = "") -> None:
    print(plain(line))


def print_json(value: object) -> None:
    text = json.dumps(_finite(value), indent=2, ensure_ascii=False, default=str)
    # JSON itself escapes only the codes below the space.
    print(CODES.sub(lambda code: f"\\u{ord(code[0]):04x}", text))


def print_sql(text: str) -> None:
    """For a program to run, so it is printed exactly or not at all."""
    # A name's line break may well be CR LF, which does no harm.
    if code := CODES.search(text.replace("\r\n", "")):
        raise InputError(
            f"a name holds the control character {code[0]!r}, which this dialect cannot escape; "
            "write the SQL to a file with --out"
        )
    # As bytes, so that neither the locale nor line ends change a value.
    sys.stdout.buffer.write(text.encode())


def print_table(
    header: Sequence[object], rows: Iterable[Sequence[object]], *, left: Iterable[int] = (0,)
) -> None:
    """Columns are aligned to the right, but for those in `left`."""
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    lefts = set(left)
    for line in lines:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [c + gaps[i] if i in lefts else gaps[i] + c for i, c in enumerate(line)]
        print("  ".join(cells).rstrip())


def progress(percent: float | None) -> None:
    """Draw a bar for a long statement, and wipe it when the statement ends."""
    bar = ""
    if percent is not None:
        filled = round(_BAR_WIDTH * percent / 100)
        bar = f"[{'#' * filled:{_BAR_WIDTH}}] {percent:3.0f}%"
    print(f"\r\x1b[K{bar}", end="", file=sys.stderr, flush=True)


def show_sql() -> None:
    STATEMENTS.setLevel(logging.DEBUG)


@contextmanager
def notices() -> Iterator[None]:
    """Print what the library has to say while the block runs."""
    handler, level = _Handler(), NOTES.level
    NOTES.addHandler(handler)
    NOTES.setLevel(logging.INFO)
    with warnings.catch_warnings():
        warnings.simplefilter("always", DataWarning)
        warnings.showwarning = lambda message, *_, **__: tell("warning", str(message))
        try:
            yield
        finally:
            NOTES.removeHandler(handler)
            NOTES.setLevel(level)
            STATEMENTS.setLevel(logging.NOTSET)


class _Handler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._transcript = Transcript()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == STATEMENTS.name:
            entry = self._transcript.entry(plain(vars(record)["purpose"]), record.getMessage())
            print(visible(entry), file=sys.stderr)
        else:
            tell("note", record.getMessage())


def _width(text: str) -> int:
    """In a terminal's cells, of which a character beyond ASCII may fill two or none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
