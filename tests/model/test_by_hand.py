"""Answers that are exact fractions, or are in the textbooks."""

import math

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nbsql
from tests.model.examples import DATA, messages, plans, probabilities, table

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def exactly(value):
    return pytest.approx(value, abs=1e-12)


@pytest.fixture(scope="module")
def model():
    return nbsql.train(plans(), "label")


@pytest.mark.parametrize(
    ("plan", "channel", "expected"),
    [
        ("m", "web", 25 / 41),
        ("family", "web", 5 / 11),
        (None, "web", 5 / 11),
        (None, None, 2 / 5),
        ("y", "web", 25 / 97),
        (" M ", "WEB", 25 / 41),
    ],
)
def test_one_row(model, plan, channel, expected):
    assert model.predict({"plan": plan, "channel": channel}).p_yes[0] == exactly(expected)


def test_a_score_does_not_depend_on_the_other_rows_or_the_order_of_columns(model):
    alone = model.predict(table("plan,channel", "y,shop")).p_yes[0]
    among = model.predict(table("plan,channel", "m,web y,shop new,")).p_yes[1]
    swapped = model.predict(table(" CHANNEL,Plan", "shop,y")).p_yes[0]
    assert [alone, among, swapped] == exactly([25 / 133] * 3)


def test_a_missing_value_in_training_counts_only_for_the_other_features():
    model = nbsql.train(plans(",web,yes"), "label")
    assert model.predict({"plan": "m", "channel": "web"}).p_yes[0] == exactly(45 / 61)


def test_missing_as_a_level():
    model = nbsql.train(plans(",web,yes"), "label", missing="level")
    # yes: 1/2 × 2/6 × 3/5; no: 1/2 × 1/6 × 2/5
    assert model.predict({"plan": None, "channel": "web"}).p_yes[0] == exactly(3 / 4)


def test_a_missing_number_as_evidence():
    rows = pd.DataFrame({"x": [2.0, None, None, 2, 2, 2], "label": list("aaabbb")})
    model = nbsql.train(rows, "label", missing="level")
    assert model.predict(rows).p_a[:2].tolist() == exactly([2 / 6, 3 / 4])


def test_absent_features_are_all_named(model):
    with pytest.raises(nbsql.InputError, match="no column 'plan', 'channel'"):
        model.predict(table("plan_name,chan", "m,web"))


@pytest.mark.parametrize("priors", ["uniform", "YES=0.5,no=0.5", {"yes": 0.5, "no": 0.5}])
def test_given_priors(priors):
    model = nbsql.train(plans(), "label", priors=priors)
    assert model.predict({"plan": "m", "channel": "web"}).p_yes[0] == exactly(75 / 107)


def test_priors_whose_float_sum_is_not_quite_1():
    model = nbsql.train(table("x,label", "u,a u,b u,c"), "label", priors="a=0.7,b=0.2,c=0.1")
    assert probabilities(model.predict({"x": "u"}))[0] == exactly([0.7, 0.2, 0.1])


def test_prior_smoothing():
    model = nbsql.train(plans(), "label", prior_alpha=1)
    assert model.predict({"plan": None, "channel": None}).p_yes[0] == exactly(3 / 7)


@pytest.mark.parametrize(("yes", "no"), [(10, 2), (True, False), (2.5, -1.0), ("Sí", "NO")])
def test_labels_come_back_as_they_went_in(yes, no):
    rows = plans().assign(label=lambda frame: frame.label.map({"yes": yes, "no": no}))
    scores = nbsql.train(rows, "label").predict(rows[:1])
    assert scores.prediction[0] == yes
    assert scores.prediction.dtype.kind == rows.label.dtype.kind
    assert probabilities(scores)[0] == exactly([16 / 41, 25 / 41])
    assert scores.columns[-1] == f"p_{'true' if yes is True else yes}"


def test_quotes_in_names_and_values_stay_text(database):
    rows = plans().replace("m", "d'Or:1%").rename(columns={"plan": 'order "x"'})
    nbsql.load(rows, "orders", db=database)
    scores = nbsql.train("orders", "label", db=database).predict("orders")
    chosen = scores[(scores['order "x"'] == "d'Or:1%") & (scores.channel == "web")]
    assert chosen.p_yes.tolist() == exactly([25 / 41] * 2)


