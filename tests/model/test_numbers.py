"""By default a number gets bell curves only where they suit it, and bins where they do not."""

import math
import re
import warnings

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import nbsql
from nbsql.cli import run
from nbsql.model.fit.precision import MOST_CELLS
from tests.plans import by_the_definition
from tests.update.tools import assert_same_counts, counts, sql

pytestmark = pytest.mark.filterwarnings("ignore:.*gives the label away")

PENGUINS = "data/penguins.csv"


def bells(rows=400, apart=4.0, classes=2, centre=10.0, seed=0):
    y = np.arange(rows) % classes
    x = centre + apart * y + np.random.default_rng(seed).normal(size=rows)
    return pd.DataFrame({"x": x, "y": np.array(list("abcd"))[y]})


def skewed(rows, seed=0):
    """A number for each way of being binned, and one that is not."""
    chance = np.random.default_rng(seed)
    y = chance.integers(3, size=rows)
    return pd.DataFrame(
        {
            "bell": chance.normal(y),
            "tail": chance.lognormal(y, 2) * chance.choice([-1, 1, 1], rows),
            "zeros": chance.exponential(1 + y) * (chance.random(rows) < 0.15 + y / 10),
            "coded": np.where(chance.random(rows) < 0.03, -999, chance.normal(1e4 + y)),
            "y": y,
        }
    )


def chances(model, rows):
    return model.predict(rows, keep=[], drift=False).filter(like="p_").to_numpy()


def accuracy(model, rows):
    return (model.predict(rows).prediction == rows.y).mean()


def column(model, name="x"):
    return next(each for each in model.show(brief=True).columns if each.name == name)


@pytest.mark.parametrize("rows", [30, 30_000])
@pytest.mark.parametrize("centre", [0, 1.7e9])
def test_a_number_that_suits_bell_curves_gets_those_of_scikit_learn(rows, centre):
    rows = bells(rows, apart=1, classes=3, centre=centre)
    model = nbsql.train(rows, "y")
    assert (column(model).reason, column(model).bins) == ("numbers", ())
    expected = GaussianNB().fit(rows[["x"]], rows.y).predict_proba(rows[["x"]])
    np.testing.assert_allclose(chances(model, rows), expected, atol=1e-5 if centre else 1e-9)


@pytest.mark.parametrize("options", [{"bins": "none"}, {"ddof": 0}, {"var_smoothing": 1e-9}])
def test_the_textbook_model_is_there_for_the_asking(options):
    rows = skewed(300)[["tail", "y"]]
    expected = GaussianNB().fit(rows[["tail"]], rows.y).predict_proba(rows[["tail"]])
    model = nbsql.train(rows, "y", **options)
    if "bins" not in options:
        tuned = nbsql.train(rows, "y")
        tuned.tune(**options)
        np.testing.assert_allclose(chances(tuned, rows), expected, atol=1e-9)
    np.testing.assert_allclose(chances(model, rows), expected, atol=1e-9)
    assert model.show().changed_text == "--bins none"


def test_auto_cuts_nothing_if_told_so():
    summary = nbsql.train(skewed(200), "y", auto=True, bins="none").show()
    assert {each.kind for each in summary.features} == {"gaussian"}


