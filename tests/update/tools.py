"""Small tables, and a look into a database as any other client would have it."""

import contextlib
import sqlite3

import duckdb
import pandas as pd
import pytest

from nbsql.engines import connect
from nbsql.model import store


def table(text, columns="plan,channel,label"):
    return pd.DataFrame([row.split(",") for row in text.split()], columns=columns.split(","))


PLANS = table("m,web,yes m,shop,yes m,web,no y,shop,no y,shop,no")
PAUSED = table("family,web,paused")


def chance(model, label="yes", **row):
    return model.predict(row or {"plan": "m", "channel": "web"})[f"p_{label}"].iloc[0]


def sql(db, statement):
    """Run a statement on a plain connection, which has none of nbsql's functions."""
    if not isinstance(db, str):
        return [tuple(row) for row in db.sql(statement).collect()]
    if db.startswith("postgresql"):
        import psycopg

        client = psycopg.connect(db, autocommit=True)
    elif db.startswith("sqlite"):
        client = sqlite3.connect(db.removeprefix("sqlite:///"), isolation_level=None)
    else:
        client = duckdb.connect(db)
    with contextlib.closing(client):
        cursor = client.execute(statement)
        return cursor.fetchall() if cursor.description else []


def objects(db):
    with connect(db, write=False) as engine:
        return object_names(engine)


def object_names(engine):
    listing = "select function_name from duckdb_functions() where not internal"
    macros = engine.rows(listing) if engine.dialect.supports("macro") else []
    return {*engine.objects(), *(name for (name,) in macros)}


def counts(model):
    """A model's stored counts, by what they count."""
    with model._database.open() as engine:
        rows = engine.rows(
            "select kind, feature, parent_1, parent_2, value_key, class_key, tally, n, mean, m2"
            f" from {store.fetch(engine, model.name, recount=False).counts(engine)} as counts"
        )
    return {row[:6]: tuple(each for each in row[6:] if each is not None) for row in rows}


def assert_same_counts(found, expected):
    assert found.keys() == expected.keys()
    for key, figures in expected.items():
        assert found[key] == pytest.approx(figures, rel=1e-9, abs=1e-9), key
