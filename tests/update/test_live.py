import random

import pandas as pd
import pytest

import nbsql
from nbsql import InputError, UsageError
from tests.update.test_equals_training import EVERY_KIND, random_rows
from tests.update.tools import PAUSED, PLANS, assert_same_counts, chance, counts, objects, sql

INSERT = "insert into plans values ('family', 'web', 'paused')"
FAMILY = {"plan": "family", "channel": "web"}


def live(db, rows=PLANS, **options):
    nbsql.load(rows, "plans", db=db)
    return nbsql.train("plans", "label", db=db, live=True, **options)


def test_any_clients_insert_changes_the_model_until_it_is_frozen(database):
    def priors():
        return dict(sql(database, "select class, probability from model_priors"))

    nbsql.train(PLANS, "label", db=database)
    sql(database, "create view mine as select * from model_counts")
    model = live(database, replace=True)
    sql(database, "drop view mine")
    sql(database, INSERT)
    assert priors() == pytest.approx({"yes": 2 / 6, "no": 3 / 6, "paused": 1 / 6})
    likelihood = "select probability from model_likelihoods where value = 'family' and n = 1"
    assert sql(database, likelihood) == [(0.5,)]
    assert chance(model, "paused", **FAMILY) == pytest.approx(5 / 11)
    assert (model.show(brief=True).rows, nbsql.list_models(database)[0]["rows"]) == (6, None)

    assert model.show(brief=True).live
    assert model.freeze().rows == 6
    assert not model.show(brief=True).live
    sql(database, INSERT)
    assert priors()["paused"] == pytest.approx(1 / 6)
    model.rollback()
    assert priors()["paused"] == pytest.approx(2 / 7)
    model.freeze()
    sql(database, "drop table plans")
    assert priors()["paused"] == pytest.approx(2 / 7)
    with pytest.raises(InputError, match="plans"):
        model.rollback()
    model.drop()
    assert objects(database) == {"nbsql_models"}


def test_macros_follow_the_table_but_keep_their_columns(connection):
    def scored():
        return connection.sql("from model_predict('new')").df().iloc[0].to_dict()

    model = live(connection)
    connection.execute("create table new as select 'family' as plan, 'web' as channel")
    connection.execute(INSERT)
    found = scored()
    assert (found["prediction"], found["probability"]) == ("paused", pytest.approx(5 / 11))
    assert found["p_yes"] + found["p_no"] == pytest.approx(6 / 11)
    assert "p_paused" not in found
    assert connection.sql("from model_explain('new')").df()["class"].nunique() == 3
    model.tune(alpha=1)
    assert scored()["p_paused"] == pytest.approx(5 / 11)
    connection.execute("delete from plans where label = 'paused'")
    assert (scored()["p_paused"], scored()["p_yes"]) == (0, pytest.approx(5 / 11))


@pytest.mark.parametrize(
    "engine_name", ["duckdb", pytest.param("postgresql", marks=pytest.mark.all_engines)]
)
def test_every_kind_follows_a_delete(database):
    rows = random_rows(random.Random(0), 40)
    options = EVERY_KIND | {"weight": "share"}
    model = live(database, rows, **options)
    sql(database, "delete from plans where share > 2")
    fresh = nbsql.train(rows[rows["share"] <= 2], "label", **options)
    assert_same_counts(counts(model), counts(fresh))


def test_views_of_scores_follow_through_freeze_and_rollback(sqlite_db):
    def first_chance():
        return sql(sqlite_db, "select p_yes from scores where plan = 'm' and channel = 'web'")[0][0]

    model = live(sqlite_db)
    model.predict("plans", view="scores")
    sql(sqlite_db, "insert into plans values (null, 'web', 'yes')")
    assert first_chance() == pytest.approx(45 / 61)
    model.freeze()
    sql(sqlite_db, "delete from plans where plan is null")
    assert first_chance() == pytest.approx(45 / 61)
    model.rollback()
    assert first_chance() == pytest.approx(25 / 41)


def test_sqlite_refuses_what_other_clients_could_not_run(sqlite_db):
    with pytest.raises(InputError, match="cannot split text into words"):
        live(sqlite_db, pd.concat([PLANS, PAUSED.assign(label="Été")]), text="plan")
    with pytest.raises(InputError, match=r"label 'Été'; train with --exact-values"):
        nbsql.train("plans", "label", db=sqlite_db, live=True)


def test_what_a_live_model_refuses(connection):
    with pytest.raises(UsageError, match="--live follows a table"):
        nbsql.train(PLANS, "label", db=connection, live=True)
    connection.register("passing", PLANS)
    with pytest.raises(InputError, match="temporary"):
        nbsql.train("passing", "label", db=connection, live=True)

    model = live(connection)
    with pytest.raises(InputError, match="is live; insert the rows into table plans"):
        model.update(PAUSED)
    model.tune(costs="yes:no=5")
    connection.execute(INSERT)
    model.tune(alpha=2)
    with pytest.raises(InputError, match="costs have none for the new class 'paused'"):
        model.predict(FAMILY)
    connection.execute("delete from plans")
    assert model.show().rows == 0
    for work in (
        model.freeze,
        lambda: model.export(dialect="duckdb", table="plans"),
        lambda: model.copy(connection, "other"),
    ):
        with pytest.raises(InputError, match="a model needs rows of two or more"):
            work()
