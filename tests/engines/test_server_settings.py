"""A session may read literals and spell values in its own way. That must change no score."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
import sqlalchemy

import nbsql
from tests.model.examples import probabilities

OPTIONS = {"ignore": "id", "category": ["dose", "day"]}
UNUSUAL = {
    "DateStyle": "German, DMY",
    "extra_float_digits": "0",
    "standard_conforming_strings": "off",
}


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    kind = random.integers(3, size=60)

    def noisy(*values):
        return [values[i] for i in np.where(random.random(60) < 0.7, kind, kind[::-1])]

    return pd.DataFrame(
        {
            "id": range(60),
            "path": noisy("it's", "c:\\new\\", " Plain "),
            "dose": noisy(0.1 + 0.2, 0.3, 1.5),
            "day": noisy(date(2020, 1, 2), date(2020, 2, 1), date(2021, 5, 5)),
            "label": noisy("yes", "maybe", "no"),
        }
    )


def assert_scores_as_duckdb_does(db, rows):
    expected = probabilities(nbsql.train(rows, "label", **OPTIONS).predict(rows))
    nbsql.load(rows, "visits", db=db)
    model = nbsql.train("visits", "label", db=db, **OPTIONS)
    for source in ("visits", rows):
        found = model.predict(source, keep="id").sort_values("id")
        np.testing.assert_allclose(probabilities(found), expected, atol=1e-12)


@pytest.fixture
def server(postgresql_db):
    """An SQLAlchemy engine for a database whose sessions start with unusual settings."""
    engine = sqlalchemy.create_engine(postgresql_db.replace(":", "+psycopg:", 1))
    with engine.begin() as connection:
        for name, value in UNUSUAL.items():
            connection.exec_driver_sql(
                f"alter database {engine.url.database} set {name} = '{value}'"
            )
    engine.dispose()
    yield engine
    engine.dispose()


def settings(connection):
    return {name: connection.exec_driver_sql(f"show {name}").scalar() for name in UNUSUAL}


def test_postgresql_by_url(server, postgresql_db, rows):
    assert_scores_as_duckdb_does(postgresql_db, rows)


def test_postgresql_from_a_pool(server, rows):
    assert_scores_as_duckdb_does(server, rows)
    with server.connect() as connection:
        assert settings(connection) == UNUSUAL


def test_postgresql_in_the_callers_transaction(server, rows):
    with server.connect() as connection:
        with connection.begin():
            assert_scores_as_duckdb_does(connection, rows)
            assert settings(connection) == UNUSUAL
        assert settings(connection) == UNUSUAL


def test_spark(spark_db, rows):
    spark_db.conf.set("spark.sql.parser.escapedStringLiterals", "true")
    assert_scores_as_duckdb_does(spark_db, rows)
    assert spark_db.conf.get("spark.sql.parser.escapedStringLiterals") == "true"
