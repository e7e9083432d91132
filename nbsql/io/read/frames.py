"""pandas, Polars and Arrow frames, and DuckDB relations. DuckDB reads them where they lie."""

import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from nbsql.core.errors import InputError
from nbsql.engines.duckdb.version import duckdb_before
from nbsql.io.read import mappings
from nbsql.io.read.scans import ReadContext, column_names, no_rows, quote, renamed
from nbsql.relations import Relation

if TYPE_CHECKING:
    import pandas as pd

LABEL = "the data frame"
_READ_AS_IS = re.compile(r"(?i)u?int\d+|float(32|64)|bool(ean)?|str(ing)?|(datetime|timedelta)64.*")


def _is(source: object, module: str, name: str) -> bool:
    """An instance check that imports nothing: whoever made a frame has imported its library."""
    return isinstance(source, getattr(sys.modules.get(module), name, ()))


def is_pandas(source: object) -> bool:
    return _is(source, "pandas", "DataFrame")


def is_frame(source: object) -> bool:
    if type(source).__module__.startswith("pyspark"):
        return False
    return (
        is_pandas(source)
        or _is(source, "polars", "LazyFrame")
        or _is(source, "duckdb", "DuckDBPyRelation")
        or (hasattr(type(source), "__arrow_c_stream__") and not _is_one_column(source))
    )


def _is_one_column(source: object) -> bool:
    return type(source).__name__ in ("Series", "ChunkedArray")


def relation(frame: Any, context: ReadContext, label: str = LABEL) -> Relation:
    engine, keep = context.engine, context.resources.enter_context
    if _is(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if _is(frame, "polars", "DataFrame"):
        frame = _readable_polars(frame)
    given = _given_names(frame)
    if given == []:
        if len(frame):
            raise InputError(f"{label} has no columns")
        return no_rows(column_names(context.expected, label), label)
    names = column_names(given or (), label)
    if is_pandas(frame) and (cells := _few_cells(frame)):
        return mappings.relation(dict(zip(names, cells, strict=True)), label, context)
    source: str
    if is_pandas(frame):
        source = keep(engine.register(_for_duckdb(frame)))
    elif _is(frame, "duckdb", "DuckDBPyRelation"):
        label, source = "the relation", _from_relation(frame, context)
    elif _is(frame, "pyarrow", "Table"):
        source = keep(engine.register(frame))
    elif hasattr(frame, "__len__") and not duckdb_before(2):
        # Before 2.0, DuckDB asks for the stream only once, however many scans there are.
        source = keep(engine.register(_Stream(frame)))
    else:
        source = _read_once(frame.__arrow_c_stream__(), context)
    found = engine.columns(f"select * from {source}")
    pairs = list(zip(found, names or column_names((c.name for c in found), label), strict=True))
    return Relation(
        renamed(source, ((quote(column.name), name) for column, name in pairs)),
        tuple(replace(column, name=name) for column, name in pairs),
        label,
        ordered=True,
    )


def _readable_polars(frame: Any) -> Any:
    """With the types that DuckDB refuses cast to ones that hold the same values."""
    casts = {"Null": "String", "Int128": "String", "UInt128": "String", "Float16": "Float32"}
    found = {name: casts.get(str(dtype)) for name, dtype in frame.schema.items()}
    polars = sys.modules["polars"]
    return frame.cast({name: getattr(polars, to) for name, to in found.items() if to})


def _given_names(frame: Any) -> list[object] | None:
    """The names before DuckDB sees them, since it renames a repeated one without a word."""
    if type(frame).__module__.startswith("pyarrow"):
        return list(frame.schema.names)
    return list(frame.columns) if hasattr(frame, "columns") else None


class _Stream:
    """A frame as a bare Arrow stream, which DuckDB reads without pyarrow."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def _read_once(stream: Any, context: ReadContext) -> str:
    with context.engine.register(stream) as name:
        return context.resources.enter_context(context.engine.temporary(f"select * from {name}"))


def _from_relation(relation: Any, context: ReadContext) -> str:
    try:
        return _read_once(relation, context)
    except InputError as error:
        if "connection" not in str(error).lower():
            raise
    # It belongs to another connection, which runs it and sends the rows over.
    return _read_once(relation.__arrow_c_stream__(), context)


def _few_cells(frame: "pd.DataFrame") -> list[list[object]] | None:
    """The columns of a frame small and plain enough for VALUES, which saves registering it."""
    if not 0 < frame.size <= mappings.most_cells():
        return None
    dtypes = [dtype.name for dtype in frame.dtypes]
    if not {"int64", "float64", "bool", "str"}.issuperset(dtypes):
        return None
    columns: list[list[object]] = frame.to_numpy(dtype=object).T.tolist()
    # With no value in it, a column of numbers would be taken for text.
    typed = (d != "float64" or any(v == v for v in c) for d, c in zip(dtypes, columns, strict=True))
    return columns if all(typed) else None


def _for_duckdb(frame: "pd.DataFrame") -> "pd.DataFrame":
    """The same values, in columns whose type DuckDB need not guess from a sample."""
    import pandas as pd

    if duckdb_before(2, 0, 1):
        # These refuse the view frame[::-1], and some take the gaps of frame[::2] from other rows.
        frame = frame.copy()
        for _, values in frame.items():
            if pd.api.types.is_object_dtype(values) or values.dtype == pd.StringDtype("python"):
                mappings.check_text(values.to_numpy())
    changed = {
        position: _settled(frame.iloc[:, position])
        for position, dtype in enumerate(frame.dtypes)
        if not _READ_AS_IS.fullmatch(dtype.name)
    }
    if changed or not all(isinstance(name, str) for name in frame.columns):
        frame = frame.copy(deep=False)
        frame.columns = pd.Index([f"f{position}" for position in range(frame.shape[1])])
        for position, values in changed.items():
            frame.isetitem(position, values.array)
    return frame


def _settled(values: "pd.Series[Any]") -> "pd.Series[Any]":
    import pandas as pd

    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = values.dtype.categories
        if len(levels) and levels.inferred_type == "string":
            return values
    plain = getattr(values.dtype, "categories", values).dtype
    if getattr(plain, "numpy_dtype", plain) == "float32":
        # Widened to a double, the level 0.1 would be spelled 0.10000000149011612.
        return values.astype("float32")
    if values.dtype != object:
        values = values.astype(object)
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind == "string" and isinstance(values.iloc[0], str):
        return values
    cells = [mappings.plain(value) for value in values]
    kinds = {type(cell) for cell in cells if cell is not None}
    dtype = {frozenset({bool}): "boolean", frozenset({int}): "Int64"}.get(frozenset(kinds))
    if float in kinds and kinds <= {int, float}:
        dtype = "float64"
    if kind in ("date", "datetime", "time", "bytes"):
        return values.where(values.notna(), None)
    if dtype and all(type(cell) is not int or abs(cell) < 2**63 for cell in cells):
        return pd.Series(cells, dtype=dtype)
    return pd.Series(list(map(mappings.as_text, cells)), dtype="string")
