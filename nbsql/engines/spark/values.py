"""Types and values on their way into Spark, through Arrow, and out of it."""

import re
from collections.abc import Sequence
from datetime import UTC
from typing import Any

import pyarrow

from nbsql.engines.fields import Batches, PortableField, Row, as_text

_PORTABLE = {
    **dict.fromkeys(["string", "varchar", "char"], "text"),
    **dict.fromkeys(["tinyint", "smallint", "int", "bigint"], "bigint"),
    **dict.fromkeys(["float", "double"], "double"),
    **{name: name for name in ["boolean", "date"]},
    "timestamp_ntz": "timestamp",
    "timestamp": "timestamptz",
    "binary": "blob",
    "void": "unknown",
}

_ARROW = {
    "bigint": pyarrow.int64(),
    "double": pyarrow.float64(),
    "boolean": pyarrow.bool_(),
    "blob": pyarrow.binary(),
}

_RESHAPED = ("array", "binary", "map", "struct", "timestamp")


def portable_type(spark_type: str) -> str:
    kind = re.split(r"[( ]", spark_type)[0]
    return spark_type if kind == "decimal" else _PORTABLE.get(kind, "other")


def to_arrow(fields: Sequence[PortableField], batches: Batches) -> Any:
    """A table of the columns c0, c1 and so on. Types that Arrow would convert go as text."""
    schema = pyarrow.schema(
        (f"c{at}", _ARROW.get(field.type, pyarrow.string())) for at, field in enumerate(fields)
    )
    parts = [_record_batch(fields, batch, schema) for batch in batches if batch]
    return pyarrow.Table.from_batches(parts, schema)


def _record_batch(fields: Sequence[PortableField], batch: Sequence[Row], schema: Any) -> Any:
    arrays = []
    for field, values in zip(fields, zip(*batch, strict=True), strict=True):
        if field.type == "text":
            arrays.append(pyarrow.array(values, pyarrow.string()))
        elif field.type in _ARROW:  # SQLite's booleans and some of its doubles are integers.
            arrays.append(pyarrow.array(values).cast(_ARROW[field.type]))
        else:
            spelled = [None if value is None else as_text(value) for value in values]
            arrays.append(pyarrow.array(spelled, pyarrow.string()))
    return pyarrow.record_batch(arrays, schema=schema)


def from_rows(batch: Sequence[Any], schema: Any) -> list[Row]:
    """PySpark's rows, with their values as Arrow would give them."""
    columns = (
        [_as_from_arrow(value, of) for value in values] if of.typeName() in _RESHAPED else values
        for values, field in zip(zip(*batch, strict=True), schema, strict=True)
        for of in [field.dataType]
    )
    return list(zip(*columns, strict=True))


def _as_from_arrow(value: Any, of: Any) -> Any:
    """PySpark's rows have classes of their own, and give a moment as a local time with no zone."""
    match None if value is None else of.typeName():
        case "timestamp":
            return value.astimezone(UTC)
        case "binary":
            return bytes(value)
        case "array":
            return [_as_from_arrow(each, of.elementType) for each in value]
        case "map":
            return [
                (_as_from_arrow(key, of.keyType), _as_from_arrow(each, of.valueType))
                for key, each in value.items()
            ]
        case "struct":
            return {field.name: _as_from_arrow(value[field.name], field.dataType) for field in of}
    return value
