"""What a nightly job relies on."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest

NBSQL = [sys.executable, "-m", "nbsql"]
ENDLESS = "select 'm' as plan, 'web' as channel, range % 2 as label from range(1_000_000_000_000)"


@pytest.fixture
def drifted(trained):
    Path("new.csv").write_text("id,plan,channel\n1,m,web\n1,family,\n2,,\n2,family,web\n")


def test_drift_is_reported_and_every_row_comes_out(run, drifted):
    result = run("predict", "new.csv", "--run-report", "run.json")
    assert [line[0] for line in result.out.splitlines()[1:]] == list("1122")
    assert "'plan' has 2 values (66.7%) unseen in training, such as 'family'" in result.err
    assert "'channel' is missing in 50.0% of rows, against 0.0% in training" in result.err
    assert "2 rows had no evidence" in result.err

    report = json.loads(Path("run.json").read_text())
    assert (report["status"], report["revision"], report["rows"]) == ("ok", 1, 4)
    assert (report["features"]["plan"]["unseen"], report["rows_without_evidence"]) == (2, 2)
    assert len(report["warnings"]) == result.err.count("warning:")


@pytest.mark.parametrize(
    "destination", [(), ("--out", "old.csv", "--replace"), ("--into", "scores")]
)
def test_max_unseen_fails_before_anything_is_published(run, drifted, destination):
    Path("old.csv").write_text("old")
    options = ("--max-unseen", "0.5", "--run-report", "run.json", *destination)
    result = run("predict", "new.csv", *options)
    assert (result.status, result.out, Path("old.csv").read_text()) == (4, "", "old")
    assert run("predict", "scores").status == 3
    report = json.loads(Path("run.json").read_text())
    assert (report["status"], report["exit_status"], report["revision"]) == ("failed", 4, 1)


def test_a_run_report_is_written_even_without_a_model(run):
    assert run("predict", "absent.csv", "--run-report", "run.json").status == 3
    assert json.loads(Path("run.json").read_text())["exit_status"] == 3


def test_an_empty_input_gives_a_header_and_a_warning(run, trained):
    Path("empty.csv").write_text("plan,channel\n")
    result = run("predict", "empty.csv")
    assert (result.status, result.out) == (0, "plan,channel,prediction,probability,p_no,p_yes\n")
    assert "no rows" in result.err


@pytest.mark.parametrize(
    "arguments",
    [
        "predict plans.csv --out plans.csv",
        "predict plans.csv --out nbsql.duckdb",
        "predict plans.csv --run-report plans.csv",
        "predict plans.csv --run-report nbsql.duckdb",
        "predict plans.csv --out same.csv --run-report same.csv",
        "explain plans.csv --out ./plans.csv",
        "predict plans --into main.PLANS --replace",
        "predict plans.csv --into plans",
        "predict plans --into model_priors --replace",
        "load plans.csv --table nbsql_models --replace",
        "load plans.csv --table plans",
    ],
)
def test_nothing_is_overwritten_that_should_not_be(run, trained, arguments):
    run("load", "plans.csv", "--table", "plans")
    before = run("predict", "plans.csv").out
    assert run(*arguments.split()).status in (2, 3)
    assert run("predict", "plans.csv").out == run("predict", "plans").out == before


def test_into_a_table(run, trained):
    assert run("predict", "plans.csv", "--into", "scores").status == 0
    assert (
        run("predict", "plans.csv", "--into", "scores", "--replace", "--keep", "plan").status == 0
    )
    with duckdb.connect("nbsql.duckdb") as client:
        assert client.sql("from scores").fetchall()[0][:3] == ("m", "yes", pytest.approx(25 / 41))


def started(*arguments, until):
    """A process that has begun the first statement in which `until` is found."""
    process = subprocess.Popen(
        [*NBSQL, *arguments, "--show-sql"], stderr=subprocess.PIPE, text=True
    )
    assert any(until in line for line in process.stderr)
    return process


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_stopping_train_leaves_the_old_model(run, trained, stop, status):
    before = run("predict", "plans.csv").out
    arguments = ("train", "--query", ENDLESS, "--target", "label", "--replace")
    with started(*arguments, until="nbsql_classes_labels") as process:
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == status
    assert run("predict", "plans.csv").out == before


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_stop_during_start_up_is_quiet(stop):
    script = f"""if True:
        import signal, sys
        from nbsql.__main__ import main
        def stop(event, arguments):
            if event == "import" and arguments[0] == "typer":
                signal.raise_signal(signal.{stop})
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(stop)
        main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_killing_predict_as_it_writes_leaves_the_old_output(run, trained):
    with duckdb.connect("nbsql.duckdb") as client:
        client.execute(f"create view many as {ENDLESS} limit 2_000_000")
    Path("scores.csv").write_text("old")
    with started(
        "predict", "many", "--out", "scores.csv", "--replace", until="nbsql_prediction"
    ) as process:
        while not any(file.stat().st_size for file in Path().glob(".nbsql-*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert Path("scores.csv").read_text() == "old"


def test_jobs_score_side_by_side_and_a_writer_waits_only_so_long(trained, monkeypatch):
    monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "0.2")
    with duckdb.connect("nbsql.duckdb", read_only=True):
        reader = subprocess.run([*NBSQL, "predict", "plans.csv"], capture_output=True)
        writer = subprocess.run([*NBSQL, "drop"], capture_output=True)
    assert (reader.returncode, writer.returncode) == (0, 5)


def test_standard_input_and_a_closed_pipe(trained):
    rows = "plan,channel\n" + "m,web\n" * 20_000
    pipeline = f"set -o pipefail; '{sys.executable}' -m nbsql predict - | head -2"
    result = subprocess.run(["bash", "-c", pipeline], input=rows, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines()[1].startswith("m,web,yes,0.6097")


@pytest.mark.skipif((3, 12) <= sys.version_info < (3, 12, 3), reason="it starts no thread by then")
def test_a_job_may_outlive_the_main_thread(trained):
    script = """if True:
        import threading, nbsql
        def job():
            threading.main_thread().join()
            nbsql.train("plans.csv", "label").predict("plans.csv", out="scores.csv")
        threading.Thread(target=job).start()"""
    assert not subprocess.run([sys.executable, "-c", script], capture_output=True).stderr
    assert len(Path("scores.csv").read_text().splitlines()) == 6
