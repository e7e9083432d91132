"""The table's categories on a local Spark. MLlib's NaiveBayes cannot take the numbers as well."""

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import scores_gap
from benchmarks.harness import Bench, peer


def table(bench: Bench) -> None:
    _run(bench, bench.size(workloads.TABLE_ROWS, least=100_000))


def million(bench: Bench) -> None:
    """So few rows that planning and compiling take most of the time."""
    _run(bench, bench.size(1_000_000, least=100_000))


def _run(bench: Bench, count: int) -> None:
    source, names = workloads.table(count), ("nbsql", "MLlib")
    # Starting Spark takes each side equally long, so each does it once and times its own steps.
    found = [bench.run(peer("spark_session", name, source, name)).answer for name in names]
    ours, theirs = (
        pl.read_parquet(bench.folder / name / "scores" / "*.parquet").sort("id") for name in names
    )
    # MLlib smooths the priors, and all the one-hot columns as one feature. That fades with size.
    what = f"nbsql's and MLlib's probabilities on {count:,} rows"
    bench.agree(what, scores_gap(ours, theirs), 100 / count)
    for step in ("train", "score"):
        work = f"{step}, {count:,} rows on Spark"
        times = [bench.record(work, name, t[step]) for name, t in zip(names, found, strict=True)]
        bench.speed(*times, at_least=1)
