"""Options, engines and shapes that are one step from the plain job, beside that job."""

from pathlib import Path

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import extras_gap, files_gap
from benchmarks.harness import Bench, Command, nbsql, peer
from benchmarks.suites.commands import score, textbook, train
from benchmarks.suites.scale import agree_with_sklearn

#: Each option, and the most and the aim of its time over that of plain scores.
OPTIONS = {"--top 2": (2, 1.2), "--log-odds": (2, 1.2), "--reasons 3": (4, 2)}


def extras(bench: Bench) -> None:
    count = bench.size(1_000_000)
    source = workloads.table(count)
    bench.run(train(source, "m.duckdb"))
    programs = {"predict": score(source, "m.duckdb", "plain.parquet")}
    for number, option in enumerate(OPTIONS):
        programs[option] = score(source, "m.duckdb", f"{number}.parquet", *option.split())
    plain, *others = bench.race(f"score {count:,} rows", programs)
    for timing, (most, aim) in zip(others, OPTIONS.values(), strict=True):
        bench.cost(timing, plain, at_most=most, aim=aim)

    scores, top, odds = (pl.read_parquet(bench.folder / f"{n}.parquet") for n in ("plain", 0, 1))
    highest = scores["probability"]
    bench.agree("The highest probabilities", (top["top_1_probability"] - highest).abs().max())
    chance = 1 / (1 + (-odds["log_odds"]).exp())
    bench.agree("The probabilities and those from the log-odds", (chance - highest).abs().max())


def memory(bench: Bench) -> None:
    """Scoring streams, so ten times the rows should take little more."""
    table, many = workloads.table(bench.size(1_000_000)), bench.size(5000, least=20)
    classes = workloads.table(bench.size(50_000), classes=many)
    options = ("--top", 2, "--log-odds", "--reasons", 3)

    def explain(source: Path, db: str, out: str) -> Command:
        return nbsql("explain", source, "--db", db, "--out", out)

    jobs = {
        "score with all three extras": (table, 100_000, lambda *files: score(*files, *options)),
        "explain": (table, 50_000, explain),
        f"--top 3 of {many:,} classes": (classes, 5000, lambda *files: score(*files, "--top", 3)),
    }
    for work, (source, rows, job) in jobs.items():
        bench.run(train(source, "m.duckdb"))
        sizes = [bench.size(rows, least=100) * times for times in (1, 10)]
        programs = {
            f"{size:,} rows": job(_first(bench, source, size), "m.duckdb", f"out-{size}.parquet")
            for size in sizes
        }
        small, large = bench.race(work, programs)
        bench.growth(large, small, at_most=2)

        few, more = (bench.folder / f"out-{size}.parquet" for size in sizes)
        again = _first(bench, more, len(pl.read_parquet(few)))
        bench.agree(f"The first rows' results of {work}", extras_gap(few, again))
        again.unlink()
        few.unlink()
        more.unlink()


def classes(bench: Bench) -> None:
    rows, count = bench.size(5000), bench.size(500, least=5)
    source = workloads.table(rows, levels=[3], numbers=200, classes=count)
    bench.run(textbook(source, "m.duckdb"))
    bench.run(peer("sklearn_tuned", "train", source, "m.pickle"))
    ours, theirs = bench.race(
        f"score {rows:,} rows of 200 numbers into {count:,} classes",
        {
            "nbsql": score(source, "m.duckdb", "ours.parquet"),
            "tuned scikit-learn": peer("sklearn_tuned", "score", source, "m.pickle", "t.parquet"),
        },
    )
    gap = files_gap(bench.folder / "ours.parquet", bench.folder / "t.parquet")
    bench.agree(f"The probabilities of {count:,} classes", gap)
    bench.cost(ours, theirs, at_most=3, aim=1)


def columns(bench: Bench) -> None:
    """The id and the target are two of the columns, and a quarter are numbers."""
    tenth = bench.size(500, least=8)
    sources = {
        count: workloads.table(
            200, levels=([3, 5, 12] * count)[: count - count // 4 - 2], numbers=count // 4
        )
        for count in (tenth, 10 * tenth)
    }
    jobs = {
        "train": lambda n: train(sources[n], f"{n}.duckdb"),
        "score": lambda n: score(sources[n], f"{n}.duckdb", f"{n}.parquet"),
    }
    for work, job in jobs.items():
        small, large = bench.race(f"{work} 200 rows", {f"{n:,} columns": job(n) for n in sources})
        bench.cost(large, small, at_most=12, aim=10)

    agree_with_sklearn(bench, f"{10 * tenth:,} columns", sources[10 * tenth])


def _first(bench: Bench, source: Path, rows: int) -> Path:
    path = bench.folder / f"first-{rows}-of-{source.name}"
    pl.read_parquet(source, n_rows=rows).write_parquet(path)
    return path
