import numpy as np
import pandas as pd
import pytest

import nbsql
from tests.evaluate.oracle import OWN_ROWS

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

NO_BETTER = "The model is no better than the baseline"


def test_a_model_that_ranks_but_never_flags_is_told_what_to_do(fraud):
    model = nbsql.train(fraud, "y")
    for found in (model.evaluate(fraud), nbsql.validate(fraud, "y")):
        [remark] = [each for each in found.remarks if each != OWN_ROWS]
        assert remark.startswith("The model tells the classes apart (ROC AUC 0.")
        assert remark.endswith(
            "no row of 'fraud'. Choose a threshold: give labelled rows to tune --best f1."
        )
    model.tune(fraud, best="f1")
    found = model.evaluate(fraud)
    assert found.accuracy < found.baseline_accuracy
    assert found.remarks == [OWN_ROWS]


def test_costs_that_the_rule_ignores_are_the_remedy(fraud):
    model, costs = nbsql.train(fraud, "y"), "fraud:legit=200"
    assert "tune --costs" in model.evaluate(fraud, costs=costs).remarks[0]
    model.tune(costs=costs)
    assert model.evaluate(fraud).remarks == [OWN_ROWS]


def test_ranking_counts_where_the_probabilities_are_off(fraud):
    found = nbsql.train(fraud, "y", priors="uniform").evaluate(fraud)
    assert found.log_loss > found.baseline_log_loss
    assert "tells the classes apart" in found.remarks[0]
    assert "but it is right on 93.0% of rows" in found.remarks[0]


def test_of_many_classes_the_remedy_asks_for_one(fraud):
    fraud.loc[10:19, "y"] = "error"
    [remark, _] = nbsql.train(fraud, "y").evaluate(fraud).remarks
    assert "no row of 'error', 'fraud'" in remark
    assert "tune --positive LABEL --best f1" in remark


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rows", "shares"),
    [(60, [0.5, 0.5]), (1000, [0.5, 0.5]), (3000, [0.99, 0.01]), (500, [0.2] * 5)],
)
def test_noise_is_no_better_than_the_baseline(rows, shares, seed):
    random = np.random.default_rng(seed)
    labels = random.choice(list("abcde")[: len(shares)], rows, p=shares)
    noise = {"u": random.choice(list("pqrs"), rows), "x": random.normal(size=rows)}
    found = nbsql.validate(pd.DataFrame({**noise, "y": labels}), "y")
    assert found.remarks[0].startswith(NO_BETTER)


def test_a_few_rows_that_are_plainly_right_get_no_remark():
    rows = pd.DataFrame({"x": list("ab") * 5, "y": list("ny") * 5})
    model = nbsql.train(rows, "y")
    assert model.evaluate(rows[:4]).remarks == []
    assert "all have one label" in model.evaluate(rows[::2]).remarks[0]
    assert model.evaluate(rows.assign(y=list("yn") * 5)).remarks[0].startswith(NO_BETTER)
