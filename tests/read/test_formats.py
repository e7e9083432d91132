"""Parquet, JSON Lines, workbooks, patterns, and what is taken for a file."""

import datetime as dt
import gzip
import io
import os
import sys
import threading
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from nbsql.core.errors import UsageError
from nbsql.io import read as reader


def parquet(**columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


def workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return stream.getvalue()


def test_parquet_keeps_types_and_ignores_its_folder(read, save):
    table = read(save(parquet(**{" y ": ["a"], "n": [1], "x": [0.5]}), "y=b/a[1].PARQUET"))
    assert (table.names, table.rows) == (["y", "n", "x"], [("a", 1, 0.5)])
    assert table.families == ["text", "integer", "float"]
    assert not table.relation.costly and not table.relation.untyped


def test_bad_parquet(refusal, save):
    assert "not a whole Parquet file" in refusal(save(parquet(a=[1])[:-9], "a.parquet"))
    assert "both named 'a'" in refusal(save(parquet(**{"a": [1], "a ": [2]}), "a.parquet"))
    assert "--names does not" in refusal(save(parquet(a=[1]), "a.pq"), UsageError, names=("b",))


def test_json_types_come_from_every_row_and_strings_stay_strings(read, save):
    first = '{"n": 1, "x": 1, "code": 1, "day": "2024-01-02", "ok": true, "none": null}\n'
    last = '{"x": 10.6, "n": -2, "code": "007", "late": [1, 2]}\n'
    table = read(save(first * 30_000 + "\n" + last, "a.jsonl"))
    assert table.names == ["n", "x", "code", "day", "ok", "none", "late"]
    assert table.families == ["integer", "float", "text", "text", "boolean", "text", "text"]
    assert table.rows[0] == (1, 1.0, "1", "2024-01-02", True, None, None)
    assert table.rows[-1] == (-2, 10.6, "007", None, None, None, "[1,2]")


@pytest.mark.parametrize("key", [2**63 + 1, 10**25 + 1])
def test_a_json_key_past_64_bits_is_not_rounded(read, save, key):
    assert read(save(f'{{"id": 1}}\n{{"id": {key}}}\n', "a.jsonl")).rows == [("1",), (str(key),)]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff{"a": "é"}\r\n \r\n{"a": "b"}',
        '{"a": "é"}\r{"a": "b"}\r',
        # The bytes are the test's name, which must not depend on the clock.
        gzip.compress('{"a": "é"}\n{"a": "b"}\n'.encode(), mtime=0),
    ],
)
def test_json_lines_as_saved(read, save, content):
    assert read(save(content, "no-extension")).rows == [("é",), ("b",)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": ', "this is not a JSON object"),
        ("[1]", "this is not a JSON object"),
        ("null", "this is not a JSON object"),
        ('{"a": 1, "a": 2}', "columns 1 and 2 are both named 'a'"),
    ],
)
def test_a_bad_json_line_is_named(refusal, save, line, cause):
    assert f"line 3: {cause}" in refusal(save(f'{{"a": 1}}\n\n{line}\n', "a.jsonl"))


def test_a_sheet_reads_as_its_csv_would(read, save):
    rows = [
        ["Customers"],
        [],
        ["id", "n", "x", "day", "ok"],
        ["007", 1, 0.1, dt.date(2024, 1, 2), True],
        [],
        ["008", 12345678901, None, dt.datetime(2024, 1, 2, 3, 4), False],
    ]
    path = save(workbook(one=rows), "a.XLSX")
    table = read(path)
    assert (table.names, table.relation.decimal) == (rows[2], ".")
    assert table.rows == [
        ("007", "1", "0.1", "2024-01-02", "true"),
        ("008", "12345678901", None, "2024-01-02 03:04:00", "false"),
    ]
    assert table.relation.locate(2) == "row 6"
    assert read(path, decimal=",").rows[0][2] == "0,1"


def test_fractions_typed_as_text_settle_no_decimal_mark(read, save):
    table = read(save(workbook(one=[["n", "x"], [1, "1,5"]]), "a.xlsx"))
    assert (table.rows, table.relation.decimal) == ([("1", "1,5")], None)


def test_the_sheet_is_chosen_by_name_or_by_its_columns(read, refusal, save):
    path = save(workbook(blank=[], notes=[["note"], ["hi"]], Data=[["y"], ["no"]]), "a.xlsx")
    assert read(path).relation.assumed == ("sheet 'notes'",)
    assert read(path, ["y"]).rows == read(path, sheet="data").rows == [("no",)]
    assert "did you mean 'Data'?" in refusal(path, sheet="dta")


def test_bad_workbooks(refusal, save):
    totals = workbook(one=[["y", "n"], ["a", 1], ["b", 2], ["Total", 3]])
    assert "sheet 'one', row 4: this is a row of totals" in refusal(save(totals, "a.xlsx"))
    assert "cannot be read as a workbook" in refusal(save(totals[:200], "a.xlsx"))


