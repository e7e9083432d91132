"""How far apart two programs' results are. Results of different shapes are a Failure."""

from pathlib import Path

import duckdb
import numpy as np
import polars as pl

from benchmarks.harness import Failure

_COUNTS = """
    select feature, value, class, n, 0.0 as mean, 0.0 as variance from model_likelihoods where n > 0
    union all
    select feature, '', class, n, mean, variance from model_gaussians
"""


def scores_gap(ours: pl.DataFrame, theirs: pl.DataFrame) -> float:
    """The largest difference in any probability, row by row."""
    if set(ours.columns) != set(theirs.columns) or not 0 < len(ours) == len(theirs):
        raise Failure(f"the scores have different rows or columns: {ours.shape}, {theirs.shape}")
    if not ours["id"].equals(theirs["id"]):
        raise Failure("the scores are in different orders")
    classes = [name for name in ours.columns if name.startswith("p_")]
    gaps = [np.abs((ours[name] - theirs[name]).to_numpy()).max() for name in classes]
    gap = float(np.max([*gaps, (ours["probability"] - theirs["probability"]).abs().max()]))

    # Two programs may name different classes only where those are as good as tied.
    split = ours.filter(ours["prediction"].cast(str) != theirs["prediction"].cast(str))
    best = np.sort(split.select(classes).to_numpy(), axis=1)
    if np.any(best[:, -1] - best[:, -2] > 2 * gap + 1e-12):
        raise Failure("the predictions differ")
    return gap


def files_gap(ours: Path, theirs: Path) -> float:
    return scores_gap(pl.read_parquet(ours), pl.read_parquet(theirs))


def extras_gap(ours: Path, theirs: Path) -> float:
    """The largest difference in any number, where the classes and reasons are the same."""
    first, second, numbers = pl.read_parquet(ours), pl.read_parquet(theirs), pl.selectors.float()
    if not first.drop(numbers).equals(second.drop(numbers)):
        raise Failure("the classes or the reasons differ")
    return float(np.nanmax(np.abs((first.select(numbers) - second.select(numbers)).to_numpy())))


def stored_counts(db: Path) -> pl.DataFrame:
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql(_COUNTS).pl()


def counts_gap(ours: pl.DataFrame, theirs: pl.DataFrame) -> float:
    """The largest difference in any count, mean or variance."""
    keys, figures = ["feature", "value", "class"], ["n", "mean", "variance"]
    ours, theirs = ours.sort(keys), theirs.sort(keys)
    if ours.is_empty() or not ours.select(keys).equals(theirs.select(keys)):
        raise Failure("the counts are of different features, values or classes")
    return float(np.abs(ours.select(figures).to_numpy() - theirs.select(figures).to_numpy()).max())
