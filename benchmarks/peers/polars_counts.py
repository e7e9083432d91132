"""The counts, means and variances alone, by hand in Polars. Usage: OUT SOURCE..."""

import sys

import polars as pl

out, *sources = sys.argv[1:]
rows = pl.scan_parquet(sources).rename({"y": "class"})
names = rows.collect_schema().names()

categories = [
    rows.group_by("class", value=name)
    .len("n")
    .with_columns(feature=pl.lit(name), mean=0.0, variance=0.0)
    for name in names
    if name.startswith("c") and name != "class"
]
numbers = [
    rows.group_by("class")
    .agg(n=pl.col(name).count(), mean=pl.col(name).mean(), variance=pl.col(name).var(ddof=0))
    .with_columns(feature=pl.lit(name), value=pl.lit(""))
    for name in names
    if name.startswith("x")
]
# One streaming query at a time is faster than running them together, and needs less memory.
counts = [query.collect(engine="streaming") for query in categories + numbers]
pl.concat(counts, how="diagonal").write_parquet(out)
