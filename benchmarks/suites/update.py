"""The same new rows into a small model and a large one."""

import shutil

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import counts_gap, stored_counts
from benchmarks.harness import Bench, nbsql, peer
from benchmarks.suites.commands import train


def run(bench: Bench) -> None:
    count, here = bench.size(10_000), bench.folder
    batch = workloads.table(count, seed=1)
    sizes = bench.size(50_000), bench.size(workloads.TABLE_ROWS, least=2000)
    sources = {f"a model of {size:,}": workloads.table(size) for size in sizes}
    for name, source in sources.items():
        bench.run(train(source, f"{name}, before.duckdb"))

    small, large = bench.race(
        f"update with {count:,} rows",
        {name: nbsql("update", batch, "--db", f"{name}.duckdb") for name in sources},
        before=lambda name: shutil.copy(here / f"{name}, before.duckdb", here / f"{name}.duckdb"),
    )
    for name, source in sources.items():
        bench.run(peer("polars_counts", "counts.parquet", source, batch))
        recounted = pl.read_parquet(here / "counts.parquet")
        gap = counts_gap(stored_counts(here / f"{name}.duckdb"), recounted)
        bench.agree(f"The updated counts of {name} and Polars' recount", gap)
    # The times should be equal. A tenth allows for noise.
    bench.cost(large, small, at_most=1.1, aim=1)
