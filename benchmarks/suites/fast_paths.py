"""Each fast path on an ordinary job, off and on. It stays while it saves a fifth of the time."""

import json
from collections.abc import Callable

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import counts_gap, extras_gap, files_gap, stored_counts
from benchmarks.harness import Bench, Command, Timing, nbsql, peer
from benchmarks.suites import postgresql
from benchmarks.suites.commands import score, textbook, train
from benchmarks.suites.related import with_orders
from benchmarks.suites.table import the_table

ON = "all on"


def counting(bench: Bench) -> None:
    (table, _), million = the_table(bench), workloads.table(bench.size(1_000_000))
    corpus = workloads.synthetic_corpus(bench.size(100 * workloads.SMS_ROWS), bench.size(9000))
    broad = workloads.table(bench.size(50_000), levels=[3, 5, 12] * 150, numbers=150)
    jobs = {
        "train, --bins none": (lambda db: textbook(table, db), ["grouping-sets"]),
        "train": (lambda db: train(table, db), ["coarse-cells"]),
        "train on 600 columns": (lambda db: train(broad, db), ["batches"]),
        "train a million rows, --bins none": (lambda db: textbook(million, db), ["variance"]),
        "train on text": (lambda db: train(corpus, db, "--text", "text"), ["split-text"]),
    }
    for work, (job, paths) in jobs.items():
        _race(bench, work, lambda name, job=job: job(f"{name}.duckdb"), paths)
        on, *off = (stored_counts(bench.folder / f"{name}.duckdb") for name in (ON, *paths))
        bench.agree(f"The counts of {work}", max(counts_gap(on, each) for each in off))


def scoring(bench: Bench) -> None:
    (table, _), million = the_table(bench), workloads.table(bench.size(1_000_000))
    coded = workloads.table(bench.size(1_000_000), levels=(900,) * 4)
    untidy = workloads.as_csv(workloads.untidy(coded))
    jobs = {
        "score an untidy CSV with four categories of 900 levels": (coded, untidy, ["hashed-lists"]),
        "score a million rows": (million, million, ["wide"]),
        "score": (table, table, ["lists", "exact-match", "not-null"]),
        "score DuckDB's file": (table, workloads.by_duckdb(table), ["exact-match"]),
    }
    for work, (known, new, paths) in jobs.items():
        bench.run(textbook(known, "m.duckdb"))
        _race(bench, work, lambda name, new=new: score(new, "m.duckdb", f"{name}.parquet"), paths)
        on, *off = (bench.folder / f"{name}.parquet" for name in (ON, *paths))
        bench.agree(f"The probabilities of {work}", max(files_gap(on, each) for each in off))

    row = json.dumps(pl.read_parquet(table, n_rows=1).drop("id", "y").row(0, named=True))
    on, off = _race(
        bench, "score 200 rows singly", lambda _: peer("singly", row), ["prepared-scorer"]
    )
    bench.agree("The probabilities of single rows", abs(on.answer - off.answer))


def extras(bench: Bench) -> None:
    table, work = workloads.table(bench.size(200_000)), "score 200,000 rows with all three extras"
    options = ("--top", 2, "--log-odds", "--reasons", 3)
    bench.run(train(table, "m.duckdb"))
    _race(
        bench,
        work,
        lambda name: score(table, "m.duckdb", f"{name}.parquet", *options),
        ["wide-extras"],
    )
    gap = extras_gap(bench.folder / f"{ON}.parquet", bench.folder / "wide-extras.parquet")
    bench.agree(f"The results of {work}", gap)


def classes(bench: Bench) -> None:
    table = workloads.table(bench.size(5000), levels=[3], numbers=200, classes=500)
    work = "score 200 numbers into 500 classes"
    bench.run(train(table, "m.duckdb"))
    _race(bench, work, lambda name: score(table, "m.duckdb", f"{name}.parquet"), ["matrix"])
    gap = files_gap(bench.folder / f"{ON}.parquet", bench.folder / "matrix.parquet")
    bench.agree(f"The probabilities of {work}", gap)


def explaining(bench: Bench) -> None:
    """This path is for memory."""
    table, work = workloads.table(bench.size(300_000)), "explain 300,000 rows"
    bench.run(train(table, "m.duckdb"))
    job = nbsql("explain", table, "--db", "m.duckdb", "--out")
    programs = {ON: _without(ON, [*job, f"{ON}.parquet"])}
    on, off = bench.race(
        work, programs | {"slices off": _without("slices", [*job, "slices.parquet"])}
    )
    bench.figure(f"slices: time off over on, to {work}", off.seconds / on.seconds)
    saving = (off.megabytes or 0) / (on.megabytes or 1)
    bench.figure(f"slices: memory off over on, to {work}", saving, at_least=1.25)
    gap = extras_gap(bench.folder / f"{ON}.parquet", bench.folder / "slices.parquet")
    bench.agree(f"The terms of {work}", gap)


