"""Logistic regression on the cells of tables, with a ridge penalty.

    loss = Σ weight × −ln P(the row's class) + Σ parameter² / (2 × its variance)

A row's scores are the log priors plus its cells' points. Of two classes, only the rarer has any.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack

from nbsql.model.search.scorecard.codes import Coded, Ints
from nbsql.model.search.scorecard.lbfgs import Singles, minimum
from nbsql.model.search.scorecard.tables import Table


class Effort(NamedTuple):
    tolerance: float
    steps: int


@dataclass(frozen=True)
class Design:
    """Some rows of the sample, and their cells."""

    classes: Ints
    weights: Singles
    log_priors: Singles
    cells: csr_array

    @classmethod
    def of(cls, coded: Coded, rows: Ints, tables: Sequence[Table]) -> "Design":
        n = np.bincount(coded.classes, coded.weights)
        return cls(
            coded.classes[rows],
            coded.weights[rows].astype(np.float32),
            np.log(n / n.sum()).astype(np.float32),
            hstack([table.cells(rows) for table in tables], "csr", np.float32),
        )

    def loss(self, points: Singles) -> tuple[float, Singles]:
        """The summed log loss, and its derivative in each row's scores."""
        scores = self.cells @ points
        if len(self.log_priors) == 2:
            signs = 1 - 2 * self.classes.astype(np.float32)
            against = signs * (scores[:, 0] + (self.log_priors[1] - self.log_priors[0]))
            losses = np.maximum(against, 0) + np.log1p(_exp(-np.abs(against)))
            errors = (signs * self.weights * _exp(against - losses))[:, None]
        else:
            # NumPy is far quicker across long rows than along short ones.
            scores = np.add(scores.T, self.log_priors[:, None], order="C")
            own = self.classes, np.arange(len(self.classes))
            scores -= scores.max(0)
            errors = _exp(scores)
            totals = errors.sum(0)
            losses = np.log(totals) - scores[own]
            errors *= self.weights / totals
            errors[own] -= self.weights
            errors = errors.T
        return float((self.weights * losses).sum(dtype=float)), errors

    def curvatures(self, errors: Singles) -> Singles:
        """The second derivatives, weight × p × (1 − p), from the first."""
        sizes = np.abs(errors)
        return sizes * np.maximum(1 - sizes / self.weights[:, None], 0)


@dataclass(frozen=True)
class Regression:
    tables: Sequence[Table]
    design: Design
    #: Their product is cells by parameters.
    factors: tuple[csr_array, csr_array]
    #: Each table's cells, and its parameters.
    shapes: Sequence[tuple[int, int]]
    #: Parameters by the classes that have points.
    parameters: Singles

    @classmethod
    def of(
        cls, coded: Coded, rows: Ints, tables: Sequence[Table], start: "Regression | None" = None
    ) -> "Regression":
        """Its first tables are those of `start`, and begin with their parameters."""
        own = [table.factors() for table in tables]
        outer, inner = (block_diag(each, "csr", np.float32) for each in zip(*own, strict=True))
        classes = len(coded.class_keys)
        parameters = np.zeros((inner.shape[1], 1 if classes == 2 else classes), np.float32)
        if start:
            parameters[: len(start.parameters)] = start.parameters
        shapes = [(left.shape[0], right.shape[1]) for left, right in own]
        return cls(tables, Design.of(coded, rows, tables), (outer, inner), shapes, parameters)

    @cached_property
    def points(self) -> Singles:
        """Cells by the classes that have points."""
        return self._points(self.parameters)

    def by_table(self) -> dict[Table, Singles]:
        ends = np.cumsum([cells for cells, _ in self.shapes])
        return dict(zip(self.tables, np.split(self.points, ends[:-1]), strict=True))

    def fitted(self, variances: Sequence[float], effort: Effort) -> "Regression":
        """With a variance for each table."""
        design, sizes = self.design, [size for _, size in self.shapes]
        to_cells, from_outer, from_inner = (each.T for each in (design.cells, *self.factors))
        penalties = 1 / np.repeat(variances, sizes).astype(np.float32)[:, None]
        # L-BFGS takes far fewer steps where each parameter has about the same curvature.
        curvatures = _squared(to_cells) @ design.curvatures(design.loss(self.points)[1])
        curvatures = _squared(from_inner) @ (_squared(from_outer) @ curvatures)
        scale = 1 / np.sqrt(curvatures + penalties)

        def loss_and_gradient(scaled: Singles) -> tuple[float, Singles]:
            parameters = scaled * scale
            loss, errors = design.loss(self._points(parameters))
            pull = penalties * parameters
            gradient = from_inner @ (from_outer @ (to_cells @ errors)) + pull
            return loss + float((pull * parameters).sum(dtype=float)) / 2, gradient * scale

        found = minimum(loss_and_gradient, self.parameters / scale, *effort)
        return replace(self, parameters=found * scale)

    def _points(self, parameters: Singles) -> Singles:
        outer, inner = self.factors
        points: Singles = outer @ (inner @ parameters)
        return points


def _exp(powers: Singles) -> Singles:
    # Arithmetic on numbers that are near underflow is very slow.
    return np.exp(np.maximum(powers, -30))


def _squared(matrix: csr_array) -> csr_array:
    return type(matrix)((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
