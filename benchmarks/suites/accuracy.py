"""Five learners on the user's splits, all judged here by the same two formulas."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Bench, Failure, Timing, nbsql, peer
from benchmarks.suites.commands import train

LEARNERS = ("default", "--auto", "--bins none", "logistic regression", "gradient boosting")


def run(bench: Bench) -> None:
    splits = sorted(bench.splits.glob("*-train.csv")) if bench.splits else []
    if not splits:
        raise Failure("--splits names no folder with a NAME-train.csv in it")
    bench.table = [["accuracy, log loss", *LEARNERS, "--auto seconds"]]
    results, seconds = [], []
    for training in splits:
        name = training.name.removesuffix("-train.csv")
        result, took = _split(bench, name, training, training.with_name(f"{name}-test.csv"))
        results.append(result)
        seconds.append(took)
        bench.table.append([name, *_cells(result), f"{took:.1f}"])
        print("  " + " | ".join(bench.table[-1]), file=sys.stderr)

    mean = np.mean(results, axis=0)
    bench.table.append(["**mean**", *_cells(mean), f"{np.mean(seconds):.1f}"])
    bench.figure("default: mean accuracy", mean[0, 0], "{:.2%}", at_least=0.83)
    bench.figure("default: mean log loss", mean[0, 1], "{:.3f}", at_most=0.65)
    bench.figure("--auto: mean accuracy", mean[1, 0], "{:.2%}", at_least=0.9, aim=0.918)
    bench.figure("--auto: mean log loss", mean[1, 1], "{:.3f}", at_most=0.255, aim=0.226)
    least = min(100 * (auto[0] - plain[0]) for plain, auto, *_ in results)
    bench.figure("--auto: least gain over the default", least, "{:+.1f} points", at_least=-1)
    bench.figure("--auto: longest training", max(seconds), "{:.1f} s", at_most=20)


def _split(bench: Bench, name: str, training: Path, test: Path) -> tuple[np.ndarray, float]:
    """Each learner's accuracy and log loss, and the seconds that --auto took."""
    results, seconds = [], {}
    for learner in LEARNERS:
        if learner in LEARNERS[:3]:
            options = learner.removeprefix("default").split()
            timing = bench.run(train(training, "m.duckdb", *options), Timing(name, learner))
            seconds[learner] = timing.seconds
            scoring = nbsql(
                "predict", test, "--db", "m.duckdb", "--keep", "y", "--out", "p.csv", "--replace"
            )
        else:
            scoring = peer("sklearn_learners", learner, training, test, "p.csv")
        bench.run(scoring, Timing(name, learner))
        results.append(_judged(bench.folder / "p.csv", test))
    return np.array(results), seconds["--auto"]


def _judged(scores_file: Path, test: Path) -> tuple[float, float]:
    scores, truth = (pl.read_csv(file, infer_schema=False) for file in (scores_file, test))
    if len(scores) != len(truth):
        raise Failure(f"{test.name} has {len(truth)} rows, and {len(scores)} were scored")
    rows = zip(scores.iter_rows(named=True), truth["y"], strict=True)
    given = np.array([float(row.get(f"p_{label}", 0)) for row, label in rows])
    loss = -np.log(given.clip(np.finfo(float).eps)).mean()  # The floor is scikit-learn's.
    return float(np.mean((scores["prediction"] == truth["y"]).to_numpy())), float(loss)


def _cells(result: np.ndarray) -> list[str]:
    return [f"{accuracy:.1%}, {loss:.3f}" for accuracy, loss in result]
