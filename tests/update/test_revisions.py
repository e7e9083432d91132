"""What is kept of earlier revisions, and what is never touched."""

import sqlite3
import struct

import duckdb
import pandas as pd
import pytest

import nbsql
from nbsql import InputError
from tests.update.tools import PAUSED, PLANS, chance, objects, sql, table


def test_rollback_undoes_the_last_change_once(database):
    model = nbsql.train(PLANS, "label", db=database)
    model.update(PAUSED)
    model.tune(alpha=7)
    model.rollback()
    assert chance(model, "paused", plan="family", channel="web") == pytest.approx(5 / 11)
    with pytest.raises(InputError, match="no earlier revision"):
        model.rollback()
    nbsql.train(PLANS, "plan", db=database, replace=True)
    assert model.rollback().revision == 6
    assert sorted(sql(database, "select class from model_priors")) == [
        (label,) for label in ("no", "paused", "yes")
    ]
    assert [each["rows"] for each in model.history()] == [5, 6, 6, 6, 5, 6]
    assert {name for name in objects(database) if "counts_" in name} == {"model_counts_2"}


@pytest.mark.parametrize("engine_name", ["duckdb", "sqlite"])
def test_forget_leaves_no_trace_in_the_file(database, tmp_path):
    def traces():
        return sum(file.read_bytes().count(b"zqsecret") for file in tmp_path.iterdir())

    secret = table("zqsecret,web,zqsecret")
    model = nbsql.train(PLANS, "label", db=database)
    model.update(secret, batch="monday")
    model.tune(positive="zqsecret", threshold=0.5)
    assert traces()
    with pytest.warns(nbsql.DataWarning):
        model.forget(secret)
    assert not traces()
    assert {name for name in objects(database) if "counts_" in name} == {"model_counts_4"}
    with pytest.raises(InputError, match=r"no earlier revision.*use update"):
        model.rollback()
    model.purge()
    assert "digest" not in sql(database, "select spec from nbsql_models")[0][0]
    with pytest.raises(InputError, match="no earlier revision"):
        model.rollback()
    with pytest.raises(InputError, match="a purge has removed"):
        model.update(secret, batch="monday")


@pytest.mark.parametrize("engine_name", ["duckdb", "sqlite"])
@pytest.mark.parametrize("size", [30, 5000])
@pytest.mark.parametrize("action", ["forget", "drop", "purge"])
def test_words_levels_and_numbers_are_gone_from_a_file_in_use(database, tmp_path, size, action):
    def rows(word, numbers):
        made = [(f"{word}{n} and {n}", f"{word}{n % 9}", n + 0.123, n % 2) for n in numbers]
        return pd.DataFrame(made, columns=["note", "plan", "fee", "label"])

    kept, secret = rows("plain", range(size)), rows("zqsecret", range(77_777, 77_777 + size))
    nbsql.load(kept, "before", db=database)
    model = nbsql.train(pd.concat([kept, secret]), "label", db=database, text="note", number="fee")
    nbsql.train(kept, "label", db=database, name="other", text="note")
    model.update(kept[:3])
    nbsql.load(kept, "after", db=database)
    if action == "purge":
        nbsql.train(kept, "label", db=database, text="note", replace=True)
    getattr(model, action)(*[secret] * (action == "forget"))
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"plain" in stored
    assert b"zqsecret" not in stored
    assert not any(struct.pack(order, 77_777.123) in stored for order in ("<d", ">d"))


def test_purge_keeps_a_lenders_transaction_open(duckdb_db):
    with duckdb.connect(duckdb_db) as connection:
        model = nbsql.train(PLANS, "label", db=connection)
        connection.execute("begin")
        with pytest.warns(nbsql.DataWarning, match="a transaction is open"):
            model.purge()
        connection.execute("commit")
        assert model.history()[-1]["action"] == "purge"


def test_purge_overwrites_pages_that_sqlite_freed_without_erasing(sqlite_db, tmp_path):
    model = nbsql.train(PLANS, "label", db=sqlite_db)
    client = sqlite3.connect(file := tmp_path / "models.sqlite", isolation_level=None)
    client.executescript("pragma secure_delete = off; create table old (x)")
    client.executemany("insert into old values (?)", [("zqsecret" * 9000,)] * 3)
    client.execute("drop table old")
    client.close()
    assert b"zqsecret" in file.read_bytes()
    model.purge()
    assert b"zqsecret" not in file.read_bytes()


def test_users_objects_are_never_touched(database):
    theirs = ["model_counts_1", "model_counts_3", "taken_priors"]
    for name in theirs:
        sql(database, f"create table {name} as select 42 as answer")
    with pytest.raises(InputError, match="'taken_priors', which nbsql did not make"):
        nbsql.train(PLANS, "label", db=database, name="taken")
    model = nbsql.train(PLANS, "label", db=database)
    sql(database, "create view mine as select value from model_counts where kind = 'class'")
    model.update(PAUSED)
    assert len(sql(database, "select * from mine")) == 3
    model.purge()
    sql(database, "drop view mine")
    model.drop()
    assert objects(database) == {*theirs, "nbsql_models"}
    assert [sql(database, f"select * from {name}") for name in theirs] == [[(42,)]] * 3


def test_a_users_macro_is_never_replaced(duckdb_db):
    sql(duckdb_db, "create macro Model_Explain(t) as table select 42")
    with pytest.raises(InputError, match="'model_explain', which nbsql did not make"):
        nbsql.train(PLANS, "label", db=duckdb_db)
    assert objects(duckdb_db) == {"Model_Explain"}
    assert sql(duckdb_db, "from model_explain(1)") == [(42,)]


@pytest.mark.parametrize("engine_name", ["duckdb", "sqlite"])
def test_a_failed_training_leaves_the_old_model_whole(database, monkeypatch):
    model = nbsql.train(PLANS, "label", db=database)
    before = objects(database)
    with pytest.raises(InputError, match="only the class"):
        nbsql.train(PAUSED, "label", db=database, replace=True)

    def full_disk(*_):
        raise nbsql.StorageError("no space left")

    monkeypatch.setattr(
        "nbsql.model.store.score_views.refresh", full_disk
    )  # The last step of a commit.
    with pytest.raises(nbsql.StorageError):
        nbsql.train(pd.concat([PLANS, PAUSED]), "label", db=database, replace=True)
    assert objects(database) == before
    assert len(sql(database, "select * from model_priors")) == 2
    assert chance(model) == pytest.approx(25 / 41)


def test_a_newer_format_is_refused_and_left_alone(model, sqlite_db):
    sql(sqlite_db, "update nbsql_models set format_version = 4, spec = 'anything'")
    for use in (
        lambda: model.predict(PLANS),
        lambda: model.update(PLANS),
        lambda: nbsql.train(PLANS, "label", db=sqlite_db, replace=True),
        model.drop,
    ):
        with pytest.raises(InputError, match=r"has format 4.*upgrade nbsql"):
            use()
    assert nbsql.list_models(sqlite_db)[0]["format_version"] == 4
