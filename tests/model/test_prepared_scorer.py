"""A model that is asked for one row after another gives what it gave the first time."""

import datetime
import decimal
import logging
import warnings

import duckdb
import pandas as pd
import pytest

import nbsql
from tests.model.examples import plans

KNOWN = plans().assign(fee=[1.0, 2, 4, 5, 9], note=["a b", "a", "b c", "c", "c c"], flag=True)
KNOWN.loc[0, "flag"] = False
ROW = {"id": 7, "plan": "m", "channel": "web", "fee": 3, "note": "A, c", "flag": True}


def outcome(model, row):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            scores = model.predict(row)
        except nbsql.Error as error:
            return str(error), None
    return [str(each.message) for each in caught], scores


@pytest.fixture(scope="module")
def client():
    client = duckdb.connect()
    nbsql.train(KNOWN, "label", db=client, text="note")
    return client


@pytest.fixture(scope="module")
def warm(client):
    model = nbsql.load_model(db=client)
    model.predict(ROW), model.predict(ROW)
    return model


@pytest.mark.parametrize(
    "row",
    [
        ROW,
        pd.DataFrame([ROW], index=["x"]),
        ROW | {"plan": None, "note": ""},
        ROW | {"plan": "family"},
        ROW | {"fee": float("inf")},
        ROW | {"fee": "lots"},
        ROW | {"P_yes": 0},
        ROW | {"note": "caf\udce9"},
        dict.fromkeys(ROW),
        {"plan": "m"},
    ],
    ids=range(10),
)
def test_the_same_scores_warnings_and_errors(client, warm, row):
    said, scores = outcome(warm, row)
    expected_said, expected = outcome(nbsql.load_model(db=client), row)
    assert said == expected_said
    if expected is not None:
        pd.testing.assert_frame_equal(scores, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    "options", [{}, {"na": ["9", "m"]}, {"bins": 2}, {"missing": "level"}, {"alpha": 0}], ids=str
)
def test_options_hold_with_and_without_gaps(options):
    model = nbsql.train(KNOWN.drop(columns="note"), "label", **options)
    rows = [ROW, ROW, ROW | {"fee": 9}, ROW | {"fee": None}, ROW | {"channel": None}]
    together = outcome(model, pd.DataFrame(rows))[1]
    alone = [outcome(model, row)[1].p_yes[0] for row in rows]
    assert alone == pytest.approx(list(together.p_yes), abs=1e-12)


def test_a_row_keeps_the_types_that_pandas_would_give_it(warm):
    carried = {
        "day": datetime.date(2024, 2, 29),
        "spelt": "2024-02-29",
        "moment": datetime.datetime(2024, 2, 29, 12),
        "price": decimal.Decimal("1.10"),
        "tags": ["a", "b"],
        "extra": {"a": 1},
        "nothing": None,
        "huge": 2**70,
        "nan": float("nan"),
    }
    row = ROW | carried
    scores = warm.predict(row)
    pd.testing.assert_frame_equal(scores.iloc[:, : len(row)], pd.DataFrame([row]))
    scores.loc[0, "plan"] = "changed"
    assert (scores.channel[0], warm.predict(row).plan[0]) == ("web", "m")


@pytest.mark.fast_path
def test_a_warm_row_is_not_planned_again(client, caplog):
    # Not the shared one, which may have been warmed with the fast paths off.
    warm = nbsql.load_model(db=client)
    warm.predict(ROW), warm.predict(ROW)
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        warm.predict(ROW)
    assert "nbsql_models" in caplog.text
    assert "nbsql_score" not in caplog.text


def test_it_follows_a_change_by_anyone(database):
    row = {"plan": "m", "channel": "web"}
    model = nbsql.train(plans(), "label", db=database)
    assert [model.predict(row).p_yes[0] for _ in range(3)] == pytest.approx([25 / 41] * 3)
    nbsql.load_model(db=database).drop()
    nbsql.train(plans(), "label", db=database, priors="uniform")
    assert [model.predict(row).p_yes[0] for _ in range(3)] == pytest.approx([75 / 107] * 3)
