"""nbsql as a scikit-learn classifier."""

import unicodedata
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from nbsql.api.functions import train
from nbsql.api.held import HeldModel
from nbsql.api.model import Model
from nbsql.compiler.cells import Cells
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.keywords import declared
from nbsql.core.options import Bins, File, Lengths, Names, Priors, RoleOptions
from nbsql.core.spec import Reading, TextModel
from nbsql.dialects import DUCKDB
from nbsql.engines.database import Database
from nbsql.engines.messages import missing_extra
from nbsql.model import options as given
from nbsql.model.fit.labels import repeats_an_answer
from nbsql.relations import name_key

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(str(missing_extra("nbsql.sklearn", "scikit-learn", "sklearn"))) from error

__all__ = ["NaiveBayes"]

#: Columns by name, by position, or as a flag for each.
Columns = str | int | Sequence[str | int]

_OF_NAIVE_BAYES = ("alpha", "missing", "text_model", "ngrams", "min_count")


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes over categories, numbers and text at once, with no encoding or imputing first.

    The parameters are the options of `nbsql.train`. Those that name columns also take positions.
    After fitting, `model_` is the `nbsql.Model`, in a database in memory.
    """

    na: Names | None
    priors: Priors | None
    scorecard: bool
    threads: int | None
    _held: HeldModel | None
    #: Batches that came before the second class did.
    _waiting: pd.DataFrame | None

    def __init__(
        self,
        *,
        category: Columns | None = None,
        number: Columns | None = None,
        text: Columns | None = None,
        counts: Columns | None = None,
        ignore: Columns | None = None,
        alpha: float = 1.0,
        prior_alpha: float = 0.0,
        priors: Priors | None = None,
        var_smoothing: float | None = None,
        ddof: int | None = None,
        min_count: int = 1,
        exact_values: bool = False,
        missing: Literal["skip", "level"] = "skip",
        na: Names | None = None,
        text_model: TextModel = "multinomial",
        ngrams: int = 1,
        char_ngrams: Lengths | None = None,
        stop_words: File | Sequence[str] | None = None,
        bins: Bins | None = None,
        parents: int | None = None,
        auto: bool = False,
        scorecard: bool = False,
        pairs: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        # scikit-learn reads the parameters from this signature. A test holds it to ModelOptions.
        for key, value in locals().copy().items():
            if key != "self":
                setattr(self, key, value)

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count the rows, in place of any that were counted before."""
        rows, labels = self._rows(X, reset=True), _labels(y)
        self._begin(rows, np.unique(labels), getattr(y, "name", None))
        self._train(self._labelled(rows, labels, sample_weight))
        return self

    def partial_fit(
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add rows to the counts. The first call lists all `classes`, and settles the roles."""
        first = not hasattr(self, "classes_")
        rows, labels = self._rows(X, reset=first), _labels(y)
        if first:
            if classes is None:
                raise UsageError("the first call to partial_fit needs classes=, with every label")
            self._begin(rows, np.unique(classes), getattr(y, "name", None))
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise UsageError(f"classes must stay {listing(self.classes_.tolist())}, as at first")
        rows = self._labelled(rows, labels, sample_weight)
        if self._held:
            self._held.update(rows, self._weight)
            return self
        # A model needs rows of two classes, and of each that has a given prior. Batches wait.
        needed = len(self.classes_) if isinstance(self.priors, Mapping) else 2
        rows = pd.concat([self._waiting, rows], ignore_index=True).fillna({self._weight: 1.0})
        if rows[self._target].nunique() >= needed:
            self._train(rows)
        self._waiting = None if self._held else rows
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class, by the model's decision rule."""
        places = self._scores(X)["prediction"].map({n: i for i, n in enumerate(self._names)})
        if places.isna().any():
            raise InputError("some rows got none of classes_; score them with model_.predict")
        return self.classes_.take(places.to_numpy(dtype=int))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each row's probabilities, in the order of `classes_`. A class with no rows gets 0."""
        scores = self._scores(X)
        columns = [f"p_{given.label_text(name)}" for name in self._names]
        return scores.reindex(columns=columns, fill_value=0.0).to_numpy(np.float64, copy=True)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithms of `predict_proba`, finite even where a probability rounds to 0."""
        logarithms = self._fitted().log_probabilities(self._rows(X, reset=False))
        columns = [given.label_text(name) for name in self._names]
        logarithms = logarithms.reindex(columns=columns, fill_value=-np.inf)
        return logarithms.to_numpy(np.float64, copy=True)

    @property
    def model_(self) -> Model:
        """The model, for `explain`, `report`, `export` and the rest."""
        return self._fitted().model

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle has its default."""
        super().__setstate__(NaiveBayes().get_params() | state)

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_held", None) is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _rows(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """X as a frame, with the columns named as they were in fitting."""
        if hasattr(X, "columns") and not isinstance(X, pd.DataFrame):
            X = pd.DataFrame({name: np.asarray(X[name]) for name in X.columns})
        cells = X = _unmasked(X)
        if not isinstance(X, pd.DataFrame):
            # NumPy would make text of every cell in a list that has some, and "nan" of a gap.
            mixed = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            cells = check_array(mixed, dtype=None, ensure_all_finite=False, estimator=self)
        rows = pd.DataFrame(cells, copy=False)
        validate_data(self, rows, reset=reset, skip_check_array=True)
        names = list(getattr(self, "feature_names_in_", [""] * rows.shape[1]))
        taken = [name for name in names if name.strip()]
        names = [
            name if name.strip() else _unused(f"x{index}", taken)
            for index, name in enumerate(names)
        ]
        return rows.set_axis(names, axis=1)

    def _begin(self, rows: pd.DataFrame, classes: NDArray[Any], target: object) -> None:
        if len(classes) < 2:
            raise InputError("y has one class or none; a model needs rows of two or more")
        self.classes_ = classes
        self._names = _class_names(classes, given.names(self.na))
        self._target = _unused(target if isinstance(target, str) else "target", list(rows))
        self._weight = _unused("sample_weight", [*rows, self._target])
        self._held = self._waiting = None

    def _labelled(
        self, rows: pd.DataFrame, labels: NDArray[Any], weights: ArrayLike | None
    ) -> pd.DataFrame:
        check_consistent_length(rows, labels)
        places = pd.Index(self.classes_).get_indexer(pd.Index(labels))
        if unknown := np.unique(labels[places < 0]).tolist():
            raise InputError(f"y has {listing(unknown)}; list every label in classes= at first")
        rows = rows.copy(deep=False)
        rows[self._target] = pd.Index(self._names).take(places)
        if weights is not None:
            rows[self._weight] = _weights(weights, len(rows))
        return rows

    def _train(self, rows: pd.DataFrame) -> None:
        options = self.get_params()
        if self.scorecard:  # It has defaults of its own.
            defaults = NaiveBayes().get_params()
            options |= {key: None for key in _OF_NAIVE_BAYES if options[key] == defaults[key]}
        for role in declared(RoleOptions):
            options[role] = _named(options[role], list(rows)[: self.n_features_in_])
        if isinstance(self.priors, Mapping):
            names = dict(zip(self.classes_.tolist(), self._names, strict=True))
            options["priors"] = {names.get(label, label): p for label, p in self.priors.items()}
        if self._weight in rows:
            options["weight"] = self._weight
        self._held = HeldModel(train(rows, self._target, **options), self.threads)

    def _scores(self, X: Any) -> pd.DataFrame:
        return self._fitted().predict(self._rows(X, reset=False))

    def _fitted(self) -> HeldModel:
        check_is_fitted(self)
        assert self._held
        return self._held


def _unmasked(values: Any) -> Any:
    """With masked cells missing. scikit-learn's checks would lay bare what they hide."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        return np.where(values.mask, np.array(None), values.data)
    return values


def _labels(y: ArrayLike) -> NDArray[Any]:
    labels: NDArray[Any] = column_or_1d(_unmasked(y), warn=True)
    if pd.isna(labels).any():
        raise InputError("y contains NaN or another missing label; leave those rows out")
    check_classification_targets(labels)
    return labels


def _weights(given: ArrayLike, rows: int) -> NDArray[np.float64]:
    each = np.full(rows, given) if isinstance(given, Real) else given
    weights: NDArray[np.float64] = check_array(
        _unmasked(each), ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (rows,) or (weights < 0).any():
        raise InputError(f"sample_weight takes one weight of 0 or more for each of {rows:,} rows")
    if not weights.any():
        raise InputError("every sample_weight is zero, so there is nothing to count")
    return weights


def _class_names(classes: NDArray[Any], na: tuple[str, ...]) -> list[Any]:
    """What the model calls each class: its label, numbered if nbsql would merge or change any."""
    labels = [int(each) if isinstance(each, float) else each for each in classes.tolist()]
    texts = [given.label_text(label) for label in labels]
    cells = Cells(DUCKDB, Reading(na=na))
    listed = f"unnest([{DUCKDB.literal(texts)}]) as labels(label)"
    # A later batch would take "a." for the class "a".
    key = f"rtrim({cells.class_key('label')}, '.')"
    kept = f"{cells.spelling('label')} = label"
    with Database(None).open() as engine, engine:
        [(keys,)] = engine.rows(
            f"select list(distinct {key}) from {listed} where {kept} and {key} is not null"
        )
    if (
        len(keys or ()) == len(labels)
        and not repeats_an_answer(keys)
        and not any("\0" in text for text in texts)
    ):
        return labels
    return [unicodedata.normalize("NFC", f"{index}: {text!r}") for index, text in enumerate(texts)]


def _named(columns: Columns | None, names: list[Any]) -> list[str]:
    asked = [] if columns is None else np.array(columns, dtype=object).ravel().tolist()
    flags = [isinstance(each, bool | np.bool_) for each in asked]
    if any(flags) and not all(flags):
        raise UsageError(f"{columns!r} mixes True or False with names or positions")
    try:
        if any(flags):
            return [name for name, wanted in zip(names, asked, strict=True) if wanted]
        return [each if isinstance(each, str) else names[each] for each in asked]
    except (IndexError, TypeError, ValueError):
        raise UsageError(f"X has {len(names)} columns, which {columns!r} does not name") from None


def _unused(name: str, taken: list[Any]) -> str:
    keys = set(map(name_key, taken))
    name = name.strip() or "target"
    while name_key(name) in keys:
        name += "_"
    return name
