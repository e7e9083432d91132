"""Columns that were seen to be clean are scored without tests. That must change no result."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.naive_bayes import CategoricalNB

import nbsql
from nbsql.model.predict.drift import Drift
from tests.model.examples import probabilities
from tests.portability import clients

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def table(levels):
    random = np.random.default_rng(0)
    codes = np.r_[np.arange(len(levels)), random.integers(len(levels), size=300)]
    return pd.DataFrame(
        {
            "level": np.array(levels, object)[codes],
            "x": random.normal(codes % 3),
            "label": np.where(random.random(len(codes)) < 0.2 + 0.3 * (codes % 3), "yes", "no"),
        }
    )


@pytest.mark.parametrize(
    "levels",
    [
        ["a", "a\0b", "it's"],
        ["a\0b", "it's", *(f"L{n}" for n in range(40))],
        *([f"l{n}" for n in range(size)] for size in (64, 65, 254, 255, 256, 700)),
    ],
    ids=len,
)
def test_every_level_is_found_however_many_there_are(levels):
    rows = table(levels)
    codes = rows.level.map(levels.index).to_frame()
    expected = CategoricalNB().fit(codes, rows.label).predict_proba(codes)
    model = nbsql.train(rows, "label", category="level", ignore="x")
    for new in (rows, rows.assign(level=" " + rows.level)):
        np.testing.assert_allclose(probabilities(model.predict(new)), expected, rtol=0, atol=1e-12)
    expected[0] = rows.label.value_counts(normalize=True).sort_index()
    for silent in (None, "unseen"):
        scores = model.predict(rows.assign(level=rows.level.mask(rows.index == 0, silent)))
        np.testing.assert_allclose(probabilities(scores), expected, rtol=0, atol=1e-12)


def test_more_long_lists_than_are_hashed(duckdb_db):
    random = np.random.default_rng(0)
    codes = pd.DataFrame({f"f{n}": random.permutation(400) % (65 + n) for n in range(20)})
    labels = np.where(random.random(400) < 0.3, "yes", "no")
    expected = CategoricalNB().fit(codes, labels).predict_proba(codes)
    rows = "l" + codes.astype(str)
    model = nbsql.train(rows.assign(label=labels), "label", db=duckdb_db)
    for new in (rows, rows.map(str.upper)):
        np.testing.assert_allclose(probabilities(model.predict(new)), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("missing", ["skip", "level"])
def test_one_untidy_row_changes_no_other(database, missing):
    rows = table(["red", "Blue", "green"]).rename_axis("id").reset_index()
    nbsql.load(rows, "known", db=database)
    model = nbsql.train("known", "label", db=database, ignore="id", missing=missing)
    scores = {}
    for name, level in {"clean": "red", "gap": None, "respelt": "RED ", "unseen": "pink"}.items():
        extra = pd.DataFrame([{"id": 999, "level": level, "x": np.nan if level != "red" else 0}])
        nbsql.load(pd.concat([rows.drop(columns="label"), extra]), name, db=database)
        scores[name] = probabilities(model.predict(name).sort_values("id"))
    alone = probabilities(model.predict({"level": None, "x": None}))
    np.testing.assert_allclose(scores["gap"][-1:], alone, rtol=0, atol=1e-12)
    for found in scores.values():
        np.testing.assert_allclose(found[:-1], scores["clean"][:-1], rtol=0, atol=1e-12)


@pytest.mark.parametrize(("role", "value"), [("number", 2.5), ("category", "same")])
def test_a_row_is_blank_although_a_constant_column_fills_it(role, value):
    rows = table(["red", "blue"]).assign(x=value)
    model = nbsql.train(rows, "label", **{role: "x"})
    with pytest.warns(nbsql.DataWarning, match="1 row had no evidence"):
        model.predict(pd.DataFrame({"level": ["red", None], "x": value}))


@pytest.mark.parametrize("levels", [["red", None], ["red", None, "RED", "pink", " "]], ids=len)
def test_every_row_without_evidence_is_counted(database, levels):
    model = nbsql.train(table(["red", "blue"]), "label", db=database)
    new = pd.DataFrame(product(levels, [0.5, None, np.inf]), columns=["level", "x"])
    nbsql.load(new, "new_rows", db=database)
    known = new.level.isin(["red", "RED"]) | (new.x == 0.5)
    assert model.predict("new_rows", into="scores").rows_without_evidence == sum(~known)


def test_a_nan_among_levels_that_are_numbers_is_no_evidence(tmp_path):
    model = nbsql.train(table([0.5, 1.5]).astype({"level": float}), "label", category="level")
    new = pa.table({"level": [0.5, np.nan, None], "x": pa.nulls(3, pa.float64())})
    assert model.predict(new, out=tmp_path / "scores.csv").rows_without_evidence == 2


def test_a_level_that_every_class_has_alike_is_still_evidence():
    rows = pd.DataFrame({"level": ["both", "n", "both", "y"], "label": list("nnyy")})
    model = nbsql.train(rows, "label")
    with pytest.warns(nbsql.DataWarning, match="1 row had no evidence"):
        model.predict(pd.DataFrame({"level": ["both", "both", None]}))


def test_clean_rows_may_rule_the_first_class_out():
    rows = pd.DataFrame({"level": ["both", "n", "both", "y", "y"], "label": list("nnyyy")})
    scores = nbsql.train(rows, "label", alpha=0).predict(rows)
    assert scores.p_y.tolist() == pytest.approx([0.5, 0, 0.5, 1, 1])


def test_a_row_whose_scores_all_overflow_gets_the_priors():
    rows = pd.DataFrame({"x": [0, 1e-60, 2e-60, 4e-60, 5e-60], "label": list("nnnyy")})
    with pytest.warns(nbsql.DataWarning, match="1 row had probability 0 in every class"):
        scores = nbsql.train(rows, "label").predict(pd.DataFrame({"x": [1e99, 0]}))
    assert probabilities(scores)[0] == pytest.approx([0.6, 0.4])


def test_a_row_that_arrives_in_a_table_after_the_check_is_scored(database, monkeypatch):
    nbsql.load(table(["red", "blue"]), "known", db=database)
    model = nbsql.train("known", "label", db=database)
    expected = probabilities(model.predict({"level": "red", "x": None}))
    measure = Drift.measure

    def then_insert(engine, scoring):
        drift = measure(engine, scoring)
        engine.execute("insert into known values ('RED ', null, 'no')")
        return drift

    monkeypatch.setattr(Drift, "measure", then_insert)
    model.predict("known", into="scores")
    scores = clients.run(database, "select * from scores")
    np.testing.assert_allclose(probabilities(scores[scores.x.isna()]), expected, atol=1e-12)


@pytest.mark.fast_path
def test_a_file_that_changes_after_the_check_fails_the_job(tmp_path, monkeypatch):
    rows, path = table(["red", "blue"]), tmp_path / "rows.parquet"
    rows.to_parquet(path)
    model, measure = nbsql.train(path, "label"), Drift.measure

    def then_rewrite(engine, scoring):
        drift = measure(engine, scoring)
        rows.assign(level=rows.level.mask(rows.index == 7, "pink")).to_parquet(path)
        return drift

    monkeypatch.setattr(Drift, "measure", then_rewrite)
    with pytest.raises(nbsql.Error, match="rows changed while they were scored"):
        model.predict(path)


def test_a_level_that_is_named_as_missing_at_scoring_gives_no_evidence(database):
    rows = table(["red", "Unknown", "green"])
    model = nbsql.train(rows, "label", db=database)
    expected = model.predict(rows.assign(level=rows.level.mask(rows.level == "Unknown")))
    found = model.predict(rows, na="unknown")
    np.testing.assert_allclose(probabilities(found), probabilities(expected), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("labels", "stored"),
    [
        (("it's", "No"), "string"),
        (("a\0b", "a"), "string"),
        ((10, -2), "int64"),
        ((0.5, 2.0), "double"),
        ((True, False), "bool"),
    ],
    ids=str,
)
def test_a_file_holds_the_predictions_that_a_frame_does(tmp_path, labels, stored):
    rows = table(["a", "b", "c"])
    rows["label"] = rows.label.map(dict(zip(["yes", "no"], labels, strict=True)))
    model = nbsql.train(rows, "label")
    model.tune(min_probability=0.6)
    model.predict(rows, out=tmp_path / "scores.parquet")
    found, expected = pq.read_table(tmp_path / "scores.parquet"), model.predict(rows).prediction
    assert found["prediction"].type == stored
    assert found["prediction"].to_pylist() == list(expected.to_numpy(object, na_value=None))
    assert set(found["prediction"].to_pylist()) == {*labels, None}
