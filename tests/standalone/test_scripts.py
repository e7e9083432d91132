"""SQL alone gives what the command line gives, or an error that names the cause."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import nbsql
from nbsql.compiler import standalone
from nbsql.dialects import named
from tests.model.examples import DATA
from tests.standalone.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def untidy(size=400, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=size)
    words = ["Café", "cancel", "now", "THANKS", "नमस्ते", "it's"]
    rows = pd.DataFrame(
        {
            "id": range(size),
            "plan": np.array([" Red", "red", "BLUE", "1.0", ""])[(y + random.poisson(1, size)) % 5],
            "flag": random.random(size) < 0.3 + 0.2 * y,
            "bell": random.normal(y, 1).astype("float32"),
            "skewed": random.lognormal(y, 2),
            "wild": np.r_[9_999_999_999, random.normal(y[1:], 1)],
            "flat": np.where(y == 0, 5, random.normal(5, 1, size).round(1)),
            "written": random.poisson(20 + 5 * y).astype(str),
            "note": [
                " ".join(random.choice(words[k : k + 4], 3)) + f"! {n}" for n, k in enumerate(y)
            ],
            "y": np.array(["a b", "Ünï", "c'd"])[y],
        }
    )
    for name in ("plan", "bell", "note", "y"):
        rows.loc[random.random(size) < 0.05, name] = None
    rows.loc[3:9, "written"], rows.loc[10, "skewed"] = "NA", np.inf
    return rows


def assert_scores(found, expected):
    assert list(found.prediction) == list(expected.prediction)
    for name in ["probability", *expected.filter(regex="^p_")]:
        np.testing.assert_allclose(found[name], expected[name], rtol=0, atol=1e-9, err_msg=name)


@pytest.mark.parametrize("dialect", standalone.DIALECTS)
def test_the_committed_script_is_current(dialect):
    written = (ROOT / f"sql/standalone/{dialect}.sql").read_text(encoding="utf-8")
    assert written == standalone.script(named(dialect)), "run make standalone"


def test_the_weather(client):
    client.load(DATA / "jogar.csv", "jogar")
    client.load(
        {"Tempo": "SOL", "temperatura": "quente", "humidade": "normal", "vento": "sim"}, "day"
    )
    client.train("jogar", "Jogar")
    assert client.predict("day")["p_não"][0] == pytest.approx(0.5404198, abs=1e-7)
    assert dict(client.call("priors", "m")[["class", "n"]].to_numpy()) == {"não": 5, "sim": 9}
    sunny = client.call("likelihoods", "m").set_index(["value", "class"]).probability
    assert sunny["sol", "não"] == 4 / 8


@pytest.mark.parametrize(("name", "target"), [("car", "class"), ("penguins", "species")])
def test_the_sample_tables_score_as_on_the_command_line(client, name, target):
    client.load(DATA / f"{name}.csv", "rows_")
    client.train("rows_", target)
    expected = nbsql.train("rows_", target, db=client.db).predict("rows_")
    assert_scores(client.predict("rows_"), expected)


@pytest.mark.parametrize("size", [400, 6000])
def test_every_kind_of_feature_agrees_and_can_be_adopted(client, size):
    client.load(untidy(size), "known")
    new = untidy(200, seed=1).replace({"plan": {"BLUE": "green"}})
    client.load(new.assign(flag=new.flag.map({True: "yes", False: "No"})), "fresh")
    client.train("known", "y", alpha=0.5)
    assert client.roles() == {
        **dict.fromkeys(["bell", "skewed", "wild", "flat", "written"], "number"),
        "id": "ignored",
        "plan": "category",
        "flag": "category",
        "note": "text",
        "y": "target",
    }
    model = nbsql.train("known", "y", db=client.db, alpha=0.5)
    expected = model.predict("fresh")
    assert_scores(client.predict("fresh"), expected)

    by = ["row", "class", "feature", "value"]
    terms = (client.call("explain", "m", "fresh"), model.explain("fresh"))
    pd.testing.assert_frame_equal(
        *(each.sort_values(by, ignore_index=True) for each in terms), check_dtype=False, rtol=1e-9
    )
    [figures], wanted = (
        client.call("evaluate", "m", "fresh").to_dict("records"),
        model.evaluate("fresh"),
    )
    assert figures == pytest.approx({name: getattr(wanted, name) for name in figures}, rel=1e-9)

    adopted = nbsql.adopt("m", db=client.db, name="adopted")
    assert_scores(adopted.predict("fresh"), expected)
    for each in (adopted, model):
        each.update(untidy(100, seed=2))
    assert_scores(adopted.predict("fresh"), model.predict("fresh"))


def test_figures_of_two_classes_are_scikit_learns(client):
    rows = untidy().dropna().assign(y=lambda frame: (frame.y == "a b").astype(int))
    client.load(rows[["plan", "bell", "y"]], "known")
    client.train("known", "y")
    scores, [found] = client.predict("known"), client.call("evaluate", "m", "known").itertuples()
    said = scores.prediction.astype(int)
    assert found[1:] == pytest.approx(
        (
            len(rows),
            metrics.accuracy_score(scores.y, said),
            1 - scores.y.mean(),
            metrics.log_loss(scores.y, scores.p_1),
            metrics.roc_auc_score(scores.y, scores.p_1),
            metrics.f1_score(scores.y, said, average="macro"),
        )
    )


def test_keys_and_dates_are_left_out_unless_they_are_named(client):
    days = pd.date_range("2024-01-01", periods=200)
    left_out = {
        "customerId": np.arange(200) * 977,
        "ticket": 5000 + np.arange(200),
        "token": [f"x{n * 7919:x}" for n in range(200)],
        "typed": days,
        "iso": days.strftime("%Y-%m-%d %H:%M"),
        "spelt": days.strftime("%d %b %Y"),
        "slashes": days.strftime("%m/%d/%y"),
        "created_at": 45292 + np.arange(200) // 3,
        "nothing": None,
    }
    kept = {"zip": 10001 + np.arange(200) % 7, "code": [f"0{n % 3}" for n in range(200)]}
    client.load(
        pd.DataFrame(left_out | kept | {"age": np.arange(200) % 60, "y": ["a", "b"] * 100}), "t"
    )
    client.train("t", "y")
    usual = dict.fromkeys(left_out, "ignored") | dict.fromkeys(kept, "category") | {"y": "target"}
    assert client.roles() == usual | {"age": "number"}
    client.train("t", "y", ignore=["ZIP"], category=["age"], number=["ticket"], text=["token"])
    asked = {"zip": "ignored", "age": "category", "ticket": "number", "token": "text"}
    assert client.roles() == usual | asked


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"source": "knwon"}, "knwon"),
        ({}, {"target": "why"}, "no column why"),
        ({}, {"ignore": ["bel"]}, "no column bel"),
        ({}, {"ignore": ["plan"], "category": ["plan"]}, "plan has two roles"),
        ({}, {"target": "id"}, "the target has 60 classes in 60 rows"),
        ({}, {"alpha": -1}, "alpha must be"),
        ({}, {"ignore": ["plan", "bell"]}, "no column is left"),
        ({"y": "a"}, {}, "the target has 1 classes"),
        ({"y": ["a", "b", "NA"] * 20}, {}, "the label NA may mean"),
        ({"bell": ["high", *map(str, np.arange(59) / 7)]}, {}, "not a plain number in bell: high"),
        ({"bell": [f"{n},5" for n in range(60)]}, {}, r"not a plain number in bell: \d+,5"),
        ({"bell": [f"${n}" for n in range(60)]}, {}, r"not a plain number in bell: \$"),
        ({"nbsql_class": "a"}, {}, "nbsql_class"),
    ],
)
def test_mistakes_in_training_are_named(client, change, options, message):
    client.load(untidy(60)[["id", "plan", "bell", "y"]].assign(**change), "known")
    with pytest.raises(client.error, match=message) as caught:
        client.train(**{"source": "known", "target": "y"} | options)
    assert len(str(caught.value).splitlines()) < 15


def test_mistakes_in_scoring_are_named(client):
    rows = untidy(60)[["id", "plan", "skewed", "y"]]
    client.load(rows, "known")
    client.train("known", "y")
    client.load(rows.astype({"skewed": str}), "fresh")
    assert_scores(client.predict("fresh"), client.predict("known"))
    client.load(rows[:0], "fresh")
    assert client.call("explain", "m", "fresh").empty
    for changed, message in [
        (rows.drop(columns="plan"), "no column plan"),
        (rows.assign(skewed="1,200"), "not a plain number in skewed: 1,200"),
        (rows.assign(probability=1), "probability"),
    ]:
        client.load(changed, "fresh")
        with pytest.raises(client.error, match=message):
            client.predict("fresh")
    for changed, message in [
        (rows.drop(columns="y"), "no column y"),
        (rows.assign(y="z"), "such as z"),
    ]:
        client.load(changed, "fresh")
        with pytest.raises(client.error, match=message):
            client.call("evaluate", "m", "fresh")
    nbsql.train("known", "y", db=client.db, name="other")
    for table in ("known", "other_counts"):
        with pytest.raises(client.error, match=f"{table} was not made by nbsql_train"):
            client.call("priors", table)
        with pytest.raises(nbsql.InputError, match="was not made by nbsql_train"):
            nbsql.adopt(table, db=client.db)


def test_names_stay_text_and_no_step_takes_a_tables_place(client):
    odd = [
        "a'); drop table counts; --",
        'b"$sql$ %s \\',
        "value",
        "source",
        "class",
        "x1",
        "target",
    ]
    rows = untidy(80).drop(columns="id").set_axis([*odd, "text", "feature"], axis=1)
    rows["feature"] = rows.feature.replace("a b", "%I $body$ '")
    client.load(rows, "counts")
    client.load(rows, "observations")
    client.train("counts", "feature", "priors", category=[odd[0]])
    expected = nbsql.train("counts", "feature", db=client.db).predict("counts")
    assert_scores(client.predict("observations", "priors"), expected)
    assert client.call("evaluate", "priors", "counts")["rows"][0] == rows.feature.count()
    assert len(client.call("likelihoods", "priors"))


def test_installing_again_keeps_the_models(client):
    client.load(DATA / "weather.csv", "days")
    client.train("days", "play")
    before = client.predict("days")
    nbsql.install(client.db)
    assert_scores(client.predict("days"), before)


def test_duckdbs_functions_read_files_and_need_no_writing(tmp_path):
    nbsql.install(file := tmp_path / "x.duckdb")
    penguins = DATA / "penguins.csv"
    with duckdb.connect(file) as writer:
        writer.execute(
            f"create table m as from nbsql_train('{penguins}', 'species', ignore := 'year')"
        )
    expected = nbsql.train(penguins, "species", ignore="year").predict(penguins)
    with duckdb.connect(file, read_only=True) as reader:
        scores = reader.sql(f"select probability from nbsql_predict('m', '{penguins}')").df()
        np.testing.assert_allclose(scores.probability, expected.probability, atol=1e-9)
        assert reader.sql(f"from nbsql_train('{penguins}', 'island')").fetchall()
        with pytest.raises(duckdb.Error, match="could misread this file"):
            reader.sql("from nbsql_train('rows.tsv', 'y')").fetchall()


def test_install_is_for_two_engines(sqlite_db):
    with pytest.raises(nbsql.UsageError, match="for DuckDB and PostgreSQL"):
        nbsql.install(sqlite_db)


@pytest.mark.all_engines
@pytest.mark.parametrize("client", ["postgresql"], indirect=True)
def test_a_view_of_scores_follows_its_model_and_replaces_nothing_else(client):
    rows = untidy()[["id", "plan", "bell", "y"]]
    client.load(rows, "known")
    client.load(rows[:100], "some_")
    client.train("some_", "y")
    client.run("call nbsql_predict('m', 'known', 'risks')")
    client.train("known", "y")
    assert_scores(client.run("table risks"), nbsql.train(rows, "y").predict(rows))
    client.train("known", "y", ignore=["plan"])
    with pytest.raises(client.error, match="call nbsql_predict again"):
        client.run("select probability from risks")
    client.run("call nbsql_predict('m', 'known', 'risks')")
    assert len(client.run("table risks")) == len(rows)
    with pytest.raises(client.error, match="some_ is there already"):
        client.run("call nbsql_predict('m', 'known', 'some_')")
    with pytest.raises(client.error, match="some_ was not made by nbsql_train"):
        client.train("known", "y", "some_")
    assert len(client.run("table some_")) == 100
