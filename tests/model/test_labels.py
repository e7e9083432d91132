"""Labels as they really come: spelt in several ways, missing, or very many."""

import warnings
from pathlib import Path

import pandas as pd
import pytest

import nbsql
from tests.portability import clients

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"


def table(*labels, each=1):
    return pd.DataFrame({"x": [f"v{n % 2}" for n in range(len(labels))] * each, "y": labels * each})


def classes(model):
    return {each.label: each.n for each in model.show().classes}


def loaded(rows, database, name="given"):
    nbsql.load(rows, name, db=database)
    return name


def test_a_plus_sign_changes_no_label(database):
    model = nbsql.train(loaded(table("+1", "-1", "1", "-1", "+1"), database), "y", db=database)
    assert classes(model) == {"+1": 3, "-1": 2}
    assert model.evaluate(table(1, -1)).accuracy == 1
    model.update(table(1, -1))
    model.forget(table("+1.0"))
    assert classes(model) == {"+1": 3, "-1": 3}


@pytest.mark.parametrize(
    ("trained", "later"),
    [
        (("high", "low"), ("high.", "Low.")),
        (("high.", "low."), ("high", "low")),
        (("yes", "no"), (1, 0)),
        ((1, 0), ("Y", "N")),
        ((1.5, 2.25), ("1.50", "2.250")),
        (("1.50", "2.25"), (1.5, 2.25)),
        (("1.50", "2.5"), (1.5, 2.5)),
    ],
)
def test_later_rows_name_the_known_classes(database, trained, later):
    model = nbsql.train(table(*trained), "y", db=database)
    rows = loaded(table(*later), database)
    assert model.evaluate(rows).accuracy == 1
    model.update(rows)
    assert classes(model) == dict.fromkeys(map(str, trained), 2)
    model.forget(rows)
    assert classes(model) == dict.fromkeys(map(str, trained), 1)


def test_classes_that_training_kept_apart_stay_apart():
    model = nbsql.train(table("a", "a.", "1.10"), "y", exact_values=True)
    model.update(table("a.", "1.1"))
    assert classes(model) == {"1.1": 1, "1.10": 1, "a": 1, "a.": 2}


def test_markers_are_no_labels(database):
    rows = table("a", "b", "NULL", "\\N", "#N/A", " NaN", "None", "Na", each=3)
    name = loaded(rows, database)
    with pytest.warns(nbsql.DataWarning, match="skipped 12 rows with no 'y'"):
        model = nbsql.train(name, "y", db=database)
    assert model.evaluate(name).rows == 12
    assert nbsql.validate(name, "y", db=database, folds=2).rows == 12
    model.update(table("a", "null"))
    assert classes(model) == {"Na": 3, "None": 3, "a": 4, "b": 3}


@pytest.mark.parametrize("options", [{}, {"bins": 4}])
def test_na_is_no_label_where_it_marks_missing_numbers(tmp_path, options):
    with pytest.warns(nbsql.DataWarning, match="skipped 11 rows with no 'sex'"):
        model = nbsql.train(PENGUINS, "sex", **options)
    assert classes(model) == {"female": 165, "male": 168}
    assert nbsql.validate(PENGUINS, "sex", folds=2, **options).rows == 333
    # The model remembers, for rows that have no such sign.
    measured = pd.read_csv(PENGUINS).dropna(subset="body_mass_g").fillna({"sex": "NA"})
    assert model.evaluate(measured).rows == 333
    assert model.update(measured, batch="again").rows == 666


def test_na_with_no_sign_is_refused_and_both_remedies_work(database):
    rows = loaded(table("EU", "NA", "ASIA", each=4).assign(size=[1.5, 2.5] * 6), database)
    refused = pytest.raises(nbsql.InputError, match=r"--na 'NA'.*--exact-values")
    for work in (nbsql.train, nbsql.validate):
        with refused:
            work(rows, "y", db=database)
    assert set(classes(nbsql.train(rows, "y", db=database, na="NA"))) == {"ASIA", "EU"}
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        exact = nbsql.train(rows, "y", db=database, exact_values=True, replace=True)
    assert classes(exact)["NA"] == 4
    assert not any("no label" in str(each.message) for each in heard)

    model = nbsql.train(table("EU", "ASIA"), "y", db=database, replace=True)
    for work in (model.update, model.evaluate):
        with refused:
            work(rows)
        work(rows, na="NA")
    assert classes(model) == {"ASIA": 5, "EU": 5}


@pytest.mark.parametrize(
    "labels",
    [
        "1 true yes 0 false no",
        "Y N yes no unknown",
        "yes no y",
        "hid hId had hAd",
        "mW MW kW",
        "a A b B c C",
        "AA Aa aa",
    ],
)
def test_labels_that_read_two_ways_are_refused(labels):
    rows = table(*labels.split(), each=60)
    for work in (nbsql.train, nbsql.validate):
        with pytest.raises(nbsql.InputError, match="train with --exact-values"):
            work(rows, "y")
    assert set(classes(nbsql.train(rows, "y", exact_values=True))) == set(labels.split())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Yes yes YES No no NO", 2),
        ("M m F f", 2),
        ("PayPal paypal Card", 2),
        ("iPhone iphone IPHONE Pixel", 2),
        ("spam " * 20 + "sPam ham", 2),
        ("0 1 2", 3),
        ("yes no maybe", 3),
        ("0 1 2 3 f n t y z", 9),
    ],
)
def test_ordinary_labels_are_not_refused(labels, expected):
    assert len(classes(nbsql.train(table(*labels.split(), each=20), "y"))) == expected


@pytest.mark.parametrize(("known", "later"), [("hid", "hId"), ("mW", "MW")])
def test_update_does_not_merge_a_label_whose_case_looks_meant(known, later):
    model = nbsql.train(table(known, "yes", each=20), "y")
    with pytest.raises(nbsql.InputError, match="train again with --exact-values"):
        model.update(table(later, "yes", each=5))
    model.update(table(f"{known}.", "YES", each=5))
    model.update(table(later))
    assert classes(model) == {known: 26, "yes": 25}


def test_many_classes_are_judged_by_all_the_rows(duckdb_db):
    rows = "select i % 7 as x, 'c' || i % {} as y from range(6000) as t(i)"
    clients.run(duckdb_db, f"create table many as {rows.format(3000)}")
    clients.run(duckdb_db, f"create table keyed as {rows.format(6000)}")
    assert len(classes(nbsql.train("many", "y", db=duckdb_db))) == 3000
    with pytest.raises(nbsql.InputError, match="6,000 different values in 6,000 rows"):
        nbsql.train("keyed", "y", db=duckdb_db, replace=True)


@pytest.mark.parametrize("labels", ["NA EU", "NULL a", "yes no y", "+1 1", "a a."])
def test_the_estimator_keeps_every_class(labels):
    from nbsql.sklearn import NaiveBayes

    y = labels.split() * 3
    x = pd.DataFrame({"x": [f"v{y.index(label)}" for label in y]})
    assert NaiveBayes().fit(x, y).predict(x).tolist() == y
