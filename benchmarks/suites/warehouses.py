"""The table in an engine that takes only exports: score it there, or fetch it."""

import tempfile
from contextlib import closing

import polars as pl
import pyarrow.parquet

from benchmarks import workloads
from benchmarks.agreement import scores_gap
from benchmarks.harness import Bench, nbsql, peer
from benchmarks.peers.warehouses import ENGINES
from benchmarks.suites.commands import textbook
from benchmarks.suites.postgresql import THEIRS
from tests import servers


def on_clickhouse(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _race(bench, "ClickHouse", folder)


def on_mysql(bench: Bench) -> None:
    with servers.mysql() as socket:
        _race(bench, "MySQL", str(socket))


def _race(bench: Bench, name: str, address: str) -> None:
    count = bench.size(1_000_000)
    source, tables = workloads.table(count), {"nbsql": "ours", THEIRS: "theirs"}
    # One process at a time may have ClickHouse's folder open.
    with closing(ENGINES[name](address)) as engine:
        engine.store(pyarrow.parquet.read_table(source), "facts")

    def drop(program: str) -> None:
        with closing(ENGINES[name](address)) as engine:
            engine.run(f"drop table if exists {tables[program]}")

    options = ("--dialect", name.lower(), "--table", "facts", "--keep", "id", "--out", "export.sql")
    programs = {
        "nbsql": peer("warehouses", name, address, "export", "export.sql"),
        THEIRS: peer("warehouses", name, address, "fetch", f"{name}.pickle"),
    }
    bench.run(textbook(source, "m.duckdb"))
    bench.run(nbsql("export", "--db", "m.duckdb", *options))
    bench.run(programs[THEIRS])
    scoring = bench.race(f"score, {count:,} rows in {name}", programs, before=drop)
    with closing(ENGINES[name](address)) as engine:
        scores = [pl.DataFrame(engine.fetch(table)).sort("id") for table in tables.values()]
    bench.agree(f"The probabilities in {name}'s two tables", scores_gap(*scores))
    bench.speed(*scoring, at_least=1)
