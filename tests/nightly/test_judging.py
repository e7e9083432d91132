"""Figures that know training rows, segments, the top of the ranking, and comparisons."""

import functools
import math

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import nbsql
from nbsql.cli import run
from tests.nightly.examples import NOISE, OPTIONS, flights, noise, quietly

pytestmark = quietly


@functools.cache
def model():
    return nbsql.train(flights(2000), "late", **OPTIONS)


def threshold(of):
    return of.show(brief=True).settings["threshold"]


def test_training_rows_are_recognised_in_any_order_and_in_part(database):
    known, fresh = noise(300), noise(300, seed=1)
    trained = nbsql.train(known, "y", db=database, **NOISE)
    nbsql.load(known.sample(frac=1, random_state=0), "known", db=database)
    found = trained.evaluate("known")
    assert found.accuracy > 0.95 and found.trained_on == "all"
    assert found.remarks[-1].startswith("These are the rows that the model was trained on")
    for rows, expected in [
        (known[:60], "many"),
        (pd.concat([known, fresh[:150]]), "many"),
        (fresh, None),
    ]:
        assert trained.evaluate(rows).trained_on == expected


@pytest.mark.parametrize("options", [{}, {"bins": "none"}, {"weight": "wind"}, {"scorecard": True}])
def test_each_kind_of_model_tells_its_rows_from_fresh_ones(options):
    known = flights(400)
    trained = nbsql.train(known, "late", **OPTIONS, **options)
    assert trained.evaluate(known).trained_on == "all"
    for seed in range(1, 5):
        assert trained.evaluate(flights(100 * seed, seed)).trained_on is None


def test_the_same_labels_beside_other_numbers_are_other_rows():
    known = flights(200)[["temp", "late"]]
    trained = nbsql.train(known, "late", bins="none")
    assert trained.evaluate(known.assign(temp=flights(200, 1).temp)).trained_on is None


def test_the_remark_is_beside_the_figures(duckdb_db, tmp_path, capsys):
    noise(100).to_csv(rows := tmp_path / "noise.csv", index=False)
    trained = nbsql.train(rows, "y", db=duckdb_db, **NOISE)
    assert run(["evaluate", str(rows), "--db", duckdb_db]) == 0
    assert capsys.readouterr().out.split("\n\n")[1].startswith("These are the rows")
    trained.report(rows, out=tmp_path / "a.html")
    assert "These are the rows that the model was trained on" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize("options", [{}, {"scorecard": True}])
@pytest.mark.parametrize("share", [1, 0.4])
def test_a_threshold_from_training_rows_holds_on_new_ones(options, share):
    known, new = (
        noise(2000, seed).assign(y=flights(2000, seed).late, temp=flights(2000, seed).temp)
        for seed in (0, 1)
    )
    trained = nbsql.train(known, "y", **NOISE, **options)
    trained.tune(known[: int(2000 * share)], recall=0.8)
    assert trained.evaluate(new).classes["yes"]["recall"] == pytest.approx(0.8, abs=0.07)


def test_that_threshold_is_the_best_of_validations_scores(database, caplog):
    known = flights(200)[["carrier", "tail", "temp", "late"]]
    nbsql.load(known.reset_index(), "known", db=database)
    options = {"category": "tail", "bins": "none"}
    trained = nbsql.train(known, "late", db=database, **options)
    caplog.set_level("INFO", "nbsql")
    trained.tune(query="select * from known order by 1", flag=0.1)
    # Its 20 rows are validation's top decile.
    top = nbsql.validate(known, "late", **options).calibration[0]
    assert top["rows"] == 20
    assert f"flags 10.00% of these 200 rows, with precision {top['observed']:.1%}" in caplog.text


@pytest.mark.parametrize(("aim", "level"), [("flag", 0.05), ("recall", 0.7), ("precision", 0.6)])
def test_an_aim_is_met_as_narrowly_as_can_be(aim, level):
    trained, rows = model().copy(":memory:"), flights(1000, seed=1)
    p, truth = trained.predict(rows).p_yes, rows.late == "yes"
    precisions, recalls, cuts = metrics.precision_recall_curve(truth, p)
    expected = {
        "flag": p.nlargest(50).min(),
        "recall": cuts[recalls[:-1] >= level].max(),
        "precision": cuts[recalls[:-1] == recalls[precisions >= level].max()].max(),
    }[aim]
    trained.tune(rows, **{aim: level})
    assert ((trained.predict(rows).prediction == "yes") == (p >= expected)).all()


