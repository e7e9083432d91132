"""Rows given as Python mappings. They become VALUES, which needs no pandas and no scan."""

import datetime as dt
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from nbsql.core.errors import InputError
from nbsql.dialects import DUCKDB
from nbsql.io.read.scans import ReadContext, column_names, literal, no_rows, quote
from nbsql.relations import Column, Family, Relation, name_key

_FAMILIES: dict[type, Family] = {str: "text", bool: "boolean", int: "integer", float: "float"}


def most_cells() -> int:
    """Past this many, parsing VALUES takes longer than a frame does, import and all."""
    return 400 if "pandas" in sys.modules else 20_000


def by_column(rows: Sequence[Mapping[Any, object]], label: str) -> dict[str, list[object]]:
    """Each column's values. A key that a row lacks is missing there."""
    columns: dict[str, tuple[str, list[object]]] = {}
    targets: dict[tuple[object, ...], list[list[object]]] = {}
    for position, row in enumerate(rows):
        if (keys := tuple(row)) not in targets:
            targets[keys] = [
                columns.setdefault(name_key(name), (name, [None] * len(rows)))[1]
                for name in column_names(keys, label)
            ]
        for values, value in zip(targets[keys], row.values(), strict=True):
            values[position] = value
    return dict(columns.values())


def relation(columns: dict[str, list[object]], label: str, context: ReadContext) -> Relation:
    if not columns:
        return no_rows(column_names(context.expected, label), label)
    families, cells = zip(*map(_literals, columns.values()), strict=True)
    rows = ", ".join(f"({', '.join(row)})" for row in zip(*cells, strict=True))
    sql = f"(select * from (values {rows}) as given({', '.join(map(quote, columns))}))"
    return Relation(sql, tuple(map(Column, columns, families)), label, ordered=True)


def plain(value: object) -> object:
    """A value as one of Python's own types, and every kind of missing value as None."""
    if type(value) in (str, int, bool):
        return value
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if numpy and isinstance(value, numpy.datetime64):
        return value.astype("datetime64[us]").item()
    if numpy and isinstance(value, numpy.bool_ | numpy.str_):
        return value.item()
    if isinstance(value, Integral) or (isinstance(value, Decimal) and value.same_quantum(1)):
        return int(value)
    if isinstance(value, Decimal) and value.is_finite() and Decimal(repr(float(value))) != value:
        return str(value)  # A double would round it.
    if isinstance(value, Real | Decimal):
        return None if value != value else float(value)
    return value


def as_text(value: object) -> str | None:
    """A plain value, spelled as DuckDB would cast it."""
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_text(values: Iterable[object]) -> None:
    """UnicodeEncodeError at a lone surrogate, which would end a DuckDB 1.4 and its models."""
    for value in values:
        if isinstance(value, str) and not value.isascii():
            value.encode()


def _literals(given: list[object]) -> tuple[Family, list[str]]:
    check_text(given)
    values = list(map(plain, given))
    kinds = {type(value) for value in values if value is not None}
    if int in kinds and any(type(value) is int and abs(value) >= 2**63 for value in values):
        kinds = {str}
    if kinds == {int, float}:
        kinds, values = {float}, [float(v) if type(v) is int else v for v in values]
    if kinds and all(issubclass(kind, dt.date) for kind in kinds):
        zoned = {bool(getattr(value, "tzinfo", None)) for value in values if value is not None}
        name = "date" if kinds == {dt.date} else "timestamptz" if all(zoned) else "timestamp"
        if len(zoned) == 1:
            return "date", [f"cast({literal(as_text(value))} as {name})" for value in values]
    family = _FAMILIES.get(kinds.pop(), "text") if len(kinds) == 1 else "text"
    cells: list[str] = [literal(as_text(v) if family == "text" else v) for v in values]
    if family == "float" and all(type(value).__name__ == "float32" for value in given):
        # As in a frame. Widened, the level 0.7 would be spelled 0.699999988079071.
        return family, [f"cast({cell} as float)" for cell in cells]
    if values[0] is None or family == "integer":
        cells[0] = DUCKDB.cast(cells[0], family)
    return family, cells


def refuse_columns_as_values(row: Mapping[Any, object]) -> None:
    if row and all(isinstance(v, list | tuple) or getattr(v, "ndim", 0) for v in row.values()):
        raise InputError(
            "a mapping is one row, but this one holds lists; pass pandas.DataFrame(mapping)"
        )
