from dataclasses import replace

import pandas as pd
import pytest

import nbsql
from nbsql import DataWarning, InputError, UsageError
from nbsql.core.spec import Feature, Input, Reading, Spec
from nbsql.model import store
from nbsql.update.differences import differences
from tests.update.tools import PAUSED, PLANS, assert_same_counts, chance, counts


def test_columns_match_in_any_order_and_case_across_databases(sqlite_db):
    rows = PLANS.assign(calls=[1, 0, 2, 3, 0], fee=[1.5, 2, 3, 4, 5])
    shouted = rows.rename(columns=str.upper).iloc[:, ::-1]
    first = nbsql.train(rows, "label", counts="calls", alpha=0.5)
    second = nbsql.train(shouted, "label", counts="calls", db=sqlite_db)
    merged = nbsql.merge(first, second)
    fresh = nbsql.train(pd.concat([rows, rows]), "label", counts="calls", alpha=0.5)
    assert_same_counts(counts(merged), counts(fresh))
    pd.testing.assert_frame_equal(merged.predict(rows), fresh.predict(rows))
    assert [len(each.history()) for each in (first, second)] == [1, 1]


def test_what_merge_refuses(model, sqlite_db):
    other = nbsql.train(PLANS, "label", db=sqlite_db, name="other", ignore="plan")
    with pytest.raises(InputError, match="only 'model' reads 'plan'"):
        nbsql.merge(model, other, name="both")
    with pytest.raises(InputError, match="already has a model 'model'"):
        nbsql.merge(model, other)
    with pytest.raises(UsageError, match="with itself"):
        nbsql.merge("model", "MODEL", db=sqlite_db, name="both")


def test_a_merged_model_knows_the_batches_of_both(model, sqlite_db):
    other = nbsql.train(PLANS, "label", db=sqlite_db, name="other")
    for each, batch in [(model, "shared"), (other, "shared"), (other, "own")]:
        each.update(PAUSED, batch=batch)
    with pytest.warns(DataWarning, match="'shared', so its rows now count twice"):
        merged = nbsql.merge(model, other, name="both")
    assert not merged.update(PAUSED, batch="own").changed


COLUMN, FEATURE = Input("x", "number", cuts=(1.0,)), Feature("x", "category", ("x",))
SPEC = Spec("y", (COLUMN,), (FEATURE,))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"target": "z"}, "the target is 'y' in 'a' and 'z' in 'b'"),
        ({"inputs": (Input("X", "text"),)}, "the role of 'x' is number in 'a' and text in 'b'"),
        ({"inputs": (replace(COLUMN, cuts=(2.0,)),)}, "'x' is cut at 1.0 in 'a' and cut at 2.0"),
        ({"features": (replace(FEATURE, parents=("p",)),)}, "parents of 'x' is empty in 'a'"),
        ({"features": (replace(FEATURE, ngrams=2),)}, "run of 'x' is 1 (words) in 'a' and 2"),
        ({"features": ()}, "only 'a' has the feature 'x'"),
        ({"reading": Reading(exact_values=True)}, "--exact-values is not set in 'a' and set"),
        ({"reading": Reading(stop_words=("the",))}, "--stop-words is not set in 'a' and 'the'"),
        ({"reading": Reading(text_model="bernoulli")}, "--text-model is multinomial in 'a'"),
    ],
)
def test_each_difference_is_named(change, named):
    [found] = differences(SPEC, replace(SPEC, **change), ("a", "b"))
    assert named in found


def test_tuning_equals_training_with_those_settings(database):
    rows = PLANS.assign(fee=[1.5, 2, 3, 4, 5])
    settings = {"alpha": 0.3, "priors": "YES=0.2,no=0.8", "var_smoothing": 0.1, "ddof": 1}
    model = nbsql.train(rows, "label", db=database)
    assert model.tune(**settings).revision == 2
    expected = nbsql.train(rows, "label", **settings).predict(rows)["p_yes"]
    assert model.predict(rows)["p_yes"].tolist() == pytest.approx(expected.tolist())
    assert not model.tune(alpha=0.3).changed


def test_an_explicit_alpha_overrides_a_features_own(model):
    with model._database.open(write=True) as engine, engine.transaction():
        old = store.fetch(engine, "model")
        own = tuple(replace(each, alpha=9.0) for each in old.spec.features)
        store.revise(engine, old, replace(old.spec, features=own), "tune")
    assert chance(model) < 0.5
    model.tune(alpha=1)
    assert chance(model) == pytest.approx(25 / 41)


def test_a_learnt_rule_sees_the_new_smoothing(model):
    model.tune(PLANS, positive="yes", best="f1", alpha=50)
    alike = nbsql.train(PLANS, "label", alpha=50)
    alike.tune(PLANS, positive="yes", best="f1")
    assert model.show().settings["threshold"] == pytest.approx(alike.show().settings["threshold"])


def test_what_tune_refuses(model):
    with pytest.raises(UsageError, match="leave the rows out"):
        model.tune(PLANS, alpha=2)
    with pytest.raises(InputError, match="gives none for 'no'"):
        model.tune(priors="yes=1")
