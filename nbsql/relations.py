"""Rows that an engine can select from, wherever they came from."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from nbsql.core.related import Related

# "float" is any number with a fraction, decimals too. "unknown" is for SQL written ahead of its
# input, as macros and exports are, and for a column that its engine gives no type.
Family = Literal["text", "integer", "float", "boolean", "date", "other", "unknown"]

#: SQL cannot tell the columns b and B apart, so the second is called B~2.
TWIN = "~"


class Percentage(float):
    """A workbook's cell that holds 0.1065 and shows 10.65%."""


@dataclass(frozen=True)
class Column:
    name: str
    family: Family
    #: The types that its cells had in a workbook, before they were read as text.
    cell_types: frozenset[type] = field(default=frozenset(), compare=False)

    @property
    def spelt(self) -> str:
        """Its name in the source, without the mark that sets it apart from a twin."""
        return re.sub(rf"{TWIN}\d+$", "", self.name)


@dataclass(frozen=True)
class Relation:
    #: What follows FROM, without an alias: a quoted name or a SELECT in parentheses.
    sql: str
    columns: tuple[Column, ...]
    #: What messages call it: a file's path, "table customers", "the data frame".
    label: str
    #: The format has no types, so `1` may be a number although its column is text.
    untyped: bool = False
    #: Each scan parses a file or runs a user's query again, so it should be scanned once.
    costly: bool = False
    #: No other client changes the rows between scans, as one might a table's.
    stable: bool = False
    #: It can still be read after the work that it was opened for.
    lasting: bool = False
    #: It has a model's derived inputs as columns or, as a related table, its keys and moments.
    derived: bool = False
    #: The rows have an order that results must keep, as a file's and a data frame's do.
    ordered: bool = False
    #: The same rows with their number, from 1, as nbsql_number, where the format stores it.
    numbered: str | None = None
    #: The decimal mark of numbers written as text, where the user or the format settles it.
    decimal: str | None = None
    #: The mark that usually goes with its delimiter, which is a reason to doubt the other.
    likely_decimal: str | None = None
    #: The user's --date-format, and the tables that the user relates to these rows.
    date_format: str | None = None
    related: tuple[Related, ...] = ()
    #: What was assumed in reading it, as short phrases: "separated by ';'".
    assumed: tuple[str, ...] = ()
    #: The files behind it, which no output may overwrite.
    paths: tuple[Path, ...] = ()
    #: Where the user finds the nth row (from 1). Called only to word an error, so it may be slow.
    locate: Callable[[int], str] = "row {}".format

    def copied(self, table: str) -> "Relation":
        """Its rows in a table, which is cheap to scan and has none of a file's short cuts."""
        return replace(self, sql=table, costly=False, stable=True, numbered=None)


def name_key(name: str) -> str:
    """Names are the same whatever their letter case, surrounding spaces or spelling of accents."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
