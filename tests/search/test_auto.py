import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

import nbsql
from nbsql.model.search import candidates, evidence, samples
from nbsql.model.search.weights import Objective
from tests.search.reference import (
    as_levels,
    assert_every_plan_gives,
    chances,
    log_likelihoods,
    new_rows,
    posteriors,
    quietly,
    tangled,
    trained,
)


def tried(spec):
    return [name for name, _ in spec.candidates]


def messages(rows=150):
    """The class is in the order of two words."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    padding = [" ".join(f"w{word}" for word in rng.integers(40, size=4)) for _ in y]
    said = np.array(["dog bites man ", "man bites dog "])[y]
    return pd.DataFrame({"said": np.char.add(said, padding), "y": y})


def test_weights_are_ridge_logistic_regressions_where_those_are_positive():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=500)
    log_odds = (y[:, None] - 0.5 + rng.normal(size=(500, 4))) * [1, 3, 0.5, -1]
    objective = Objective(y, np.ones(500), np.log([0.5, 0.5]))
    weights = objective.fit(np.stack([-log_odds.T / 2, log_odds.T / 2], axis=2))
    peer = LogisticRegression(C=1 / 5, fit_intercept=False, tol=1e-10).fit(log_odds[:, :3], y)
    np.testing.assert_allclose(weights, [*peer.coef_[0], 0], rtol=5e-3)


def test_the_weights_fit_numpys_out_of_fold_evidence(database, engine_name, monkeypatch):
    train = tangled(300, gaps=0.05).assign(w=np.linspace(1, 2, 300))
    order, original = [], evidence.CrossValidation.of

    def overheard(sample, *arguments):
        select = f"select w from {sample.table.sql} as drawn order by nbsql_position"
        order.extend(weight for (weight,) in sample.engine.rows(select))
        return original(sample, *arguments)

    monkeypatch.setattr(evidence.CrossValidation, "of", overheard)
    model, spec = trained(train, database, auto=True, weight="w")
    assert min(spec.candidates, key=lambda each: each[1])[0].startswith("parents")
    assert sorted(order) == pytest.approx(list(train.w)) != order

    rows = as_levels(train, spec).iloc[np.argsort(np.argsort(order))]
    terms, fold = [term for term in spec.features if term.weight], np.arange(300) // 60
    held = np.zeros((300, 3, len(terms)))
    for k in range(5):
        rest = rows[fold != k]
        for index, term in enumerate(terms):
            held[fold == k, :, index] = log_likelihoods(
                rest, rows[fold == k], *term.columns, term.parents, 1, 5, rest.w
            )
    prior, true = np.log(rows.groupby("y").w.sum().to_numpy()), pd.get_dummies(rows.y).to_numpy()

    def loss(weights):
        return -(log_softmax(held @ weights + prior, axis=1)[true] @ rows.w) / rows.w.mean()

    best = minimize(lambda w: loss(w) + 2.5 * w @ w, np.ones(len(terms))).x
    np.testing.assert_allclose([term.weight for term in terms], best, atol=0.01)
    score = (loss(best) + 1.5 * len(terms)) / 300
    assert min(score for _, score in spec.candidates) == pytest.approx(score, abs=5e-4)
    new = new_rows()
    assert_every_plan_gives(posteriors(train, new, spec), model, database, engine_name, new)


def test_car_evaluation_needs_parents_and_the_choice_is_told(caplog):
    cars = pd.read_csv(Path(__file__).parents[2] / "data" / "car.csv", dtype=str)
    test = cars.sample(frac=1 / 3, random_state=0)
    with caplog.at_level(logging.INFO, "nbsql"):
        model = nbsql.train(cars.drop(test.index), "class", auto=True)
    assert (model.predict(test).prediction == test["class"]).mean() > 0.94
    assert "--auto chose 'parents 2', by cross-validated log loss: plain 0.3" in caplog.text
    assert list(model.show().candidates) == ["plain", "weights", "parents 1", "parents 2"]


def test_what_is_given_stays_and_the_result_repeats(sqlite_db, monkeypatch):
    monkeypatch.setattr(evidence, "_MOST_ROWS", 200)
    monkeypatch.setattr(candidates, "_MOST_DEPENDENT", 2)
    priors = {"y0": 0.2, "y1": 0.2, "y2": 0.6}
    options = {"bins": 3, "parents": 1, "missing": "skip", "alpha": 0.5, "priors": priors}
    frame = tangled(1000, gaps=0.1)
    spec, again = (trained(frame, sqlite_db, auto=True, **options)[1] for _ in range(2))
    assert (spec, spec.candidates) == (again, again.candidates)
    assert tried(spec) == ["parents 1"]
    assert [len(term.parents) for term in spec.features if term.parents] == [1, 1]
    assert (len(spec.inputs[-1].cuts), spec.reading.missing) == (2, "skip")
    assert ({spec.alpha(term) for term in spec.features}, spec.priors) == ({0.5}, priors)


def test_word_pairs_are_found_beside_other_columns(database):
    frame = messages().assign(id=range(150), size=np.arange(150) % 7, n=np.arange(150) % 3)
    model, spec = trained(frame, database, auto=True, counts="n", parents=0)
    assert tried(spec)[2:] == ["text alpha 0.3", "text alpha 0.1", "text alpha 0.03", "bins"]
    assert max(spec.features, key=lambda term: term.weight).name == "said (with pairs)"
    assert (chances(model.predict(frame)).argmax(1) == frame.y).all()


def test_given_text_options_stay(sqlite_db):
    _, spec = trained(messages(), sqlite_db, auto=True, ngrams=3, alpha=2)
    assert tried(spec) == ["plain", "weights"]
    assert [(term.ngrams, spec.alpha(term)) for term in spec.features] == [(3, 2)]


def test_a_rare_class_is_not_sampled_away(sqlite_db, monkeypatch):
    monkeypatch.setattr(samples, "_MOST_ROWS", 300)
    y = (np.arange(20_000) % 1000 == 0).astype(int)
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=20_000) + 5 * y, "y": y})
    model, _ = trained(frame, sqlite_db, auto=True)
    assert list(model.predict(pd.DataFrame({"x": [0.0, 5.0]})).prediction) == [0, 1]


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["u", "v"], "x": [1.5, 2.5], "y": ["p", "q"]},
        {"a": ["u"] * 6, "x": [1.5] * 6, "y": list("pppqqr")},
        {"a": list("uvuvuv"), "x": [None] * 5 + [1e99], "y": [*"ppqqq", None]},
    ],
)
def test_tiny_and_constant_tables_still_give_a_model(sqlite_db, columns):
    frame = pd.DataFrame(columns)
    model, _ = quietly(trained, frame, sqlite_db, auto=True)
    scored = quietly(model.predict, frame.assign(id=frame.index))
    np.testing.assert_allclose(chances(scored).sum(1), 1)


def test_noise_gets_no_weight_and_every_plan_gives_the_priors(duckdb_db):
    # Left out, a row makes its level rarer in its own class, so the evidence points the wrong way.
    frame = pd.DataFrame([(f"a{i % 5}", f"y{i % 3}") for i in range(30)], columns=["a", "y"])
    model, spec = trained(frame, duckdb_db, auto=True)
    assert [term.weight for term in spec.features] == [0]
    new = frame.assign(id=frame.index)
    assert_every_plan_gives(np.full((30, 3), 1 / 3), model, duckdb_db, "duckdb", new)


def test_columns_that_are_counted_in_batches_give_the_same_model(sqlite_db, monkeypatch):
    frame = tangled(150).assign(town=[f"t{row % 70}" for row in range(150)])
    frame = frame[["town", "a", "b", "y"]]
    _, together = trained(frame, sqlite_db, auto=True)
    monkeypatch.setattr(candidates, "_COLUMNS_AT_ONCE", 2)
    _, apart = trained(frame, sqlite_db, auto=True)
    assert (apart, apart.candidates) == (together, together.candidates)
    assert "parents 1" in tried(apart)
