"""What can be done to a stored scorecard, and what is refused."""

import duckdb
import numpy as np
import pytest

import nbsql
from tests.model.examples import probabilities
from tests.scorecard.examples import quietly, rows

pytestmark = quietly


@pytest.fixture(scope="module")
def trained():
    client = duckdb.connect()
    nbsql.load(rows(), "known", db=client)
    return client, nbsql.train("known", "y", scorecard=True, bins=6, db=client)


def test_points_do_not_add_up_over_batches(trained):
    client, model = trained
    model.copy(to=client, name="twin")
    for change in (
        lambda: model.update(rows(30, seed=1)),
        lambda: model.forget(rows()[:30]),
        lambda: nbsql.merge("twin", "model", db=client, name="both"),
        lambda: nbsql.train("known", "y", scorecard=True, live=True, db=client, name="live"),
    ):
        with pytest.raises(nbsql.InputError, match=r"train again on the rows .* or with --auto"):
            change()
    assert [(each["name"], each["revision"]) for each in nbsql.list(client)] == [
        ("model", 1),
        ("twin", 1),
    ]


@pytest.mark.parametrize(
    "option",
    [
        {"auto": True},
        {"alpha": 2},
        {"parents": 1},
        {"bins": "none"},
        {"missing": "skip"},
        {"ddof": 1},
    ],
)
def test_options_of_naive_bayes_are_refused(option):
    with pytest.raises(nbsql.UsageError, match=f"--{next(iter(option))}.* is for Naive Bayes"):
        nbsql.train(rows(), "y", scorecard=True, **option)


def test_too_many_classes_are_refused():
    with pytest.raises(nbsql.InputError, match="up to 1,000 classes, and 'y' has 1,001"):
        nbsql.train(rows(3003).assign(y=np.arange(3003) % 1001), "y", scorecard=True)


def test_pairs_are_for_a_scorecard():
    with pytest.raises(nbsql.UsageError, match="--pairs is for --scorecard"):
        nbsql.train(rows(), "y", pairs=3)


def test_priors_and_a_threshold_can_be_tuned_and_alpha_cannot():
    frame = rows()
    model = nbsql.train(frame, "y", scorecard=True, bins=6)
    moved = probabilities(model.predict(frame)) / frame.y.value_counts().sort_index().to_numpy()
    model.tune(priors="uniform")
    model.tune(positive="b", threshold=0.8)
    scores = model.predict(frame)
    np.testing.assert_allclose(probabilities(scores), moved / moved.sum(1, keepdims=True))
    assert ((scores.prediction == "b") == (scores.p_b >= 0.8)).all()
    with pytest.raises(nbsql.UsageError, match="--alpha is for Naive Bayes"):
        model.tune(alpha=2)


def test_the_view_of_points_comes_and_goes_with_the_kind_of_model():
    client, frame = duckdb.connect(), rows(200)

    def has_points():
        return ("model_points",) in client.sql("show tables").fetchall()

    model = nbsql.train(frame, "y", scorecard=True, bins=4, db=client)
    before = model.predict(frame)
    nbsql.train(frame, "y", bins="none", db=client, replace=True)
    assert not has_points()
    model.rollback()
    assert has_points() and model.predict(frame).equals(before)
    model.drop()
    assert not has_points()

    client.execute("create table model_points as select 1")
    with pytest.raises(nbsql.InputError, match="'model_points', which nbsql did not make"):
        nbsql.train(frame, "y", scorecard=True, bins=4, db=client)
