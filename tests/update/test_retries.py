"""A job that is run again does no harm, and its exit status says whether it changed anything."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql import InputError
from nbsql.sklearn import NaiveBayes
from tests.update.tools import sql


def rows(seed, size=40):
    chance = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "plan": chance.choice(["m", "y", "f"], size),
            "fee": chance.lognormal(size=size).round(3),
            "y": np.resize(["yes", "no"], size),
        }
    )


def refused(change, batch, done):
    with pytest.raises(InputError, match=f"has {done} these {len(batch):,} rows already.*--batch"):
        change(batch.sample(frac=1, random_state=0))


def test_rows_that_come_or_go_twice_are_refused(database):
    model = nbsql.train(rows(0), "y", db=database)
    refused(model.update, rows(0), "counted")
    model.update(rows(1))
    refused(model.update, rows(1), "counted")
    model.update(rows(1), batch="again")
    assert model.forget(rows(1)).rows == 80
    refused(model.forget, rows(1), "forgotten")
    refused(model.update, rows(0), "counted")
    assert model.update(rows(1)).rows == 120


@pytest.mark.filterwarnings("ignore:the cut points")
@pytest.mark.parametrize("options", [{}, {"bins": "none"}, {"bins": 4, "parents": 1}])
def test_the_training_file_is_known_after_other_changes(options, tmp_path, sqlite_db):
    first = rows(0, 3000)
    first.to_csv(tmp_path / "train.csv", sep=";", index=False)
    model = nbsql.train(tmp_path / "train.csv", "y", **options)
    model.tune(alpha=2)
    model.update(rows(1, 9000))
    model.purge()
    refused(model.copy(sqlite_db).update, first, "counted")


def test_what_is_no_repeat_is_let_through():
    model = nbsql.train(rows(0), "y")
    for _ in range(2):
        model.update(rows(1, 19))
    model.update(rows(0).assign(fee=lambda each: each.fee + (each.index == 7) / 1000))
    model.update(rows(2))
    model.rollback()
    assert model.update(rows(2)).rows == 40 + 38 + 40 + 40
    nbsql.train(rows(3), "y", db=model._database, replace=True)
    assert model.update(rows(2)).rows == 80


def test_a_shard_is_merged_only_once(duckdb_db):
    for seed, name in enumerate(["model", "shard"]):
        nbsql.train(rows(seed), "y", db=duckdb_db, name=name)
    model = nbsql.merge("model", "shard", db=duckdb_db, replace=True)
    with pytest.raises(InputError, match="have both counted the same rows"):
        nbsql.merge("model", "shard", db=duckdb_db, replace=True)
    refused(model.update, rows(1), "counted")


def test_partial_fit_counts_a_batch_each_time():
    x, y, estimator = rows(0).drop(columns="y"), rows(0).y, NaiveBayes()
    for _ in range(3):
        estimator.partial_fit(x, y, classes=["no", "yes"])
    assert estimator.model_.show(brief=True).rows == 120


@pytest.fixture
def job(duckdb_db, tmp_path):
    """Runs a command in a shell, and gives its status, its messages and the model's rows."""
    model = nbsql.train(rows(0), "y", db=duckdb_db)
    rows(1).to_csv(tmp_path / "new.csv", index=False)

    def run(command, before=""):
        code = f"from nbsql.__main__ import main\n{before}\nmain()"
        done = subprocess.run(
            ["sh", "-c", f'"$0" -c "$1" {command}', sys.executable, code],
            cwd=tmp_path,
            env=os.environ | {"NBSQL_DB": duckdb_db},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        return done.returncode, done.stderr.splitlines(), model.history()[-1]["rows"]

    return run


@pytest.mark.parametrize("streams", [">/dev/full", ">&-", ">/dev/full 2>/dev/full", "<&- >&- 2>&-"])
def test_a_change_that_is_made_succeeds_though_it_cannot_say_so(job, streams):
    if "/dev/full" in streams and not os.access("/dev/full", os.W_OK):
        pytest.skip("this system has no /dev/full")
    status, messages, counted = job(f"update new.csv {streams}")
    assert (status, counted) == (0, 80)
    assert len(messages) == ("2>" not in streams)


@pytest.mark.parametrize("command", ["load new.csv --table t", "predict new.csv --into t"])
def test_a_table_that_is_written_is_a_success(job, duckdb_db, command):
    assert job(f"{command} >&- 2</dev/null")[0] == 0
    assert sql(duckdb_db, "select count(*) from t") == [(40,)]


def test_a_run_report_does_not_make_a_failure_a_success(job, tmp_path):
    assert job("predict absent.csv --run-report run.json")[0] == 3
    assert '"failed"' in (tmp_path / "run.json").read_text()


@pytest.mark.parametrize("command", ["show >&-", "predict new.csv >&-", "predict - <&-", "-h >&-"])
def test_a_closed_stream_is_told_in_one_line(job, command):
    status, messages, _ = job(command)
    assert (status in (3, 5), len(messages)) == (True, 1), messages


@pytest.mark.parametrize(
    ("moment", "outcome"), [("commits.BEFORE", (130, 40)), ("commits.AFTER", (0, 80))]
)
def test_a_stop_near_the_commit(job, moment, outcome):
    stop = (
        "import os; from nbsql.core import commits; "
        f"{moment}.append(lambda: os.kill(os.getpid(), 15))"
    )
    status, messages, counted = job("update new.csv", before=stop)
    assert ((status, counted), messages) == (outcome, [])
