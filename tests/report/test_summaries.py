"""What show says of a model."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.metrics import mutual_info_score

import nbsql
from nbsql.cli import run

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"


def bits(model):
    return {feature.name: feature.bits for feature in model.show().features}


def information_in_gaussians(values, labels):
    groups = values.groupby(labels)
    gaussians = [
        (len(group) / len(values), stats.norm(group.mean(), group.std(ddof=0)))
        for _, group in groups
    ]
    x = np.linspace(values.min() - 5 * values.std(), values.max() + 5 * values.std(), 5_001)
    mixture = sum(prior * gaussian.pdf(x) for prior, gaussian in gaussians)
    within = sum(prior * gaussian.entropy() for prior, gaussian in gaussians)
    return integrate.trapezoid(-mixture * np.log(mixture), x) - within


def test_features_are_ranked_by_mutual_information_less_chance(database):
    rows = pd.read_csv(PENGUINS).dropna()
    summary = nbsql.train(rows, "species", db=database).show()
    told = {feature.name: feature for feature in summary.features}

    chance = (3 - 1) * (3 - 1) / 2 / len(rows)
    island = mutual_info_score(rows.island, rows.species) - chance
    assert told["island"].bits == pytest.approx(island / math.log(2), rel=1e-9)
    entropy = stats.entropy(rows.species.value_counts())
    assert told["island"].share == pytest.approx(island / entropy, rel=1e-9)
    for name in ("bill_length_mm", "flipper_length_mm", "body_mass_g"):
        exact = information_in_gaussians(rows[name], rows.species) - chance
        assert told[name].bits == pytest.approx(exact / math.log(2), rel=0.01)
    assert [feature.name for feature in summary.features[:2]] == [
        "flipper_length_mm",
        "bill_length_mm",
    ]
    assert told["sex"].bits == 0


def test_one_fact_tells_about_the_same_in_every_kind_and_noise_tells_nothing():
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 4_000)
    number = random.normal(label)
    sixteenth = pd.qcut(number, 16, labels=False).astype(str)
    rows = pd.DataFrame(
        {
            "label": label,
            "number": number,
            "category": sixteenth,
            "word": sixteenth,
            "half_missing": np.where(random.random(4_000) < 0.5, number, np.nan),
            "many_levels": random.integers(0, 300, 4_000),
            "serial": np.arange(4_000),
            "constant": 7.0,
        }
    )
    levels = ["category", "many_levels", "serial"]
    told = bits(nbsql.train(rows, "label", category=levels, text="word"))
    assert told["category"] == pytest.approx(told["number"], rel=0.05)
    assert told["word"] == pytest.approx(told["category"], rel=1e-9)
    assert told["half_missing"] == pytest.approx(told["number"] / 2, rel=0.15)
    assert told["many_levels"] < told["number"] / 10
    assert told["serial"] == told["constant"] == 0


def test_the_scale_of_row_weights_changes_no_rank():
    rows = pd.read_csv(PENGUINS)
    plain = bits(nbsql.train(rows, "species"))
    assert bits(nbsql.train(rows.assign(w=0.01), "species", weight="w")) == pytest.approx(plain)


def test_telling_words_are_those_of_one_class(database):
    rows = pd.DataFrame(
        {
            "text": ["win the prize", "the prize", "the prize now", "the lunch", "the lunch now"],
            "label": ["Spam"] * 3 + ["Ham"] * 2,
        }
    )
    [feature] = nbsql.train(rows, "label", text="text", db=database).show().features
    assert [word.term for word in feature.words["Spam"]] == ["prize", "win"]
    lunch = feature.words["Ham"][0]
    assert (lunch.term, lunch.n) == ("lunch", 2)
    assert lunch.ratio == pytest.approx((2 / 5 + 1 / 13) / (0 / 8 + 1 / 13))


def test_show_ranks_and_train_does_not(duckdb_db, capsys):
    train = ["train", str(PENGUINS), "--target", "species", "--db", duckdb_db]
    assert run([*train, "--alpha", "0.5", "--priors", "adelie=0.5,gentoo=0.3,chinstrap=0.2"]) == 0
    trained = capsys.readouterr().out
    assert "Settings: --alpha 0.5 --priors Adelie=0.5,Gentoo=0.3,Chinstrap=0.2\n" in trained
    assert "bits" not in trained

    assert run(["show", "--db", duckdb_db]) == 0
    assert "flipper_length_mm  0.872  57.6%  ####################\n" in capsys.readouterr().out
    assert run(["show", "--db", duckdb_db, "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert list(shown["changed_settings"]) == ["alpha", "priors"]
    assert shown["rule"] == "the likeliest class"
    assert shown["features"][0]["name"] == "flipper_length_mm"


def test_a_wide_model_fits_on_a_screen_or_two(duckdb_db, capsys):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 120))).add_prefix("x")
    with pytest.warns(nbsql.DataWarning, match="'x77' gives the label away"):
        nbsql.train(rows.assign(label=rows.x77 > 0), "label", db=duckdb_db)
    assert run(["show", "--db", duckdb_db]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 60
    assert max(map(len, lines)) <= 100
    assert "and 90 more, which --json lists" in lines
    assert next(line for line in lines if "#" in line).startswith("x77 ")


def test_a_feature_with_parents_tells_what_they_have_not(duckdb_db, capsys):
    first, second = np.arange(400) % 2, np.arange(400) // 2 % 2
    rows = pd.DataFrame({"first": first, "second": second, "label": first ^ second})
    child, *others = nbsql.train(rows, "label", parents=1, db=duckdb_db).show().features
    # Neither column tells anything alone, and one beside the other tells the whole bit.
    assert child.bits == pytest.approx(1 - 2 / 2 / 400 / math.log(2))
    assert {each.bits for each in others} == {0}
    assert run(["show", "--db", duckdb_db]) == 0
    line = next(line for line in capsys.readouterr().out.splitlines() if "#" in line)
    # A pair of values has 100 rows in one class and none in the other, and leans on 3 × 1/2.
    assert line.split() == ["second", f"{math.log(101.5 / 1.5):.3f}", "#" * 20, "first"]


def test_the_rule_names_classes_as_they_are_spelt():
    model = nbsql.train(PENGUINS, "species")
    model.tune(positive="gentoo", threshold=0.25)
    summary = model.show(brief=True)
    assert summary.rule.startswith("Gentoo where its probability is 0.25 or more")
    assert summary.settings["positive"] == "Gentoo"