@pytest.mark.parametrize("name", ["tail", "zeros"])
def test_bins_are_the_levels_of_a_category(database, name):
    rows = skewed(600)[[name, "y"]]
    nbsql.load(rows.reset_index(), "numbers", db=database)
    model = nbsql.train("numbers", "y", db=database, ignore="index")
    cuts = [float(re.findall(r"[-+.e0-9]+", each)[-1]) for each in column(model, name).bins[:-1]]
    assert len(cuts) >= 3
    assert cuts == sorted(set(cuts))
    oracle = CategoricalNB().fit(np.searchsorted(cuts, rows[[name]]), rows.y)
    new = pd.DataFrame({name: [*cuts, *np.nextafter(cuts, np.inf), -1e90, 1e90, *rows[name]]})
    expected = oracle.predict_proba(np.searchsorted(cuts, new))
    np.testing.assert_allclose(chances(model, new), expected, atol=1e-12)
    with by_the_definition():
        long = model.predict(new, keep=[]).filter(like="p_")
    np.testing.assert_allclose(long, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("reason", "change"),
    [
        ("constant", lambda x, y: 0 * x + 0.3),
        ("constant in a class", lambda x, y: x.where(y == "a", 12.1)),
        ("mostly zeros", lambda x, y: x.where(x.index % 5 == 0, 0)),
        ("mostly one value", lambda x, y: x.where(x.index % 5 == 0, 40)),
        ("an outlier; bell curves for the rest", lambda x, y: x.where(x.index != 7, 1e10)),
        ("an outlier; bell curves for the rest", lambda x, y: x.where(x.index % 9 > 0, -999)),
        ("a heavy tail", lambda x, y: np.exp(2 * x)),
        ("few values", lambda x, y: x.index % 3 + 2),
        ("not bell-shaped", lambda x, y: x + 9 * (x.index % 3 == 0)),
    ],
)
def test_train_and_show_say_why_a_number_is_binned(reason, change, tmp_path, duckdb_db, capsys):
    rows = bells(apart=1)
    rows.assign(x=change(rows.x, rows.y), z=rows.x).to_csv(tmp_path / "rows.csv", index=False)
    for command in (["train", str(tmp_path / "rows.csv"), "--target", "y"], ["show"]):
        assert run([*command, "--db", duckdb_db]) == 0
        printed = capsys.readouterr().out
        assert re.search(rf"^x +number .* binned: {reason}$", printed, re.MULTILINE), printed
        assert re.search(r"^z +number .* numbers$", printed, re.MULTILINE)


def test_a_number_that_is_constant_in_a_rare_class_does_not_claim_every_row():
    ok = pd.DataFrame({"claims": [2] + [0] * 9, "score": [1, 2, 3, 4, 5] * 2, "y": "ok"})
    rows = pd.concat([*[ok] * 9, ok[1:6].assign(y="fraud")])
    assert nbsql.train(rows, "y").evaluate(rows).accuracy >= 0.9


def test_a_number_that_is_constant_in_a_class_does_not_overrule_the_others():
    chance = np.random.default_rng(0)
    good = pd.DataFrame({"income": chance.normal(80, 10, 200), "late": [2, *[0] * 9] * 20})
    bad = pd.DataFrame({"income": chance.normal(40, 10, 8), "late": 0})
    model = nbsql.train(pd.concat([good.assign(y="good"), bad.assign(y="bad")]), "y")
    assert model.predict({"income": 30, "late": 1}).prediction[0] == "bad"


def test_a_class_of_one_row_takes_the_columns_variance(duckdb_db):
    rows = pd.concat([bells(), pd.DataFrame({"x": [30.0], "y": "stray"})])
    model = nbsql.train(rows, "y", db=duckdb_db)
    variances = dict(sql(duckdb_db, "select class, variance from model_gaussians"))
    assert variances["stray"] == pytest.approx(rows.x.var(ddof=0))
    assert list(model.predict([{"x": 10}, {"x": 14}, {"x": 28}]).prediction) == ["a", "b", "stray"]


def test_an_outlier_does_no_harm_whenever_it_comes_or_goes(database):
    rows, new, outlier = bells(), bells(2000, seed=1), {"x": 9999999999, "y": "a"}
    textbook = GaussianNB().fit(rows[["x"]], rows.y).predict_proba(new[["x"]])
    trained = nbsql.train(pd.concat([rows, pd.DataFrame([outlier])]), "y", db=database, name="a")
    updated = nbsql.train(rows, "y", db=database, name="b")
    updated.update(outlier)
    for model in (trained, updated):
        assert accuracy(model, new) > 0.97
        np.testing.assert_allclose(chances(model, new), textbook, atol=2e-3)
    trained.forget(outlier)
    np.testing.assert_allclose(chances(trained, new), textbook, atol=1e-9)


def test_a_code_for_missing_leaves_the_row_to_its_other_columns():
    rows = pd.read_csv(PENGUINS)
    numbers = rows.select_dtypes("float").columns
    coded = rows.fillna(dict.fromkeys(numbers, -999))
    assert nbsql.validate(coded, "species").accuracy >= 0.94
    gentoo = coded[(coded.species == "Gentoo") & (coded.body_mass_g > 0)].assign(bill_depth_mm=-999)
    assert (
        nbsql.train(coded, "species").predict(gentoo, drift=False).prediction == "Gentoo"
    ).mean() > 0.95


