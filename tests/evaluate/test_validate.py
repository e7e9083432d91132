import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql import DataWarning, InputError, UsageError
from nbsql.cli import run
from nbsql.core.keywords import checked
from nbsql.core.options import ValidateOptions
from nbsql.core.spec import Spec
from nbsql.engines.database import Database
from nbsql.evaluate.folds import assign_folds, checked_split
from nbsql.io.read.source import Source
from tests.evaluate.oracle import assert_figures

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

CARS = str(Path(__file__).parents[2] / "data" / "car.csv")


def folds_of(source, db=None, folds=None, holdout=None, seed=0, group=None):
    asked = {"folds": folds, "holdout": holdout, "seed": seed, "group": group}

    def work(place, relation):
        split, names = checked_split(checked(asked, ValidateOptions)), {"y", group}
        with assign_folds(place, relation, Spec("y", (), ()), split, names) as dealt:
            select = f"select nbsql_fold from {dealt.source.sql} as dealt order by nbsql_number"
            return np.array([fold for (fold,) in place.rows(select)])

    with Database(db).open() as engine:
        return Source(source).visit(engine, work)


def trained_apart(rows, folds, **options):
    """Each row's scores from a model that was trained on the other folds alone."""
    return pd.concat(
        nbsql.train(rows[folds != fold], "y", **options).predict(rows[folds == fold])
        for fold in sorted(set(folds) - {0})
    )


def test_every_engine_gives_what_training_apart_does(database, labelled):
    rows = labelled(90, "abc", 0)
    rows.loc[3, "a"], rows.loc[4, "b"], rows.loc[5, "x"] = "once", None, None
    nbsql.load(rows, "labelled", db=database)
    folds = folds_of(rows, folds=3, seed=7)
    assert (folds_of("labelled", database, folds=3, seed=7) == folds).all()
    scores = trained_apart(rows, folds)
    assert_figures(nbsql.validate("labelled", "y", folds=3, seed=7, db=database), scores.y, scores)
    assert nbsql.list_models(database) == []


@pytest.mark.parametrize(
    "options",
    [
        {"weight": "w", "alpha": 0.5, "priors": {"n": 0.3, "y": 0.7}, "ignore": "note"},
        {"missing": "level", "alpha": 0, "ignore": ["note", "w"]},
        {"text": "note", "ignore": "w"},
        {"bins": 3, "ignore": ["note", "w"]},
    ],
    ids=["weights", "missing", "text", "bins"],
)
def test_training_options_hold_in_each_fold(labelled, options):
    rows = labelled(60, "ny", 1)
    rows = rows.assign(w=np.arange(60) % 3 + 0.5, note=rows.a + " " + rows.b + " " + rows.a)
    rows.loc[::7, "b"] = None
    scores = trained_apart(rows, folds_of(rows, folds=2), **options)
    assert_figures(nbsql.validate(rows, "y", folds=2, **options), scores.y, scores)


def test_folds_may_spell_a_level_differently(labelled):
    rows = labelled(60, "ny", 2)
    folds = folds_of(rows, folds=2)
    rows["a"] = rows.a.where(folds == 1, rows.a.str.upper() + " ").str.strip()
    rows.loc[rows.index[folds == 1][:3], "a"] = "A1"
    scores = trained_apart(rows, folds)
    assert_figures(nbsql.validate(rows, "y", folds=2), scores.y, scores)


@pytest.mark.parametrize("missing", ["skip", "level"])
def test_values_are_found_however_they_are_written(database, labelled, missing):
    rows = labelled(60, "abc", 3).assign(gaps=None, halves=np.arange(60) % 4 / 2)
    rows["a"] = rows.a.where(rows.index % 3 > 0, " " + rows.a + "\t")
    rows.loc[:11, "b"] = [None, "", " ", "NA", "na ", "(missing)"] * 2
    rows["gaps"] = rows.gaps.astype("string")
    options = {"missing": missing, "na": "NA", "category": ["gaps", "halves"]}
    nbsql.load(rows, "labelled", db=database)
    scores = trained_apart(rows, folds_of(rows, folds=3), **options)
    found = nbsql.validate("labelled", "y", folds=3, db=database, **options)
    assert_figures(found, scores.y, scores)