def test_a_pattern_joins_files_in_order_and_columns_by_name(duck, read, save, tmp_path):
    paths = [
        save("a,b\n1,x\n2,y\n", "[2024]/1.csv"),
        save("", "[2024]/2.csv"),
        save("Title\nB ;A\nz;3\n", "[2024]/3.csv"),
    ]
    pattern = f"{tmp_path}/[2024]/*.csv"
    table = read(pattern)
    assert (table.names, table.rows) == (["a", "b"], [("1", "x"), ("2", "y"), ("3", "z")])
    assert table.relation.paths == tuple(paths)
    where = reader.read(pattern, reader.ReadOptions(), duck, lambda relation: relation.locate(3))
    assert where == f"line 3 of {paths[2]}"


def test_a_later_file_is_not_rounded_to_the_type_of_the_first(read, save, tmp_path):
    save(parquet(x=[1], k=[True]), "1.parquet")
    save(parquet(K=["no"], x=[10.6]), "2.parquet")
    table = read(f"{tmp_path}/*.parquet")
    assert (table.families, table.rows) == (["float", "text"], [(1, "true"), (10.6, "no")])


def test_files_with_other_columns_are_refused(refusal, save, tmp_path):
    save("a,b\n1,x\n", "1.csv")
    save("a,c\n1,x\n", "2.csv")
    assert "only one has 'b', 'c'" in refusal(f"{tmp_path}/*.csv")


def test_what_is_not_there(refusal, save, tmp_path):
    save("a\n1\n", "cars.csv")
    assert refusal(tmp_path / "car.csv").endswith("car.csv; did you mean 'cars.csv'?")
    assert "no file matches" in refusal(f"{tmp_path}/*.tsv")
    assert "is a folder with no files" in refusal(save("", "out/_SUCCESS").parent)
    assert "cannot read rows from a int" in refusal(3)


@pytest.mark.parametrize(
    "content",
    [parquet(a=["x"]), workbook(s=[["a"], ["x"]]), b'{"a": "x"}'],
    ids=["parquet", "xlsx", "json"],
)
def test_standard_input_takes_every_format(read, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-").rows == [("x",)]


def test_a_named_pipe(read, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["a,b\n1,x\n"], daemon=True).start()
    assert read(str(pipe)).rows == [("1", "x")]


def test_what_is_local(save, tmp_path, monkeypatch):
    save("", "cars.data")
    save("", "customers/a.csv")
    monkeypatch.chdir(tmp_path)
    local = ["-", "cars.data", "c*.data", "no.CSV", "no/where", Path("x"), {}, [{}], pd.DataFrame()]
    assert [source for source in local if not reader.is_local(source)] == []
    others = ["customers", "sales.data", '"odd name"', '"in/out"', None, [1], pd.Series([1])]
    assert [source for source in others if reader.is_local(source)] == []


@pytest.mark.parametrize(
    "options",
    [
        {"names": ("a", " A")},
        {"names": ("a", "")},
        {"names": ()},
        {"delimiter": ";;"},
        {"delimiter": '"'},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"skip": -1},
        {"decimal": ";"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(UsageError, match=f"^--{next(iter(options))} "):
        reader.ReadOptions(**options)


def test_parquet_files_with_the_same_columns_keep_their_order_and_digits(read, save, tmp_path):
    save(parquet(n=pa.array([1], pa.int8()), x=pa.array([0.5], pa.float32())), "1.parquet")
    save(parquet(n=[2**40], x=[0.1]), "2.parquet")
    save(parquet(n=[3], x=[1e300]), "3[a].parquet")
    table = read(f"{tmp_path}/*.parquet")
    assert table.rows == [(1, 0.5), (2**40, 0.1), (3, 1e300)]
    assert table.relation.sql.count("read_parquet") == 1


@pytest.mark.parametrize(
    ("second", "rows", "scans"),
    [
        ({"X": ["b"], "n": [2.5]}, [(1, "a"), (2.5, "b")], 1),
        ({"n": ["two"], "x": ["b"]}, [("1", "a"), ("two", "b")], 1),
        ({"n": [True], "x": ["b"]}, [("1", "a"), ("true", "b")], 2),
        ({" n": [2], "x": ["b"]}, [(1, "a"), (2, "b")], 2),
    ],
)
def test_parquet_files_that_differ_are_one_scan_where_that_agrees(
    read, save, tmp_path, second, rows, scans
):
    save(parquet(n=[1], x=["a"]), "1.parquet")
    save(parquet(**second), "2.parquet")
    table = read(f"{tmp_path}/*.parquet")
    assert table.rows == rows
    assert table.relation.sql.count("read_parquet") == scans
