"""Which tables a scorecard has, and how far each kind is shrunk, by cross-validation.

Tables come in three stages: columns, texts and pairs. Each stage's variance is raised until the
loss on held-out rows stops falling.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nbsql.model.search.scorecard.bases import Basis, bases
from nbsql.model.search.scorecard.codes import Coded, Ints
from nbsql.model.search.scorecard.regression import Design, Effort, Regression
from nbsql.model.search.scorecard.tables import Intercept, Pair, Single, Table, Words, levels_of
from nbsql.model.search.weights import Floats

_FOLDS = 5
#: Folds are tested until they hold this many rows.
_TESTED_ROWS = 2_000
_VARIANCES = (0.02, 0.2, 2, 20, 200)
#: An intercept's variance, which leaves it all but free.
_FREE = 1e4
#: Pairs are sought among this many columns, those that move the scores most.
_PAIRED_COLUMNS = 24
#: Pairs are harder to read, so they must lower the summed loss by this much.
_LEAST_GAIN = 2.0
_ROUGH, _EXACT = Effort(1e-3, 30), Effort(1e-6, 100)


class Limits(NamedTuple):
    bins: int
    pairs: int
    #: Of all pairs' tables together.
    pair_cells: int
    #: The columns that may be in a pair.
    pairable: frozenset[str]
    #: Variances are compared on the sample's first rows.
    searched_rows: int


@dataclass(frozen=True)
class Card:
    """A scorecard in the making, on some rows of the sample."""

    coded: Coded
    limits: Limits
    rows: Ints
    #: Each column's, alone and in pairs.
    bases: Sequence[tuple[Basis, Basis]]
    regression: Regression
    #: Of its first tables. The others' is still to be settled.
    variances: tuple[float, ...]

    @classmethod
    def empty(cls, coded: Coded, limits: Limits, rows: Ints) -> "Card":
        classes, weights, width = coded.classes[rows], coded.weights[rows], len(coded.class_keys)
        found = []
        for column in coded.columns:
            counts = np.bincount(column.codes[rows] * width + classes, weights, column.size * width)
            found.append(bases(column, counts.reshape(-1, width).astype(float), limits.bins))
        # The intercept will be shared out among the columns that every row has, so it needs one.
        intercept = (
            _FREE if found or any(text.always_given for text in coded.texts) else 1 / _FREE**2
        )
        return cls(
            coded, limits, rows, found, Regression.of(coded, rows, [Intercept()]), (intercept,)
        )

    def extended(self, tables: Sequence[Table]) -> "Card":
        start = self.regression
        regression = Regression.of(self.coded, self.rows, [*start.tables, *tables], start)
        return replace(self, regression=regression)

    def settled(self, variance: float) -> "Card":
        others = len(self.regression.tables) - len(self.variances)
        return replace(self, variances=self.variances + (variance,) * others)

    def fitted(self, variance: float, effort: Effort) -> "Card":
        variances = self.settled(variance).variances
        return replace(self, regression=self.regression.fitted(variances, effort))


#: The tables to add to a card.
Stage = Callable[[Card], Sequence[Table]]


def fit(coded: Coded, limits: Limits, *, in_time: bool) -> tuple[Card, dict[str, float]]:
    """The scorecard of all the rows, and the held-out log loss after each stage that it has."""
    folds = list(_folds(coded.classes[: limits.searched_rows], in_time=in_time))
    cards = [Card.empty(coded, limits, training) for training, _ in folds]
    tested = [rows for _, rows in folds]
    chosen: dict[Stage, float] = {}
    losses: dict[str, float] = {}
    stages: dict[str, Stage] = {"columns": _singles, "texts": _words, "pairs": _pairs}
    for name, stage in stages.items():
        if not any(tables := [stage(card) for card in cards]):
            continue
        trials = [card.extended(new) for card, new in zip(cards, tables, strict=True)]
        loss, variance, trials = _best(trials, tested)
        if stage is not _pairs or loss < min(losses.values()) - _LEAST_GAIN / sum(map(len, tested)):
            cards = [each.settled(variance) for each in trials]
            chosen[stage], losses[name] = variance, round(loss, 6)

    card = Card.empty(coded, limits, np.arange(len(coded.classes), dtype=np.int32))
    for number, (stage, variance) in enumerate(chosen.items(), 1):
        effort = _EXACT if number == len(chosen) else _ROUGH
        card = card.extended(stage(card)).fitted(variance, effort).settled(variance)
    return card, losses


def _folds(classes: Ints, *, in_time: bool) -> Iterator[tuple[Ints, Ints]]:
    """Rows to train on, and rows to test. The sample is shuffled, or runs back from the latest."""
    rows = np.arange(len(classes), dtype=np.int32)
    if in_time:
        folds = rows * _FOLDS // len(rows)
    else:
        folds = np.empty_like(rows)
        folds[np.argsort(classes, kind="stable")] = rows % _FOLDS
    for fold in np.unique(folds)[: -1 if in_time else None]:
        if (folds < fold).sum() < _TESTED_ROWS:
            yield rows[folds > fold if in_time else folds != fold], rows[folds == fold]


def _best(cards: list[Card], tested: Sequence[Ints]) -> tuple[float, float, list[Card]]:
    """The least mean loss of the folds' cards, its variance, and the cards that have it."""
    designs = [
        Design.of(card.coded, rows, card.regression.tables)
        for card, rows in zip(cards, tested, strict=True)
    ]
    weight = sum(float(design.weights.sum()) for design in designs)
    losses: list[float] = []
    for variance in _VARIANCES:
        fitted = [card.fitted(variance, _ROUGH) for card in cards]
        points = (card.regression.points for card in fitted)
        losses.append(sum(d.loss(p)[0] for d, p in zip(designs, points, strict=True)) / weight)
        if losses[-1] > min(losses):
            break
        cards, best = fitted, variance
    return min(losses), best * 10 ** _vertex(losses), cards


