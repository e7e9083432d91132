"""Nothing that is printed can drive a terminal."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
LABEL, LEVEL, COLUMN = "\x1b[31mred\x9b2J", "bell\x07\r\x7f.", "\x1b]0;title\x07\x9b"


@pytest.fixture(autouse=True)
def coded(run):
    rows = pd.DataFrame({COLUMN: [LEVEL, "b"] * 10, "y\x9b": [LABEL, "plain"] * 10})
    rows.to_parquet("rows.parquet")
    trained = run("train", "rows.parquet", "--target", "y\x9b", "--show-sql")
    assert trained.status == 0
    assert not RAW.search(trained.out + trained.err)


@pytest.mark.parametrize(
    "command",
    [
        "show",
        "show --json",
        "evaluate rows.parquet",
        "evaluate rows.parquet --json",
        "explain rows.parquet --worked",
        "predict rows.parquet --out scores.csv --show-sql",
        "export --dialect duckdb --table t",
        "export --dialect duckdb --table t --dbt",
        "export --dialect postgresql --table t",
        "export --dialect spark --table t",
    ],
)
def test_control_characters_are_escaped(run, command):
    result = run(*command.split())
    assert result.status == 0
    assert "red" in result.out + result.err
    assert not RAW.search(result.out + result.err)


def test_json_keeps_its_values(run):
    summary = json.loads(run("show", "--json").out)
    assert (summary["classes"][0]["label"], summary["columns"][0]["name"]) == (LABEL, COLUMN)


def test_a_name_with_no_escape_goes_only_to_a_file(run):
    export = ["export", "--dialect", "sqlite", "--table", "t"]
    refused = run(*export)
    assert (refused.status, refused.out, "--out" in refused.err) == (3, "", True)
    assert not RAW.search(refused.err)
    assert run(*export, "--out", "scores.sql").status == 0
    assert COLUMN.encode() in Path("scores.sql").read_bytes()