def test_explanation(model):
    terms = model.explain({"plan": "m", "channel": "web"})
    assert list(terms) == ["row", "class", "feature", "value", "log_likelihood"]
    by_class = terms.pivot(index="feature", columns="class", values="log_likelihood")
    assert (by_class.yes - by_class.no).to_dict() == pytest.approx(
        {"(prior)": -0.4055, "plan": 0.6286, "channel": 0.2231}, abs=5e-5
    )


@pytest.mark.parametrize("constant", [5, 0.1, 1.7e9 + 0.1])
def test_a_constant_number_gives_no_evidence(constant):
    model = nbsql.train(pd.DataFrame({"x": [constant] * 4, "label": list("aaab")}), "label")
    assert model.predict(pd.DataFrame({"x": [constant, 6]})).p_a.tolist() == exactly([0.75] * 2)


def test_a_constant_keeps_no_spread_when_threads_add_up_their_parts(tmp_path, duckdb_db):
    rows = pa.table({"x": np.full(30_000, 0.1), "label": np.tile(list("aab"), 10_000)})
    pq.write_table(rows, tmp_path / "rows.parquet", row_group_size=700)
    nbsql.train(tmp_path / "rows.parquet", "label", db=duckdb_db, threads=8)
    with duckdb.connect(duckdb_db) as client:
        moments = client.sql("select mean, m2 from model_counts where feature = 'x'").fetchall()
    assert moments == [(0.1, 0), (0.1, 0)]


def test_a_class_with_no_value_takes_the_whole_columns_curve(duckdb_db):
    rows = pd.DataFrame({"x": [1, 3, 5, 7, None], "label": list("aabbc")})
    assert bells(rows, duckdb_db, var_smoothing=0)["c"] == exactly((0, 4, 5))


def test_nan_and_infinity_are_skipped_and_reported(tmp_path, duckdb_db):
    path = tmp_path / "rows.csv"
    path.write_text("x,label\n1,a\n3,a\nNaN,a\ninf,a\n2,b\n")
    with pytest.warns(nbsql.DataWarning, match="skipped 2 values of 'x'"):
        assert bells(path, duckdb_db, var_smoothing=0)["a"] == exactly((2, 2, 1))


@pytest.mark.parametrize(
    ("odd", "kind"), [(math.nan, "f8"), (math.nan, "f4"), (-math.inf, "f4"), (1e100, "f8")]
)
@pytest.mark.parametrize("writer", ["pyarrow", "duckdb"])
def test_parquet_statistics_hide_no_odd_number(tmp_path, duckdb_db, odd, kind, writer):
    path = tmp_path / "rows.parquet"
    rows = pa.table({"x": np.array([1, 3, odd, 2], kind), "label": list("aaab")})
    if writer == "pyarrow":
        pq.write_table(rows, path)
    else:  # It alone stores a count of NaNs.
        duckdb.from_arrow(rows).write_parquet(str(path))
    with pytest.warns(nbsql.DataWarning, match="skipped 1 value of 'x'"):
        assert bells(path, duckdb_db, var_smoothing=0)["a"] == exactly((2, 2, 1))
    with pytest.warns(nbsql.DataWarning) as caught:
        assert nbsql.load_model(db=duckdb_db).predict(path).p_a[2] == exactly(3 / 4)
    assert "skipped 1 value of 'x': NaN, infinite or as large as 1e+100" in str(caught[0].message)


@pytest.mark.parametrize(("unit", "p_a"), [(1e-130, [1, 0]), (1e-155, [0.75, 0.75])])
@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_numbers_too_small_to_square_give_no_evidence(unit, p_a):
    rows = pd.DataFrame({"x": np.array([1, 2, 3, 31, 32, 33]) * unit, "label": list("aaabbb")})
    rows = rows.assign(c=list("uuvvvv"))
    model = nbsql.train(rows, "label", number="x")
    assert model.predict(rows[2:4].assign(c="u")).p_a.tolist() == pytest.approx(p_a)


