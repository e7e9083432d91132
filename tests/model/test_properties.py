"""What must hold of any model, on random tables with gaps in them."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

import nbsql
from tests.model.examples import probabilities

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

ROLES = {"category": ["colour", "size"], "number": "x", "text": "note", "counts": ["k1", "k2"]}
CELLS = {
    "colour": st.sampled_from(["red", "Red ", "blue", "it's", None]),
    "size": st.sampled_from(["1", "1.0", "2", "big", None]),
    "x": st.none() | st.integers(-40, 40).map(lambda n: n / 4),
    "note": st.none() | st.lists(st.sampled_from(["a", "b", "Ç", "?"]), max_size=4).map(" ".join),
    "k1": st.none() | st.integers(0, 3),
    "k2": st.integers(0, 3),
}
ROW = st.fixed_dictionaries(CELLS | {"label": st.sampled_from("pqr")})
TABLES = (
    st.lists(ROW, min_size=4, max_size=14)
    .filter(lambda rows: len({row["label"] for row in rows}) > 1)
    .map(lambda rows: pd.DataFrame(rows).astype({"x": float, "k1": float}))
)
SETTINGS = st.one_of(
    st.fixed_dictionaries({"alpha": st.just(0), "missing": st.sampled_from(["skip", "level"])}),
    st.fixed_dictionaries(
        {
            "alpha": st.sampled_from([0.5, 1]),
            "text_model": st.sampled_from(["multinomial", "bernoulli", "complement"]),
            "ngrams": st.sampled_from([1, 2]),
            "ddof": st.sampled_from([0, 1]),
        }
    ),
)
few = settings(max_examples=8)


def train(rows, **options):
    return nbsql.train(rows, "label", var_smoothing=1e-3, **ROLES, **options)


def same(first, second):
    np.testing.assert_allclose(probabilities(first), probabilities(second), rtol=0, atol=1e-9)
    assert first.prediction.tolist() == second.prediction.tolist()


@few
@given(TABLES, TABLES, SETTINGS.filter(lambda options: options["alpha"]))
def test_explanations_sum_to_the_score(known, new, options):
    model = train(known, **options)
    scores = model.explain(new).pivot_table("log_likelihood", "row", "class", aggfunc="sum")
    assert scores.index.tolist() == list(range(1, len(new) + 1))
    np.testing.assert_allclose(
        softmax(scores, axis=1), probabilities(model.predict(new)), atol=1e-9
    )


@few
@given(TABLES, TABLES, SETTINGS, st.randoms())
def test_order_and_units_do_not_matter(known, new, options, random):
    rows = random.sample(range(len(known)), len(known))
    columns = random.sample(list(known), len(known.columns))
    changed = known.iloc[rows][columns].assign(x=lambda frame: frame.x * 1e6)
    same(
        train(changed, **options).predict(new[columns].assign(x=new.x * 1e6)),
        train(known, **options).predict(new),
    )


@few
@given(TABLES, TABLES, SETTINGS, st.data())
def test_a_weight_is_a_repeated_row(known, new, options, data):
    times = data.draw(st.lists(st.integers(1, 3), min_size=len(known), max_size=len(known)))
    unheard = new.assign(w=0, colour="green", label="s")
    weighted = pd.concat([known.assign(w=times), unheard])
    same(
        train(weighted, weight="w", **options).predict(new),
        train(known.loc[known.index.repeat(times)], **options).predict(new),
    )


def test_rows_stay_in_order_through_joins_on_many_threads():
    random = np.random.default_rng(0)
    codes = random.integers(1500, size=300_000)
    rows = pd.DataFrame({"id": range(len(codes)), "code": codes, "label": codes % 2})
    client = duckdb.connect()
    client.register("frame", rows)
    client.execute("create table coded as from frame")
    model = nbsql.train("coded", "label", db=client, category="code")
    for scores in (model.predict("coded"), client.sql("from model_predict('coded')").df()):
        assert scores.id.tolist() == rows.id.tolist()
        assert scores.prediction.tolist() == rows.label.tolist()
