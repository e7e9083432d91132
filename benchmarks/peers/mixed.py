"""Categories and numbers in one model, which scikit-learn leaves to its users."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import CategoricalNB, GaussianNB


class MixedNB(ClassifierMixin, BaseEstimator):
    """Rows are anything that gives a matrix for "codes" and one for "numbers"."""

    def __init__(self, levels: list[int] | None = None) -> None:
        self.levels = levels

    def fit(self, rows: Any, y: np.ndarray) -> Self:
        self.categories_ = CategoricalNB(min_categories=self.levels).fit(_codes(rows), y)
        self.numbers_ = GaussianNB().fit(rows["numbers"], y)
        self.classes_ = self.categories_.classes_
        return self

    def _scores(self, rows: Any) -> np.ndarray:
        scores = self.categories_.predict_joint_log_proba(_codes(rows))
        scores += self.numbers_.predict_joint_log_proba(np.asfortranarray(rows["numbers"]))
        scores -= self.categories_.class_log_prior_  # Both parts hold the prior.
        return scores

    def predict_proba(self, rows: Any) -> np.ndarray:
        return softmax(self._scores(rows), axis=1)

    def predict(self, rows: Any) -> np.ndarray:
        return self.classes_[self._scores(rows).argmax(axis=1)]


def _codes(rows: Any) -> np.ndarray:
    # CategoricalNB wants int64, and goes through it a column at a time.
    return np.asfortranarray(rows["codes"], dtype=np.int64)


def split(matrix: np.ndarray, categories: int) -> dict[str, np.ndarray]:
    return {"codes": matrix[:, :categories], "numbers": matrix[:, categories:]}


def named(columns: Any, letter: str) -> list[str]:
    """The workloads' categories begin with c, and their numbers with x."""
    return [name for name in columns if name.startswith(letter)]
