"""What predict and explain may replace, and what a spreadsheet makes of their CSV."""

import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import xlsxwriter

import nbsql
from tests.model.examples import plans

pytestmark = pytest.mark.usefixtures("trained")

ENDINGS = ["csv", "tsv.gz", "jsonl", "jsonl.gz", "parquet", "xlsx"]


def refused(result, path, before, why):
    return (result.status, why in result.err, Path(path).read_bytes()) == (3, True, before)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_job_replaces_its_own_output_whatever_has_changed(run, ending):
    Path("day=1 [a]").mkdir()
    Path("none.csv").write_text("plan,channel\n")
    plans("y,web,maybe").to_csv("more.csv", index=False)
    out = f"day=1 [a]/scores.{ending}"
    for command in (
        "predict none.csv",
        "predict plans.csv",
        "predict plans.csv --top 2 --reasons 1 --log-odds --prefix =nb_ --keep plan",
        "predict plans.csv",
        "predict plans.csv",
    ):
        assert run(*command.split(), "--out", out).status == 0
        if "--top" in command:
            assert run("update", "more.csv").status == 0
    before = Path(out).read_bytes()
    assert refused(run("explain", "plans.csv", "--out", out), out, before, "--replace")
    assert run("explain", "plans.csv", "--out", out, "--replace").status == 0
    assert run("explain", "plans.csv", "--out", out).status == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("train.csv", b"plan,channel,label\nm,web,yes\n"),
        ("train.csv", b"plan,prediction\nm,yes\n"),
        ("train.csv", b"plan,prediction,probability\nm,yes,0.5\n"),
        ("train.csv", b"plan,prediction,probability,p_value\nm,yes,0.5,0.05\n"),
        ("checked.csv", b"prediction,probability,p_no,p_yes,truth\nyes,0.75,0.25,0.75,no\n"),
        ("latin.csv", b"caf\xe9\n\0"),
        ("a.jsonl", b'{"prediction": "yes"}\n'),
        ("a.jsonl", b"[" * 5000),
        ("a.csv.gz", gzip.compress(b"a,b\n1,2\n", mtime=0)[:-9]),
        *((f"a.{ending}", b"notes") for ending in ENDINGS),
    ],
    ids=lambda value: value[:12],
)
def test_any_other_file_needs_replace(run, name, content):
    Path(name).write_bytes(content)
    assert refused(run("predict", "plans.csv", "--out", name), name, content, "--replace")
    assert run("predict", "plans.csv", "--out", name, "--replace").status == 0
    assert Path(name).read_bytes() != content


@pytest.mark.parametrize("added", [None, "sheet", "comment"])
def test_a_workbook_of_scores_that_someone_has_added_to_needs_replace(run, added):
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["prediction", "probability", "p_no", "p_yes"])
        sheet.write_row(1, 0, ["yes", 1, 0, 1])
        if added == "sheet":
            book.add_worksheet("Notes").write(0, 0, "mine")
        if added == "comment":
            sheet.write_comment(1, 0, "wrong")
    assert run("predict", "plans.csv", "--out", "book.xlsx").status == (3 if added else 0)


def test_a_run_report_replaces_only_a_run_report(run):
    job = ("predict", "plans.csv", "--run-report", "x.csv")
    Path("x.csv").write_text("mine")
    assert refused(run(*job), "x.csv", b"mine", "--replace")
    assert run(*job, "--replace").status == 0
    assert run(*job, "--db", "absent.duckdb").status == 3
    assert json.loads(Path("x.csv").read_text())["status"] == "failed"
    assert run(*job).status == 0


@pytest.mark.parametrize(
    "query",
    [
        "from 'in/a.csv'",
        'select * from "in/a.csv" -- comment',
        "from 'link.csv'",
        "from link.csv",
        "from 'in/*.csv'",
        "from read_csv(['plans.csv', 'in/a.csv'], delim = ',')",
        'from read_csv("in/a.csv")',
        "from read_csv(concat('in/', 'a') || '.csv')",
        "with t as (from 'in/a.csv') select p.* from 'plans.csv' p join t using (plan)",
        "select p.* from 'plans.csv' as p, 'in/a.csv' as a",
        "from outer_view",
    ],
)
def test_a_file_that_a_query_reads_is_never_replaced(run, query):
    Path("in").mkdir()
    Path("in/a.csv").write_bytes(before := Path("plans.csv").read_bytes())
    Path("link.csv").symlink_to("in/a.csv")
    with duckdb.connect("nbsql.duckdb") as client:
        client.execute("create view v as from 'in/a.csv'; create view outer_view as from v")
    for command, flag in [("predict", "--out"), ("explain", "--out"), ("predict", "--run-report")]:
        result = run(command, "--query", query, flag, "in/a.csv", "--replace")
        assert refused(result, "in/a.csv", before, "the input")


