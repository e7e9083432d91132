"""How a column's levels are tied together: its bins, and the vectors that its points are made of.

A category has a vector for each level. A number has one for each cut, which is 1 above it, so a
penalty on the vectors' sizes holds neighbouring bins together.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from nbsql.model.search.bins import splits
from nbsql.model.search.scorecard.codes import Category, Column, Ints, Number
from nbsql.model.search.weights import Floats

#: In a pair, a number has so many bands, and a category so many.
_NUMBER_BANDS, _CATEGORY_BANDS = 16, 64


@dataclass(frozen=True, eq=False)
class Basis:
    column: Column
    #: The level of each of the column's codes. The last is for a missing number, or rare levels.
    levels: Ints
    #: Levels by vectors.
    vectors: csr_array
    #: The slices after which a number is cut.
    cuts: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        return int(self.vectors.shape[0])


def bases(column: Column, counts: Floats, bins: int) -> tuple[Basis, Basis]:
    """For the column alone, and in pairs. `counts` is of its codes by classes."""
    if isinstance(column, Category):
        banded = _of_category(column, counts)
        if banded.size == column.size:
            return banded, banded
        every = np.arange(column.size, dtype=np.int32)
        return Basis(column, every, eye_array(column.size, column.size - 1, format="csr")), banded
    fine = _of_number(column, counts, np.flatnonzero(counts[:-1].any(1))[:-1], bins)
    return fine, _of_number(column, counts, np.array(fine.cuts, int), _NUMBER_BANDS)


def _of_category(column: Category, counts: Floats) -> Basis:
    kept = min(len(column.keys), _CATEGORY_BANDS)
    levels = np.minimum(np.arange(column.size, dtype=np.int32), kept)
    n = np.bincount(levels, counts.sum(1)).astype(float)
    return Basis(
        column, levels, _rotated(np.vstack([_centred(np.eye(kept), n[:-1]), np.zeros(kept)]), n)
    )


def _of_number(column: Number, counts: Floats, allowed: NDArray[np.intp], bins: int) -> Basis:
    """Up to half the cuts are where the classes change, and the others are at quantiles."""
    present = counts[:-1] if column.size > 1 else np.zeros_like(counts)
    between = np.add.reduceat(present, [0, *(allowed + 1)])
    telling = allowed[splits(between, depth=bins.bit_length() - 2)]
    cuts = np.union1d(telling, allowed[_quantiles(between.sum(1), bins - len(telling))])
    cuts = allowed if len(allowed) < bins else cuts

    levels = np.searchsorted(cuts, np.arange(column.size)).astype(np.int32)
    levels[-1] = len(cuts) + 1
    n = np.bincount(levels, counts.sum(1)).astype(float)
    shares = np.ones(len(cuts)) / max(len(cuts), 1) + np.isin(cuts, telling) / max(len(telling), 1)
    steps = np.tri(len(cuts) + 1, len(cuts), -1) * np.sqrt(2 * shares / (shares.sum() or 1))
    # A missing value is at no step, and has a vector of its own.
    steps = np.vstack([_centred(steps, n[:-1]), np.zeros(len(cuts))])
    vectors = np.hstack([steps, _centred(np.eye(len(n))[:, -1:], n)])
    return Basis(column, levels, _rotated(vectors, n), tuple(map(int, cuts)))


def _quantiles(n: Floats, bins: int) -> Ints:
    """Where to cut. A value that most rows have takes one bin, and leaves the rest."""
    below = np.minimum(n, n.sum() / bins).cumsum()
    found = np.searchsorted(below, below[-1] * (np.arange(1, bins) / bins - 1e-12))
    return np.unique(found[found < len(n) - 1]).astype(np.int32)


def _centred(vectors: Floats, n: Floats) -> Floats:
    return vectors - n @ vectors / (n.sum() or 1)


def _rotated(vectors: Floats, n: Floats) -> csr_array:
    """The same model under the penalty, by uncorrelated vectors, which are quicker to fit."""
    variances, axes = np.linalg.eigh(vectors.T * (n / n.sum()) @ vectors)
    return csr_array(vectors @ axes[:, variances > 1e-12])