def test_a_fold_may_hold_all_that_a_column_tells(labelled):
    rows = labelled(60, "abc", 8)
    folds = folds_of(rows, folds=3)
    rows["x"] = rows.x.where(folds == 1, 1.5)
    rows["a"] = rows.a.where(folds == 2)
    rows["b"] = " " + rows.b
    scores = trained_apart(rows, folds, category=["a", "b"], number="x")
    assert_figures(nbsql.validate(rows, "y", folds=3), scores.y, scores)


def test_a_row_of_weight_0_is_scored_whatever_it_lacks(labelled):
    rows = labelled(60, "ny", 9).assign(w=1.0)
    rows.loc[:5, ["w", "x", "a"]] = 0, None, "new"
    rows.loc[:5, "b"] = rows.b.str.upper() + " "
    scores = trained_apart(rows, folds_of(rows, folds=3), weight="w")
    assert_figures(nbsql.validate(rows, "y", folds=3, weight="w"), scores.y, scores)


def test_a_large_source_is_dealt_in_larger_lots(labelled, monkeypatch):
    monkeypatch.setattr("nbsql.evaluate.folds._LARGE", 5_000)
    rows = labelled(10_015, "abc", 10)
    folds = folds_of(rows, folds=3)
    lots = pd.Series(folds).groupby([np.arange(len(rows)) % 2_003, rows.y])
    assert (lots.nunique() == 1).all()
    sizes = pd.crosstab(rows.y, folds)
    assert (sizes.max(axis=1) - sizes.min(axis=1)).max() <= 5
    scores = trained_apart(rows, folds)
    assert_figures(nbsql.validate(rows, "y", folds=3), scores.y, scores)


def test_a_holdout_tests_its_share_of_each_class(labelled, tmp_path):
    rows, path = labelled(200, "abc", 3), tmp_path / "rows.parquet"
    rows.to_parquet(path)
    folds = folds_of(rows, holdout=0.3)
    assert folds.sum() == 60
    assert (abs(rows.y[folds == 1].value_counts() - 0.3 * rows.y.value_counts()) < 1).all()
    scores = trained_apart(rows, folds)
    # Parquet knows its rows' numbers, so it takes another path to the same folds.
    assert_figures(nbsql.validate(path, "y", holdout=0.3), scores.y, scores)


@pytest.mark.parametrize(("rows", "slack"), [(1_003, 1), (70_000, 4)])
def test_folds_are_stratified_shuffled_and_seeded(rows, slack):
    frame = pd.DataFrame({"y": np.where(np.arange(rows) % 10, "common", "rare")})
    folds = folds_of(frame, folds=5)
    sizes = pd.crosstab(frame.y, folds)
    assert (sizes.max(axis=1) - sizes.min(axis=1)).max() <= slack
    assert (folds == folds_of(frame, folds=5)).all()
    others = [folds_of(frame, folds=5, seed=1), *(np.roll(folds, lag) for lag in range(1, 12))]
    for other in others:
        assert (folds == other).mean() == pytest.approx(0.2, abs=0.05)


def test_a_group_stays_in_one_fold(database):
    # The label can be read off the shop, but only by a model that has seen the same customer.
    customers = np.arange(120) // 4
    rows = pd.DataFrame(
        {
            "customer": [f"c{k}" if at % 2 else f"C{k} " for at, k in enumerate(customers)],
            "shop": [f"s{k}" for k in customers],
            "y": np.where(customers % 2, "yes", "no"),
        }
    )
    nbsql.load(rows, "visits", db=database)
    folds = folds_of("visits", database, folds=3, group="customer")
    assert (folds == folds_of(rows, folds=3, group="customer")).all()
    assert (pd.Series(folds).groupby(customers).nunique() == 1).all()
    assert (pd.crosstab(rows.y, folds) == 20).all(axis=None)
    found = nbsql.validate("visits", "y", folds=3, group="Customer", category="shop", db=database)
    assert found.accuracy == 0.5


