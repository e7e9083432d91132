"""Which candidates to keep, and how far to trust each, from their values in a sample.

Each is replaced by the classes' shares among the rows that have a value like it. That puts numbers
and categories on one scale, on which a candidate has a strength, and two have a correlation within
the classes. Discriminant analysis then says what one adds to the others.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

_MOST_BINS, _MOST_LEVELS, _MOST_CLASSES = 10, 24, 20
#: Keeps a near-copy's small differences from counting as news.
_RIDGE = 0.05
_LEAST_WEIGHT = 0.01


class Strength(NamedTuple):
    #: The variance between the classes over that within them, less what chance would give.
    ratio: float
    #: The share of its chi-squared that chance does not explain.
    reliability: float
    #: A ratio that chance reaches less than once in a thousand times.
    chance: float


def select(
    columns: Sequence[Sequence[Any]],
    numeric: Sequence[bool],
    labels: Sequence[str],
    *,
    least: int,
    most: int,
) -> dict[int, float]:
    """The weights of those that are kept, by index. Past the `least`, each must beat chance."""
    classes = np.unique(labels, return_inverse=True)[1] % _MOST_CLASSES
    codes = [
        _bins(np.array(column, float)) if is_number else _levels(column)
        for column, is_number in zip(columns, numeric, strict=True)
    ]
    varying = [index for index, each in enumerate(codes) if len(np.unique(each[each > 0])) > 1]
    if not varying or not classes.any():
        return {}
    shares, strengths = zip(*(_tabulated(codes[index], classes) for index in varying), strict=True)
    correlations = _correlations([codes[index] for index in varying], shares, classes)
    sizes = np.sqrt([each.ratio for each in strengths])

    kept = _forward(correlations, sizes, np.array([s.chance for s in strengths]), least, most)
    weights = _shared(correlations[np.ix_(kept, kept)], sizes[kept])
    return {
        varying[index]: max(_LEAST_WEIGHT, round(float(weight) * strengths[index].reliability, 2))
        for index, weight in sorted(zip(kept, weights, strict=True))
    }


def _bins(numbers: Floats) -> Codes:
    """Quantiles, from 1. A value that many rows have gets one of its own, and a missing one 0."""
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return np.zeros(len(numbers), np.intp)
    count = min(max(2, math.isqrt(len(present)) // 3), _MOST_BINS)
    cuts = np.unique(np.quantile(present, np.arange(1, count) / count, method="lower"))
    tied = np.array([cut for cut in cuts if (present == cut).mean() * count >= 1])
    codes = 1 + np.searchsorted(cuts, numbers) + np.searchsorted(tied, numbers, "right")
    return np.where(np.isnan(numbers), 0, codes)


def _levels(values: Sequence[str | None]) -> Codes:
    tallies = Counter(value for value in values if value is not None)
    commonest = sorted(tallies, key=lambda value: (-tallies[value], value))[:_MOST_LEVELS]
    codes = {None: 0} | {value: code for code, value in enumerate(commonest, 2)}
    return np.array([codes.get(value, 1) for value in values])


def _tabulated(codes: Codes, classes: Codes) -> tuple[Floats, Strength]:
    """For each code, how far each class's share is from the usual. A missing value says nothing."""
    width = int(classes.max()) + 1
    table = np.bincount(codes * width + classes, minlength=(codes.max() + 1) * width).astype(float)
    table = table.reshape(-1, width)
    table[0] = 0
    rows, usual = table.sum(1, keepdims=True), table.sum(0) / table.sum()
    shares = (table - rows * usual) / np.maximum(rows, 1) / np.sqrt(np.maximum(usual, 1e-12))
    chi_squared, others = float((rows * shares**2).sum()), max(1, int(np.count_nonzero(usual)) - 1)
    freedom = (int(np.count_nonzero(rows)) - 1) * others
    beyond = max(chi_squared - freedom, 1e-6)
    within = len(codes) * max(1 - chi_squared / len(codes) / others, 0.01)
    chance = (4 * math.sqrt(2 * freedom) + 3) / len(codes)
    return shares, Strength(beyond / within, beyond / max(chi_squared, 1), chance)


def _correlations(codes: Sequence[Codes], shares: Sequence[Floats], classes: Codes) -> Floats:
    products = np.zeros((len(codes), len(codes)))
    members = np.eye(classes.max() + 1)[classes]
    for each in range(members.shape[1]):
        encoded = np.stack([table[code, each] for code, table in zip(codes, shares, strict=True)])
        means = encoded @ members / members.sum(0)
        # A little of the difference stays, or two that part the classes wholly would not be alike.
        encoded -= 0.95 * means[:, classes]
        products += encoded @ encoded.T
    spread = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    products /= np.outer(spread, spread)
    np.fill_diagonal(products, 1)
    return products


def _forward(
    correlations: Floats, sizes: Floats, chance: Floats, least: int, most: int
) -> list[int]:
    """One at a time, the candidate that adds most to those before it."""
    left, unexplained, kept = correlations.copy(), sizes.copy(), list[int]()
    while len(kept) < min(most, len(sizes)):
        gains = np.maximum(unexplained, 0) ** 2 / (left.diagonal() + _RIDGE)
        open_ = (gains > chance) if len(kept) >= least else np.ones(len(gains), bool)
        open_[kept] = False
        if not open_.any():
            break
        # Rounding gives a tie to the plainer candidate on every engine.
        best = int(np.where(open_, gains.round(9), -1).argmax())
        step = left[best] / (left[best, best] + _RIDGE / 10)
        unexplained -= step * unexplained[best]
        left -= np.outer(step, left[best])
        kept.append(best)
    return kept


def _shared(correlations: Floats, sizes: Floats) -> Floats:
    """Weights that are 1 for independent candidates, and that copies share among themselves."""
    alike, weights = np.maximum(correlations, 0), np.ones(len(sizes))
    for _ in range(20):
        weights = weights * sizes / (alike @ (weights * sizes))
    return weights