def test_counts_and_sums_of_related_rows():
    """Heavy tails and rare events, against the best that their true distributions allow."""
    chance = np.random.default_rng(0)
    y = chance.random(2200) < 0.6
    rows = pd.DataFrame({f"rare_{n}": chance.poisson(0.03 * ~y, len(y)) * 2 for n in range(4)})
    rows = rows.assign(
        **{f"other_{n}": chance.poisson(0.03 * y, len(y)) * 3 for n in range(2)},
        total=chance.lognormal(3 + 3 * y, 1.5),
        y=y,
    )
    assert accuracy(nbsql.train(rows[:200], "y"), rows[200:]) > 0.8
    assert accuracy(nbsql.train(rows[:200], "y", bins="none"), rows[200:]) < 0.7


@settings(max_examples=30)
@given(
    seed=st.integers(0, 999),
    size=st.integers(200, 600),
    shape=st.tuples(st.sampled_from([0.5, 1, 2, 4]), st.integers(2, 4), st.sampled_from([10, 2e9])),
    curved=st.booleans(),
    wild=st.sampled_from([0, -999, 60, 9999999999, -1e30, 1e99]),
    place=st.integers(0, 199),
)
def test_one_wild_value_moves_accuracy_by_under_three_points(
    seed, size, shape, curved, wild, place
):
    rows, new = bells(size, *shape, seed=seed), bells(4000, *shape, seed=seed + 1)
    if curved:
        rows, new = (each.assign(x=np.exp(each.x - shape[2])) for each in (rows, new))
    spoilt = rows.assign(x=rows.x.where(rows.index != place, wild))
    clean, dirty = (accuracy(nbsql.train(each, "y"), new) for each in (rows, spoilt))
    assert abs(clean - dirty) < 0.03


@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    sizes=st.lists(st.sampled_from([30, 700, 3000]), min_size=3, max_size=3),
    order=st.sampled_from(["y", "bell", "tail"]),
)
def test_updates_and_merges_equal_training(seed, sizes, order):
    rows = skewed(sum(sizes), seed).sort_values(order)
    # Any shard has every class, however the rows are sorted.
    rows["y"] = rows.y.where(np.arange(len(rows)) % 5 > 0, np.arange(len(rows)) % 3)
    first, second, third = (rows.iloc[i] for i in np.split(range(len(rows)), np.cumsum(sizes)[:2]))
    numbers = {"number": list(rows)[:-1]}
    one, other = (nbsql.train(each, "y", **numbers) for each in (first, second))
    other.update(third)
    merged, whole = nbsql.merge(one, other), nbsql.train(rows, "y", **numbers)
    assert_same_counts(counts(merged), counts(whole))
    np.testing.assert_allclose(chances(merged, rows), chances(whole, rows), atol=1e-9)


