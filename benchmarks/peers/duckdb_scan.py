"""The floor: DuckDB decodes each value once, and prints the number of rows. Usage: SOURCE"""

import sys

import duckdb

source = sys.argv[1]
if source.endswith(".csv"):
    rows = duckdb.read_csv(source)
else:
    rows = duckdb.read_parquet(source).select("* exclude (id)")
# Sums, because Parquet's statistics could answer count, min and max without a scan.
sums = [
    f"sum(strlen({name}))" if kind == "VARCHAR" else f"sum({name})"
    for name, kind in zip(rows.columns, rows.types, strict=True)
]
print(rows.aggregate(", ".join(["count(*)", *sums])).fetchall()[0][0])
