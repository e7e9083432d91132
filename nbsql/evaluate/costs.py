"""Costs as users give them: a mapping, text, or a file."""

import csv
import math
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import find_columns
from nbsql.compiler.numerals import Numerals
from nbsql.core.errors import InputError, UsageError
from nbsql.core.spec import Reading
from nbsql.engines import Engine
from nbsql.io.read.source import Source
from nbsql.model.options import label_text
from nbsql.model.schema.profiles import decimal_marks, profile
from nbsql.relations import Relation

#: (true label, predicted label, cost)
Price = tuple[str, str, float]

_COLUMNS = ("true", "predicted", "cost")
_FORM = "--costs is like yes:no=5,no:yes=1 (true:predicted=cost), or a CSV file"
#: Sums of larger costs could overflow.
_LARGEST = 1e100


def read_costs(engine: Engine, given: Any) -> list[Price]:
    if isinstance(given, Mapping):
        entries = list(_from_mapping(given))
    elif isinstance(given, PathLike) or (isinstance(given, str) and _names_a_file(given)):
        entries = _from_file(engine, Path(given))
    elif isinstance(given, str):
        entries = list(_from_text(given))
    else:
        raise UsageError(f"costs is a mapping, text or a path, not {type(given).__name__}")
    if not entries:
        raise UsageError(f"no costs were given; {_FORM}")
    return [
        (label_text(true), label_text(predicted), _number(true, predicted, cost))
        for true, predicted, cost in entries
    ]


def _names_a_file(typed: str) -> bool:
    return bool(typed.strip()) and not ("=" in typed and ":" in typed)


def _from_mapping(given: Mapping[Any, Any]) -> Iterator[tuple[Any, Any, Any]]:
    for key, value in given.items():
        if isinstance(value, Mapping):
            yield from ((key, predicted, cost) for predicted, cost in value.items())
        elif isinstance(key, tuple) and len(key) == 2:
            yield *key, value
        else:
            raise UsageError(
                "costs is like {(true, predicted): cost} or {true: {predicted: cost}}, "
                f"which {key!r}: {value!r} is not"
            )


def _from_text(typed: str) -> Iterator[tuple[str, str, str]]:
    for entry in filter(str.strip, next(csv.reader([typed.replace("\n", " ")]), [])):
        pair, equals, cost = entry.rpartition("=")
        if not equals or pair.count(":") != 1:
            raise UsageError(f"cannot read {entry.strip()!r}; {_FORM}")
        true, _, predicted = pair.partition(":")
        yield true.strip(), predicted.strip(), cost


def _from_file(engine: Engine, path: Path) -> list[tuple[Any, ...]]:
    if not path.exists():
        raise InputError(f"there is no file {str(path)!r}; {_FORM}")

    def work(source_engine: Engine, source: Relation) -> list[tuple[Any, ...]]:
        cells, columns = Cells(source_engine.dialect, Reading()), find_columns(source, _COLUMNS)
        quoted = {
            key: source_engine.dialect.identifier(column.name) for key, column in columns.items()
        }
        cost = columns["cost"]
        seen = profile(source_engine, source, cells.reading, [cost], sampled=False)[cost.name]
        mark = decimal_marks(source, [seen], {})[cost.name]
        texts = ", ".join(cells.text(quoted[key], columns[key].family) for key in _COLUMNS)
        number = Numerals(cells).number(quoted["cost"], cost.family, mark)
        return [
            (true or "", predicted or "", text if value is None else value)
            for true, predicted, text, value in source_engine.rows(
                f"select {texts}, {number} from {source.sql} as source"
            )
        ]

    return Source(path).visit(engine, work, _COLUMNS)


def _number(true: object, predicted: object, cost: Any) -> float:
    try:
        number = float(cost)
    except (TypeError, ValueError):
        number = math.nan
    if not abs(number) < _LARGEST:
        raise UsageError(f"the cost of {true}:{predicted} must be a finite number, not {cost!r}")
    return number