def on_postgresql(bench: Bench) -> None:
    views, work = {ON: "fast", "lateral-views": "slow"}, "read one key of a view of 300,000 rows"
    with postgresql.server() as (url, connection):
        postgresql.load(connection, pl.read_parquet(workloads.table(bench.size(300_000))))
        connection.execute("alter table facts add primary key (id)")
        bench.run(train("facts", url))
        for name, view in views.items():
            bench.run(_without(name, nbsql("predict", "facts", "--db", url, "--view", view)))
        selects = {name: f"select probability from {v} where id = 77" for name, v in views.items()}
        _race(bench, work, lambda name: peer("client", url, selects[name]), ["lateral-views"])
        on, off = (connection.execute(select).fetchone()[0] for select in selects.values())
    bench.agree("The key's probabilities", abs(on - off))


def bins(bench: Bench) -> None:
    table, work = the_table(bench)[0], "score by a scorecard"
    bench.run(train(table, "m.duckdb", "--scorecard"))
    _race(bench, work, lambda name: score(table, "m.duckdb", f"{name}.parquet"), ["bin-numbers"])
    gap = files_gap(bench.folder / f"{ON}.parquet", bench.folder / "bin-numbers.parquet")
    bench.agree(f"The probabilities of {work}", gap)


def validating(bench: Bench) -> None:
    options = ("--target", "y", "--folds", 10, "--bins", "none", "--json")
    job = nbsql("validate", the_table(bench)[0], *options)
    paths = ["folds-in-place", "stacked-folds", "binned-scores"]
    on, *off = _race(bench, "ten-fold validation", lambda _: job, paths)
    for figure, allowed in {"log_loss": 1e-7, "roc_auc": 1e-4}.items():
        gap = max(abs(on.answer[figure] - each.answer[figure]) for each in off)
        bench.agree(f"The validations' {figure}", gap, allowed)


def related(bench: Bench) -> None:
    tables = workloads.shop(bench.size(20_000), bench.size(500_000), keys=100)
    work = "train with related rows of 100 keys"
    _race(bench, work, lambda name: with_orders(*tables, f"{name}.duckdb"), ["running-totals"])
    on, off = (stored_counts(bench.folder / f"{name}.duckdb") for name in (ON, "running-totals"))
    bench.agree(f"The counts of {work}", counts_gap(on, off))


def on_sqlite(bench: Bench) -> None:
    url, source = "sqlite:///m.sqlite", workloads.table(bench.size(100_000))
    bench.run(nbsql("load", source, "--table", "facts", "--db", url))
    _race(
        bench,
        "train on SQLite",
        lambda name: textbook("facts", url, "--model", name),
        ["keys-once"],
    )
    for name in (ON, "keys-once"):
        bench.run(score(source, url, f"{name}.parquet", "--model", name))
    gap = files_gap(bench.folder / f"{ON}.parquet", bench.folder / "keys-once.parquet")
    bench.agree("The probabilities of the models on SQLite", gap)


def on_spark(bench: Bench) -> None:
    source = workloads.table(bench.size(1_000_000, least=100_000))

    def job(name: str) -> Command:
        return peer("spark_session", "nbsql", source, name.replace(" ", "-"))

    # The process's own figures leave out the start of Spark.
    on, off = (sum(bench.run(_without(n, job(n))).answer.values()) for n in (ON, "local-counts"))
    bench.figure("local-counts: time off over on, to train and score", off / on, at_least=1.25)


def _race(bench: Bench, work: str, job: Callable[[str], Command], paths: list[str]) -> list[Timing]:
    programs = {
        name if name == ON else f"{name} off": _without(name, job(name)) for name in (ON, *paths)
    }
    on, *off = timings = bench.race(work, programs)
    for path, timing in zip(paths, off, strict=True):
        bench.figure(
            f"{path}: time off over on, to {work}", timing.seconds / on.seconds, at_least=1.25
        )
    return timings


def _without(path: str, command: Command) -> Command:
    return ["/usr/bin/env", f"NBSQL_FAST_OFF={'' if path == ON else path}", *command]
