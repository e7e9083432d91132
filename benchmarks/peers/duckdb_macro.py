"""A DuckDB client scores by the model's macro, without nbsql. Usage: DB SOURCE OUT"""

import sys

import duckdb

db, source, out = sys.argv[1:]
with duckdb.connect(db, read_only=True) as connection:
    results = "columns('^(id|prediction|probability|p_.*)$')"
    connection.sql(f"select {results} from model_predict('{source}')").write_parquet(out)
