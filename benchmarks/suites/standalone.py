"""Training and scoring from SQL alone, against the command line on the same table."""

from pathlib import Path

from benchmarks import workloads
from benchmarks.harness import Bench, Timing, nbsql, peer
from benchmarks.suites.commands import train
from benchmarks.suites.postgresql import server
from tests.portability.clients import run

SQL, OURS = "SQL alone", "the command line"
TRAIN = {
    "DuckDB": ["create or replace table m as from nbsql_train('facts', 'y')"],
    "PostgreSQL": ["call nbsql_train('m', 'facts', 'y')"],
}
SCORE = {
    "DuckDB": [
        "create or replace table theirs as select id, prediction, probability, probabilities"
        " from nbsql_predict('m', 'facts')"
    ],
    "PostgreSQL": [
        "call nbsql_predict('m', 'facts', 'scores')",
        "drop table if exists theirs",
        "create table theirs as select id, prediction, probability,"
        " p_class_0, p_class_1, p_class_2, p_class_3 from scores",
    ],
}


def on_duckdb(bench: Bench) -> None:
    _against_the_command_line(bench, "DuckDB", "m.duckdb")


def on_postgresql(bench: Bench) -> None:
    with server() as (url, _):
        _against_the_command_line(bench, "PostgreSQL", url)


def columns(bench: Bench) -> None:
    """Three categories to each number, as in the table."""
    count, sizes = bench.size(100_000), {"20 columns": 5, "200 columns": 50}
    for name, each in sizes.items():
        _loaded(
            bench, workloads.table(count, levels=[3, 5, 12] * each, numbers=each), f"{name}.duckdb"
        )
    for work, statements in {"train": TRAIN, "score": SCORE}.items():
        programs = {name: peer("client", f"{name}.duckdb", *statements["DuckDB"]) for name in sizes}
        few, many = bench.race(f"{work} from SQL alone on DuckDB, {count:,} rows", programs)
        bench.cost(many, few, at_most=10)
    bench.run(train("facts", "200 columns.duckdb"))
    bench.run(_predict("200 columns.duckdb"))
    _agree(bench, "200 columns.duckdb", "with 200 columns")


def _against_the_command_line(bench: Bench, engine: str, db: str) -> None:
    count = bench.size(1_000_000)
    _loaded(bench, workloads.table(count), db)
    timings: list[list[Timing]] = [
        bench.race(
            f"{work}, {count:,} rows in {engine}", {SQL: peer("client", db, *theirs), OURS: ours}
        )
        for work, theirs, ours in [
            ("train", TRAIN[engine], train("facts", db)),
            ("score", SCORE[engine], _predict(db)),
        ]
    ]
    _agree(bench, db, f"on {engine}")
    for pair in timings:
        bench.cost(*pair, at_most=4)


def _loaded(bench: Bench, source: Path, db: str) -> None:
    bench.run(nbsql("load", source, "--table", "facts", "--db", db))
    bench.run(nbsql("install", "--db", db))


def _predict(db: str) -> list[str]:
    return nbsql("predict", "facts", "--db", db, "--keep", "id", "--into", "ours", "--replace")


def _agree(bench: Bench, db: str, where: str) -> None:
    address = db if "://" in db else str(bench.folder / db)
    [(gap, rows)] = run(
        address,
        "select max(abs(ours.probability - theirs.probability)),"
        " count(*) - (select count(*) from facts) from ours join theirs using (id)",
    ).to_numpy()
    bench.agree(f"The probabilities of {SQL} and {OURS} {where}", gap + abs(rows))
