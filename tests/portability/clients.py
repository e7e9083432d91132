"""Each engine's own client, which knows nothing of nbsql."""

import sqlite3
from contextlib import closing

import duckdb
import pandas as pd


def run(db, statement):
    """The rows of a statement, if it has any, as a frame."""
    if hasattr(db, "createDataFrame"):
        # A column's name can hold ${x} only while this is off.
        db.conf.set("spark.sql.variable.substitute", "false")
        try:
            result = db.sql(statement)
            return pd.DataFrame(map(tuple, result.collect()), columns=result.columns)
        finally:
            db.conf.unset("spark.sql.variable.substitute")
    if not isinstance(db, str):
        return _fetch(db.cursor(), statement)
    with closing(_connect(db)) as connection:
        return _fetch(connection.cursor(), statement)


def _connect(db):
    if db.startswith("sqlite:"):
        return sqlite3.connect(db.removeprefix("sqlite:///"), isolation_level=None)
    if db.startswith("postgresql:"):
        import psycopg

        return psycopg.connect(db, autocommit=True, options="-c jit=off")
    return duckdb.connect(db)


def _fetch(cursor, statement):
    cursor.execute(statement)
    if not cursor.description:
        return None
    return pd.DataFrame(list(cursor.fetchall()), columns=[each[0] for each in cursor.description])
