"""Scores that are added to a table night after night."""

import json
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import nbsql
from nbsql.cli import run
from tests.nightly.examples import OPTIONS, flights, quietly
from tests.portability import clients

pytestmark = quietly

WITH_TRANSACTIONS = ["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.all_engines)]
NIGHTLY = {"into": "scores", "append": True, "key": "id", "keep": "carrier", "stamp": True}

#: Scores argv[2]. At the statement that starts with argv[3], it waits for a line of input.
JOB = f"""
import logging, sys, warnings
import nbsql

class Pause(logging.Handler):
    def emit(self, record):
        if sys.argv[3] in record.getMessage():
            log.removeHandler(self)
            print("paused", flush=True)
            input()

warnings.simplefilter("ignore")
log = logging.getLogger("nbsql.sql")
log.setLevel(logging.DEBUG)
log.addHandler(Pause())
print("started", flush=True)
nbsql.load_model(db=sys.argv[1]).predict(sys.argv[2], **{NIGHTLY})
"""


def trained(db):
    return nbsql.train(flights(300)[["carrier", "temp", "late"]], "late", db=db, bins="none")


def night(number):
    """It has ten rows of the night before."""
    return flights(30, seed=number, start=20 * number).drop(columns="late")


def ids(db):
    return sorted(map(int, clients.run(db, "select id from scores").id))


@pytest.fixture
def start(database, tmp_path):
    children = []

    def start(number, pause_at):
        night(number).to_csv(rows := tmp_path / f"{number}-{len(children)}.csv", index=False)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        children.append(
            subprocess.Popen([sys.executable, "-c", JOB, database, rows, pause_at], **pipes)
        )
        assert children[-1].stdout.readline() == "started\n"
        return children[-1]

    yield start
    for child in children:
        with child:
            child.kill()


def test_each_key_is_scored_once_and_stamped(database):
    model, before = trained(database), datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    first = model.predict(night(0), **NIGHTLY)
    model.tune(alpha=2)
    nbsql.load(night(1), "tonight", db=database)
    runs = [first, model.predict("tonight", **NIGHTLY), model.predict(night(1), **NIGHTLY)]
    assert [(r.rows, r.rows_added, r.rows_skipped) for r in runs] == [
        (30, 30, 0),
        (20, 20, 10),
        (0, 0, 30),
    ]
    assert runs[2].warnings == []

    scores = clients.run(database, "select * from scores order by id")
    assert list(scores) == [
        "id",
        "carrier",
        "prediction",
        "probability",
        "p_no",
        "p_yes",
        "model",
        "revision",
        "scored_at",
    ]
    assert list(scores.id) == list(range(50))
    assert list(scores.revision) == [1] * 30 + [2] * 20 and set(scores.model) == {"model"}
    assert list(scores.p_yes[30:]) == pytest.approx(list(model.predict(night(1)).p_yes[10:]))
    assert (
        pd.to_datetime(scores.scored_at)
        .between(before, datetime.now(UTC).replace(tzinfo=None))
        .all()
    )


@pytest.mark.parametrize("engine_name", WITH_TRANSACTIONS)
def test_three_nights_with_a_rerun_and_a_kill(database, start):
    trained(database)
    assert start(0, "never said").wait() == 0
    killed = start(1, "insert into")
    assert killed.stdout.readline() == "paused\n"
    killed.kill()
    killed.wait()
    assert ids(database) == list(range(30))
    for number in (1, 1, 2):
        assert start(number, "never said").wait() == 0
    assert ids(database) == list(range(70))


@pytest.mark.parametrize("engine_name", WITH_TRANSACTIONS)
@pytest.mark.parametrize("exists", [False, True])
def test_two_jobs_at_once(database, engine_name, start, exists):
    model = trained(database)
    if exists:
        model.predict(night(0).astype(str), **NIGHTLY)
    # Each has looked for its keys, and neither has written. A DuckDB file lets in one at a time.
    jobs = [start(number, "as nbsql_prediction") for number in (1, 2)]
    for job in jobs if engine_name != "duckdb" else ():
        assert job.stdout.readline() == "paused\n"
    for job in jobs:
        print(file=job.stdin, flush=True)
    assert [job.wait() for job in jobs] == [0, 0]
    assert ids(database) == list(range(0 if exists else 20, 70))


@pytest.mark.parametrize("engine_name", WITH_TRANSACTIONS)
def test_columns_that_no_longer_fit_are_refused(database):
    model = trained(database)
    model.predict(night(0), **NIGHTLY)
    for rows, options, cause in [
        (night(2), {"log_odds": True}, "it has no column 'log_odds'; add what it lacks"),
        (night(2), {"stamp": False}, "the new rows lack its 'model', 'revision'"),
        (night(2).assign(id=night(2).id + 0.5), {}, "'id' is .*, and its new values need"),
        (night(2), {"key": ["id", "temp"]}, "it has no column 'temp'"),
    ]:
        if "values need" in cause and database.startswith("sqlite"):
            continue  # SQLite's integer columns hold fractions unchanged.
        with pytest.raises(nbsql.InputError, match=f"cannot add to .*scores.*{cause}"):
            model.predict(rows, **NIGHTLY | options)
    assert ids(database) == list(range(30))


@pytest.mark.parametrize("engine_name", WITH_TRANSACTIONS)
def test_a_key_of_several_columns_matches_across_types(database, tmp_path):
    model, rows = trained(database), night(0).assign(day=pd.Timestamp("2025-03-01").date())
    options = NIGHTLY | {"key": ["DAY", "id"]}
    model.predict(rows[:20], **options)
    pd.concat([rows, rows[:5].assign(day="2025-03-02")]).to_csv(tmp_path / "a.csv", index=False)
    done = model.predict(tmp_path / "a.csv", **options)
    assert (done.rows_added, done.rows_skipped) == (15, 20)


def test_a_key_must_tell_the_rows_apart(duckdb_db):
    model = trained(duckdb_db)
    with pytest.raises(nbsql.InputError, match="2 rows whose 'id' is '7'"):
        model.predict(pd.concat([night(0), night(0)[7:8]]), **NIGHTLY)
    with pytest.raises(nbsql.InputError, match="rows with no 'id'"):
        model.predict(night(0).assign(id=[None, *range(29)]), **NIGHTLY)


def test_without_a_key_all_rows_are_added_beside_the_tables_own_columns():
    client = duckdb.connect()
    model = trained(client)
    model.predict(night(0), into="scores", keep="id")
    with pytest.raises(nbsql.InputError, match="add to it with --append, or replace all its rows"):
        model.predict(night(0), into="scores", keep="id")
    client.execute("alter table scores add column seen boolean default false")
    assert model.predict(night(0), into="scores", keep="id", append=True).rows_added == 30
    assert client.sql("select count(*), count(seen) from scores").fetchall() == [(60, 60)]


@pytest.mark.parametrize(
    "options",
    [
        {"append": True},
        {"into": "t", "key": "id"},
        {"into": "t", "append": True, "replace": True},
        {"view": "v", "stamp": True},
    ],
)
def test_options_that_do_not_go_together(options):
    with pytest.raises(nbsql.UsageError):
        trained(None).predict(night(0), **options)


def test_a_stamped_file_is_known_for_earlier_scores(tmp_path):
    model = trained(None)
    for _ in range(2):
        model.predict(night(0), out=tmp_path / "a.csv", stamp=True, prefix="nb_")
    assert list(pd.read_csv(tmp_path / "a.csv"))[-3:] == ["nb_model", "nb_revision", "nb_scored_at"]


def test_the_script_of_the_manual(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "batch-jobs.md").read_text(encoding="utf-8")
    [script] = re.findall(r"```sh\n(#!/bin/sh.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)

    def rows(count, seed, start=0):
        return flights(count, seed, start).drop(columns="tail").rename(columns={"late": "churned"})

    rows(2000, 0).to_csv("known.csv", index=False)
    rows(1000, 1).to_csv("recent.csv", index=False)
    rows(100, 2).drop(columns="churned").to_csv("monday.csv", index=False)
    rows(100, 3, start=100).drop(columns="churned").to_csv("tuesday.csv", index=False)
    assert (
        run(
            ["train", "known.csv", "--target", "churned", "--model", "churn", "--ignore", "id,temp"]
        )
        == 0
    )
    program = f'nbsql() {{ "{sys.executable}" -m nbsql "$@"; }}\n'
    for day in ("monday", "tuesday"):
        subprocess.run(
            ["sh", "-c", program + script, "nightly", day], check=True, capture_output=True
        )

    assert json.loads(Path("tuesday.json").read_text())["rows_added"] == 100
    history = nbsql.load_model("churn", "nbsql.duckdb").history()
    assert [(each["action"], each["source"]) for each in history] == [
        ("train", "known.csv"),
        ("copy", "model challenger, revision 1"),
        ("tune", "recent.csv"),
    ]
    assert history[0]["options"] == {"ignore": ["id", "temp"]}
    by_revision = "select revision, count(*) as n from scores group by revision order by revision"
    assert clients.run("nbsql.duckdb", by_revision).to_numpy().tolist() == [[1, 100], [3, 100]]


def test_history_keeps_no_querys_text_and_no_trace_of_who_was_forgotten(duckdb_db, tmp_path):
    nbsql.load(flights(100), "known", db=duckdb_db)
    query = "select * from known where 'secret' <> ''"
    model = nbsql.train(query=query, target="late", db=duckdb_db, **OPTIONS)
    flights(100)[:1].to_csv(tmp_path / "secret.csv", index=False)
    model.forget(tmp_path / "secret.csv")
    assert [each["source"] for each in model.history()] == ['a query of "known"', None]
    assert "secret" not in clients.run(duckdb_db, "select spec from nbsql_models").spec[0]
