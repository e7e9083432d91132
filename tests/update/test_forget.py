import statistics
import warnings

import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql import DataWarning, InputError
from tests.update.tools import PAUSED, PLANS, chance, counts, table


def numbers(**classes):
    return pd.DataFrame([(x, y) for y, xs in classes.items() for x in xs], columns=["x", "y"])


def test_what_reaches_zero_leaves(connection):
    model = nbsql.train(pd.concat([PLANS, PAUSED]), "label", db=connection)
    change = model.forget(PAUSED)
    assert (change.classes, change.levels) == (("paused",), {"plan": 1})
    assert chance(model) == pytest.approx(25 / 41)
    connection.execute("create table new as select 'm' as plan, 'web' as channel")
    assert connection.sql("from model_predict('new')").columns[-2:] == ["p_no", "p_yes"]


def test_rows_that_were_never_counted_change_nothing(model):
    before = counts(model)
    for rows, cause in [
        (PAUSED, "they have the class 'paused' more often"),
        (table("y,web,yes"), "they have 'plan' = 'y' in class 'yes' more often"),
        (table(",,yes"), "class 'yes' would be left with more values of 'channel' than rows"),
        (PLANS[:2], "would leave only the class 'no'"),
        (PLANS, "would leave no rows"),
    ]:
        with pytest.raises(InputError, match=cause):
            model.forget(rows)
    assert (counts(model), len(model.history())) == (before, 1)


@pytest.mark.parametrize(
    ("bins", "cause"),
    [("none", "never counted such values of 'x'"), (None, "they have a value of 'x'")],
)
def test_other_numbers_or_weights_than_were_counted(bins, cause):
    rows = numbers(a=[1.0, 2, 3], b=[4.0, 5]).assign(share=1.0)
    model = nbsql.train(rows, "y", number="x", weight="share", bins=bins)
    with pytest.raises(InputError, match=f"{cause} in class 'a'"):
        model.forget({"x": 50, "y": "a", "share": 1})
    with pytest.raises(InputError, match="the class 'a' more weight"):
        model.forget({"x": 2, "y": "a", "share": 3})


def test_a_class_leaves_the_priors_and_the_rule(sqlite_db):
    rows = pd.concat([PLANS, PAUSED])
    model = nbsql.train(rows, "label", db=sqlite_db, priors="yes=0.25,no=0.25,paused=0.5")
    model.tune(positive="paused", threshold=0.1)
    with pytest.warns(DataWarning) as caught:
        model.forget(PAUSED)
    assert ["scaled" in str(caught[0].message), "positive" in str(caught[1].message)] == [True] * 2
    assert chance(model) == pytest.approx(75 / 107)
    assert "paused" not in str(model.show().settings)


def test_weights_that_cancel_leave_exactly_nothing():
    rows = pd.DataFrame({"calls": [0, 0, 1, 1, 1], "y": list("abaaa"), "w": [1, 1, 0.1, 0.2, 0.3]})
    model = nbsql.train(rows, "y", counts="calls", weight="w")
    model.forget(rows[4:])
    model.forget(rows[2:4])
    assert counts(model)["words", "(counts)", "", "", "calls", "a"][:2] == (1, 0)


@pytest.mark.parametrize("bins", ["none", None])
def test_a_constant_column_stays_without_evidence(database, bins):
    rows = numbers(a=[0.1] * 3 + [1000.7, 0.3], b=[0.1, -7.9])
    model = nbsql.train(rows, "y", db=database, bins=bins)
    with warnings.catch_warnings(action="ignore"):
        model.forget(numbers(a=[1000.7]))
    model.forget(numbers(a=[0.3], b=[-7.9]))
    with pytest.warns(nbsql.DataWarning, match="no evidence"):
        assert chance(model, "a", x=6) == pytest.approx(3 / 4)
    model.purge()
    model.update(numbers(a=[0.1], c=[0.1]))
    with pytest.warns(nbsql.DataWarning, match="no evidence"):
        assert chance(model, "a", x=6) == pytest.approx(4 / 6)


@pytest.mark.parametrize(("outlier", "error"), [(1e3, 1e-11), (-1e5, 1e-7), (3e6, 1e-4)])
def test_precision_after_an_outlier(sqlite_db, outlier, error):
    values = np.random.default_rng(0).normal(10, 1, 1000).tolist()
    model = nbsql.train(numbers(a=[*values, outlier], b=values[:9]), "y", db=sqlite_db, bins="none")
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.forget(numbers(a=[outlier]))
    _, n, mean, m2 = counts(model)["gaussian", "x", "", "", "", "a"]
    assert mean == pytest.approx(statistics.fmean(values), abs=abs(outlier) * 1e-14)
    assert m2 / n == pytest.approx(statistics.pvariance(values), rel=error)
    assert m2 >= 0
    warned = any("cost 'x' its precision" in str(each.message) for each in caught)
    assert warned == (error > 1e-6)


@pytest.mark.parametrize("outlier", [1e8, -1e12, 1e90])
def test_a_variance_that_would_be_ruined_is_refused(sqlite_db, outlier):
    values = np.random.default_rng(0).normal(10, 1, 1000).tolist()
    model = nbsql.train(numbers(a=[*values, outlier], b=values[:9]), "y", db=sqlite_db, bins="none")
    before = counts(model)
    with pytest.raises(InputError, match=r"out of 'x' .* only rounding; train again"):
        model.forget(numbers(a=[outlier]))
    assert (counts(model), len(model.history())) == (before, 1)


def test_a_large_mean_costs_no_spread(connection):
    values = (1.7e9 + np.random.default_rng(0).normal(0, 60, 1000)).tolist()
    model = nbsql.train(
        numbers(a=values, b=values[:9]), "y", db=connection, number="x", bins="none"
    )
    with warnings.catch_warnings(action="error", category=DataWarning):
        model.forget(numbers(a=values[500:]))
    _, n, _, m2 = counts(model)["gaussian", "x", "", "", "", "a"]
    assert m2 / n == pytest.approx(statistics.pvariance(values[:500]), rel=1e-7)
