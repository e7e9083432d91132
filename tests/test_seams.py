"""A derived input is one file of sql/, and a learner gives weights. The rest needs no change."""

from dataclasses import replace

import duckdb
import jinja2
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import nbsql
from nbsql.compiler import templates
from nbsql.core import learners
from nbsql.core.spec import Feature, Input
from nbsql.engines import connect
from nbsql.model import store
from nbsql.model.schema.inference import SchemaInference
from tests.model.examples import probabilities

FILES = {
    "transforms/initial.sql": "substr({{ cell }}, 1, 1)",
    "transforms/length.sql": "length({{ cell }})",
    "points/weights.sql": """
        select feature, value_key as match_key, value as spelling, 2 as levels, value, class_key,
            {{ cast("tally", "float") }} / 10 as log_likelihood,
            null as numerator, null as denominator
        from {{ ref("counts") }} as counts where kind = 'category'""",
}


@pytest.fixture(autouse=True)
def _more_files(monkeypatch):
    environment = templates._environment()
    loader = jinja2.ChoiceLoader([jinja2.DictLoader(FILES), environment.loader])
    monkeypatch.setattr(environment, "loader", loader)


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    y = random.integers(2, size=80)
    initials = np.where(random.random(80) < 0.3 + 0.4 * y, "a", "b")
    names = [each + "x" * random.poisson(3 + 2 * k) for each, k in zip(initials, y, strict=True)]
    return pd.DataFrame({"name": names, "shade": random.choice(["red", "blue"], 80), "y": y})


def every_way(model, client, rows):
    """Probabilities from predict, the macro, an export and explain."""
    client.register("frame", rows)
    client.execute("create table new_rows as from frame")
    scores = [model.predict(rows), client.sql("from model_predict('new_rows')").df()]
    scores.append(client.sql(model.export(dialect="duckdb", table="new_rows")).df())
    assert all(list(each)[: rows.shape[1] + 1] == [*rows, "prediction"] for each in scores)
    terms = model.explain(rows).pivot_table("log_likelihood", "row", "class", aggfunc="sum")
    return [*map(probabilities, scores), softmax(terms, axis=1)]


def test_derived_inputs_are_ordinary_categories_and_numbers(rows, monkeypatch):
    by_hand = rows.assign(initial=rows.name.str[0], length=rows.name.str.len())
    expected = nbsql.train(by_hand, "y", ignore="name", bins="none").predict(by_hand)

    inputs = (
        Input("initial(name)", "category", source="name", transform="initial"),
        Input("length(name)", "number", source="name", transform="length"),
    )
    kinds = zip(inputs, ("category", "gaussian"), strict=True)
    features = tuple(Feature(each.name, kind, (each.name,)) for each, kind in kinds)
    plain = SchemaInference.spec.fget

    def with_derived(inference):
        spec = plain(inference)
        return replace(spec, inputs=spec.inputs + inputs, features=spec.features + features)

    monkeypatch.setattr(SchemaInference, "spec", property(with_derived))
    client = duckdb.connect()
    model = nbsql.train(rows[:50], "y", ignore="name", db=client)
    model.update(rows[50:])
    assert client.sql("select format_version from nbsql_models").fetchall() == [(3,)]
    for found in every_way(model, client, rows):
        np.testing.assert_allclose(found, probabilities(expected), rtol=0, atol=1e-12)


def test_a_learner_gives_weights_and_says_whether_they_add_up(rows, monkeypatch):
    points = learners.Learner("Points", {"category/weights": "points/weights"}, additive=False)
    monkeypatch.setitem(learners.LEARNERS, "points", points)
    client = duckdb.connect()
    model = nbsql.train(rows, "y", ignore="name", db=client)
    nbsql.train(rows[:30], "y", ignore="name", db=client, name="other")
    with connect(client, write=True) as engine, engine.transaction():
        stored = store.fetch(engine, "model")
        store.revise(engine, stored, replace(stored.spec, learner="points"), "train")

    weights = pd.crosstab(rows.shade, rows.y).loc[rows.shade] / 10
    expected = softmax(weights + np.log(rows.y.value_counts().sort_index()), axis=1)
    for found in every_way(model, client, rows):
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
    for change in (
        lambda: model.update(rows[:5]),
        lambda: model.forget(rows[:5]),
        lambda: nbsql.merge("other", "model", db=client, name="both"),
    ):
        with pytest.raises(nbsql.InputError, match="fitted to all its rows at once"):
            change()
