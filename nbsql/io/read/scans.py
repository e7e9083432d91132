"""What every reader is given, and what it gives back."""

import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from nbsql.core.errors import InputError
from nbsql.dialects import DUCKDB
from nbsql.dialects.duckdb import SPACES
from nbsql.engines import LocalEngine
from nbsql.io.read.limits import MAX_NAME, check_columns
from nbsql.io.read.options import ReadOptions
from nbsql.relations import TWIN, Column, Relation, name_key

quote, literal = DUCKDB.identifier, DUCKDB.literal

#: How the name starts of a column that holds data under no name. Its position follows, from 1.
UNNAMED = "unnamed_"
#: The error with which a scan fails where it has assumed too much.
SURPRISE = "nbsql: this row needs a closer look"


class ParseMode(IntEnum):
    """How much a scan assumes. One that meets a surprise fails, and the next is tried."""

    OPTIMISTIC = 0  # the whole file is like its first and last lines
    SKIP_EMPTY = 1  # any row may be empty
    VALIDATED = 2  # Python reads every line first


Scan = Callable[[ParseMode], Relation]


@dataclass
class ReadContext:
    options: ReadOptions
    engine: LocalEngine
    #: Names that the caller will look for.
    expected: Sequence[str]
    #: Holds scratch files and registered frames until the work is done.
    resources: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(map(name_key, self.expected))

    @cached_property
    def in_transaction(self) -> bool:
        """A failed scan would abort an open transaction, so there is then no second attempt."""
        return self.engine.in_transaction()

    @cached_property
    def _scratch(self) -> Path:
        return Path(self.resources.enter_context(self.engine.scratch()))

    def scratch_file(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch)) / "rows"


def path_literal(path: Path) -> str:
    """DuckDB takes every path as a pattern, and expands a leading ~."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", path.absolute().as_posix()))


def column_names(given: Iterable[object], where: str) -> list[str]:
    """Trim names, name the unnamed, mark those that differ only in case, and refuse a repeat."""
    names = [
        str(name).strip(SPACES + "\ufeff") or f"{UNNAMED}{position}"
        for position, name in enumerate(given, 1)
    ]
    check_columns(len(names), where)
    positions: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        if len(name) > MAX_NAME:
            raise InputError(
                f"{where}: the name of column {position} is longer than {MAX_NAME:,} characters; "
                "shorten it"
            )
        if (
            first := positions.setdefault(unicodedata.normalize("NFC", name), position)
        ) != position:
            raise InputError(
                f"{where}: columns {first} and {position} are both named {name!r}; rename one"
            )
    # By spelling and not by position, so that a file with its columns in another order agrees.
    twins: dict[str, list[str]] = {}
    for name in sorted(names, reverse=True):
        twins.setdefault(name_key(name), []).append(name)
    marked = {
        name: f"{name}{TWIN}{rank}"
        for spellings in twins.values()
        for rank, name in enumerate(spellings[1:], 2)
    }
    return column_names((marked.get(name, name) for name in names), where) if marked else names


def twins_note(columns: Sequence[Column]) -> tuple[str, ...]:
    marked = [column for column in columns if TWIN in column.name and column.spelt != column.name]
    keys = {name_key(column.name) for column in columns} if marked else set()
    return tuple(f"{c.spelt!r} is called {c.name!r}" for c in marked if name_key(c.spelt) in keys)


def renamed(source: str, names: Iterable[tuple[str, str]], where: str = "") -> str:
    """Select each (expression, name) from a source, in the form of `Relation.sql`."""
    items = ", ".join(f"{expression} as {quote(name)}" for expression, name in names)
    return f"(select {items} from {source}{where and f' where {where}'})"


def no_rows(names: Sequence[str], label: str) -> Relation:
    """What stands for an input so empty that it has no header."""
    if not names:
        raise InputError(f"{label} is empty: it has no columns and no rows")
    sql = renamed("(select 1)", (("cast(null as varchar)", name) for name in names), "false")
    columns = tuple(Column(name, "text") for name in names)
    return Relation(sql, columns, label, untyped=True, ordered=True)
