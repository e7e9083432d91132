"""Rows in memory: frames, DuckDB relations and mappings."""

import datetime as dt
import subprocess
import sys
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import nbsql
from nbsql.io import read as reader

DAY = dt.date(2024, 1, 2)
COLUMNS = {" y ": ["a", None, "b"], "n": [1, 2, 3], "x": [0.5, None, 2.0]}
SELECT = "from (values ('a', 1, 5e-1), (null, 2, null), ('b', 3, 2e0)) t(\" y \", n, x)"
SOURCES = {
    "pandas": lambda duck: pd.DataFrame(COLUMNS, index=[9, 9, 1]),
    "pandas objects": lambda duck: pd.DataFrame(COLUMNS, dtype=object),
    "pandas nullable": lambda duck: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas on arrow": lambda duck: pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas reversed": lambda duck: pd.DataFrame(COLUMNS)[::-1].copy()[::-1],
    "polars": lambda duck: pl.DataFrame(COLUMNS),
    "polars lazy": lambda duck: pl.LazyFrame(COLUMNS),
    "arrow": lambda duck: pa.table(COLUMNS),
    "arrow batch": lambda duck: pa.record_batch(COLUMNS),
    "arrow reader": lambda duck: pa.table(COLUMNS).to_reader(),
    "own relation": lambda duck: duck.connection.sql(SELECT),
    "other relation": lambda duck: duckdb.sql(SELECT),
    "mappings": lambda duck: pa.table(COLUMNS).to_pylist(),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_gives_the_same_rows_at_every_scan(duck, kind):
    def work(relation):
        return relation, [duck.rows(f"select * from {relation.sql}") for _ in range(2)]

    relation, scans = reader.read(SOURCES[kind](duck), reader.ReadOptions(), duck, work)
    columns = [(column.name, column.family) for column in relation.columns]
    assert columns == [("y", "text"), ("n", "integer"), ("x", "float")]
    assert scans == [[("a", 1, 0.5), (None, 2, None), ("b", 3, 2.0)]] * 2
    assert relation.ordered and not relation.untyped
    assert duck.rows("show tables") == []


@pytest.mark.parametrize("step", [2, -1])
def test_a_view_of_a_frame_keeps_its_own_gaps(duck, step):
    rows = [(None, None, None) if n < 4 else (n, n / 2, n > 7) for n in range(12)]
    frame = pd.DataFrame(rows, dtype=object).astype({0: "Int64", 1: "Float64", 2: "boolean"})

    def work(relation):
        return duck.rows(f"select * from {relation.sql}")

    assert reader.read(frame[::step], reader.ReadOptions(), duck, work) == rows[::step]


VALUES = {
    "mixed": ([1, "a", 2.5, True], "text", ["1", "a", "2.5", "true"]),
    "missing": (["a", np.nan, pd.NA, pd.NaT, None], "text", ["a", None, None, None, None]),
    "missing first": ([np.nan, "a"], "text", [None, "a"]),
    "all missing": ([None, None], "text", [None, None]),
    "flags": ([np.nan, True, np.False_], "boolean", [None, True, False]),
    "integers": ([None, np.int8(1), 2**62 + 1], "integer", [None, 1, 2**62 + 1]),
    "huge": ([1, 2**70 + 1], "text", ["1", str(2**70 + 1)]),
    "numbers": ([1, 0.1, np.float32(0.5), -np.inf], "float", [1, 0.1, 0.5, -np.inf]),
    "dates": ([None, DAY], "date", [None, DAY]),
    "sql": (["d'Or", "'); --", "a\0b", "\\"], "text", ["d'Or", "'); --", "a\0b", "\\"]),
}


@pytest.mark.parametrize("form", ["frame", "mappings"])
@pytest.mark.parametrize("kind", VALUES)
def test_python_objects(read, form, kind):
    given, family, wanted = VALUES[kind]
    rows = [{"v": value} for value in given]
    table = read(
        rows if form == "mappings" else pd.DataFrame({"v": pd.Series(given, dtype=object)})
    )
    assert (table.families, table.rows) == ([family], [(value,) for value in wanted])


@pytest.mark.parametrize(("early", "late"), [(1, 10.6), (None, "a"), (Decimal(1), Decimal("1.25"))])
def test_a_late_object_is_not_forced_into_the_type_of_early_ones(read, early, late):
    values = [early] * 30_001 + [late, early]
    assert read(pd.DataFrame({"v": pd.Series(values, dtype=object)})).rows[-2] == (late,)
    assert read([{"v": value} for value in values]).rows[-2] == (late,)


@pytest.mark.parametrize("count", [1, 1000])
@pytest.mark.parametrize("x", [0.1, np.nan])
def test_a_frame_reads_alike_whatever_its_size(read, count, x):
    frame = pd.DataFrame({"n": [2**62 + 1] * count, "x": x, "ok": True, "t": "a"})
    table = read(frame)
    assert table.families == ["integer", "float", "boolean", "text"]
    assert table.rows == [(2**62 + 1, x if x == x else None, True, "a")] * count


def test_unusual_pandas_types(read):
    frame = pd.DataFrame(
        {
            0: pd.Categorical(["a", None]),
            1: pd.Categorical([10, None]),
            2: pd.cut([1, np.nan], [0, 2]),
            3: pd.to_datetime([DAY, None]),
            4: pd.array([0.5, None], dtype="float16"),
            5: pd.PeriodIndex(["2024-01", None], freq="M"),
            6: pd.arrays.SparseArray([1, 0]),
        }
    )
    before = frame.copy()
    table = read(frame)
    assert table.names == list("0123456")
    assert table.rows == [
        ("a", 10, "(0, 2]", dt.datetime(2024, 1, 2), 0.5, "2024-01", 1),
        (*[None] * 6, 0),
    ]
    pd.testing.assert_frame_equal(frame, before)


def test_empty_frames_and_lists(read):
    assert read(pd.DataFrame(columns=["a", "b"])).families == ["text", "text"]
    for empty in (pd.DataFrame(), [], pl.DataFrame(schema={"a": pl.String})):
        table = read(empty, ["a"])
        assert (table.names, table.rows) == (["a"], [])


def test_an_empty_mapping_is_not_taken_for_no_rows(refusal):
    assert "has no columns" in refusal({}, expected=["a", "b"])


def test_repeated_names(refusal):
    for source in (
        pd.DataFrame([[1, 2]], columns=["a", "a"]),
        pa.table([[1], [2]], names=["a", "a"]),
        pl.DataFrame({" a": [1], "a": [2]}),
        {"a ": 1, "a": 2},
    ):
        assert "columns 1 and 2 are both named 'a'" in refusal(source)


def test_mappings_match_keys_by_name(read, refusal):
    assert read([{"a": 1, "b": "x"}, {"B": "y"}]).rows == [(1, "x"), (None, "y")]
    assert "pandas.DataFrame(mapping)" in refusal({"a": [1, 2], "b": [3, 4]})


def test_a_mapping_needs_no_pandas_and_polars_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
from nbsql import engines
from nbsql.io import read as reader
engine = engines.connect(None, write=True)
def rows(source):
    work = lambda relation: engine.rows(f"select * from {relation.sql} where a = 'x'")
    return reader.read(source, reader.ReadOptions(), engine, work)
print(rows({"a": "x"}), "pandas" in sys.modules)
import duckdb, polars
print(rows(polars.DataFrame({"a": ["x", "y"]})), rows(duckdb.sql("select unnest(['x', 'y']) a")))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[('x',)] False\n[('x',)] [('x',)]\n", done.stderr


def test_unusual_polars_types(read):
    frame = pl.DataFrame(
        {
            "none": [None, None],
            "wide": pl.Series([-(2**100), None], dtype=pl.Int128),
            "unsigned": pl.Series([2**127, None], dtype=pl.UInt128),
            "half": pl.Series([0.5, None], dtype=pl.Float16),
        }
    )
    assert read(frame).rows == [(None, str(-(2**100)), str(2**127), 0.5), (None,) * 4]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.float32(0.7), "0.7"),
        (pd.Timestamp("2024-01-02 10:00", tz="Europe/Paris"), "2024-01-02 09:00:00+00"),
    ],
)
def test_a_value_is_spelt_alike_in_a_mapping_and_a_frame(duck, value, text):
    def spelt(relation):
        return duck.rows(f"select cast(x as varchar) from {relation.sql}")

    duck.execute("set timezone = 'UTC'")
    for source in ({"x": value}, pd.DataFrame({"x": [value]})):
        assert reader.read(source, reader.ReadOptions(), duck, spelt) == [(text,)]


@pytest.mark.parametrize("count", [1, 1000])
def test_text_that_was_never_decoded_is_named(refusal, count):
    texts = [b"caf\xe9".decode(errors="surrogateescape")] * count
    for source in ([{"v": t} for t in texts], pd.DataFrame({"v": pd.Series(texts, dtype=object)})):
        assert r"'caf\udce9' has bytes that were never decoded" in refusal(source)


def test_a_list_of_tuples_is_told_what_to_hold(refusal):
    assert "must hold mappings, not a tuple" in refusal([{"a": 1}, (2,)])


@pytest.mark.parametrize("rows", [2, 500])
def test_a_long_decimal_in_a_list_of_dicts_keeps_its_digits(rows):
    model = nbsql.train([{"x": x, "y": x > 2} for x in (1.0, 2.0, 3.0, 4.0)], "y")
    long = Decimal("3.1234567890123456789012")
    scores = model.predict([{"x": Decimal("1.5")}, *[{"x": long}] * (rows - 1)])
    assert [Decimal(each) for each in scores.x[:2]] == [Decimal("1.5"), long]
    assert list(scores.prediction[:2]) == [False, True]