def test_variance_near_a_large_mean(duckdb_db):
    rows = pd.DataFrame({"x": np.array([1, 2, 3, 0, 9]) + 1.7e9, "label": list("aaabb")})
    assert bells(rows, duckdb_db, var_smoothing=0)["a"] == exactly((3, 1.7e9 + 2, 2 / 3))


def test_ddof_and_variance_smoothing(duckdb_db):
    rows = pd.DataFrame({"x": [1, 3, 5, 7], "label": list("aabb")})
    assert bells(rows, duckdb_db, ddof=1, var_smoothing=0.1)["a"] == exactly((2, 2, 2 + 0.5))


def bells(rows, db, **options):
    nbsql.train(rows, "label", db=db, **options)
    with duckdb.connect(db, read_only=True) as client:
        found = client.sql("select class, n, mean, variance from model_gaussians").fetchall()
    return {label: tuple(rest) for label, *rest in found}


def test_alpha_0_rules_classes_out_and_falls_back_on_the_priors():
    model = nbsql.train(table("u,v,label", "p,p,a p,p,a q,q,b"), "label", alpha=0)
    with pytest.warns(nbsql.DataWarning, match="1 row had probability 0 in every class"):
        scores = model.predict(table("u,v", "p,p q,q p,q"))
    assert scores.p_a.tolist() == exactly([1, 0, 2 / 3])


def test_a_tie_goes_to_the_label_that_sorts_first():
    rows = pd.DataFrame({"x": ["u"] * 3, "label": [10, 9, 100]})
    assert nbsql.train(rows, "label").predict(rows).prediction.tolist() == [9] * 3


def test_rows_with_no_label_are_skipped_and_counted():
    with pytest.warns(nbsql.DataWarning, match="skipped 2 rows with no 'label'"):
        model = nbsql.train(plans("m,web, other,web,"), "label")
    assert model.show().rows == 5
    assert model.predict({"plan": "m", "channel": "web"}).p_yes[0] == exactly(25 / 41)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cancel zzz", 2 / 3),
        ("cancel", 2 / 3),
        ("now " * 2000 + "cancel", 2 / 3),
        ("", 1 / 2),
        (None, 1 / 2),
        ("zzz", 1 / 2),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_text(text, expected):
    model = nbsql.train(messages(), "label", text="text")
    scores = model.predict(pd.DataFrame({"text": ["thanks zzz", text]}))
    assert scores.p_yes.tolist() == pytest.approx([1 / 3, expected], abs=1e-9)


DAY = {"tempo": "sol", "temperatura": "quente", "humidade": "normal", "vento": "sim"}


def test_the_weather_table_worked_by_hand():
    worked = nbsql.train(DATA / "jogar.csv", "jogar", alpha=0).work_out(DAY)
    no, yes = worked.classes
    assert [term.fraction for term in yes.terms] == ["9/14", "2/9", "2/9", "6/9", "3/9"]
    assert [term.fraction for term in no.terms] == ["5/14", "3/5", "2/5", "1/5", "3/5"]
    figures = [math.exp(yes.score), math.exp(no.score), yes.probability, no.probability]
    assert figures == pytest.approx([0.0070547, 0.0102857, 0.4068348, 0.5931652], abs=5e-8)
    assert math.exp(worked.log_total) == pytest.approx(0.0070547 + 0.0102857, abs=1e-7)
    assert worked.prediction == "não"


def test_the_weather_table_smoothed():
    scores = nbsql.train(DATA / "jogar.csv", "jogar").predict(DAY)
    assert scores["p_não"][0] == pytest.approx(0.5404198, abs=5e-8)


def test_a_text_is_missing_only_if_it_is_all_spaces(database):
    blank, written = ["", " ", "\t\u00a0\u3000"], ["a", " a", "~", "~a", "é", "\u3000!"]
    rows = pd.DataFrame({"note": blank + written, "label": ["yes", "no", "no"] * 3})
    nbsql.load(rows, "notes", db=database)
    model = nbsql.train("notes", "label", db=database, text="note")
    assert model.show().columns[0].missing == len(blank)
