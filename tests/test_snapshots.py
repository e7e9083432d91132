"""The SQL for the weather table, as people see it. After a change that is meant, read the diff of

NBSQL_WRITE_SNAPSHOTS=1 pytest tests/test_snapshots.py
"""

import os
import re
import shutil
from pathlib import Path

import pytest

from nbsql import cli, dialects

pytestmark = pytest.mark.fast_path

ROOT = Path(__file__).parents[1]
#: What differs from run to run, or between versions of DuckDB.
VARYING = {
    r"nbsql_tmp_\w+": "nbsql_tmp",
    r"'20\d\d-\d\d-\d\d .*\);": "...);",
    r"(read_csv\('[^']*).*": "read_csv(...)",
    r"(\d\.\d{12})\d+": r"\1",
    r"to '[^']*rows.csv'": "to 'rows.csv'",
    r" by nbsql \S+": " by nbsql.",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "data" / "weather.csv", tmp_path)

    def run(command):
        assert cli.run(command.split()) == 0
        return capfd.readouterr()

    return run


def matches_snapshot(name, text):
    for pattern, fixed in VARYING.items():
        text = re.sub(pattern, fixed, text)
    path = ROOT / "tests" / "snapshots" / f"{name}.sql"
    if os.environ.get("NBSQL_WRITE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


def test_training(run):
    shown = run("train weather.csv --target play --show-sql")
    assert len((shown.out + shown.err).splitlines()) < 500
    headings = re.findall(r"^ *-- (?!==|The same statement)(.{40,})", shown.err, re.MULTILINE)
    assert {each for each in headings if headings.count(each) > 1} <= {
        "A row of the source, with just the model's columns."  # Of the file, and of each macro's.
    }
    matches_snapshot("train", shown.err)


def test_scoring_by_the_definition(run, monkeypatch):
    run("train weather.csv --target play")
    monkeypatch.setenv("NBSQL_FAST_OFF", "all")
    matches_snapshot("predict", run("predict weather.csv --show-sql").err)


@pytest.mark.parametrize("dialect", dialects.NAMES)
def test_export(run, dialect):
    run("train weather.csv --target play")
    matches_snapshot(f"export_{dialect}", run(f"export --table days --dialect {dialect}").out)


def test_every_statement_says_what_it_is_for(run):
    penguins = ROOT / "data" / "penguins.csv"
    for command in (
        f"train {penguins} --target species --auto --model birds",
        f"report {penguins} --model birds --out report.html",
        "load weather.csv --table days",
        "train days --target play --live --model live",
        "freeze --model live",
        "train days --target play",
        "validate days --target play --folds 2",
        "predict days --view scores",
        "predict days --into kept --reasons 1",
        "explain days",
        "evaluate days",
        "tune days --best f1",
        "update days --batch again",
        "rollback",
        "show",
        "export --table days --dialect sqlite",
        "copy --to sqlite:///other.sqlite",
        "purge",
        "history",
        "list",
        "drop",
    ):
        shown = run(f"{command} --show-sql").err
        assert shown.startswith("-- == "), command
        assert not re.search(r"^-- == $|;\n\n(?!-- == |note: |warning: |\Z)", shown, re.M), command
