"""What each command prints, and its exit status."""

import csv
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import nbsql
from nbsql import cli
from tests.model.examples import DATA, plans

NBSQL = [sys.executable, "-m", "nbsql"]
COMMANDS = sorted(typer.main.get_command(cli.application()).commands)


def test_train_prints_rows_classes_and_roles(run):
    result = run("train", DATA / "penguins.csv", "--target", "species", "--ignore", "year,sex")
    lines = [line.split() for line in result.out.splitlines()]
    assert "344 rows" in result.out
    assert ["Adelie", "152", "0.4419"] in lines
    assert ["island", "category", "3", "0", "words"] in lines
    assert ["body_mass_g", "number", "2", "numbers"] in lines
    assert ["sex", "ignored", "as", "asked"] in lines
    assert "--auto" in result.err


def test_a_pipe_gets_csv_in_full_precision(run, trained):
    rows = list(csv.DictReader(run("predict", "plans.csv", "--keep", "plan").out.splitlines()))
    assert list(rows[0]) == ["plan", "prediction", "probability", "p_no", "p_yes"]
    assert float(rows[0]["p_yes"]) == pytest.approx(25 / 41, abs=1e-15)


def test_one_typed_row_may_leave_columns_out_but_not_misspell_them(run, trained):
    [row] = csv.DictReader(run("predict", "--set", "channel=web").out.splitlines())
    assert float(row["p_yes"]) == pytest.approx(5 / 11)
    misspelt = run("predict", "--set", "chanel=web")
    assert (misspelt.status, misspelt.out) == (3, "")
    assert "did you mean 'channel'" in misspelt.err


def on_a_terminal(*arguments):
    reader, writer = pty.openpty()
    subprocess.run([*NBSQL, *arguments], stdout=writer, check=True)
    return [line.split() for line in os.read(reader, 65_536).decode().splitlines()]


def test_a_terminal_gets_a_table_and_the_theorem_worked_by_hand(trained):
    assert ["m", "web", "yes", "yes", "0.6098", "0.3902", "0.6098"] in on_a_terminal(
        "predict", "plans.csv"
    )
    lines = on_a_terminal("explain", "plans.csv", "--row", "1")
    assert ["P(plan", "=", "m", "|", "yes)", "3/4", "0.75"] in lines
    assert ["P(yes", "|", "row)", "0.15", "/", "0.246", "0.6097561"] in lines
    assert ["Prediction:", "yes"] in lines


def test_explain_one_row_as_rows(run, trained):
    rows = list(csv.DictReader(run("explain", "plans.csv", "--row", "4").out.splitlines()))
    assert {(row["row"], row["value"]) for row in rows} == {("4", ""), ("4", "y"), ("4", "shop")}
    assert "has 5 rows, so no row 6" in run("explain", "plans.csv", "--row", "6").err


def test_list_show_and_drop(run, trained, monkeypatch):
    monkeypatch.setenv("NBSQL_MODEL", "Other")
    run("train", "plans.csv", "--target", "plan")
    assert [each["name"] for each in json.loads(run("list", "--json").out)] == ["model", "other"]
    assert json.loads(run("show", "--json").out)["target"] == "plan"
    assert run("drop").status == 0
    assert [each["name"] for each in json.loads(run("list", "--json").out)] == ["model"]


def test_show_sql_prints_statements_apart_from_the_results(run, trained):
    result = run("predict", "plans.csv", "--show-sql")
    assert result.out == run("predict", "plans.csv").out
    assert "nbsql_classes_priors" in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("train plans.csv", 2, "--target"),
        ("train plans.csv --target label --alpha -1 --model m", 2, "--alpha"),
        ("trian", 2, "train"),
        ("predict", 2, "give the rows once"),
        ("predict plans.csv --out a.csv --into t", 2, "not both"),
        ("train plans.csv --target label", 3, "--replace"),
        ("predict absent.csv", 3, "absent.csv"),
        ("predict plans.csv --model modle", 3, "did you mean 'model'"),
        ("predict plans.csv --keep chanel", 3, "did you mean 'channel'"),
        ("predict --query nonsense", 3, "cannot read the query"),
        ("show --db absent.duckdb", 3, "absent.duckdb"),
    ],
)
def test_an_error_is_one_line_and_a_status(run, trained, arguments, status, message):
    result = run(*arguments.split())
    assert (result.status, result.out) == (status, "")
    [line] = result.err.splitlines()
    assert line.startswith("error: ")
    assert message in line
    assert not Path("absent.duckdb").exists()


def test_control_characters_in_data_never_reach_the_terminal(run):
    Path("odd.csv").write_text("x,label\nu,\x1b[2J\nv,b\n")
    assert "\x1b" not in run("train", "odd.csv", "--target", "label").out


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(run, command):
    assert f"Example: nbsql {command}" in run(command, "--help").out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_names_each_value_by_its_meaning_and_cuts_nothing_short(run, command):
    text = run(*command.split(), "--help").out
    assert "Usage: nbsql" in text
    assert not re.findall(r"<\w+>|\b(?:TEXT|INTEGER|FLOAT|BOOLEAN)\b|\w\.\.\.$", text, re.M)


def test_no_command_gets_the_help_and_the_status_of_a_mistake(run):
    result = run()
    assert (result.status, result.out) == (2, run("--help").out)


def test_version(run):
    assert run("--version").out == f"nbsql {nbsql.__version__}\n"


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "nbsql", *arguments]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in trace.splitlines()}


def test_heavy_packages_are_imported_only_on_use(trained):
    assert not {"pandas", "sqlalchemy", "duckdb"} & imported_by("--help")
    plans().to_parquet("plans.parquet")
    for arguments in (
        "predict plans.csv --top 2 --log-odds --keep label",
        "train plans.parquet --target label --replace",
        "predict plans.parquet --out scores.parquet",
    ):
        heavy = {"pandas", "numpy", "sqlalchemy", "rich", "duckdb"}
        assert heavy & imported_by(*arguments.split()) == {"duckdb"}, arguments


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "plans.csv"], "--target"),
        (["train", "plans.csv", "--target", "label", "--alpha", "much"], "--alpha"),
        (["predict", "plans.csv", "--top", "1.5"], "--top"),
        (["predict", "plans.csv", "--top", "0"], "--top"),
        (["predict", "plans.csv", "--reasons", "101"], "--reasons"),
    ],
)
def test_a_wrong_or_absent_value_names_its_option(trained, run, arguments, cause):
    result = run(*arguments)
    assert result.status == 2
    assert cause in result.err
