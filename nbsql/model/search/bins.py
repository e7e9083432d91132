"""Where to cut each number: at quantiles, or where the classes change."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from nbsql.compiler.search import histogram_select
from nbsql.core.options import MOST_BINS
from nbsql.core.spec import Feature, Spec
from nbsql.model.search.samples import Sample
from nbsql.model.search.weights import Floats

#: Supervised cuts come with these quantiles, for a number may say nothing alone and much beside
#: another.
_QUANTILES = 4


@dataclass(frozen=True)
class Histogram:
    #: Slices by classes.
    counts: Floats
    lowest: Floats
    highest: Floats


def binned(sample: Sample, spec: Spec, bins: int | Literal["auto"]) -> Spec:
    """The spec with its numbers as categories behind cut points."""
    numbers = {column.name for column in spec.inputs if column.role == "number"}
    if not numbers:
        return spec
    cuts = {}
    for name, seen in _histograms(sample, spec, MOST_BINS if bins == "auto" else bins):
        after = _by_class(seen.counts) if bins == "auto" else range(len(seen.counts) - 1)
        cuts[name] = tuple(readable(seen.highest[i], seen.lowest[i + 1]) for i in after)
    # A number may have had a second feature, for whether it is given, which its bins now say.
    features = dict.fromkeys(
        Feature(each.columns[0], "category", each.columns, weight=each.weight)
        if each.columns[0] in numbers
        else each
        for each in spec.features
    )
    inputs = tuple(replace(column, cuts=cuts.get(column.name, ())) for column in spec.inputs)
    return replace(spec, inputs=inputs, features=tuple(features))


def readable(low: float, high: float) -> float:
    """The roundest number that is at least `low` and below `high`."""
    start, gap = Fraction(repr(float(low))), Fraction(high) - Fraction(low)
    # In single precision 0.2 is a hair larger, and has to stay on its side of the cut.
    hair = gap / 1000
    end, middle = start + gap - hair, start + gap / 2
    with np.errstate(over="ignore"):
        if 0 < float(np.float32(low)) - low < hair:
            start += hair
    step = Fraction(10) ** math.ceil(math.log10(max(abs(low), abs(high))) + 1)
    while True:
        below = middle // step * step
        inside = [cut for cut in (below, below + step) if start <= cut < end and float(cut) < high]
        if inside:
            return float(min(inside, key=lambda cut: abs(cut - middle)))
        if step < gap / 10_000:  # No double lies between the two.
            return float(low)
        step /= 10


def _histograms(sample: Sample, spec: Spec, slices: int) -> Iterator[tuple[str, Histogram]]:
    found: dict[str, list[list[Any]]] = defaultdict(list)
    for name, *row in sample.engine.rows(histogram_select(sample.rows(spec), slices)):
        found[name].append(row)
    numbers = {key: number for number, key in enumerate(sample.classes)}
    for name, rows in found.items():
        slice_numbers, keys, n, lows, highs = zip(*rows, strict=True)
        distinct, indices = np.unique(slice_numbers, return_inverse=True)
        counts = np.zeros((len(distinct), len(numbers)))
        counts[indices, [numbers[key] for key in keys]] = n
        lowest, highest = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
        np.minimum.at(lowest, indices, lows)
        np.maximum.at(highest, indices, highs)
        yield name, Histogram(counts * sample.scale, lowest, highest)


def _by_class(counts: Floats) -> list[int]:
    """The slices after which to cut."""
    last = len(counts) - 1
    if last < _QUANTILES:
        return list(range(last))
    shares = counts.sum(1).cumsum() / counts.sum()
    quantiles = np.searchsorted(shares, np.arange(1, _QUANTILES) / _QUANTILES - 1e-12)
    return sorted({*splits(counts), *map(int, quantiles)} - {last})


def splits(counts: Floats, depth: float = math.inf) -> list[int]:
    """Fayyad and Irani's rule: split where the classes are purest, while that pays for itself."""
    total = counts.sum(0)
    if len(counts) < 2 or total.sum() < 2 or depth < 1:
        return []
    lefts, rights = counts.cumsum(0)[:-1], counts[::-1].cumsum(0)[-2::-1]
    remaining = _total_entropy(lefts) + _total_entropy(rights)
    best = int(np.argmax(remaining <= remaining.min() + 1e-9))
    whole, left, right = (
        np.count_nonzero(part) * _total_entropy(part) / part.sum()
        for part in (total, lefts[best], rights[best])
    )
    labellings = math.log(3 ** int(np.count_nonzero(total)) - 2)
    cost = math.log(total.sum() - 1) + labellings - (whole - left - right)
    if _total_entropy(total) - remaining[best] <= cost:
        return []
    later = [best + 1 + index for index in splits(counts[best + 1 :], depth - 1)]
    return [*splits(counts[: best + 1], depth - 1), best, *later]


def _total_entropy(counts: Floats) -> Any:
    """Rows times the entropy of their classes, in nats, along the last axis."""
    shares = counts / counts.sum(-1, keepdims=True)
    return -(counts * np.log(np.where(counts > 0, shares, 1))).sum(-1)
