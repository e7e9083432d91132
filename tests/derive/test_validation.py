"""Validation in time equals training on the past by hand, and no fold sees its own labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import nbsql
from tests.derive.examples import START, quietly, shop

pytestmark = quietly


def drifting(size=240):
    """`fad` tells the class only within its own days, and `steady` always does a little."""
    random = np.random.default_rng(0)
    y, spell = random.integers(2, size=size), np.arange(size) * 12 // size
    frame = {
        "day": START + pd.to_timedelta(np.arange(size), "D"),
        "fad": [f"{each} {label}" for each, label in zip(spell, y, strict=True)],
        "steady": np.where(random.random(size) < 0.35 + 0.3 * y, "a", "b"),
        "y": y,
    }
    return pd.DataFrame(frame).sample(frac=1, random_state=0)


def by_hand(rows, target, time, edges, **options):
    rows, scores = rows.sort_values(time), []
    for start, end in zip(edges, [*edges[1:], len(rows)], strict=True):
        model = nbsql.train(rows[:start], target, time=time, **options)
        scores.append(model.predict(rows[start:end]))
    scores = pd.concat(scores)
    return log_loss(scores[target], scores.filter(like="p_"))


@pytest.mark.parametrize(
    ("split", "edges"), [({"folds": 3}, [60, 120, 180]), ({"holdout": 0.25}, [180])]
)
def test_the_past_trains_and_what_follows_is_tested(database, split, edges):
    nbsql.load(drifting(), "events", db=database)
    found = nbsql.validate("events", "y", db=database, time="day", **split)
    assert found.rows == 240 - edges[0]
    assert found.log_loss == pytest.approx(by_hand(drifting(), "y", "day", edges), rel=1e-9)


@pytest.mark.parametrize("spelt", [lambda t: t.dt.strftime("%d/%m/%Y"), lambda t: t.dt.day_of_year])
def test_time_is_in_the_order_of_moments_however_it_is_spelt(spelt):
    rows = drifting()
    found = nbsql.validate(rows.assign(day=spelt(rows.day)), "y", time="day")
    assert found.log_loss == pytest.approx(nbsql.validate(rows, "y", time="day").log_loss)


def test_random_folds_say_that_there_are_dates(caplog):
    with caplog.at_level("INFO", "nbsql"):
        assert nbsql.validate(drifting(), "y").accuracy > 0.95
    assert "dates in 'day'; a model of the past" in caplog.text
    assert nbsql.validate(drifting(), "y", time="day").accuracy < 0.75


def test_rows_of_one_moment_stay_together_and_those_of_none_are_skipped():
    rows = drifting().assign(day=lambda frame: frame.day.dt.quarter.mask(frame.index < 10))
    with pytest.warns(nbsql.DataWarning, match="skipped 10 rows with no --time"):
        assert nbsql.validate(rows, "y", time="day").rows == (rows.day > 1).sum()
    with pytest.raises(nbsql.InputError, match="so no later ones"):
        nbsql.validate(rows.assign(day=START), "y", time="day")
    with pytest.raises(nbsql.InputError, match="earliest rows have fewer than two classes"):
        nbsql.validate(rows.assign(day=rows.y), "y", time="day")


def test_auto_judges_by_later_rows_too():
    options = {"auto": True, "parents": 0}
    scores = [
        min(nbsql.train(drifting(1200), "y", **options, **more).show().candidates.values())
        for more in ({"ignore": "day"}, {"time": "day"})
    ]
    assert scores[0] < 0.1 < 0.4 < scores[1]


def test_each_fold_chooses_its_own_aggregates():
    customers, orders, _ = shop(120)
    table = nbsql.Related(orders, "customer_id", "placed_at", "orders")
    options = {"related": table, "window": "7d,14d", "ignore": "customer_id", "bins": "none"}
    found = nbsql.validate(customers, "churned", time="as_of", folds=2, **options)
    expected = by_hand(customers, "churned", "as_of", [40, 80], **options)
    assert found.log_loss == pytest.approx(expected, rel=1e-9)


def test_the_best_of_many_random_aggregates_validate_as_chance():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"id": range(150), "y": random.integers(2, size=150)})
    noise = pd.DataFrame(random.normal(size=(450, 60))).add_prefix("x").assign(id=[*range(150)] * 3)
    options = {"related": nbsql.Related(noise, "id"), "bins": 3}
    assert nbsql.train(rows, "y", **options).evaluate(rows).roc_auc > 0.75
    assert nbsql.validate(rows, "y", folds=3, **options).roc_auc < 0.62
