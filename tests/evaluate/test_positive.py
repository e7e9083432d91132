import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import nbsql
from nbsql import UsageError
from nbsql.sklearn import NaiveBayes

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def table(common, rare):
    return pd.DataFrame({"x": list("aaaaaabbab"), "y": [common] * 7 + [rare] * 3})


def assert_log_odds_are_of(label, scores):
    p = scores[f"p_{label}"]
    np.testing.assert_allclose(scores.log_odds, np.log(p / (1 - p)), atol=1e-9)


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [
        ("legit", "fraud", "fraud"),
        ("ham", "spam", "spam"),
        ("Yes", "No", "Yes"),
        ("YES", "no", "YES"),
        (True, False, "true"),
        (1, 0, "1"),
        (1, -1, "1"),
        (2, 1, "1"),
        (1, 2, "2"),
        ("positive", "negative", "positive"),
        ("yes", "maybe", "maybe"),
    ],
)
def test_it_is_yes_beside_no_and_else_the_rarer(common, rare, positive):
    rows = table(common, rare)
    model = nbsql.train(rows, "y")
    assert model.evaluate(rows).positive == positive
    assert_log_odds_are_of(positive, model.predict(rows, log_odds=True))


def test_rarity_is_by_the_weights_in_training_and_a_tie_goes_to_the_last():
    rows = table("legit", "fraud")
    assert nbsql.train(rows, "y").evaluate(table("fraud", "legit")).positive == "fraud"
    assert nbsql.train(rows, "y", priors="uniform").evaluate(rows).positive == "fraud"
    for weight, positive in ((0.5, "fraud"), (0.7, "legit"), (9, "legit")):
        weighted = rows.assign(w=np.where(rows.y == "fraud", weight, 0.3))
        assert nbsql.train(weighted, "y", weight="w").evaluate(rows).positive == positive


def test_every_job_looks_for_the_rare_class(database, fraud):
    model = nbsql.train(fraud, "y", db=database)
    nbsql.load(fraud, "payments", db=database)
    scores = model.predict("payments", log_odds=True)
    assert_log_odds_are_of("fraud", scores)
    precision = metrics.average_precision_score(scores.y == "fraud", scores.p_fraud)
    assert model.evaluate("payments").average_precision == pytest.approx(precision)
    model.tune("payments", best="f1")
    assert model.evaluate("payments").classes["fraud"]["recall"] > 0


def test_validate_and_the_report_do_too(fraud, tmp_path):
    assert nbsql.validate(fraud, "y").positive == "fraud"
    nbsql.train(fraud, "y").report(fraud, out=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index(">fraud</option>") < page.index(">legit</option>")


def test_a_named_class_wins():
    rows = table("legit", "fraud")
    model = nbsql.train(rows, "y")
    assert model.evaluate(rows, positive="legit").positive == "legit"
    model.tune(positive="legit")
    assert model.evaluate(rows).positive == "legit"
    assert_log_odds_are_of("legit", model.predict(rows, log_odds=True))


@pytest.mark.parametrize(
    ("source", "options"),
    [(None, {"threshold": 0.01}), (table("legit", "fraud"), {"costs": "fraud:legit=99"})],
)
def test_a_threshold_keeps_its_class_when_that_becomes_the_commoner(source, options):
    rows = table("legit", "fraud")
    model = nbsql.train(rows, "y")
    model.tune(source, **options)
    assert set(model.predict(rows).prediction) == {"fraud"}
    model.update(rows.assign(y="fraud"))
    assert model.evaluate(rows).positive == "fraud"


def test_past_two_classes_a_threshold_needs_a_name(labelled):
    with pytest.raises(UsageError, match="with --positive"):
        nbsql.train(labelled(30, "abc", 0), "y").tune(threshold=0.3)


def test_the_estimator_keeps_the_order_of_its_classes():
    rows = table("legit", "fraud")
    estimator = NaiveBayes().fit(rows[["x"]], rows.y)
    assert list(estimator.classes_) == ["fraud", "legit"]
    fraud, legit = 0.3 * 2 / 5, 0.7 * 7 / 9
    expected = np.array([fraud, legit]) / (fraud + legit)
    np.testing.assert_allclose(estimator.predict_proba(rows[["x"]])[0], expected)
    np.testing.assert_allclose(estimator.predict_log_proba(rows[["x"]])[0], np.log(expected))
