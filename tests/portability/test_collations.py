"""A column's collation may call different texts equal. That must change no result."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql.engines import connect
from tests.model.examples import probabilities

BLIND = {
    "duckdb": "varchar collate nocase.noaccent",
    "sqlite": "text collate nocase",
    "postgresql": "text collate blind",
    "spark": "string collate unicode_ci_ai",
}
OPTIONS = {"ignore": "id", "text": "note", "exact_values": True}


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    kind = random.integers(3, size=120)

    def noisy(*values):
        return np.array(values)[np.where(random.random(120) < 0.7, kind, kind[::-1])]

    return pd.DataFrame(
        {
            "id": range(120),
            "side": noisy("cote", "côte", "Cote"),
            "job": noisy("maçon", "macon", "MACON"),
            "note": noisy("le thé", "le the", "le maïs"),
            "label": noisy("pêche", "peche", "Peche"),
        }
    )


@pytest.fixture
def collated(database, engine_name, rows):
    nbsql.load(rows, "plain", db=database)
    texts = ", ".join(f"{name} {BLIND[engine_name]}" for name in rows.columns[1:])
    with connect(database, write=True) as engine:
        if engine_name == "postgresql":
            engine.execute(
                "create collation blind"
                " (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
            )
        engine.execute(f"create table collated (id bigint, {texts})")
        engine.execute("insert into collated select * from plain")
        [(alike,)] = engine.rows("select count(*) from collated where side = 'cote'")
        assert alike > sum(rows.side == "cote")
    return database


def scores(model, source):
    return probabilities(model.predict(source, keep="id").sort_values("id"))


@pytest.mark.parametrize("shape", [{}, {"parents": 1}], ids=["naive", "parents"])
def test_training_and_scoring(collated, rows, shape):
    expected = nbsql.train(rows, "label", **OPTIONS, **shape)
    model = nbsql.train("collated", "label", db=collated, **OPTIONS, **shape)
    np.testing.assert_allclose(scores(model, "collated"), scores(expected, rows), atol=1e-12)
    assert model.evaluate("collated").log_loss == pytest.approx(expected.evaluate(rows).log_loss)


def test_validation(collated):
    found, expected = (
        nbsql.validate(table, "label", db=collated, folds=2, **OPTIONS)
        for table in ("collated", "plain")
    )
    assert found.log_loss == pytest.approx(expected.log_loss)


@pytest.mark.parametrize("engine_name", ["duckdb"])
def test_the_macro(collated, rows):
    expected = scores(nbsql.train("plain", "label", db=collated, **OPTIONS), rows)
    with duckdb.connect(collated) as connection:
        found = connection.sql("from model_predict('collated') order by id").df()
    np.testing.assert_allclose(probabilities(found), expected, atol=1e-12)


@pytest.mark.parametrize("engine_name", ["duckdb"])
@pytest.mark.parametrize("live", [False, True], ids=["stored", "live"])
def test_results_can_be_joined_to_a_collated_column(collated, live):
    model = nbsql.train("collated", "label", db=collated, live=live, **OPTIONS)
    model.predict("collated", into="scores", reasons=1)
    with duckdb.connect(collated) as connection:
        for joined in ("model_likelihoods on side = value", "scores on c.label = prediction"):
            select = f"select count(distinct c.id) from collated as c join {joined}"
            assert connection.sql(select).fetchall() == [(120,)]
