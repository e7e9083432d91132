"""Views and macros, from a read-only client that knows nothing of nbsql."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql
from tests.model.examples import DATA, plans, probabilities

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("sql") / "models.duckdb"
    nbsql.train(plans(), "label", db=path, name="plans")
    nbsql.load(DATA / "penguins.csv", "penguins", db=path)
    nbsql.train("penguins", "species", db=path, name="birds")
    return path


@pytest.fixture
def client(path):
    with duckdb.connect(path, read_only=True) as client:
        yield client


@pytest.mark.parametrize(
    ("view", "columns"),
    [
        ("birds_priors", "class n probability log_probability"),
        ("birds_likelihoods", "feature value class n probability log_probability"),
        ("birds_gaussians", "feature class n mean variance"),
        ("birds_explain('penguins')", "row class feature value log_likelihood"),
        ("nbsql_models", "name format_version revision rows trained_at spec"),
    ],
)
def test_columns(client, view, columns):
    assert client.sql(f"from {view}").columns == columns.split()


def test_likelihoods_include_counts_of_0(client):
    rows = client.sql(
        "select value, class, n, probability from plans_likelihoods"
        " where feature = 'plan' order by all"
    )
    assert rows.fetchall() == [
        ("m", "no", 1, 2 / 5),
        ("m", "yes", 2, 3 / 4),
        ("y", "no", 2, 3 / 5),
        ("y", "yes", 0, 1 / 4),
    ]


def test_macros_give_what_python_gives(path):
    model = nbsql.load_model("birds", db=path)
    scores, terms = model.predict("penguins"), model.explain("penguins")
    with duckdb.connect(path, read_only=True) as client:
        from_sql = client.sql("from birds_predict('penguins')").df()
        pd.testing.assert_frame_equal(client.sql("from birds_explain('penguins')").df(), terms)
    assert list(from_sql) == list(scores)
    np.testing.assert_allclose(probabilities(from_sql), probabilities(scores), atol=1e-12)


def test_after_attach(path):
    client = duckdb.connect()
    client.execute(f"attach '{path}' as models (read_only); set search_path = 'memory,models'")
    client.execute("create table new as select 'm' as plan, 'web' as channel")
    assert client.execute("select p_yes from plans_predict('new')").fetchone() == pytest.approx(
        (25 / 41,)
    )


@pytest.mark.parametrize("name", ["source", "counts", "levels", "earlier", "placed", "evidence"])
def test_users_names_do_not_collide_with_the_macros_own(name):
    client = duckdb.connect()
    others = dict.fromkeys((name, "feature", "value", "class_key", "numerator", "term"), 7)
    rows = plans().assign(note="a b", x=[1.0, 2, 3, 5, 8], **others)
    client.register("frame", rows)
    client.execute(f"create table {name} as from frame")
    model = nbsql.train(name, "label", db=client, text="note", ignore=list(others))
    scores = client.sql(f"from model_predict('{name}')").df()
    assert list(scores) == [*rows, "prediction", "probability", "p_no", "p_yes"]
    assert scores.p_yes.tolist() == pytest.approx(model.predict(rows).p_yes.tolist())
    assert len(client.sql(f"from model_explain('{name}')")) == len(model.explain(rows))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("*, 1 as Prediction", "a result would clash with the column Prediction"),
        ("* replace ('lots' as body_mass_g)", "not a number in body_mass_g: lots"),
        ("* exclude (island)", "island"),
    ],
)
def test_a_macro_fails_rather_than_misreads(client, change, message):
    with pytest.raises(duckdb.Error, match=message):
        client.sql(f"with new as (select {change} from penguins) from birds_predict('new')").df()


def written(tmp_path, lines, name="it's.csv"):
    path = tmp_path / name
    path.write_text(lines.replace("|", "\n") + "\n", encoding="utf-8")
    return path, "'" + str(path).replace("'", "''") + "'"


LEVELS = "x,y|09:00,a|10:30,b|1.10,a|1.1,b|F,a|M,b|F,a|#1,b|007,a"
MASSES = "x,y|3750,a|3800.5,a|3.5,b|4,b"


@pytest.mark.parametrize("new", ["09:00|10:30", "1.10|1.1", "F|F", "F|#1|M", '007|"1.10"'])
def test_a_macro_reads_a_csv_file_as_predict_does(tmp_path, new):
    client = duckdb.connect()
    model = nbsql.train(written(tmp_path, LEVELS)[0], "y", db=client)
    path, name = written(tmp_path, "n, X|" + "|".join(f"1,{cell}" for cell in new.split("|")))
    scores = client.sql(f"from model_predict({name})").df()
    assert list(scores) == list(model.predict(path))
    np.testing.assert_allclose(probabilities(scores), probabilities(model.predict(path)))
    assert len(client.sql(f"from model_explain({name})")) == len(model.explain(path))


@pytest.mark.parametrize(
    ("known", "new", "file"),
    [
        (MASSES, "z;x|39,1;3.750", "new.csv"),
        (MASSES, '"z";"x"|"a,b";3.750', "NEW.CSV"),
        (MASSES, 'z,x|1,"39,1"', "new.csv"),
        (MASSES, "A title|z,x|1,2", "new.csv"),
        (MASSES, "z\tx|1\t3.750", "new.tsv"),
        (LEVELS, '{"x": "09:00"}', "new.jsonl"),
        ("x;y|3750;a|3,5;b", "z,x|1,3.750", "new.csv"),
    ],
)
def test_a_macro_says_to_load_a_file_that_it_could_misread(tmp_path, known, new, file):
    client = duckdb.connect()
    nbsql.train(written(tmp_path, known)[0], "y", db=client)
    with pytest.raises(duckdb.Error, match="nbsql load"):
        client.sql(f"from model_predict({written(tmp_path, new, file)[1]})").fetchall()


@pytest.mark.parametrize("query", ["from {}", "with t as (from read_csv({})) select x from t"])
@pytest.mark.parametrize(
    "new",
    [
        "z;x|39,1;3.750",
        "z,x|1,09:00",
        "z,x|1,1.10",
        "z,x|1,F",
        "z,x|" + "1,5|" * 30_000 + "1,10.6",
    ],
    ids=lambda new: new[-9:],
)
def test_a_query_says_to_load_a_file_that_it_would_misread(tmp_path, query, new):
    model = nbsql.train(written(tmp_path, LEVELS)[0], "y")
    with pytest.raises(nbsql.InputError, match=r"DuckDB would take .* 'x' .* load it"):
        model.predict(query=query.format(written(tmp_path, new)[1]))


def test_a_query_reads_a_file_whose_values_in_use_keep_their_meaning(tmp_path):
    model = nbsql.train(written(tmp_path, MASSES)[0], "y")
    _, name = written(tmp_path, "hour,paid,x|09:00,yes,3.750|10:00,no,4|11:00,yes,3700.50")
    assert list(model.predict(query=f"select x from {name} where paid").prediction) == ["b", "a"]
    assert len(model.predict(query=f"from read_csv({name}, all_varchar = true)")) == 3