@settings(max_examples=6)
@given(seed=st.integers(0, 999), size=st.sampled_from([200, 900, 4000, 12_000]))
def test_forgetting_equals_training_on_cells_as_wide(seed, size):
    rows, new = skewed(size, seed), skewed(4000, seed + 1)
    left, gone = rows[: size // 2], rows[size // 2 :]
    model, fresh = nbsql.train(rows, "y"), nbsql.train(left, "y")
    model.forget(gone)
    if size <= MOST_CELLS:
        assert_same_counts(counts(model), counts(fresh))
        np.testing.assert_allclose(chances(model, new), chances(fresh, new), atol=1e-9)
    assert abs(accuracy(model, new) - accuracy(fresh, new)) < 0.01
    assert np.abs(chances(model, new) - chances(fresh, new)).mean() < 0.02


@pytest.mark.parametrize("size", [1500, 25_000])
def test_cells_are_the_finest_that_are_few_enough(database, size):
    rows = skewed(size)[["tail", "y"]]
    rows["tail"] = [*rows["tail"][:-6], 0, 8, -8, 0.5, math.nextafter(8, 0), math.nextafter(8, 9)]
    nbsql.load(rows, "numbers", db=database)
    stored = counts(nbsql.train("numbers", "y", db=database))

    def upper_end(x, bits):
        fraction, exponent = math.frexp(x)
        return math.ldexp(math.ceil(math.ldexp(fraction, bits)), exponent - bits)

    for bits in range(42, 1, -1):
        if (cells := rows["tail"].apply(upper_end, bits=bits)).nunique() <= MOST_CELLS:
            break
    expected = rows.groupby([cells, "y"])["tail"].agg(["count", "mean"])
    found = sorted((int(k[4]), k[5], v[0], v[2]) for k, v in stored.items() if k[0] == "histogram")
    assert [tally for *_, tally, _ in found] == list(expected["count"])
    np.testing.assert_allclose([mean for *_, mean in found], expected["mean"], rtol=1e-12)


def test_a_batch_is_known_again_after_the_cells_have_widened():
    rows = skewed(3000)
    model = nbsql.train(rows[:100], "y")
    model.update(rows[100:400], batch="monday")
    model.update(rows[400:], batch="tuesday")
    assert not model.update(rows[100:400], batch="monday").changed


def test_a_live_model_bins_a_number_once_it_has_to(database):
    rows, new = bells(), bells(200, seed=1)
    nbsql.load(rows, "numbers", db=database)
    model = nbsql.train("numbers", "y", db=database, live=True)
    sql(database, "insert into numbers values (9999999999, 'a')")
    assert accuracy(model, new) > 0.95
    means = dict(sql(database, "select class, mean from model_gaussians"))
    assert means == pytest.approx(rows.groupby("y").x.mean().to_dict())
    assert len(sql(database, "select * from model_likelihoods")) == 4


def test_the_macro_of_a_live_model_agrees_after_its_table_has_grown():
    rows = skewed(3000)
    with duckdb.connect() as db:
        db.execute("create table numbers as from rows limit 100")
        model = nbsql.train("numbers", "y", db=db, live=True)
        db.execute("insert into numbers from rows offset 100")
        found = db.sql("from model_predict('numbers')").df().filter(like="p_")
        np.testing.assert_allclose(found, chances(model, rows), atol=1e-9)


def test_weights_repeat_rows_and_small_ones_lose_nothing():
    rows = skewed(300)
    times = np.arange(300) % 3 + 1
    repeated = nbsql.train(rows.loc[rows.index.repeat(times)], "y")
    weighted = nbsql.train(rows.assign(w=times), "y", weight="w")
    np.testing.assert_allclose(chances(weighted, rows), chances(repeated, rows), atol=1e-9)
    shares, plain = nbsql.train(rows.assign(w=1 / 300), "y", weight="w"), nbsql.train(rows, "y")
    np.testing.assert_allclose(chances(shares, rows), chances(plain, rows), atol=1e-9)


def test_a_rare_class_in_the_tail_gets_a_bin():
    chance = np.random.default_rng(0)
    y = np.arange(5000) % 250 == 0
    rows = pd.DataFrame({"x": chance.lognormal(8.0 * y), "y": y})
    assert nbsql.train(rows, "y").evaluate(rows).classes["true"]["f1"] > 0.9


@pytest.mark.parametrize(("apart", "leaks"), [(4, False), (10, False), (100, True), (1e6, True)])
def test_classes_that_are_far_apart_are_no_leak_until_little_else_varies(apart, leaks):
    with warnings.catch_warnings(record=True, action="always") as caught:
        nbsql.train(bells(apart=apart), "y")
    assert len(caught) == leaks


@pytest.mark.parametrize(
    ("label", "leaks"),
    [
        (lambda x, noise: x > 15, True),
        (lambda x, noise: x > 0.37, True),
        (lambda x, noise: abs(x) > 15, True),
        (lambda x, noise: np.digitize(x, [0, 15]), True),
        (lambda x, noise: x + 5 * noise > 15, False),
        (lambda x, noise: np.where(x > 15, 2, noise > 0), False),
    ],
)
@pytest.mark.parametrize("size", [300, 30_000])
def test_a_label_that_was_cut_from_a_number_is_a_leak(label, leaks, size):
    delay, noise = np.random.default_rng(0).normal(0, [[20], [1]], (2, size))
    with warnings.catch_warnings(record=True, action="always") as caught:
        nbsql.train(pd.DataFrame({"delay": delay, "noise": noise, "y": label(delay, noise)}), "y")
    assert [str(each.message)[:28] for each in caught] == ["'delay' gives the label away"] * leaks
