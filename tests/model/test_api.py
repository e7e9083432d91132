"""The Python API's manners: frames, lent connections, extra columns and refusals."""

import math
import pickle
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import nbsql
from tests.model.examples import DATA, plans, probabilities

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def test_a_frame_keeps_its_index_and_its_columns_types():
    rows = plans().astype({"plan": "category"}).assign(odd=[{1}, (2,), None, 3, "4"])
    rows.index = pd.Index([5, 5, 3, 9, 0], name="customer")
    scores = nbsql.train(plans(), "label").predict(rows)
    pd.testing.assert_frame_equal(scores[list(rows)], rows)
    assert scores.p_yes.iloc[0] == pytest.approx(25 / 41)


def test_every_kind_of_source_gives_the_same_scores(tmp_path):
    client, rows = duckdb.connect(), plans()
    rows.to_parquet(tmp_path / "rows.parquet")
    client.execute(f"create table t as from '{tmp_path / 'rows.parquet'}'; create view v as from t")
    expected = probabilities(nbsql.train(rows, "label").predict(rows))
    sources = [tmp_path / "rows.parquet", "t", "V", pl.from_pandas(rows), rows.to_dict("records")]
    for given in [*({"source": each} for each in sources), {"query": "from t;"}]:
        model = nbsql.train(target="label", db=client, replace=True, **given)
        assert probabilities(model.predict(**given)) == pytest.approx(expected)


def test_a_lent_connection_keeps_its_transaction():
    client = duckdb.connect()
    client.begin()
    nbsql.train(plans(), "label", db=client)
    assert [model["name"] for model in nbsql.list(client)] == ["model"]
    client.rollback()
    assert nbsql.list_models(client) == []


def test_a_model_pickles_as_its_address_if_it_has_one(tmp_path):
    copy = pickle.loads(pickle.dumps(nbsql.train(plans(), "label", db=tmp_path / "m.duckdb")))
    assert copy.predict(plans()).p_yes.iloc[0] == pytest.approx(25 / 41)
    for db in (None, duckdb.connect()):
        with pytest.raises(nbsql.UsageError, match="cannot be pickled; train with a path"):
            pickle.dumps(nbsql.train(plans(), "label", db=db))


def test_a_warning_names_the_callers_line():
    with pytest.warns(nbsql.DataWarning) as caught:
        nbsql.train(plans("m,web,"), "label")
    assert caught[0].filename == __file__


def test_drop_leaves_only_what_is_not_the_models():
    client = duckdb.connect()
    client.execute("create table model_counts_1 as select 42 as mine")
    nbsql.train(plans(), "label", db=client)
    nbsql.train(plans(), "label", db=client, replace=True).drop()
    assert client.sql("show tables").fetchall() == [("model_counts_1",), ("nbsql_models",)]
    assert client.sql("from model_counts_1").fetchall() == [(42,)]
    assert not client.sql("from duckdb_functions() where function_name like 'model_%'").fetchall()


def test_clashing_names_point_to_prefix():
    model, rows = nbsql.train(plans(), "label"), plans().assign(P_YES=0)
    with pytest.raises(nbsql.InputError, match=r"'P_YES'.*--prefix"):
        model.predict(rows)
    assert list(model.predict(rows, prefix="nb_", keep="p_yes")) == [
        *("P_YES", "nb_prediction", "nb_probability", "nb_p_no", "nb_p_yes")
    ]


@pytest.fixture(scope="module")
def cars():
    rows = pd.read_csv(DATA / "car.csv", dtype=str)
    return nbsql.train(rows, "class"), rows[::29]


def test_top_classes(cars):
    model, rows = cars
    full, top = model.predict(rows).filter(regex="^p_"), model.predict(rows, top=2, keep=[])
    assert list(top)[2:] == ["top_1", "top_1_probability", "top_2", "top_2_probability"]
    order = np.argsort(-full.to_numpy(), axis=1, kind="stable")
    assert ("p_" + top.top_2).tolist() == full.columns[order[:, 1]].tolist()
    np.testing.assert_allclose(top.top_2_probability, np.sort(full, axis=1)[:, -2], atol=1e-12)


def test_reasons_are_the_strongest_terms_against_the_runner_up():
    scores = nbsql.train(plans(), "label").predict({"plan": "m", "channel": "web"}, reasons=3)
    assert scores.loc[0, ["reason_1", "reason_2"]].tolist() == ["plan = m", "channel = web"]
    strengths = scores.loc[0, ["reason_1_strength", "reason_2_strength"]].tolist()
    assert strengths == pytest.approx([math.log(15 / 8), math.log(5 / 4)])
    assert pd.isna(scores.reason_3[0])


