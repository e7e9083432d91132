"""Each engine's own client, which knows nothing of nbsql."""

import math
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


def load_mariadb(connection, frame, table):
    """With the server's usual collation, which ignores case and accents."""
    types = {"b": "boolean", "i": "bigint", "f": "double"}
    columns = ", ".join(
        f"`{name.replace('`', '``')}` {types.get(frame[name].dtype.kind, 'text')}" for name in frame
    )
    run(connection, f"create table {table} ({columns})")
    frame = frame.replace(math.inf, None).astype(object)
    rows = frame.where(frame.notna(), None).to_numpy().tolist()
    marks = ", ".join(["%s"] * len(frame.columns))
    connection.cursor().executemany(f"insert into {table} values ({marks})", rows)
