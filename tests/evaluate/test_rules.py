import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import nbsql
from nbsql import DataWarning, InputError, UsageError
from nbsql.core.keywords import checked
from nbsql.core.options import TuneOptions
from nbsql.core.spec import Rule
from nbsql.evaluate.rules import choose_rule
from nbsql.io.read.source import Source
from nbsql.model import store
from tests.plans import by_the_definition

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

MISS_COSTS_5 = (("no", "no", 0), ("no", "yes", 1), ("yes", "no", 5), ("yes", "yes", 0))


def chosen(model, rows=None, **options):
    with model._database.open() as engine:
        source = None if rows is None else Source(rows)
        stored = store.fetch(engine, model.name)
        return choose_rule(engine, stored, source, checked(options, TuneOptions))


@pytest.fixture(scope="module")
def model():
    return nbsql.train(pd.DataFrame({"x": list("abab"), "y": ["no", "yes"] * 2}), "y")


def saving(truth, said):
    return -(5 * (truth & ~said).sum() + (~truth & said).sum())


@pytest.mark.parametrize(
    ("options", "merit"),
    [
        ({"best": "f1"}, metrics.f1_score),
        ({"best": "accuracy"}, metrics.accuracy_score),
        ({"best": "balanced-accuracy"}, metrics.balanced_accuracy_score),
        ({"costs": "yes:no=5"}, saving),
    ],
    ids=["f1", "accuracy", "balanced", "costs"],
)
def test_no_cut_off_beats_the_one_that_is_learnt(labelled, options, merit):
    model, rows = nbsql.train(labelled(80, ["no", "yes"], 0), "y"), labelled(60, ["no", "yes"], 1)
    model.tune(rows, **options)
    scores, truth = model.predict(rows), rows.y == "yes"
    best = max(merit(truth, scores.p_yes >= cut) for cut in [*scores.p_yes, 1])
    assert merit(truth, scores.prediction == "yes") == pytest.approx(best)
    with by_the_definition():
        assert model.predict(rows, top=1).prediction.equals(scores.prediction)


def test_one_class_of_many_with_ties_on_every_engine(database, labelled):
    rows = labelled(90, "abc", 2, number=False)
    model = nbsql.train(labelled(60, "abc", 5, number=False), "y", db=database)
    nbsql.load(rows, "labelled", db=database)
    model.tune("labelled", best="f1", positive="A")
    p = model.predict(rows).p_a
    best = max(metrics.f1_score(rows.y == "a", p >= cut) for cut in set(p))
    assert model.evaluate("labelled").classes["a"]["f1"] == pytest.approx(best)


def test_the_best_may_be_to_take_no_row_or_every_row(imbalanced):
    model = nbsql.train(imbalanced, "y")
    # Twice over they are not its training rows, which would be cross-validated.
    imbalanced = pd.concat([imbalanced] * 2)
    assert chosen(model, imbalanced, best="accuracy").threshold == 1
    assert chosen(model, imbalanced, best="accuracy", positive="no").threshold == 0
    # Between 0.007 and 0.327, and short.
    assert chosen(model, imbalanced, best="f1") == Rule("yes", 0.2)


def test_costs_alone_choose_the_least_expected_cost(labelled):
    rows, costs = labelled(80, "abc", 3), np.array([[0, 1, 9], [4, 0, 1], [1, 1, -2]])
    model = nbsql.train(rows, "y")
    with pytest.warns(DataWarning, match="rows were not read"):
        model.tune(rows, costs={"a": {"c": 9}, "b": {"a": 4}, "c": {"c": -2}})
    scores = model.predict(rows)
    cheapest = (scores[["p_a", "p_b", "p_c"]].to_numpy() @ costs).argmin(axis=1)
    assert list(scores.prediction) == ["abc"[k] for k in cheapest]
    paid = sum(costs["abc".index(true), said] for true, said in zip(rows.y, cheapest, strict=True))
    assert model.evaluate(rows).total_cost == paid


