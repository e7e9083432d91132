"""Each job at two sizes, one ten times the other, to show how time and memory grow."""

import shutil
from pathlib import Path

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import counts_gap, files_gap, stored_counts
from benchmarks.harness import Bench, Timing, nbsql, peer
from benchmarks.suites.commands import score, textbook, train
from benchmarks.suites.table import the_table


def rows(bench: Bench) -> None:
    (source, count), here = the_table(bench), bench.folder
    for copy in range(10):
        shutil.copyfile(source, here / f"part-{copy}.parquet")
    sources = {f"{count:,} rows": source, f"{10 * count:,} rows": here / "part-*.parquet"}
    for small, large in _race(bench, "--memory-limit 1GB", sources, "--memory-limit", "1GB"):
        bench.cost(large, small, at_most=12)
        bench.memory(large)

    once, tenfold = (stored_counts(here / f"{size}.duckdb") for size in ("small", "large"))
    gap = counts_gap(tenfold, once.with_columns(pl.col("n") * 10))
    bench.agree("The counts of ten copies and ten times the counts of one", gap)
    ids = pl.read_parquet(here / "large.parquet", columns=["id"])["id"]
    in_order = len(ids) == 10 * count and (ids == pl.int_range(len(ids), eager=True) % count).all()
    bench.agree("The ids scored and the ids read, in order,", float(not in_order), 0)


def features(bench: Bench) -> None:
    """Three categories to each number, as in the table."""
    tenth, count = bench.size(25, least=1), bench.size(50_000)
    sources = {
        f"{4 * each:,} features": workloads.table(count, levels=[3, 5, 12] * each, numbers=each)
        for each in (tenth, 10 * tenth)
    }
    _growth(bench, f"{count:,} rows", sources)


def classes(bench: Bench) -> None:
    tenth, count = bench.size(100, least=2), bench.size(50_000)
    sources = {
        f"{each:,} classes": workloads.table(count, classes=each) for each in (tenth, 10 * tenth)
    }
    _growth(bench, f"{count:,} rows", sources)


def levels(bench: Bench) -> None:
    tenth = bench.size(100_000)
    sources = {
        f"{each:,} levels": workloads.table(2 * each, levels=[each, 3, 12], numbers=1)
        for each in (tenth, 10 * tenth)
    }
    # Left to itself, nbsql would take so varied a column for a key.
    _growth(bench, "two rows a level", sources, "--category", "c0")


def auto(bench: Bench) -> None:
    _searching(bench, "--auto", the_table(bench)[0], seconds=60)


def scorecard(bench: Bench) -> None:
    _searching(bench, "--scorecard", the_table(bench)[0], seconds=120)


def _searching(bench: Bench, option: str, source: Path, seconds: float) -> None:
    (ours,) = bench.race(f"train {option}", {"nbsql": train(source, "chosen.duckdb", option)})
    bench.figure(f"train {option}: time", ours.seconds, "{:.1f} s", at_most=seconds)
    bench.memory(ours, at_most=2000)

    # The table meets Naive Bayes' assumptions, so there is no accuracy to gain, only to lose.
    bench.run(train(source, "plain.duckdb"))
    first = pl.read_parquet(source, n_rows=100_000)
    first.write_parquet(bench.folder / "first.parquet")
    plain, chosen = (
        bench.run(nbsql("evaluate", "first.parquet", "--db", db, "--json")).answer["accuracy"]
        for db in ("plain.duckdb", "chosen.duckdb")
    )
    gap = abs(plain - chosen)
    bench.agree(f"The accuracies of {option} and of the plain model", gap, 3 * len(first) ** -0.5)


def _race(
    bench: Bench, job: str, sources: dict[str, Path], *options: str, roles: tuple[str, ...] = ()
) -> list[list[Timing]]:
    training, scoring = {}, {}
    for size, (name, source) in zip(("small", "large"), sources.items(), strict=True):
        training[name] = train(source, f"{size}.duckdb", *options, *roles)
        scoring[name] = score(source, f"{size}.duckdb", f"{size}.parquet", *options)
    return [bench.race(f"train, {job}", training), bench.race(f"score, {job}", scoring)]


def _growth(bench: Bench, job: str, sources: dict[str, Path], *roles: str) -> None:
    for small, large in _race(bench, job, sources, roles=roles):
        bench.cost(large, small, at_most=10)
        bench.growth(large, small, at_most=10)

    _, (name, source) = sources.items()
    agree_with_sklearn(bench, name, source, *roles)


def agree_with_sklearn(bench: Bench, name: str, source: Path, *roles: str) -> None:
    # Among so many classes and numbers, some number is binned by chance.
    bench.run(textbook(source, "large.duckdb", *roles))
    bench.run(score(source, "large.duckdb", "large.parquet"))
    bench.run(peer("sklearn_tuned", "train", source, "m.pickle"))
    bench.run(peer("sklearn_tuned", "score", source, "m.pickle", "theirs.parquet"))
    gap = files_gap(bench.folder / "large.parquet", bench.folder / "theirs.parquet")
    bench.agree(f"nbsql's and scikit-learn's probabilities with {name}", gap)
