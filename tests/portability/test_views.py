"""Views of scores, copies, and what retraining does to the things built on a model."""

import pandas as pd
import pytest

import nbsql
from nbsql import cli
from nbsql.engines import connect
from nbsql.model import store
from tests.portability import clients, examples
from tests.portability.examples import agree, expected, reference
from tests.update.tools import objects

pytestmark = examples.quietly

PLANS = pd.DataFrame(
    [row.split() for row in ["m web yes", "m shop yes", "m web no", "y shop no", "y shop no"]],
    columns=["plan", "channel", "label"],
)


@pytest.fixture
def model(database):
    nbsql.load({"id": 1, "plan": "m", "channel": "web"}, "people", db=database)
    return nbsql.train(PLANS, "label", db=database)


def column(db, select):
    return clients.run(db, select).iloc[:, 0].tolist()


@pytest.mark.parametrize("name", ["exact", "unsmoothed", "parents", "textbook"])
def test_a_view_of_a_copied_model_scores_as_duckdb_does(database, engine_name, name):
    model = reference(name).copy(database)
    nbsql.load(examples.new(), "fresh", db=database)
    if (engine_name, name) == ("sqlite", "textbook"):
        with pytest.raises(nbsql.InputError, match="split a text into words"):
            model.predict("fresh", view="scores")
        assert "scores" not in objects(database)
    else:
        model.predict("fresh", view="scores", keep="id")
        agree(clients.run(database, "select * from scores"), expected(name))


def test_a_view_follows_its_table_and_its_model(database, model):
    model.predict("people", view="scores")
    clients.run(database, "create view mine as select id, p_yes from scores")
    clients.run(database, "create view my_priors as select class, n from model_priors")
    clients.run(database, "insert into people values (2, ' Y', 'web')")
    select = "select p_yes from mine order by id"
    assert column(database, select) == pytest.approx([25 / 41, 25 / 97])
    model.tune(priors="uniform")
    assert column(database, select)[0] == pytest.approx(75 / 107)

    renamed = PLANS.replace({"label": {"no": "gone"}})
    nbsql.train(renamed, "label", db=database, replace=True)
    assert column(database, select) == pytest.approx([25 / 41, 25 / 97])
    assert column(database, "select p_gone from scores where id = 1") == pytest.approx([16 / 41])
    assert column(database, "select class from my_priors order by n") == ["yes", "gone"]

    for view in ("mine", "my_priors"):
        clients.run(database, f"drop view {view}")
    model.drop()
    assert objects(database) == {"people", "nbsql_models"}


def test_views_that_are_no_longer_nbsqls_do_not_block_training(database, model):
    for view in ("dropped", "taken"):
        model.predict("people", view=view)
        clients.run(database, f"drop view {view}")
    clients.run(database, "create view taken as select 7 as lucky")
    nbsql.train(PLANS.assign(age=list("aabbb")), "label", db=database, replace=True)
    assert "dropped" not in objects(database)
    model.drop()
    assert column(database, "select lucky from taken") == [7]


def test_a_change_that_a_view_could_not_follow_is_refused(database, engine_name, model):
    model.predict("people", view="scores")
    before, wider = objects(database), PLANS.assign(age=list("aabbb"))
    with pytest.raises(nbsql.InputError, match=r"view .scores. .*no column 'age'.*drop the view"):
        nbsql.train(wider, "label", db=database, replace=True)
    assert (objects(database), len(model.history())) == (before, 1)
    assert column(database, "select p_yes from scores") == pytest.approx([25 / 41])

    if engine_name != "postgresql":  # It keeps a table that a view reads.
        clients.run(database, "drop table people")
        with pytest.raises(nbsql.InputError, match="drop the view"):
            model.tune(alpha=2)
    clients.run(database, "drop view scores")
    nbsql.train(wider, "label", db=database, replace=True)


def test_tables_and_views_in_another_schema(database, engine_name, model):
    if engine_name == "sqlite":
        schema = "main"
    else:
        schema = "elsewhere"
        clients.run(database, f"create schema {schema}")
    nbsql.load(PLANS, f"{schema}.plans", db=database)
    model.predict(f"{schema}.plans", view=f"{schema}.followed")
    nbsql.train(f"{schema}.plans", "label", db=database, replace=True, priors="uniform")
    model.predict(f"{schema}.plans", into=f"{schema}.scored")
    for made in ("followed", "scored"):
        assert column(database, f"select max(p_yes) from {schema}.{made}") == pytest.approx(
            [75 / 107]
        )


def test_a_view_of_a_live_model_follows_the_training_table(duckdb_db):
    nbsql.load(PLANS, "plans", db=duckdb_db)
    model = nbsql.train("plans", "label", db=duckdb_db, live=True)
    model.predict(query="select 'm' as plan, 'web' as channel", view="scores")
    clients.run(duckdb_db, "insert into plans values (null, 'web', 'yes')")
    assert column(duckdb_db, "select p_yes from scores") == pytest.approx([45 / 61])


def test_a_view_replaces_only_a_view_and_only_if_asked(sqlite_db):
    nbsql.load(PLANS, "plans", db=sqlite_db)
    nbsql.load(PLANS, "other", db=sqlite_db)
    model = nbsql.train(PLANS, "label", db=sqlite_db)
    model.predict("plans", view="scores")
    for source, options, message in [
        ("plans", {"view": "scores"}, "--replace"),
        ("plans", {"view": "other", "replace": True}, "is a table"),
        ("plans", {"view": "model_priors", "replace": True}, "part of a model"),
        ("plans", {"view": "v", "into": "t"}, "one place"),
        (PLANS, {"view": "v"}, "follows a table"),
    ]:
        with pytest.raises(nbsql.Error, match=message):
            model.predict(source, **options)
    model.predict("plans", view="scores", replace=True, keep=[], top=1)
    model.tune(alpha=2)
    found = clients.run(sqlite_db, "select * from scores")
    assert list(found) == ["prediction", "probability", "top_1", "top_1_probability"]


def test_a_copy_is_exact_there_and_back(database, tmp_path):
    def contents(db, name):
        with connect(db, write=False) as engine:
            stored = store.fetch(engine, name)
            return stored.spec, stored.rows, set(engine.rows(f"select * from {name}_counts"))

    home = str(tmp_path / "home.duckdb")
    there = reference("textbook").copy(database)
    assert there.copy(home, name="back").name == "back"
    original = contents(examples.duck(), "textbook")
    assert contents(database, "textbook") == contents(home, "back") == original


def test_the_commands(duckdb_db, sqlite_db, capfd):
    nbsql.train(PLANS, "label", db=duckdb_db)
    copy = ["copy", "--db", duckdb_db, "--to"]
    assert [cli.run([*copy, sqlite_db, *more]) for more in ([], [], ["--replace"])] == [0, 3, 0]
    assert cli.run([*copy, duckdb_db, "--name", "twin"]) == 0
    assert [each["name"] for each in nbsql.list(duckdb_db)] == ["model", "twin"]
    nbsql.load(PLANS, "plans", db=sqlite_db)
    assert cli.run(["predict", "plans", "--db", sqlite_db, "--view", "scores"]) == 0
    assert "made the view scores" in capfd.readouterr().err
    assert column(sqlite_db, "select max(p_yes) from scores") == pytest.approx([25 / 41])
