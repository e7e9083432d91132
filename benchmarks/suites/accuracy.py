"""Each learner on the user's splits, all judged here by the same two formulas."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import PATIENCE, Bench, Failure, Timing, nbsql, peer
from benchmarks.suites.commands import train

OURS = ("default", "--auto", "--scorecard", "--bins none")
PEERS = {
    "logistic regression": peer("sklearn_learners", "logistic regression"),
    "gradient boosting": peer("sklearn_learners", "gradient boosting"),
    "LightGBM": peer("lightgbm_stopped"),
}
LEARNERS = (*OURS, *PEERS)
TIMED = ("--auto", "--scorecard", "LightGBM")


def run(bench: Bench) -> None:
    splits = sorted(bench.splits.glob("*-train.csv")) if bench.splits else []
    if not splits:
        raise Failure("--splits names no folder with a NAME-train.csv in it")
    bench.table = [["accuracy, log loss", *LEARNERS, *(f"{each} seconds" for each in TIMED)]]
    results, seconds = [], []
    for training in splits:
        name = training.name.removesuffix("-train.csv")
        result, took = _split(bench, name, training, training.with_name(f"{name}-test.csv"))
        results.append(result)
        seconds.append(took)
        bench.table.append([name, *_cells(result, took)])
        print("  " + " | ".join(bench.table[-1]), file=sys.stderr)

    mean, took = np.mean(results, axis=0), np.mean(seconds, axis=0)
    bench.table.append(["**mean**", *_cells(mean, took)])
    bench.figure("default: mean accuracy", mean[0, 0], "{:.2%}", at_least=0.83)
    bench.figure("default: mean log loss", mean[0, 1], "{:.3f}", at_most=0.65)
    bench.figure("--auto: mean accuracy", mean[1, 0], "{:.2%}", at_least=0.9, aim=0.918)
    bench.figure("--auto: mean log loss", mean[1, 1], "{:.3f}", at_most=0.255, aim=0.226)
    least = min(100 * (auto[0] - plain[0]) for plain, auto, *_ in results)
    bench.figure("--auto: least gain over the default", least, "{:+.1f} points", at_least=-1)
    bench.figure("--auto: longest training", np.max(seconds, axis=0)[0], "{:.1f} s", at_most=20)
    bench.figure("--scorecard: mean accuracy", mean[2, 0], "{:.2%}", at_least=0.914, aim=0.92)
    bench.figure("--scorecard: mean log loss", mean[2, 1], "{:.3f}", at_most=0.205, aim=0.19)
    bench.figure("--scorecard: time to train over --auto", took[1] / took[0], at_most=1)


def _split(bench: Bench, name: str, training: Path, test: Path) -> tuple[np.ndarray, list[float]]:
    """Each learner's accuracy and log loss, and the seconds of those that are timed."""
    results, timings = [], {learner: Timing(name, learner) for learner in LEARNERS}
    programs = {
        each: [*command, str(training), str(test), "p.csv"] for each, command in PEERS.items()
    }
    for learner in OURS:
        programs[learner] = train(training, "m.duckdb", *learner.removeprefix("default").split())
    for learner in LEARNERS:
        bench.run(programs[learner], timings[learner])
        if learner in OURS:
            bench.run(
                nbsql(
                    "predict",
                    test,
                    "--db",
                    "m.duckdb",
                    "--keep",
                    "y",
                    "--out",
                    "p.csv",
                    "--replace",
                )
            )
        results.append(_judged(bench.folder / "p.csv", test))
    for learner in TIMED * (bench.repeats - 1):
        if sum(timings[learner].runs) < PATIENCE:
            bench.run(programs[learner], timings[learner])
    return np.array(results), [timings[each].seconds for each in TIMED]


def _judged(scores_file: Path, test: Path) -> tuple[float, float]:
    scores, truth = (pl.read_csv(file, infer_schema=False) for file in (scores_file, test))
    if len(scores) != len(truth):
        raise Failure(f"{test.name} has {len(truth)} rows, and {len(scores)} were scored")
    rows = zip(scores.iter_rows(named=True), truth["y"], strict=True)
    given = np.array([float(row.get(f"p_{label}", 0)) for row, label in rows])
    loss = -np.log(given.clip(np.finfo(float).eps)).mean()  # The floor is scikit-learn's.
    return float(np.mean((scores["prediction"] == truth["y"]).to_numpy())), float(loss)


def _cells(result: np.ndarray, seconds: Iterable[float]) -> list[str]:
    figures = [f"{accuracy:.1%}, {loss:.3f}" for accuracy, loss in result]
    return figures + [f"{each:.1f}" for each in seconds]
