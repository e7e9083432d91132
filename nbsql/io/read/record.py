"""A row's cells as text, and where it stands in its file or sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from nbsql.dialects.duckdb import SPACES


class Record(NamedTuple):
    line: int
    cells: list[str]
    last_line: int


def is_blank(cells: Sequence[str]) -> bool:
    # One empty cell was written as "", which is how a file of one column keeps a missing value.
    return not "".join(cells).strip(SPACES) and cells != [""]
