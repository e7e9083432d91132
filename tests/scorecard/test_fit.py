"""What a scorecard learns, against scikit-learn and against rows whose truth is known."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

import nbsql
from nbsql.model.search import scorecard
from nbsql.model.search.scorecard import fitting
from nbsql.sklearn import NaiveBayes
from tests.model.examples import probabilities
from tests.scorecard.examples import lines_met, messages, quietly, rows

pytestmark = quietly

#: Points are stored to four decimals, and the fit stops near its optimum.
CLOSE = {"rtol": 0, "atol": 2e-3}


def regression(design, y, variance, weights=None):
    fitted = LogisticRegression(C=variance, tol=1e-10, max_iter=5000).fit(design, y, weights)
    return fitted.predict_proba(design)


@pytest.mark.parametrize("classes", [2, 4])
def test_categories_and_words_are_a_ridge_regression_on_indicators(classes, monkeypatch):
    monkeypatch.setattr(fitting, "_VARIANCES", (0.7,))
    frame = rows(300, classes)[["shade", "side", "y"]].assign(body=messages().body)
    frame["town"] = [f"t{number % 90}" for number in range(300)]
    weights = np.random.default_rng(0).choice([0.5, 1, 4], 300)
    options = {"category": "town", "text": "body", "weight": "w", "scorecard": True, "pairs": 0}
    model = nbsql.train(frame.assign(w=weights), "y", **options)

    words = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), min_df=2, binary=True)
    levels = pd.get_dummies(frame[["shade", "side", "town"]])
    design = np.hstack([levels, words.fit_transform(frame.body).toarray()])
    expected = regression(design, frame.y, 0.7, weights / weights.mean())
    np.testing.assert_allclose(probabilities(model.predict(frame)), expected, **CLOSE)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("pairs", [0, 2])
def test_the_fit_is_scikit_learns_on_the_same_design(classes, pairs, monkeypatch):
    monkeypatch.setattr(fitting, "_VARIANCES", (2.0,))
    cards, stored = [], scorecard.stored
    monkeypatch.setattr(scorecard, "stored", lambda *both: cards.append(both[0]) or stored(*both))
    frame = rows(500, classes)
    model = nbsql.train(frame, "y", scorecard=True, pairs=pairs)
    assert model.show(brief=True).kind == f"Scorecard of 4 columns and {pairs} pairs"

    [card] = cards
    outer, inner = card.regression.factors
    design = (card.regression.design.cells @ outer @ inner).toarray()[:, 1:].astype(float)
    expected = regression(design, np.array(card.coded.class_keys)[card.coded.classes], 2.0)
    # The sample is in another order.
    found = probabilities(model.predict(frame))
    np.testing.assert_allclose(np.sort(found, 0), np.sort(expected, 0), **CLOSE)


def test_pairs_learn_what_no_column_tells_alone():
    known, new = rows(1500), rows(1500, seed=1)
    with_pairs, without = (nbsql.train(known, "y", scorecard=True, pairs=n) for n in (40, 0))
    assert with_pairs.evaluate(new).accuracy > 0.86
    assert without.evaluate(new).accuracy < 0.65
    assert set(with_pairs.show().features[0].name.split(" & ")) == {"side", "depth"}


def test_noise_gets_no_pairs_and_stays_near_the_priors():
    frame = rows(800).assign(y=rows(800, seed=2).y)
    model = nbsql.train(frame, "y", scorecard=True)
    assert model.show(brief=True).kind.endswith("0 pairs")
    assert model.predict(rows(seed=3)).p_a.std() < 0.05


@pytest.mark.parametrize("classes", [2, 3])
def test_the_points_view_is_the_whole_model_with_its_training_counts(classes):
    client, frame, new = duckdb.connect(), rows(400, classes), rows(50, classes, seed=1)
    model = nbsql.train(frame, "y", scorecard=True, pairs=2, bins=6, db=client)
    points = client.sql("from model_points").df()
    assert list(points) == ["feature", "value", "class", "n", "points"]
    assert points.feature.str.contains(" & ").any()

    own = points["class"].to_numpy()[:, None] == frame.y.to_numpy()
    assert list(points.n) == list((lines_met(points, frame) & own).sum(1))
    terms = lines_met(points, new) * points.points.to_numpy()[:, None]
    scores = pd.DataFrame(terms).groupby(points["class"]).sum().T
    client.register("new_rows", new)
    for found in (model.predict(new), client.sql("from model_predict('new_rows')").df()):
        np.testing.assert_allclose(probabilities(found), softmax(scores, 1), rtol=0, atol=1e-12)


def test_a_row_of_which_nothing_is_known_gets_the_priors():
    frame = rows()[["shade", "side", "depth", "y"]]
    model = nbsql.train(frame, "y", scorecard=True)
    blank = pd.DataFrame({"shade": ["violet"], "side": [None], "depth": [np.nan]})
    assert model.predict(blank).p_a[0] == pytest.approx((frame.y == "a").mean(), abs=1e-12)


@pytest.mark.parametrize("gaps", [0, 60])
def test_a_text_alone_is_calibrated_with_gaps_or_without(gaps):
    frame = messages()
    frame.loc[: gaps - 1, "body"] = None
    scores = nbsql.train(frame, "y", text="body", scorecard=True).predict(frame)
    assert scores.p_spam[gaps:].mean() == pytest.approx((frame.y[gaps:] == "spam").mean(), abs=0.01)
    np.testing.assert_allclose(scores.p_spam[:gaps], (frame.y == "spam").mean())


def test_a_sample_keeps_a_rare_class_whole_and_the_probabilities_true(monkeypatch):
    monkeypatch.setattr(scorecard, "_MOST_ROWS", 3000)
    sampled, fit = [], scorecard.fit
    monkeypatch.setattr(scorecard, "fit", lambda c, *a, **k: sampled.append(c) or fit(c, *a, **k))
    random = np.random.default_rng(0)
    x = random.normal(size=40_000)
    truth = 1 / (1 + np.exp(7 - 1.5 * x))
    frame = pd.DataFrame({"x": x, "y": random.random(40_000) < truth})
    frame["town"] = [f"t{each}" for each in random.integers(3000, size=40_000)]
    model = nbsql.train(frame, "y", category="town", scorecard=True)
    usual, rare = np.bincount(sampled[0].classes)
    assert usual < 3300 and rare == frame.y.sum()
    # Most towns are not in the sample, and must score as the others do.
    assert model.predict(frame).p_true.mean() == pytest.approx(frame.y.mean(), rel=0.2)


def test_the_seed_alone_decides_the_model():
    def export(seed):
        model = nbsql.train(rows(), "y", scorecard=True, seed=seed)
        return model.export(dialect="duckdb", table="t")

    assert export(0) == export(0) != export(1)
    assert export(0).startswith('-- Scorecard for "y"')


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"x": [1.5, 2.5], "y": ["a", "b"]}),
        pd.DataFrame({"x": [1.5] * 9, "e": np.nan, "c": "k", "y": list("aaaaaaabc")}),
        pd.DataFrame(
            {"x": [1e90, -1e90, 1e-300, 0.5, 2, 3], "c": [*"uvuvu", None], "y": 3 * [0, 1]}
        ),
    ],
)
def test_few_rows_and_empty_columns(frame):
    numbers = [name for name in ("x", "e") if name in frame]
    model = nbsql.train(frame, "y", number=numbers, scorecard=True)
    shares = frame.y.value_counts(normalize=True).sort_index()
    np.testing.assert_allclose(probabilities(model.predict(frame)).mean(0), shares, atol=0.01)


def test_dates_and_related_tables_in_time():
    random = np.random.default_rng(0)
    when = pd.Timestamp("2025-03-01") + pd.to_timedelta(random.integers(200, size=500), "D")
    orders = random.integers(1, 6, 500)
    frame = pd.DataFrame({"id": range(500), "at": when, "y": (orders > 2) ^ (when.day_of_week > 3)})
    placed = pd.DataFrame({"id": np.repeat(frame.id, orders), "placed": pd.Timestamp("2025-01-01")})
    related = nbsql.Related(placed, on="id", at="placed", name="orders")
    options = {"time": "at", "date": "at", "related": related, "scorecard": True}
    assert nbsql.validate(frame, "y", folds=2, **options).accuracy > 0.95


def test_the_estimator_fits_one():
    frame = rows()
    fitted = NaiveBayes(scorecard=True).fit(frame.drop(columns="y"), frame.y)
    expected = nbsql.train(frame, "y", scorecard=True).predict(frame)
    np.testing.assert_allclose(
        fitted.predict_proba(frame.drop(columns="y")), probabilities(expected)
    )


@pytest.mark.fast_path
def test_the_fast_paths_give_what_the_definition_does(monkeypatch):
    frame, new = (rows(400, 3, seed).assign(body=messages(400, seed).body) for seed in (0, 1))
    # Pairs have only the commonest of so many levels.
    frame["side"] = frame.side + np.where(frame.index < 160, (frame.index // 2).astype(str), "")
    new["side"] = frame.side.str.upper()
    found = []
    for off in ("", "all"):
        monkeypatch.setenv("NBSQL_FAST_OFF", off)
        model = nbsql.train(frame, "y", category="side", text="body", scorecard=True)
        assert any("side" in each.partners for each in model.show().effects)
        found.append(probabilities(model.predict(new)))
    np.testing.assert_allclose(*found, rtol=0, atol=1e-12)
