"""What each feature says of rows that it was not counted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nbsql.compiler.search import (
    FOLD,
    between,
    counts_select,
    evidence_select,
    in_folds,
    other_folds,
    parts_select,
)
from nbsql.core.spec import Feature, Spec
from nbsql.dialects import Sql
from nbsql.model.destinations import frame
from nbsql.model.search.samples import Sample
from nbsql.model.search.weights import Floats, Objective

#: For a feature, its log-likelihoods as rows by classes.
Evidence = dict[Feature, Floats]

_FOLDS = 5
_MOST_ROWS = 10_000
_LEAST_ROWS = 200
#: Terms × rows × classes, for the widest candidate.
_MOST_CELLS = 8_000_000
#: A Gaussian can put an outlier so far off that the square of its evidence would overflow.
_LARGEST = 1e100


@dataclass(frozen=True)
class CrossValidation:
    """The sample's first rows, on which every candidate is judged.

    Folds are runs of the shuffled sample, so in a large one a single fold holds all these rows.
    If rows have times, these are the latest, and each fold is judged by counts of earlier ones.
    """

    sample: Sample
    objective: Objective

    @classmethod
    def of(cls, sample: Sample, spec: Spec, terms: float) -> "CrossValidation":
        affordable = int(_MOST_CELLS / terms / len(sample.classes))
        rows = min(max(affordable, _LEAST_ROWS), _MOST_ROWS)
        if sample.in_time:  # The earliest fold has no past to learn from.
            rows = min(rows, max(1, sample.size * (_FOLDS - 1) // _FOLDS))
        classes, weights = sample.labelled(spec, rows, sample.classes)
        n = np.array(list(sample.classes.values()))
        return cls(sample, Objective(classes, weights, np.log(n / n.sum())))

    def evidence(self, spec: Spec, groups: Sequence[Sequence[Feature]]) -> Evidence:
        """Count by `spec` once. A group's features are its own, though perhaps at another alpha."""
        engine, keys = self.sample.engine, list(self.sample.classes)
        size = len(self.objective.classes)
        found = [np.zeros((len(group), size, len(keys))) for group in groups]

        def score(held_out: Sql, counts: Sql) -> None:
            for group, cells in zip(groups, found, strict=True):
                rows = self.sample.rows(
                    replace(spec, features=tuple(group)), held_out, training=False
                )
                fetched = frame(engine, evidence_select(rows, counts, size, keys))
                indices = fetched["cell"].to_numpy(np.intp)
                cells.ravel()[indices] = fetched["log_likelihood"].to_numpy(float)

        with engine.joining_in_bulk():
            self._for_each_fold(spec, score)
        for cells in found:
            # Only the differences between classes matter.
            cells.clip(-_LARGEST, _LARGEST, out=cells)
            cells -= cells.mean(2, keepdims=True)
        return {
            feature: each
            for group, cells in zip(groups, found, strict=True)
            for feature, each in zip(group, cells, strict=True)
        }

    def _for_each_fold(self, spec: Spec, score: Callable[[Sql, Sql], None]) -> None:
        """`score` gets a fold's rows, and the counts of the other folds."""
        engine, table = self.sample.engine, self.sample.table.sql
        scored = len(self.objective.classes)
        edges = sorted({self.sample.size * fold // _FOLDS for fold in range(_FOLDS + 1)})
        folds = [(start, end) for start, end in pairwise(edges) if start < scored]
        rows = self.sample.rows(spec, in_folds(table, [end for _, end in folds]))
        with engine.temporary(parts_select(rows, FOLD)) as parts:
            for fold, (start, end) in enumerate(folds):
                merged = counts_select(
                    engine.dialect, spec, other_folds(parts, fold, in_time=self.sample.in_time)
                )
                with engine.temporary(merged) as counts:
                    score(between(table, start, min(end, scored)), counts)
