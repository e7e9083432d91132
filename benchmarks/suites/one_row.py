"""One row, against a model with the table's columns."""

import csv
import json
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks import workloads
from benchmarks.harness import Bench, nbsql, peer
from benchmarks.suites.commands import train
from benchmarks.suites.table import TUNED, USUAL


def from_the_command_line(bench: Bench) -> None:
    row = _trained(bench)
    typed = [f"--set={name}={value}" for name, value in row.items()]
    ours, theirs = bench.race(
        "one row, new process",
        {
            "nbsql": nbsql("predict", "--db", "m.duckdb", *typed),
            "unpickled scikit-learn": peer("sklearn_one_row", "tuned.pickle", json.dumps(row)),
        },
    )
    (scores,) = csv.DictReader(ours.output.splitlines())
    bench.agree("The probabilities of one row", _gap(scores, theirs.answer))
    bench.speed(ours, theirs, aim=5)


def from_python(bench: Bench) -> None:
    row = _trained(bench)
    bench.run(peer("sklearn_usual", "train", _source(bench), "usual.pickle"))
    found = bench.run(peer("warm_row", "m.duckdb", "tuned.pickle", "usual.pickle", json.dumps(row)))
    names = {
        "nbsql": "nbsql",
        "file": "nbsql opening the file",
        "gap": "nbsql with a missing value",
        "usual": USUAL,
        "tuned": TUNED,
    }
    seconds, scores = found.answer["seconds"], found.answer["scores"]
    ours, _, with_gap, usual, tuned = (
        bench.record("one row, warm", name, seconds[key]) for key, name in names.items()
    )
    gap = max(_gap(each, scores["tuned"]) for each in scores.values())
    bench.agree("The probabilities of one warm row", gap)
    bench.cost(ours, usual, at_most=10)
    bench.cost(ours, tuned, at_most=10)
    bench.cost(with_gap, ours)


def _source(bench: Bench) -> Path:
    # A model's size follows its levels and not its rows, so fewer rows give as large a model.
    return workloads.table(bench.size(50_000))


def _trained(bench: Bench) -> dict[str, Any]:
    source = _source(bench)
    bench.run(train(source, "m.duckdb"))
    bench.run(peer("sklearn_tuned", "train", source, "tuned.pickle"))
    return pl.read_parquet(source, n_rows=1).drop("id", "y").row(0, named=True)


def _gap(ours: dict[str, Any], theirs: dict[str, float]) -> float:
    return max(abs(float(ours[name]) - probability) for name, probability in theirs.items())