@pytest.mark.parametrize(
    "costs", ["yes:no=5,no:yes=1", " YES : No = 5.0, ", {(True, False): 5}, {"yes": {"no": 5}}]
)
def test_forms_of_costs(model, costs):
    assert chosen(model, costs=costs) == Rule(costs=MISS_COSTS_5)


@pytest.mark.parametrize(
    "text", ["true,predicted,cost\nyes,no,5\n", "\ufeffCost;True;Predicted\r\n5,0;Yes;No\r\n"]
)
def test_costs_in_a_file(model, tmp_path, text):
    (path := tmp_path / "costs.csv").write_bytes(text.encode())
    assert chosen(model, costs=str(path)).costs == MISS_COSTS_5


def test_options_change_only_their_part_of_the_stored_rule(imbalanced):
    model = nbsql.train(imbalanced, "y")
    model.tune(positive="yes", threshold=0.3, min_probability=0.6)
    assert chosen(model, threshold=0.4) == Rule("yes", 0.4, (), 0.6)
    assert chosen(model, min_probability=0) == Rule("yes", 0.3)
    assert chosen(model, costs="yes:no=5") == Rule("yes", None, MISS_COSTS_5, 0.6)
    assert chosen(model, reset_rule=True, positive="no") == Rule("no")
    with pytest.raises(UsageError, match="stored threshold is for 'yes'"):
        chosen(model, positive="no")


def test_gains_given_as_costs_are_warned_of(model):
    with pytest.warns(DataWarning, match="mistake on 'yes' is no worse"):
        chosen(model, costs="yes:yes=5")


ROWS = [{"x": "a", "y": "no"}]


@pytest.mark.parametrize(
    ("rows", "options", "error", "message"),
    [
        (None, {"threshold": 30, "positive": "yes"}, UsageError, "from 0 to 1"),
        (None, {"min_probability": float("nan")}, UsageError, "from 0 to 1"),
        (None, {"positive": "yess"}, InputError, "did you mean 'yes'"),
        (None, {"best": "f1"}, UsageError, "needs labelled rows"),
        (ROWS, {"best": "f2"}, UsageError, "one of f1"),
        (ROWS, {"best": "f1", "threshold": 0.3}, UsageError, "not both"),
        (ROWS, {"min_probability": 0.9}, UsageError, "leave them out"),
        (ROWS, {"best": "f1"}, InputError, "only one of the two"),
        (None, {"costs": "yes:no=5,no=1"}, UsageError, "cannot read 'no=1'"),
        (None, {"costs": "yes:no=much"}, UsageError, "finite number"),
        (None, {"costs": "yes:no=5,Yes:No=4"}, UsageError, "two costs"),
        (None, {"costs": "maybe:no=5"}, InputError, "no class 'maybe'"),
        (None, {"costs": "absent.csv"}, InputError, "no file 'absent.csv'"),
        (None, {"costs": {"yes": 5}}, UsageError, "costs is like"),
        (None, {"costs": {}}, UsageError, "no costs"),
    ],
)
def test_refusals(model, rows, options, error, message):
    with pytest.raises(error, match=message):
        chosen(model, rows, **options)


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [((0, 1), "Int64"), ((False, True), "boolean"), ("ab", pd.Series(["a"]).dtype)],
)
def test_a_prediction_has_one_type_whether_or_not_rows_are_decided(labels, dtype):
    rows = pd.DataFrame({"x": list("sssttt??"), "y": [labels[int(i)] for i in "00011101"]})
    model = nbsql.train(rows, "y")
    model.tune(min_probability=0.7)
    # Single rows after the first are scored warm.
    decided, undecided = [rows[:6], {"x": "s"}, rows[:1]], [rows[6:], {"x": "?"}, rows[7:]]
    for source, gaps in [*((each, False) for each in decided), *((e, True) for e in undecided)]:
        prediction = model.predict(source).prediction
        assert (prediction.dtype, set(prediction.isna())) == (dtype, {gaps})
    assert model.predict([{"x": "?"}], prefix="nb_").nb_prediction.dtype == dtype
