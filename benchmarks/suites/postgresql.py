"""The table in a throwaway PostgreSQL: work on it there, or fetch it."""

from typing import Any

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import scores_gap
from benchmarks.harness import Bench, Failure, nbsql, peer
from benchmarks.suites.commands import train
from tests import servers

THEIRS = "pandas and scikit-learn"


def run(bench: Bench) -> None:
    import psycopg

    count = bench.size(1_000_000)
    rows = pl.read_parquet(workloads.table(count))
    try:
        with servers.postgresql() as socket:
            url = f"postgresql://postgres@/postgres?host={socket}"
            with psycopg.connect(url, autocommit=True) as connection:
                _load(connection, rows)
                _race(bench, f"{count:,} rows in PostgreSQL", url, connection)
    except RuntimeError as error:
        raise Failure(f"no PostgreSQL server: {error}") from error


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


def _load(connection: Any, rows: pl.DataFrame) -> None:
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
