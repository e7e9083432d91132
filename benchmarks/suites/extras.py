"""What --top, --log-odds and --reasons cost over plain scores."""

import polars as pl

from benchmarks import workloads
from benchmarks.harness import Bench
from benchmarks.suites.commands import score, train

#: Each option, and the most and the aim of its time over that of plain scores.
OPTIONS = {"--top 2": (2, 1.2), "--log-odds": (2, 1.2), "--reasons 3": (4, 2)}


def run(bench: Bench) -> None:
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
