import json

import pandas as pd
import pytest

import nbsql
from nbsql import DataWarning, InputError
from nbsql.cli import run
from nbsql.compiler.planner import evaluating as planner
from tests.evaluate.oracle import OWN_ROWS, assert_figures

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def test_figures_are_scikit_learns_on_every_engine(database, labelled):
    # The rows have ties, no "c", and a "z" that training never saw.
    test = labelled(120, ["a", "b", "z", "d"], 1, number=False)
    model = nbsql.train(labelled(200, list("abcd"), 0, number=False), "y", db=database)
    nbsql.load(test, "test", db=database)
    with pytest.warns(DataWarning, match=f"never saw 'z'.* {(test.y == 'z').sum()} rows"):
        found = model.evaluate("test")
    assert_figures(found, test.y, model.predict(test))
    assert found.classes["c"]["recall"] is None


@pytest.mark.parametrize("number", [True, False])
@pytest.mark.parametrize(("labels", "positive"), [("ny", None), ("ny", "n"), ("abc", "b")])
def test_figures_are_scikit_learns(labelled, labels, positive, number):
    model = nbsql.train(labelled(150, labels, 2, number=number), "y")
    test = labelled(98, labels, 3, number=number)
    assert_figures(model.evaluate(test, positive=positive), test.y, model.predict(test), positive)


def test_many_classes(database, labelled):
    rows = labelled(150, "abcdefghij", 10)
    nbsql.load(rows, "labelled", db=database)
    model = nbsql.train(rows, "y", db=database)
    assert_figures(model.evaluate("labelled"), rows.y, model.predict(rows))


def test_probabilities_of_exactly_0_and_1(database):
    rows = pd.DataFrame({"x": list("aabbcc"), "y": list("nnyyny")})
    model, test = nbsql.train(rows, "y", alpha=0, db=database), rows.assign(y=list("nyyyny"))
    nbsql.load(test, "test", db=database)
    assert_figures(model.evaluate("test"), test.y, model.predict(test))


def test_undecided_rows_count_only_in_figures_of_probabilities(labelled):
    model, test = nbsql.train(labelled(150, "ny", 4), "y"), labelled(98, "ny", 5)
    model.tune(min_probability=0.7)
    found = model.evaluate(test)
    assert 0.2 < found.coverage < 0.9
    assert_figures(found, test.y, model.predict(test))

    model.tune(min_probability=1)
    found = model.evaluate(test, costs="y:n=2")
    assert (found.coverage, found.accuracy, found.macro_f1, found.mean_cost) == (0, *[None] * 3)


@pytest.mark.fast_path
def test_gathering_probabilities_into_steps_barely_moves_a_figure(labelled, monkeypatch):
    model, test = nbsql.train(labelled(300, "abc", 6), "y"), labelled(20_000, "abc", 7)
    exact = model.evaluate(test)
    monkeypatch.setattr(planner, "_MOST_SORTED", 0)
    stepped = model.evaluate(test)
    assert 0 < abs(stepped.roc_auc - exact.roc_auc) < 1e-6
    assert stepped.average_precision == pytest.approx(exact.average_precision, abs=1e-5)
    # Steps this coarse could move the AUC, so they are given up.
    monkeypatch.setattr(planner, "_STEPS", (2, 4))
    assert model.evaluate(test).roc_auc == pytest.approx(exact.roc_auc, abs=1e-12)


def test_imbalance_is_called_out(imbalanced):
    model = nbsql.train(imbalanced, "y")
    found = model.evaluate(imbalanced)
    assert found.accuracy == found.baseline_accuracy == 0.96
    assert found.classes["yes"] == {"precision": None, "recall": 0, "f1": 0, "support": 4}
    assert found.calibration[0]["probability"] == pytest.approx(35 / 107)
    [remark, own_rows] = found.remarks
    assert own_rows == OWN_ROWS
    assert "but it finds no row of 'yes'" in remark
    model.tune(positive="yes", threshold=0.3)
    figures = model.evaluate(imbalanced).classes["yes"]
    assert (figures["recall"], figures["precision"]) == (1, 0.4)


def test_repeated_columns_make_a_model_overconfident(labelled):
    rows = labelled(400, "ny", 8)
    assert nbsql.train(rows, "y").evaluate(rows).remarks == [OWN_ROWS]
    rows = rows.assign(**{f"x{copy}": rows.x for copy in range(10)})
    [remark, _] = nbsql.train(rows, "y").evaluate(rows).remarks
    assert "overconfident" in remark


def test_costs_price_the_predictions_and_change_none(imbalanced):
    found = nbsql.train(imbalanced, "y").evaluate(imbalanced, costs={("yes", "no"): 30})
    assert found.confusion["yes"] == {"no": 4, "yes": 0}
    assert (found.total_cost, found.mean_cost, found.baseline_mean_cost) == (120, 1.2, 0.96)
    assert found.remarks[0].endswith("give them to tune --costs.")


@pytest.mark.parametrize(
    ("trained", "tested"),
    [
        (["no", "yes"], [" NO", "Yes "]),
        (["no", "yes"], [False, True]),
        ([False, True], ["n", "y"]),
        ([2, 10], ["2.0", "10"]),
    ],
)
def test_labels_match_as_in_training(trained, tested):
    model = nbsql.train(pd.DataFrame({"x": list("abab"), "y": trained * 2}), "y")
    test = pd.DataFrame({"x": list("aba"), "Y ": [*tested, None]})
    with pytest.warns(DataWarning, match="skipped 1 row with no 'y'"):
        found = model.evaluate(test)
    assert (found.rows, found.rows_without_label, found.accuracy) == (2, 1, 1)
    assert found.positive == str(trained[1]).lower()


def test_one_class_has_no_auc(imbalanced):
    found = nbsql.train(imbalanced, "y").evaluate(imbalanced[:1])
    assert (found.accuracy, found.roc_auc, found.average_precision) == (1, None, None)
    assert [tenth["lift"] for tenth in found.calibration] == [None]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[["x"]], "has no column 'y'"),
        (lambda rows: rows[:0], "no row with a label"),
        (lambda rows: rows.assign(y=""), "no row with a label"),
        (lambda rows: rows.assign(y="maybe"), "holds 'maybe'.* classes are 'no', 'yes'"),
    ],
)
def test_rows_that_cannot_be_judged(imbalanced, change, message):
    with pytest.raises(InputError, match=message):
        nbsql.train(imbalanced, "y").evaluate(change(imbalanced))


@pytest.mark.parametrize(
    ("classes", "shown"), [(2, "true \\ predicted"), (77, "commonest mistakes")]
)
def test_the_command(labelled, tmp_path, duckdb_db, capsys, classes, shown):
    path = str(tmp_path / "rows.csv")
    labelled(600, [f"it's class {k}" for k in range(classes)], 9)[["a", "y"]].to_csv(
        path, index=False
    )
    model = nbsql.train(path, "y", db=duckdb_db)
    assert run(["evaluate", path, "--db", duckdb_db]) == 0
    out = capsys.readouterr().out
    assert shown in out
    assert max(len(line) for line in out.splitlines() if not line.endswith(".")) <= 80
    if classes == 2:
        assert run(["evaluate", path, "--db", duckdb_db, "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == model.evaluate(path).to_json()
