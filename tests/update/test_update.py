import json
import logging

import pandas as pd
import pytest

import nbsql
from nbsql import InputError, cli
from tests.update.tools import PAUSED, PLANS, chance, counts, table


def test_a_new_class_and_level(database, caplog):
    model = nbsql.train(PLANS, "label", db=database)
    with caplog.at_level(logging.INFO, "nbsql"):
        change = model.update(PAUSED)
    assert (change.revision, change.rows, change.counted) == (2, 6, 1)
    assert (change.classes, change.levels) == (("paused",), {"plan": 1})
    assert "new in 'plan', 1 level: 'family'" in caplog.messages
    assert chance(model, "paused", plan="family", channel="web") == pytest.approx(5 / 11)


def test_a_new_word():
    rows = pd.DataFrame({"text": ["cancel now", "thanks now"], "label": ["yes", "no"]})
    model = nbsql.train(rows, "label", text="text")
    assert model.update({"text": "pricehike", "label": "yes"}).levels == {"text": 1}
    assert chance(model, text="pricehike") == pytest.approx(24 / 31)


def test_stored_spellings_win(connection):
    model = nbsql.train(table("Web,Yes shop,no", "channel,label"), "label", db=connection)
    model.update(table("WEB,YES WEB,YES SHOP,NO SHOP,NO Mail,Maybe", "CHANNEL,Label"))
    spelt = connection.sql("select distinct value from model_counts").fetchall()
    assert {value for (value,) in spelt} == {"Web", "shop", "Mail", "Yes", "no", "Maybe"}


@pytest.mark.parametrize("words_first", [True, False])
def test_true_and_false_land_on_yes_and_no(connection, words_first):
    flags = pd.DataFrame({"a": [1, 1, 0, 0, 1, 0] * 5, "b": [1, 1, 0, 0, 1, 1] * 5})
    flags = flags.assign(y=[1, 0, 0] * 10).astype(bool)
    first, second = flags, flags.map({True: "yes", False: "no"}.get)
    if words_first:
        first, second = second, first
    model = nbsql.train(first, "y", db=connection, parents=1)
    before = counts(model)
    assert any(parent for _, _, parent, *_ in before)
    model.update(second)
    assert {key: row[0] for key, row in counts(model).items()} == {
        key: 2 * row[0] for key, row in before.items()
    }


def test_a_label_must_fit_the_type_of_the_others():
    model = nbsql.train(PLANS.assign(label=[10, 10, 2, 2, 2]), "label")
    with pytest.raises(InputError, match="whole numbers, unlike 'paused'"):
        model.update(PAUSED)
    model.update(table("family,web,7.0"))
    scores = model.predict({"plan": "family", "channel": "web"})
    assert list(scores.filter(like="p_")) == ["p_2", "p_7", "p_10"]
    assert scores["prediction"].tolist() == [7]


@pytest.mark.parametrize(
    ("setting", "way_out"),
    [({"priors": "yes=0.5,no=0.5"}, "--priors counts"), ({"costs": "yes:no=5"}, "--reset-rule")],
)
def test_a_new_class_needs_a_prior_and_costs(model, setting, way_out):
    model.tune(**setting)
    with pytest.raises(InputError, match=f"new class 'paused'; run tune {way_out}"):
        model.update(PAUSED)
    assert model.update(PLANS).revision == 3


def test_no_rows_change_nothing(model, tmp_path):
    (tmp_path / "none.csv").write_text("plan,channel,label\n")
    assert not model.update(tmp_path / "none.csv", batch="monday").changed
    with pytest.warns(nbsql.DataWarning, match="skipped 1 row"):
        assert not model.forget({"plan": "m", "channel": "web", "label": None}).changed
    assert model.update(PAUSED, batch="monday").revision == 2


def test_numbers_are_read_as_in_scoring(tmp_path):
    model = nbsql.train(pd.DataFrame({"fee": [1.5, 1.5], "y": ["a", "b"]}), "y", bins="none")
    (tmp_path / "commas.csv").write_text("fee;y\n3,5;a\nnada;a\n")
    with pytest.raises(InputError, match="line 3: 'nada' in 'fee' is not a number"):
        model.update(tmp_path / "commas.csv")
    model.update(tmp_path / "commas.csv", na="nada")
    assert counts(model)["gaussian", "fee", "", "", "", "a"] == (2, 2, 2.5, 2)


def test_a_batch_counts_once_in_any_order_and_on_its_own_rows(sqlite_db):
    rows = pd.DataFrame({"x": [0.1, 0.2, -0.3, 1e-3, 7.7, 1 / 3] * 9, "y": list("aaabbb") * 9})
    rows["share"] = [0.1, 0.7] * 27
    model = nbsql.train(rows, "y", db=sqlite_db, weight="share")
    assert model.update(rows, batch="monday").changed
    assert not model.update(rows.sample(frac=1, random_state=0), batch="monday").changed
    nudged = rows.assign(x=rows["x"] + (rows.index == 4) * 1e-5)
    for other in (rows[1:], nudged, rows.assign(share=rows["share"] * 2)):
        with pytest.raises(InputError, match="has had a batch 'monday', with other rows"):
            model.update(other, batch="monday")
    with pytest.raises(InputError, match="has had a batch"):
        model.forget(rows, batch="monday")
    assert [each["batch"] for each in model.history()] == [None, "monday"]


def test_rolling_a_batch_back_frees_its_name(model):
    model.update(PAUSED, batch="monday")
    model.update(PAUSED, batch="tuesday")
    model.rollback()
    assert model.update(PLANS, batch="tuesday").rows == 11
    assert not model.update(PAUSED, batch="monday").changed


def test_from_the_command_line(duckdb_db, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("NBSQL_DB", duckdb_db)
    monkeypatch.chdir(tmp_path)
    PAUSED.to_csv("new.csv", index=False)
    for name in ("model", "other"):
        nbsql.train(PLANS, "label", db=duckdb_db, name=name)

    def run(command, status=0):
        assert cli.run(command.split()) == status
        return capsys.readouterr().out

    assert "Added 1 row. Model model is at revision 2, with 6 rows." in run(
        "update new.csv --batch b"
    )
    assert "Nothing changed" in run("update new.csv --batch b")
    assert json.loads(run("forget new.csv --json"))["classes"] == ["paused"]
    run("forget new.csv", status=3)
    run("tune", status=2)
    run("freeze", status=3)
    for command in ("tune --alpha 0", "rollback", "merge model other --replace", "purge"):
        run(command)
    actions = [each["action"] for each in json.loads(run("history --json"))]
    assert actions == ["train", "update", "forget", "tune", "rollback", "merge", "purge"]
    assert run("history").splitlines()[3].split()[2:] == ["update", "6", "b", "new.csv"]
