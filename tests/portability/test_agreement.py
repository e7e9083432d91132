"""Every kind of feature and every command, on each engine, against DuckDB."""

from dataclasses import asdict

import pytest

import nbsql
from tests.portability import clients, examples
from tests.portability.examples import MODELS, TARGET, agree, duck, expected, reference, same

pytestmark = examples.quietly

EXTRAS = {"keep": "id", "top": 2, "reasons": 2, "log_odds": True}
#: Outliers' scores are too large for their differences to be exact.
ORDINARY = "select * from fresh where id not between 2 and 3"
VIEWS = {"priors": "class", "likelihoods": ["feature", "value", "class"]}
VIEWS["gaussians"] = ["feature", "class"]


@pytest.fixture(
    params=[
        "sqlite",
        *(pytest.param(n, marks=pytest.mark.all_engines) for n in ("postgresql", "spark")),
    ]
)
def engine_name(request):
    return request.param


@pytest.mark.parametrize("name", MODELS)
def test_training_and_scoring(database, name):
    model = examples.train(examples.load(database), name)
    agree(model.predict("fresh", keep="id"), expected(name))
    by = ["class", "feature", "value"]
    one = {"query": "select * from fresh where id = 0"}
    agree(model.explain(**one), reference(name).explain(**one), by)
    if name == "scorecard":
        agree(*(each.predict(**one, keep="id", reasons=3) for each in (model, reference(name))))
        same(*([asdict(e) for e in each.show().effects] for each in (model, reference(name))))


def test_every_other_command(database):
    model, other = examples.train(examples.load(database), "textbook"), reference("textbook")
    for view, by in VIEWS.items():
        select = f"select * from textbook_{view}"
        agree(clients.run(database, select), clients.run(duck(), select), by)
    same(asdict(model.show()) | {"trained_at": 0}, asdict(other.show()) | {"trained_at": 0}, ())

    agree(model.predict(query=ORDINARY, **EXTRAS), other.predict(query=ORDINARY, **EXTRAS))
    agree(model.predict(examples.new(), keep="id"), expected("textbook"))
    assert model.predict("fresh", into="scores", keep="id").rows == 24
    agree(clients.run(database, "select * from scores"), expected("textbook"))
    same(model.evaluate("labelled").to_json(), other.evaluate("labelled").to_json())

    assert [(each["name"], each["rows"]) for each in nbsql.list(database)] == [("textbook", 160)]
    model.drop()
    assert nbsql.list(database) == []
    assert len(clients.run(database, "select * from scores")) == 24


def test_updating_and_forgetting(database):
    examples.load(database)
    first, rest = (f"select * from labelled where id {side} 100" for side in ("<", ">="))
    options = MODELS["bernoulli"]
    model = nbsql.train(query=first, target=TARGET, db=database, **options)
    model.update(query=rest)
    agree(model.predict(examples.new(), keep="id"), expected("bernoulli"))
    model.forget(query=rest)
    before = nbsql.train(examples.labelled().head(100), TARGET, **options)
    agree(*(each.predict(examples.labelled(), keep="id") for each in (model, before)))


def test_validating(database):
    options = MODELS["unsmoothed"] | {"alpha": 1, "folds": 2}
    # Folds follow the rows' order, and Spark reads a table's largest file first.
    in_order = "select * from labelled order by id"
    found = nbsql.validate(query=in_order, target=TARGET, db=examples.load(database), **options)
    same(found.to_json(), nbsql.validate("labelled", TARGET, db=duck(), **options).to_json())


@pytest.mark.all_engines
def test_choosing_a_model(database):
    options = examples.WORDLESS | {"auto": True, "bins": "auto"}
    model = nbsql.train("labelled", TARGET, db=examples.load(database), **options)
    other = nbsql.train(examples.labelled(), TARGET, **options)
    agree(*(each.predict(examples.new(), keep="id") for each in (model, other)))


@pytest.mark.all_engines
def test_200_features_and_77_classes(database):
    nbsql.load(examples.wide(), "wide", db=database)
    nbsql.load(examples.wide().head(5).assign(x0=2.0, c0="b"), "wide_fresh", db=database)
    model = nbsql.train("wide", "y", db=database, **examples.WIDE)
    assert len(model.show(brief=True).columns) >= 200
    agree(model.predict("wide_fresh", keep="id"), expected("wide"))
