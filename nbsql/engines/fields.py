"""Column types that every engine understands, so that rows can travel between engines."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from nbsql.relations import Column, Family

Row = tuple[Any, ...]
Batches = Iterable[Sequence[Row]]

BATCH_ROWS = 20_000

_FAMILIES: dict[str, Family] = {
    "text": "text",
    "bigint": "integer",
    "wide integer": "integer",
    "double": "float",
    "decimal": "float",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "date",
    "timestamptz": "date",
    "time": "other",
    "blob": "other",
    "other": "other",
    "unknown": "unknown",
}

_TYPES: dict[Family, str] = {
    "text": "text",
    "integer": "bigint",
    "float": "double",
    "boolean": "boolean",
    "date": "timestamp",
    "other": "other",
    "unknown": "unknown",
}


class PortableField(NamedTuple):
    """A column with more of its type than its family. "other" and "unknown" travel as text."""

    name: str
    #: A key of _FAMILIES. A decimal with a known precision is written as in "decimal(9,2)".
    type: str

    @classmethod
    def of(cls, column: Column) -> "PortableField":
        return cls(column.name, _TYPES[column.family])

    @property
    def column(self) -> Column:
        return Column(self.name, _FAMILIES[self.type.partition("(")[0]])


def as_text(value: object) -> str:
    """Spell a value for an engine that has no type for it, or that will parse it."""
    if isinstance(value, dict | list | tuple):
        import json

        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, bytes | bytearray | memoryview):
        return value.hex()
    if isinstance(value, datetime) and value.tzinfo:
        return str(value.astimezone(UTC))
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def others_as_text(fields: Sequence[PortableField], batches: Batches) -> Batches:
    """Turn the values of columns with no common type into text."""
    loose = [field.type in ("other", "unknown") for field in fields]
    if not any(loose):
        return batches
    return (
        [
            tuple(
                as_text(value) if convert and value is not None else value
                for value, convert in zip(row, loose, strict=True)
            )
            for row in batch
        ]
        for batch in batches
    )