def test_a_job_that_fails_early_puts_no_report_on_what_may_be_its_input(run):
    before = Path("plans.csv").read_bytes()
    job = ("predict", "--query", "from 'plans.csv'", "--run-report", "plans.csv", "--replace")
    assert refused(run(*job, "--db", "absent.duckdb"), "plans.csv", before, "no database")


def test_a_name_that_a_query_only_mentions_is_free(run):
    query = "select *, 's.csv' as file, split_part(plan, '/', 1) as part from 'plans.csv'"
    assert [run("predict", "--query", query, "--out", "s.csv").status for _ in "12"] == [0, 0]


def test_a_file_on_standard_input_is_never_replaced():
    before = Path("plans.csv").read_bytes()
    command = [sys.executable, "-m", "nbsql", "predict", "-", "--out", "plans.csv", "--replace"]
    with Path("plans.csv").open("rb") as rows:
        done = subprocess.run(command, stdin=rows, capture_output=True, text=True)
    assert (done.returncode, "the input" in done.stderr) == (3, True)
    assert Path("plans.csv").read_bytes() == before


FORMULAS = ["=1+1", '=HYPERLINK("x","y")', "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", " =A1", "-A1"]
FORMULAS += ["\t=1", "+Pay!B2", "-1+\nlen(A1)", "+SUM (1)"]
TEXTS = ["-5", "-1e+5", "+41 22 555", "+1 (555) 010-0100", "@name hello", "@al hi (all)! :)", "-"]
TEXTS += ["=", "a=1", "'=1+1", "- milk", "-5%", "-1.200,50", "-$5", "", "é"]


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize("out", ["-", "s.csv", "s.tsv"])
def test_formulas_stay_text_and_other_cells_as_they_are(run, out):
    rows = pd.DataFrame({"=note": FORMULAS + TEXTS, "n": -5, "plan": "m", "channel": "web"})
    rows.to_parquet("new.parquet")

    def first_columns(*options):
        result = run("predict", "new.parquet", "--out", out, *options)
        text = result.out if out == "-" else Path(out).read_text()
        found = cells(text, "\t" if "tsv" in out else ",")
        assert {row[1] for row in found[1:]} == {"-5"}
        return [row[0] for row in found], result.err

    written, said = first_columns()
    assert written == [f"'{cell}" for cell in ["=note", *FORMULAS]] + TEXTS
    assert f"{len(FORMULAS) + 1} cells" in said
    written, said = first_columns("--verbatim")
    assert (written, "formula" in said) == (["=note", *FORMULAS, *TEXTS], False)


def test_labels_and_explanations_are_escaped_once_and_never_misread_in_silence(run):
    Path("odd.csv").write_text("x,y\n=a,=1+1\n=a,=1+1\nb,no\nb,no\n")
    assert run("train", "odd.csv", "--target", "y", "--replace").status == 0
    assert run("predict", "odd.csv", "--out", "s.csv").status == 0
    header, first, *_ = cells(Path("s.csv").read_text())
    assert (header[4], first[:3]) == ("p_=1+1", ["'=a", "'=1+1", "'=1+1"])
    assert ["1", "'=1+1", "x", "'=a"] in [row[:4] for row in cells(run("explain", "odd.csv").out)]
    again = run("predict", "s.csv", "--keep", "x")
    assert (cells(again.out)[1][0], "'=a" in again.err) == ("'=a", True)


def test_a_lent_connection_is_left_as_it_was():
    with duckdb.connect() as client:
        model = nbsql.train(plans(), "label", db=client)
        model.predict(plans().assign(note="=1"), out=(stream := io.BytesIO()))
        assert cells(stream.getvalue().decode())[1][3] == "'=1"
        assert client.sql("from duckdb_sequences()").fetchall() == []
