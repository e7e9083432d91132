"""The decision rule outlasts a retraining, or else the retraining is refused."""

import logging

import pandas as pd
import pytest

import nbsql
from nbsql import InputError, cli
from tests.update.tools import PAUSED, PLANS

LEANING_NO = {"plan": "y", "channel": "web"}


def predicted(model):
    return model.predict(LEANING_NO).prediction[0]


def test_a_threshold_is_kept_and_said_to_be(database, caplog):
    model = nbsql.train(PLANS, "label", db=database)
    model.tune(positive="yes", threshold=0.1)
    with caplog.at_level(logging.INFO, "nbsql"):
        nbsql.train(PLANS, "label", db=database, replace=True)
    assert "kept the decision rule" in caplog.text
    assert predicted(model) == "yes"
    nbsql.train(PLANS, "label", db=database, replace=True, reset_rule=True)
    assert predicted(model) == "no"


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        ({"yes": "YES"}, {}, "YES"),
        ({"yes": True, "no": False}, {}, True),
        ({}, {"auto": True}, "yes"),
    ],
)
@pytest.mark.parametrize("rule", [{"positive": "yes", "threshold": 0.01}, {"costs": "yes:no=99"}])
def test_a_rule_follows_its_classes_in_another_spelling(duckdb_db, rule, labels, options, expected):
    model = nbsql.train(PLANS, "label", db=duckdb_db)
    model.tune(**rule)
    rows = PLANS.assign(label=[labels.get(each, each) for each in PLANS.label])
    nbsql.train(rows, "label", db=duckdb_db, replace=True, **options)
    assert predicted(model) == expected


@pytest.mark.parametrize(
    ("rule", "rows", "target", "cause"),
    [
        ({"min_probability": 0.9}, PLANS, "plan", "for another target"),
        ({"threshold": 0.1}, PLANS.replace("yes", "left"), "label", "'yes', which these rows lack"),
        ({"costs": "yes:no=5"}, pd.concat([PLANS, PAUSED]), "label", "the new class 'paused'"),
    ],
)
def test_a_rule_that_cannot_apply_stops_the_retraining(
    duckdb_db, tmp_path, capsys, rule, rows, target, cause
):
    model = nbsql.train(PLANS, "label", db=duckdb_db)
    model.tune(**rule)
    rows.to_csv(file := tmp_path / "rows.csv", index=False)
    command = ["train", str(file), "--target", target, "--db", duckdb_db, "--replace"]
    assert cli.run(command) == InputError.exit_status
    message = capsys.readouterr().err
    assert (cause in message, "--reset-rule" in message, len(model.history())) == (True, True, 2)
    assert cli.run([*command, "--reset-rule"]) == 0
    assert model.show(brief=True).rule == "the likeliest class"


def test_a_model_that_is_merged_again_keeps_its_rule(duckdb_db):
    for name in ("north", "south"):
        nbsql.train(PLANS, "label", db=duckdb_db, name=name)
    model = nbsql.merge("north", "south", db=duckdb_db)
    model.tune(threshold=0.1)
    nbsql.merge("north", "south", db=duckdb_db, replace=True)
    assert predicted(model) == "yes"


def test_a_rule_that_was_set_on_a_copy_outlasts_the_next_copy(database):
    there = nbsql.train(PLANS, "label").copy(database)
    there.tune(threshold=0.1)
    nbsql.train(PLANS, "label").copy(database, replace=True)
    assert predicted(there) == "yes"
    with pytest.raises(InputError, match="tune --reset-rule there first"):
        nbsql.train(PLANS, "plan").copy(database, replace=True)


def test_a_rule_that_came_with_a_copy_follows_the_original(duckdb_db):
    model = nbsql.train(PLANS, "label")
    model.tune(threshold=0.1)
    assert predicted(model.copy(duckdb_db)) == "yes"
    model.tune(reset_rule=True)
    assert predicted(model.copy(duckdb_db, replace=True)) == "no"
