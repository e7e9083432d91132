"""A client with no nbsql, which runs statements. Usage: DB STATEMENT..."""

import sys

db, *statements = sys.argv[1:]
if db.startswith("postgresql:"):
    import psycopg

    connection = psycopg.connect(db, autocommit=True)
else:
    import duckdb

    connection = duckdb.connect(db)
with connection:
    for statement in statements:
        connection.execute(statement)