def test_rows_with_no_group_or_no_label(labelled):
    rows = labelled(40, "ny", 4).assign(g=None)
    rows.loc[:3, "g"], rows.loc[[0, 9], "y"] = "one", None
    folds = folds_of(rows, folds=2, group="g")
    assert (len(set(folds[:4])), len(set(folds[4:]))) == (1, 2)
    with pytest.warns(DataWarning, match="skipped 2 rows with no 'y'"):
        found = nbsql.validate(rows, "y", folds=2, group="g")
    assert (found.rows, found.rows_without_label) == (38, 2)


def test_a_rare_class_is_warned_of():
    rows = pd.DataFrame({"x": list("ppqqr"), "y": list("aabbc")})
    with pytest.warns(DataWarning, match="every row of 'c' is in one fold"):
        found = nbsql.validate(rows, "y", folds=2, category="x")
    scores = trained_apart(rows, folds_of(rows, folds=2), category="x").fillna({"p_c": 0})
    assert np.allclose(scores[["p_a", "p_b", "p_c"]].sum(axis=1), 1)
    assert_figures(found, scores.y, scores)
    json.dumps(found.to_json(), allow_nan=False)


def test_folds_cost_one_counting_pass(labelled, caplog):
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        nbsql.validate(labelled(60, "ny", 5), "y", folds=4)
    assert sum("nbsql_classes_counts as" in statement for statement in caplog.messages) == 1


def test_the_command_creates_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for rows in ([CARS], ["--query", f"select * from read_csv('{CARS}', all_varchar = true)"]):
        assert run(["validate", *rows, "--target", "class", "--holdout", "0.2", "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["rows"], found["accuracy"]) == (346, pytest.approx(0.85, abs=0.04))
    assert run(["validate", "cars", "--target", "class"]) == 3
    assert list(tmp_path.iterdir()) == []


def test_a_fault_is_reported_at_its_place(labelled):
    rows = labelled(50, "ny", 6).astype({"x": str})
    rows.loc[36, "x"] = "oops"
    with pytest.raises(InputError, match=r"row 37\b.*'oops'"):
        nbsql.validate(rows, "y", number="x")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"folds": 1}, UsageError, "--folds must be"),
        ({"folds": 201}, UsageError, "up to 200"),
        ({"folds": 3, "holdout": 0.2}, UsageError, "not both"),
        ({"holdout": 20}, UsageError, "between 0 and 1"),
        ({"group": "y"}, UsageError, "another role"),
        ({"fold": 3}, UsageError, "no option 'fold'"),
        ({"group": "nobody"}, InputError, "no column 'nobody'"),
        ({"folds": 101}, InputError, "100 labelled rows, too few"),
        ({"holdout": 0.001}, InputError, "none to test"),
        ({"holdout": 0.999}, InputError, "none to train on"),
    ],
)
def test_refusals(imbalanced, options, error, message):
    with pytest.raises(error, match=message):
        nbsql.validate(imbalanced, "y", **options)


@pytest.mark.parametrize("name", ["nbsql_fold", "NBSQL_number", "nbsql_constant_1"])
def test_a_column_never_stands_in_for_one_of_nbsqls(labelled, tmp_path, name):
    rows = labelled(60, "ny", 6)
    rows.assign(**{name: rows.x}).to_parquet(path := tmp_path / "rows.parquet")
    for options in [{}, {"group": name}, {"ignore": name, "bins": 3}]:
        with pytest.raises(InputError, match=f"'{name}', and names that start with nbsql_ are"):
            nbsql.validate(path, "y", **options)
    with pytest.raises(InputError, match="reserved"):
        nbsql.train(path, "y", auto=True)
    without = nbsql.validate(rows, "y").log_loss
    assert nbsql.validate(path, "y", ignore=name).log_loss == pytest.approx(without, rel=1e-12)
