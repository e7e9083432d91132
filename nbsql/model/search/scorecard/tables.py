"""The tables of a scorecard: which cell each row is in, and how parameters become points."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array, kron

from nbsql.model.search.scorecard.bases import Basis
from nbsql.model.search.scorecard.codes import Ints, Text


@dataclass(frozen=True, eq=False)
class Single:
    basis: Basis

    def cells(self, rows: Ints) -> csr_array:
        """Rows by cells."""
        return _one_hot(levels_of(self.basis, rows), self.basis.size)

    def factors(self) -> tuple[csr_array, csr_array]:
        """Their product is cells by parameters."""
        return _identity(self.basis.size), self.basis.vectors


@dataclass(frozen=True, eq=False)
class Pair:
    """Its vectors are the products of its columns', so it holds nothing that either says alone."""

    first: Basis
    second: Basis

    def cells(self, rows: Ints) -> csr_array:
        cell = levels_of(self.first, rows) * self.second.size + levels_of(self.second, rows)
        return _one_hot(cell, self.first.size * self.second.size)

    def factors(self) -> tuple[csr_array, csr_array]:
        # Multiplied out, they would have the square of a table's cells.
        return (
            kron(self.first.vectors, _identity(self.second.size), "csr"),
            kron(_identity(self.first.vectors.shape[1]), self.second.vectors, "csr"),
        )


@dataclass(frozen=True, eq=False)
class Words:
    text: Text

    def cells(self, rows: Ints) -> csr_array:
        return self.text.times[rows]

    def factors(self) -> tuple[csr_array, csr_array]:
        return _identity(len(self.text.keys)), _identity(len(self.text.keys))


@dataclass(frozen=True, eq=False)
class Intercept:
    def cells(self, rows: Ints) -> csr_array:
        return _one_hot(np.zeros_like(rows), 1)

    def factors(self) -> tuple[csr_array, csr_array]:
        return _identity(1), _identity(1)


Table = Single | Pair | Words | Intercept


def levels_of(basis: Basis, rows: Ints) -> Ints:
    return basis.levels[basis.column.codes[rows]]


def _one_hot(cells: Ints, size: int) -> csr_array:
    starts = np.arange(len(cells) + 1, dtype=np.int32)
    return csr_array((np.ones(len(cells), np.float32), cells, starts), shape=(len(cells), size))


def _identity(size: int) -> csr_array:
    return eye_array(size, format="csr")