def _vertex(losses: Sequence[float]) -> float:
    """How many steps from the best loss the parabola through it and its neighbours is lowest."""
    if len(losses) < 3 or losses[-1] <= losses[-2]:
        return 0
    before, best, after = losses[-3:]
    return round((before - after) / (before - 2 * best + after) / 2, 1)


def _singles(card: Card) -> list[Table]:
    return [Single(alone) for alone, _ in card.bases]


def _words(card: Card) -> list[Table]:
    return [Words(text) for text in card.coded.texts]


def _pairs(card: Card) -> list[Table]:
    """Those that would lower the loss most, were each fitted alone by one of Newton's steps."""
    regression, limits = card.regression, card.limits
    if not limits.pairs:
        return []
    effects = {
        table.basis.column.name: points[levels_of(table.basis, card.rows)].std(0).sum()
        for table, points in regression.by_table().items()
        if isinstance(table, Single)
    }
    usable = [
        banded
        for _, banded in card.bases
        if banded.vectors.shape[1] and banded.column.name in limits.pairable
    ]
    strongest = sorted(usable, key=lambda each: -round(effects[each.column.name], 9))
    _, errors = regression.design.loss(regression.points)
    derivatives = np.hstack([errors, regression.design.curvatures(errors)])
    candidates = [Pair(*two) for two in combinations(strongest[:_PAIRED_COLUMNS], 2)]
    gains = {pair: _gain(pair, pair.cells(card.rows), derivatives) for pair in candidates}

    chosen: list[Table] = []
    room = limits.pair_cells
    for pair in sorted(candidates, key=lambda each: -round(gains[each], 6)):
        if len(chosen) < limits.pairs and (cells := pair.first.size * pair.second.size) <= room:
            chosen.append(pair)
            room -= cells
    return chosen


def _gain(pair: Pair, cells: csr_array, derivatives: Floats) -> float:
    first, second = pair.first.vectors.toarray(), pair.second.vectors.toarray()
    slopes, curvatures = np.split((cells.T @ derivatives).T.reshape(-1, len(first), len(second)), 2)
    slopes, curvatures = first.T @ slopes @ second, first.T**2 @ curvatures @ second**2
    return float((slopes**2 / (curvatures + 1)).sum())
