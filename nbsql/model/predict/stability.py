"""How far two distributions are apart, and whether chance could have put them there.

    population stability index = Σ (new share − old share) × ln(new share / old share)

A surprise is −ln of a bound on the chance of so large a gap between samples of one population.
"""

import math
from collections.abc import Sequence

#: Moments are taken of values that are held within so many standard deviations.
REACH = 4.0
#: How often a batch of unchanged data may be taken for changed, over all its features.
_FALSE_ALARMS = 0.005


def beyond_chance(surprise: float, features: int) -> bool:
    return surprise > math.log(features / _FALSE_ALARMS)


def index(old: Sequence[float], new: Sequence[float]) -> float:
    """Of counts by bucket. An empty one is given half a row, or the other side's share if less."""
    olds, news, terms = math.fsum(old), math.fsum(new), []
    for before, now in zip(old, new, strict=True):
        if before or now:
            was = before / olds or min(0.5 / olds, now / news)
            share = now / news or min(0.5 / news, was)
            terms.append((share - was) * math.log(share / was))
    return math.fsum(terms)


def surprise(old: Sequence[float], new: Sequence[float]) -> float:
    """By the G-test, with Chernoff's bound for the tail of chi-squared."""
    buckets = [pair for pair in zip(old, new, strict=True) if any(pair)]
    sides = math.fsum(old), math.fsum(new)
    g = 2 * math.fsum(
        n * math.log(n / side * sum(sides) / sum(pair))
        for pair in buckets
        for n, side in zip(pair, sides, strict=True)
        if n
    )
    freedom = len(buckets) - 1
    return (g - freedom - freedom * math.log(g / freedom)) / 2 if 0 < freedom < g else 0.0


def surprise_of_share(expected: float, found: float, rows: float) -> float:
    """By Chernoff's bound for the binomial."""
    pairs = [(found, expected), (1 - found, 1 - expected)]
    return rows * sum(p * math.log(p / q) if q > 0 else math.inf for p, q in pairs if p > 0)


def of_moments(mean: float, square: float, rows: float, *, constant: bool) -> tuple[float, float]:
    """The index and the surprise of standardised values, whatever the shape of their distribution.

    The index is that of two bell curves. A narrower spread counts only if it is none at all, since
    a number that is seldom far from its mean has one in most samples.
    """
    # Holding values within reach moves their mean by no more than this (Bernstein's bound follows).
    gap = max(0, abs(mean) - 1 / (4 * REACH))
    surprises = [rows * gap**2 / (2 + 2 * REACH * gap / 3)]
    variance = max(1, square - mean**2)
    if square > 1:
        surprises.append(surprise_of_share(1 / REACH**2, min(1, square / REACH**2), rows))
    if constant:  # By Cantelli's bound on the share that any one value can have.
        surprises.append(rows * math.log1p(mean**2))
        variance = 0.1
    return mean**2 + (variance + 1 / variance - 2) / 2, max(surprises)
