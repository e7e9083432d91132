"""Jobs on a throwaway PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from time import perf_counter
from typing import Any

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import scores_gap
from benchmarks.harness import Bench, Failure, nbsql, peer
from benchmarks.suites.commands import train
from tests import servers

THEIRS = "pandas and scikit-learn"


@contextmanager
def server() -> Iterator[tuple[str, Any]]:
    """Its URL, and a connection."""
    import psycopg

    try:
        with servers.postgresql() as socket:
            url = f"postgresql://postgres@/postgres?host={socket}"
            with psycopg.connect(url, autocommit=True) as connection:
                yield url, connection
    except RuntimeError as error:
        raise Failure(f"no PostgreSQL server: {error}") from error


def run(bench: Bench) -> None:
    count = bench.size(1_000_000)
    with server() as (url, connection):
        load(connection, pl.read_parquet(workloads.table(count)))
        _race(bench, f"{count:,} rows in PostgreSQL", url, connection)


def auto(bench: Bench) -> None:
    """On Telco, if the splits have it."""
    telco = bench.splits / "telco-train.csv" if bench.splits else None
    source = telco if telco and telco.exists() else workloads.table(bench.size(5000))
    called = "Telco" if source == telco else "the table"
    with server() as (url, connection):
        dbs = {"PostgreSQL": url, "DuckDB": "m.duckdb"}
        for db in dbs.values():
            bench.run(nbsql("load", source, "--table", "facts", "--db", db))
        programs = {name: train("facts", db, "--auto") for name, db in dbs.items()}
        bench.cost(*bench.race(f"train --auto on {called}", programs), at_most=4, aim=2)

        # The engines may draw different folds.
        there, here = (
            bench.run(nbsql("evaluate", "facts", "--db", db, "--json")).answer["log_loss"]
            for db in dbs.values()
        )
        bench.agree("The log losses of the two models", abs(there - here), 0.02)
        _one_key(bench, f"one key of a view of {called}", url, connection)


def _one_key(bench: Bench, work: str, url: str, connection: Any) -> None:
    connection.execute("alter table facts add key serial primary key; analyze facts")
    views = {"--reasons 3": ("explained", "--reasons", 3), "no reasons": ("plain",)}
    psql, selects, found = servers.postgresql_program("psql"), {}, set()
    for name, options in views.items():
        bench.run(nbsql("predict", "facts", "--db", url, "--keep", "key", "--view", *options))
        selects[name] = f"select * from {options[0]} where key = 77"
    programs = {name: [str(psql), url, "-Xc", select] for name, select in selects.items()}
    bench.cost(*bench.race(f"{work}, by psql", programs), at_most=3)

    timings = []
    for name, select in selects.items():
        seconds = []
        for _ in range(21):
            start = perf_counter()
            found.add(connection.execute(select, prepare=False).fetchone()[2])
            seconds.append(perf_counter() - start)
        timings.append(bench.record(f"{work}, on an open connection", name, median(seconds)))
    bench.agree("The key's probabilities in the two views", max(found) - min(found))
    bench.cost(*timings, at_most=3)


def _race(bench: Bench, job: str, url: str, connection: Any) -> None:
    training = bench.race(
        f"train, {job}",
        {"nbsql": train("facts", url), THEIRS: peer("sklearn_copy", "train", url, "m.pickle")},
    )
    tables = {"nbsql": "ours", THEIRS: "theirs"}
    scoring = bench.race(
        f"score, {job}",
        {
            "nbsql": nbsql("predict", "facts", "--db", url, "--keep", "id", "--into", "ours"),
            THEIRS: peer("sklearn_copy", "score", url, "m.pickle", "theirs"),
        },
        before=lambda name: connection.execute(f"drop table if exists {tables[name]}; checkpoint"),
    )
    gap = scores_gap(_fetch(connection, "ours"), _fetch(connection, "theirs"))
    bench.agree("The probabilities in the two tables", gap)
    bench.speed(*training, at_least=1)
    bench.speed(*scoring, at_least=1)


def load(connection: Any, rows: pl.DataFrame) -> None:
    types = {pl.Int64: "bigint", pl.Float64: "double precision", pl.String: "text"}
    columns = ", ".join(f"{name} {types[kind.base_type()]}" for name, kind in rows.schema.items())
    connection.execute(f"create table facts ({columns})")
    with connection.cursor().copy("copy facts from stdin (format csv, header)") as copy:
        copy.write(rows.write_csv())
    connection.execute("vacuum analyze facts")
    connection.execute("checkpoint")


def _fetch(connection: Any, table: str) -> pl.DataFrame:
    with connection.cursor().copy(f"copy {table} to stdout (format csv, header)") as copy:
        return pl.read_csv(b"".join(map(bytes, copy))).sort("id")
