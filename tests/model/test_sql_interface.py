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
