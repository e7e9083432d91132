"""How much an input may hold. Each limit is stated in docs/limits.md."""

from nbsql.core.errors import InputError

#: Characters.
MAX_FIELD, MAX_LINE, MAX_NAME = 16_000_000, 32_000_000, 10_000
MAX_COLUMNS = 25_000
#: Lines above the table, whether skipped by request or blank.
MAX_SKIPPED, MAX_BLANK = 1_000_000_000, 100_000
#: Levels of JSON. Python's parser gives up at about 1,000.
MAX_DEPTH = 200
MAX_SHEET_ROWS = 1_048_576


def most_sheet_cells(file_bytes: int) -> int:
    """A workbook writes once what it repeats, so a small one can stand for any amount."""
    return max(5_000_000, 20 * file_bytes)


def most_sheet_text(file_bytes: int) -> int:
    return max(200_000_000, 200 * file_bytes)


def check_columns(count: int, where: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{where}: there are more than {MAX_COLUMNS:,} columns; keep those that you need"
        )


def long_line(where: str) -> InputError:
    return InputError(
        f"{where}: a line is longer than {MAX_LINE:,} characters; put each row on its own line"
    )
