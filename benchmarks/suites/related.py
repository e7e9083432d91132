"""Customers and their orders, against the query that makes the same aggregates."""

from pathlib import Path

import duckdb
import polars as pl

from benchmarks import workloads
from benchmarks.harness import Bench, Command, peer
from benchmarks.suites.commands import train

BY_HAND = "the hand-written query"


def with_orders(customers: Path, orders: Path, db: str, *options: object) -> Command:
    related = f"{orders} as orders on id=customer_id at placed_at"
    return train(customers, db, "--time", "as_of", "--related", related, *options)


def orders(bench: Bench) -> None:
    tables = workloads.shop(bench.size(200_000), bench.size(5_000_000, least=25_000))
    ours, theirs = bench.race(
        "train with related rows",
        {
            "nbsql": with_orders(*tables, "m.duckdb"),
            BY_HAND: peer("duckdb_aggregates", *tables, "features.parquet"),
        },
    )
    _agree(bench, tables, BY_HAND)
    bench.cost(ours, theirs, at_most=2)
    bench.memory(ours, at_most=2000)


def one_key(bench: Bench) -> None:
    """All customers share one key, so a join would pair each with half of all the orders."""
    count = bench.size(1_000_000)
    sources = {
        "different keys": workloads.shop(bench.size(20_000), count),
        "one key": workloads.shop(bench.size(20_000), count, keys=1),
    }
    usual, crowded = bench.race(
        f"train with {count:,} related rows and a window",
        {name: with_orders(*each, "m.duckdb", "--window", "30d") for name, each in sources.items()},
    )
    bench.cost(crowded, usual)
    bench.memory(crowded, at_most=2000)


def featuretools(bench: Bench) -> None:
    tables = workloads.shop(bench.size(20_000), bench.size(500_000, least=25_000))
    script = peer("featuretools_aggregates", *tables, "features.parquet")[1:]
    ours, theirs = bench.race(
        "train with a tenth of the related rows",
        {
            "nbsql": with_orders(*tables, "m.duckdb"),
            "featuretools": [str(bench.featuretools), *script],
        },
    )
    _agree(bench, tables, "featuretools")
    bench.speed(ours, theirs)


def _agree(bench: Bench, tables: tuple[Path, Path], name: str) -> None:
    # Among the aggregates of all the columns, the count might not be one that is kept.
    bare = bench.folder / "bare.parquet"
    pl.scan_parquet(tables[1]).select("customer_id", "placed_at").sink_parquet(bare)
    bench.run(with_orders(tables[0], bare, "plain.duckdb", "--bins", "none"))
    with duckdb.connect(bench.folder / "plain.duckdb", read_only=True) as client:
        stored = "select class, mean from model_gaussians where feature = 'orders.count'"
        ours = dict(client.sql(stored).fetchall())
    features = pl.read_parquet(bench.folder / "features.parquet").select("id", "n")
    rows = features.join(pl.read_parquet(tables[0]), "id").group_by("y").agg(pl.col("n").mean())
    gap = max(abs(ours[label] - mean) for label, mean in rows.iter_rows())
    bench.agree(f"Each class's mean count of orders, by nbsql and by {name},", gap)