def test_flagging_needs_no_labels():
    trained, rows = model().copy(":memory:"), flights(1000, seed=1)
    trained.tune(rows, flag=0.02)
    expected = threshold(trained)
    for unlabelled in (rows.drop(columns="late"), rows.assign(late=None)):
        trained.tune(reset_rule=True)
        trained.tune(unlabelled, flag=0.02)
        assert threshold(trained) == expected


def test_an_aim_out_of_reach_changes_nothing():
    trained, rows = nbsql.train(flights(900)[["carrier", "late"]], "late"), flights(3000, seed=1)
    for aim, cause in [({"precision": 0.99}, "a precision of 0.99"), ({"flag": 0.001}, "tied")]:
        with pytest.raises(nbsql.InputError, match=cause):
            trained.tune(rows, **aim)
    with pytest.raises(nbsql.UsageError, match="not both"):
        trained.tune(rows, flag=0.1, recall=0.5)
    assert threshold(trained) is None


def test_the_top_of_the_ranking():
    rows = flights(2500, seed=1)
    hits = (rows.late == "yes")[model().predict(rows).p_yes.sort_values(ascending=False).index]
    for top, share in zip(model().evaluate(rows).top, (0.001, 0.01, 0.05), strict=True):
        taken = hits[: math.ceil(2500 * share)]
        assert (top["share"], top["rows"]) == (share, len(taken))
        expected = taken.mean(), taken.sum() / hits.sum(), taken.mean() / hits.mean()
        assert (top["precision"], top["recall"], top["lift"]) == pytest.approx(expected)


def test_rows_that_tie_across_the_edge_count_for_their_part():
    rows = flights(1000, seed=1)
    found = nbsql.train(flights(900)[["carrier", "late"]], "late").evaluate(rows).top[2]
    assert found["precision"] == pytest.approx((rows.late[rows.carrier == "EV"] == "yes").mean())


def test_reasons_for_a_class_that_is_not_predicted():
    rows = flights(50, seed=1)
    scores = model().predict(rows, reasons_for="YES")
    terms = model().explain(rows).query("feature != '(prior)'")
    terms = terms.pivot_table("log_likelihood", ["row", "feature"], "class", "sum")
    strongest = (terms.yes - terms.no).groupby("row").max().where(lambda each: each > 0)
    assert (scores.prediction == "no").any() and "reason_3" in scores
    np.testing.assert_allclose(scores.reason_1_strength, strongest)
    with pytest.raises(nbsql.InputError, match="has no class 'maybe'"):
        model().predict(rows, reasons_for="maybe")


def check_segments(found, rows, scores, keys):
    assert [each["value"] for each in found.segments] == sorted(
        set(keys), key=lambda k: (k == "(missing)", k.lower())
    )
    for each in found.segments:
        truth, own = rows.late[keys == each["value"]] == "yes", scores[keys == each["value"]]
        said, both = own.prediction == "yes", truth.nunique() == 2
        assert each == pytest.approx(
            {
                "value": each["value"],
                "rows": len(own),
                "accuracy": (said == truth).mean(),
                "baseline_accuracy": max(truth.mean(), 1 - truth.mean()),
                "log_loss": metrics.log_loss(truth, own.p_yes, labels=[False, True]),
                "roc_auc": metrics.roc_auc_score(truth, own.p_yes) if both else None,
                "average_precision": metrics.average_precision_score(truth, own.p_yes)
                if truth.any()
                else None,
                "observed": truth.mean(),
                "probability": own.p_yes.mean(),
                "precision": truth[said].mean() if said.any() else None,
                "recall": said[truth].mean() if truth.any() else None,
            }
        )


def test_figures_by_segment_and_by_month(database):
    rows = flights(400, seed=1)[["carrier", "temp", "late"]]
    days = pd.Series(pd.Timestamp("1969-11-01") + pd.to_timedelta(np.arange(400) % 123, "D"))
    rows["region"] = np.resize(["North", "North", " north", "south", None], 400)
    nbsql.load(rows.assign(day=days.dt.strftime("%d/%m/%Y")), "recent", db=database)
    trained = nbsql.train(flights(500)[["carrier", "temp", "late"]], "late", db=database)
    scores, regions = trained.predict(rows), rows.region.replace(" north", "North")
    check_segments(
        trained.evaluate("recent", by="Region"), rows, scores, regions.fillna("(missing)")
    )
    check_segments(trained.evaluate("recent", by="day"), rows, scores, days.dt.strftime("%Y-%m"))


