"""The scikit-learn estimator."""

import inspect
import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import nbsql
from nbsql.core.keywords import declared
from nbsql.core.options import ModelOptions, RoleOptions, TrainOptions
from nbsql.sklearn import NaiveBayes

PENGUINS = pd.read_csv(Path(__file__).parents[1] / "data" / "penguins.csv")
X, Y = PENGUINS.drop(columns="species"), PENGUINS.species


@pytest.fixture(scope="module")
def fitted():
    return NaiveBayes().fit(X, Y)


# The checks fit some hundreds of models, which is too slow for every run.
@pytest.mark.all_engines
@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
@parametrize_with_checks([NaiveBayes()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_the_parameters_are_the_training_options_as_declared():
    parameters = inspect.signature(NaiveBayes).parameters
    assert set(parameters) == set(declared(ModelOptions)) - {"weight"} | {"na", "threads"}
    for name, parameter in parameters.items():
        hint, _, option = declared(TrainOptions)[name]
        # None leaves an option out, so that its default holds.
        assert parameter.default in (None, False if hint is bool else option.default), name
        if name not in declared(RoleOptions):  # These take positions too.
            assert parameter.annotation | None == hint | None, name


def test_a_raw_frame_gives_the_model_that_train_gives(fitted):
    expected = nbsql.train(PENGUINS, "species").predict(X)
    assert_allclose(fitted.predict_proba(X), expected.filter(like="p_"), rtol=1e-9)
    assert_array_equal(fitted.predict(X), expected.prediction)
    assert_array_equal(fitted.feature_names_in_, X.columns)
    assert fitted.model_.show(brief=True).target == "species"


@pytest.mark.parametrize(
    "convert",
    [lambda rows: rows.to_numpy(), lambda rows: rows.to_numpy().tolist(), pl.from_pandas],
    ids=["objects", "lists", "polars"],
)
def test_mixed_rows_in_other_containers(fitted, convert):
    rows = convert(X)
    assert_allclose(NaiveBayes().fit(rows, Y).predict_proba(rows), fitted.predict_proba(X))


def test_weighted_numbers_equal_gaussian_nb():
    x, y = load_iris(return_X_y=True)
    weights = np.random.default_rng(0).uniform(0.1, 3, len(y))
    ours = NaiveBayes(var_smoothing=0).fit(x, y, sample_weight=weights)
    theirs = GaussianNB(var_smoothing=0).fit(x, y, sample_weight=weights)
    assert_allclose(ours.predict_log_proba(x), theirs.predict_log_proba(x), atol=1e-9)


def test_columns_by_position_equal_multinomial_nb():
    random = np.random.default_rng(0)
    x, y = random.integers(0, 6, (60, 4)), random.integers(8, 12, 60)
    ours = NaiveBayes(counts=range(3), ignore=-1, alpha=0.5).fit(x, y)
    theirs = MultinomialNB(alpha=0.5).fit(x[:, :3], y)
    assert_allclose(ours.predict_proba(x), theirs.predict_proba(x[:, :3]), rtol=1e-9)
    with pytest.raises(nbsql.UsageError, match="X has 4 columns"):
        NaiveBayes(counts=4).fit(x, y)


@pytest.mark.parametrize("names", [["", "b"], ["x1", " "]], ids=str)
def test_a_column_with_a_blank_name_counts(names):
    x, y = load_iris(return_X_y=True)
    rows = pd.DataFrame(x[:, :2], columns=names)
    expected = GaussianNB(var_smoothing=0).fit(rows, y).predict_proba(rows)
    assert_allclose(
        NaiveBayes(var_smoothing=0).fit(rows, y).predict_proba(rows), expected, atol=1e-9
    )


def test_a_mask_names_columns_and_is_not_mixed_with_names():
    x, y = load_iris(return_X_y=True)
    masked = NaiveBayes(ignore=[True, False, False, True]).fit(x, y)
    assert_allclose(
        masked.predict_proba(x), NaiveBayes().fit(x[:, 1:3], y).predict_proba(x[:, 1:3])
    )
    with pytest.raises(nbsql.UsageError, match="mixes True or False with names"):
        NaiveBayes(ignore=["x0", False, False, "x1"]).fit(x, y)


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["a", "A", " a", ""]),
        np.array(["1", "1.0", "é", "e\u0301"], dtype=object),
        np.array(["a\0b", "a"], dtype=object),
        np.array([10, -1, 2], dtype=np.int8),
        np.array([2.0, 1.0]),
        np.array([True, False]),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_labels_come_back_as_they_went_in(labels):
    y = np.repeat(labels, 2)
    x = pd.DataFrame({"target": np.arange(len(y)) // 2 * 10 + np.arange(len(y)) % 2})
    estimator = NaiveBayes(priors={label: 1 / len(labels) for label in labels.tolist()}).fit(x, y)
    assert_array_equal(estimator.predict(x), y, strict=True)
    assert_array_equal(estimator.classes_[estimator.predict_proba(x).argmax(axis=1)], y)


def test_batches_wait_for_every_class_that_has_a_given_prior():
    priors = {"Adelie": 0.2, "Chinstrap": 0.3, "Gentoo": 0.5}
    estimator = NaiveBayes(priors=priors).partial_fit(X[:200], Y[:200], classes=Y.unique())
    with pytest.raises(NotFittedError):
        estimator.predict(X)
    whole = NaiveBayes(priors=priors).fit(X, Y).predict_proba(X)
    assert_allclose(estimator.partial_fit(X[200:], Y[200:]).predict_proba(X), whole, rtol=1e-9)


def test_batches_add_up_to_one_fit_whatever_classes_and_weights_each_has():
    weights = np.where(np.arange(len(X)) // 100 == 2, 2.5, 1.0)
    estimator = NaiveBayes().partial_fit(X[:100], Y[:100], classes=Y.unique())
    with pytest.raises(NotFittedError):
        estimator.predict(X)
    estimator.partial_fit(X[100:200], Y[100:200])
    assert not estimator.predict_proba(X)[:, list(estimator.classes_).index("Chinstrap")].any()
    estimator.partial_fit(X[200:300], Y[200:300], sample_weight=weights[200:300])
    estimator.partial_fit(X[300:], Y[300:])
    whole = NaiveBayes().fit(X, Y, sample_weight=weights)
    assert_allclose(estimator.predict_proba(X), whole.predict_proba(X), rtol=1e-9)
    with pytest.raises(nbsql.InputError, match="y has 'Emperor'"):
        estimator.partial_fit(X[:1], ["Emperor"])


def test_a_pickle_scores_the_same(fitted):
    copy = pickle.loads(pickle.dumps(fitted))
    assert_allclose(copy.predict_proba(X), fitted.predict_proba(X), rtol=1e-12)


def test_a_pickle_names_only_the_estimator_its_model_and_arrays(fitted):
    named = set()

    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    Listing(io.BytesIO(pickle.dumps(fitted))).load()
    others = {name for name in named if not name.startswith("numpy.")}
    assert others == {"nbsql.sklearn.NaiveBayes", "nbsql.api.held.HeldModel"}


def test_a_pickle_of_the_first_release_scores_as_it_did_and_learns_on():
    made = pickle.loads((Path(__file__).parent / "fixtures/estimator_0.1.0.pickle").read_bytes())
    estimator, x, y = made["estimator"], pd.DataFrame(made["X"]), made["y"]
    assert_allclose(estimator.predict_proba(x), made["proba"], rtol=1e-9)
    again = pickle.loads(pickle.dumps(estimator))
    assert_allclose(again.predict_proba(x), made["proba"], rtol=1e-9)
    twice = clone(estimator).fit(pd.concat([x, x]), y + y)
    assert_allclose(estimator.partial_fit(x, y).predict_proba(x), twice.predict_proba(x), rtol=1e-9)


def test_a_parameter_that_is_newer_than_a_pickle_has_its_default():
    older = NaiveBayes(alpha=2)
    del older.ngrams
    assert pickle.loads(pickle.dumps(older)).get_params() == NaiveBayes(alpha=2).get_params()


def test_threads_may_share_an_estimator(fitted):
    parts = [X[start::4] for start in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = np.concatenate(list(pool.map(fitted.predict, parts)))
    assert_array_equal(together, fitted.predict(pd.concat(parts)))


def test_cross_validation_in_a_pipeline_equals_gaussian_nb():
    x, y = load_iris(return_X_y=True)
    ours, theirs = (
        cross_val_score(make_pipeline(PCA(2), last), x, y, cv=2, scoring="neg_log_loss")
        for last in (NaiveBayes(var_smoothing=0), GaussianNB(var_smoothing=0))
    )
    assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.all_engines)])
def test_grid_search(jobs):
    grid = {"var_smoothing": [1e3, 1e-9]}
    search = GridSearchCV(NaiveBayes(), grid, cv=2, n_jobs=jobs, error_score="raise").fit(X, Y)
    assert search.best_params_ == {"var_smoothing": 1e-9}
    assert search.score(X, Y) > 0.95


@pytest.mark.parametrize("container", [list, np.array])
def test_columns_by_a_flag_for_each(container):
    X, y = load_iris(return_X_y=True)
    flagged = NaiveBayes(ignore=container([False, False, True, True])).fit(X, y)
    expected = GaussianNB().fit(X[:, :2], y).predict_proba(X[:, :2])
    assert_allclose(flagged.predict_proba(X), expected, atol=1e-7)
    with pytest.raises(nbsql.UsageError, match="X has 4 columns"):
        NaiveBayes(ignore=container([False, True])).fit(X, y)


def test_a_masked_cell_is_missing():
    X, y = load_iris(return_X_y=True)
    X[::7, 2] = -999
    masked = np.ma.masked_equal(X, -999)
    found, expected = (
        NaiveBayes().fit(rows, y).predict_proba(rows) for rows in (masked, masked.filled(np.nan))
    )
    assert_allclose(found, expected, atol=1e-12)
    with pytest.raises(nbsql.InputError, match="missing label"):
        NaiveBayes().fit(X, np.ma.masked_equal(y, 2))