def test_log_odds_rank_where_probabilities_cannot(cars):
    model, rows = cars
    scores = model.predict(rows, log_odds=True)
    odds = scores.probability / (1 - scores.probability)
    np.testing.assert_allclose(scores.log_odds, np.log(odds), atol=1e-8)

    known = pd.DataFrame({"x": [-2.0, 0, 0, 2], "label": list("aabb")})
    far = nbsql.train(known, "label", var_smoothing=0).predict(
        [{"x": 500}, {"x": 900}], log_odds=True
    )
    assert far.probability.tolist() == [1, 1]
    assert far.log_odds.tolist() == pytest.approx([1000, 1800])


@pytest.mark.parametrize(
    ("rows", "options", "error", "message"),
    [
        (plans()[:0], {}, nbsql.InputError, "no rows"),
        (plans()[:2], {}, nbsql.InputError, "only the class 'yes'"),
        (plans()[["label"]], {}, nbsql.InputError, "no column to learn from"),
        (plans(), {"target": "lable"}, nbsql.InputError, "did you mean 'label'"),
        (plans(), {"alpha": -1}, nbsql.UsageError, "--alpha must be a number, 0 or more"),
        (plans(), {"alpha": math.nan}, nbsql.UsageError, "--alpha"),
        (plans(), {"alhpa": 1}, nbsql.UsageError, "did you mean 'alpha'"),
        (plans(), {"priors": "yes=0.5,no=0.6"}, nbsql.UsageError, "sum to 1"),
        (plans(), {"priors": "yes=1"}, nbsql.InputError, "none for 'no'"),
        (plans(), {"priors": "yes=0.5,noo=0.5"}, nbsql.InputError, "no class 'noo'"),
        (plans(), {"priors": "half"}, nbsql.UsageError, "like a=0.7,b=0.3"),
        (plans(), {"ignore": "plan", "text": "PLAN"}, nbsql.UsageError, "both --text and --ignore"),
        (plans(), {"category": "label"}, nbsql.UsageError, "both --target and --category"),
        (plans(), {"name": "x" * 41}, nbsql.UsageError, "1 to 40 bytes"),
        (plans().assign(w=[1, 1, -2, 1, 1]), {"weight": "w"}, nbsql.InputError, "row 3.*negative"),
        (plans().assign(w=[1, None, 1, 1, 1]), {"weight": "w"}, nbsql.InputError, "row 2.*missing"),
        (plans().assign(w=np.inf), {"weight": "w"}, nbsql.InputError, "row 1.*infinite"),
        (plans().assign(k=[1, 0, 0, -1, 2]), {"counts": "k"}, nbsql.InputError, "row 4.*negative"),
        (pd.DataFrame({"x": "u", "label": np.arange(99) / 7}), {}, nbsql.InputError, "no classes"),
        ("absent.csv", {}, nbsql.InputError, "absent.csv"),
        ("absent", {}, nbsql.InputError, "no file, and no table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(rows, options, error, message):
    with pytest.raises(error, match=message) as caught:
        nbsql.train(rows, **{"target": "label"} | options)
    assert "\n" not in str(caught.value)


def test_the_index_of_a_saved_frame_is_no_feature(tmp_path):
    by_label = pd.DataFrame({"x": ["a", "b", "b"] * 20, "y": ["no"] * 30 + ["yes"] * 30})
    kept = by_label.sample(frac=0.8, random_state=0)
    kept.to_parquet(tmp_path / "kept.parquet")
    saved, held = (nbsql.train(rows, "y") for rows in (tmp_path / "kept.parquet", kept))
    pd.testing.assert_frame_equal(saved.predict({"x": "a"}), held.predict({"x": "a"}))


def test_long_numbers_pass_through_with_every_digit():
    client = duckdb.connect()
    model = nbsql.train(plans(), "label", db=client)
    key, amount = 2**100 + 1, Decimal("1234567890123456789.01")
    query = f"""
        from (values ('m', 'web', {key}::hugeint, {amount}, 1.5), ('m', 'web', null, null, null))
        as given(plan, channel, "the key", amount, fee)"""
    scores = model.predict(query=query)
    assert (list(scores["the key"]), list(scores.amount)) == ([key, None], [amount, None])
    assert scores.fee.dtype == "float64"
    assert list(scores.p_yes) == pytest.approx([25 / 41] * 2)