def test_every_day_of_two_centuries_is_in_its_month():
    days = pd.Series(pd.date_range("1900-01-01", "2099-12-31"))
    days = days[days.dt.year % 25 < 2]
    rows = flights(len(days), seed=1).assign(day=days.to_numpy())
    found = {each["value"]: each["rows"] for each in model().evaluate(rows, by="day").segments}
    assert found == dict(days.dt.strftime("%Y-%m").value_counts())
    with pytest.raises(nbsql.InputError, match="over 1,000 different values"):
        model().evaluate(rows, by="id")


def interval(*sides):
    return 1.959963985 * math.sqrt(sum(side.var(ddof=1) / len(side) for side in sides))


def test_a_comparison_has_paired_intervals(database):
    known, rows = (flights(400, seed)[["carrier", "temp", "wind", "late"]] for seed in (0, 1))
    nbsql.load(rows, "recent", db=database)
    old = nbsql.train(known, "late", db=database, name="old", ignore=["temp", "wind"])
    new = nbsql.train(known, "late", db=database, name="new")
    found = nbsql.compare("recent", ["old", "new"], db=database)
    assert found.models["new"].log_loss == pytest.approx(new.evaluate(rows).log_loss)

    truth, by_row = (rows.late == "yes").to_numpy(), []
    for scores in (old.predict(rows), new.predict(rows)):
        p = scores.p_yes.to_numpy()
        wins = (np.sign(p[truth][:, None] - p[~truth]) + 1) / 2
        losses = -np.log(np.where(truth, p, 1 - p))
        by_row.append(
            [(scores.prediction == rows.late).to_numpy(float), losses, wins.mean(1), wins.mean(0)]
        )
    right, loss, hits, misses = (after - before for before, after in zip(*by_row, strict=True))
    [challenge] = found.challengers
    for figure, sides in {
        "accuracy": [right],
        "log_loss": [loss],
        "roc_auc": [hits, misses],
    }.items():
        mean, margin = sides[0].mean(), interval(*sides)
        expected = {"difference": mean, "low": mean - margin, "high": mean + margin}
        assert challenge["differences"][figure] == pytest.approx(expected)
    assert (challenge["model"], challenge["verdict"]) == ("new", "better")


def test_verdicts():
    rows, weak = flights(600, seed=1), nbsql.train(flights(2000)[["carrier", "late"]], "late")
    cheat, three = nbsql.train(rows, "late", **OPTIONS), rows.assign(late=rows.carrier)
    found = nbsql.compare(rows, [model(), weak, model().copy(":memory:"), cheat])
    assert list(found.models) == ["model", "model (2)", "model (3)", "model (4)"]
    assert [each["verdict"] for each in found.challengers] == ["worse", "unclear", "unfair"]
    [few] = nbsql.compare(rows[:20], [weak, model()]).challengers
    assert few["verdict"] == "unclear" and few["differences"]["log_loss"]["low"] is None
    many = [nbsql.train(three[start : start + 200], "late", ignore="id") for start in (0, 200)]
    assert list(nbsql.compare(three[400:], many).challengers[0]["differences"]) == [
        "accuracy",
        "log_loss",
    ]
    with pytest.raises(nbsql.InputError, match="compare models of one target"):
        nbsql.compare(rows, [weak, nbsql.train(rows, "carrier", **OPTIONS)])


def test_only_compare_takes_a_second_model(duckdb_db, tmp_path, capsys):
    flights(300, seed=1).to_csv(rows := tmp_path / "recent.csv", index=False)
    model().copy(duckdb_db, "a").copy(duckdb_db, "b")
    both = ["--db", duckdb_db, "--model", "a", "--model=b"]
    for command in (["evaluate", str(rows)], ["predict", str(rows)], ["drop"]):
        assert run([*command, *both]) == 2
        assert "takes one --model" in capsys.readouterr().err
    assert run(["compare", str(rows), *both]) == 0
    assert capsys.readouterr().out.endswith("do not show that 'b' is better or worse than 'a'.\n")
    assert run(["compare", str(rows), *both[:4]]) == 2
