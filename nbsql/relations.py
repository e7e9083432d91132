"""Rows that an engine can select from, wherever they came from."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

# "float" is any number with a fraction, decimals too. "unknown" is for SQL written ahead of its
# input, as macros and exports are, and for a column that its engine gives no type.
Family = Literal["text", "integer", "float", "boolean", "date", "other", "unknown"]
Ask = Callable[[str], list[tuple[Any, ...]]]


@dataclass(frozen=True)
class Column:
    name: str
    family: Family
    #: Text that is held as an enum's codes, which have no collation and are quick to group.
    coded: bool = False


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
    #: The rows are known to be so few that setting a query up costs more than running it.
    few: bool = False
    #: Its texts usually come as a dictionary of the different ones, as Parquet's do.
    dictionaries: bool = False
    #: Set for a file that is read by column, and is not `few`. Given a way to run a query, it finds
    #: the columns that promise a short cut: texts of few levels, and numbers with no NaN. Each
    #: comes with the most levels that any part of the file has, if the file tells.
    promising: Callable[[Ask], Mapping[str, int | None]] | None = None
    #: The rows have an order that results must keep, as a file's and a data frame's do.
    ordered: bool = False
    #: The same rows with their place, from 1, as nbsql_number, where the format stores it.
    numbered: str | None = None
    #: Given columns of numbers and a column of labels, the same rows in types that count faster.
    #: Its scan fails at a cell that does not fit, and the work then starts again without this.
    typed: Callable[[Collection[str], str], "Relation"] | None = None
    #: The given columns if the format shows that all are free of NaN and infinity, or else none.
    finite: Callable[[Collection[str], Ask], Collection[str]] = lambda _columns, _ask: ()
    #: The decimal mark of numbers written as text, where the user or the format settles it.
    decimal: str | None = None
    #: The mark that usually goes with its delimiter, which is a reason to doubt the other.
    likely_decimal: str | None = None
    #: What was assumed in reading it, as short phrases: "separated by ';'".
    assumed: tuple[str, ...] = ()
    #: The files behind it, which no output may overwrite.
    paths: tuple[Path, ...] = ()
    #: Where the user finds the nth row (from 1). Called only to word an error, so it may be slow.
    locate: Callable[[int], str] = "row {}".format

    def copied(self, table: str) -> "Relation":
        """Its rows in a table, which is cheap to scan and has none of a file's short cuts."""
        return replace(
            self,
            sql=table,
            costly=False,
            dictionaries=False,
            promising=None,
            numbered=None,
            typed=None,
        )


def could_be_enum(texts: Collection[str], most: int) -> bool:
    return 1 < len(texts) <= most and all(map(str.isprintable, texts))


def likely_complete(seen: Mapping[str, int], most: int) -> bool:
    """Whether the texts of a column's first rows, with their tallies, could serve as its enum."""
    # A lone text suggests a sorted file, and one that is seen once suggests that more follow.
    return could_be_enum(seen, most) and min(seen.values()) > 1


def name_key(name: str) -> str:
    """Names are the same whatever their letter case, surrounding spaces or spelling of accents."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
