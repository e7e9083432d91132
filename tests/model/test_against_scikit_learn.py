"""Every kind of feature gives scikit-learn's probabilities."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import OrdinalEncoder

import nbsql
from tests.model.examples import DATA, probabilities

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

TEXT_MODELS = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB, "complement": ComplementNB}
WORDS = ["café", "नमस्ते", "refund", "the", "card", "late", "x1", "7", "привет", "of", "fee", "pin"]
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def same(scores, expected):
    np.testing.assert_allclose(probabilities(scores), expected, rtol=0, atol=1e-9)


@pytest.fixture(scope="module")
def cars():
    return pd.read_csv(DATA / "car.csv", dtype=str)


@pytest.fixture(scope="module")
def penguins():
    return pd.read_csv(DATA / "penguins.csv").dropna()


def tickets(seed, rows=90):
    random = np.random.default_rng(seed)
    label = random.integers(3, size=rows)
    tastes = np.random.default_rng(0).dirichlet(np.ones(len(WORDS)), size=3)

    def texts():
        return [" ".join(random.choice(WORDS, random.integers(1, 9), p=tastes[k])) for k in label]

    return pd.DataFrame(
        {
            "title": texts(),
            "body": texts(),
            "product": [random.choice(list("abc"), p=np.roll([0.5, 0.3, 0.2], k)) for k in label],
            "amount": random.normal(label, 2),
            "weight": random.uniform(0.1, 3, rows),
            "label": label,
        }
    )


@pytest.mark.parametrize("alpha", [1, 0.25])
def test_categories(cars, alpha):
    codes = OrdinalEncoder().fit_transform(cars.drop(columns="class"))
    peer = CategoricalNB(alpha=alpha).fit(codes, cars["class"])
    scores = nbsql.train(DATA / "car.csv", "class", alpha=alpha).predict(DATA / "car.csv")
    same(scores, peer.predict_proba(codes))
    assert scores.prediction.tolist() == peer.predict(codes).tolist()


def test_many_classes_levels_and_features():
    random = np.random.default_rng(0)
    codes = np.column_stack([np.arange(600) % 150, random.integers(2, size=(600, 70))])
    labels = random.integers(40, size=600)
    rows = pd.DataFrame(codes).add_prefix("c")
    model = nbsql.train(rows.assign(label=labels), "label", category=list(rows))
    same(model.predict(rows), CategoricalNB().fit(codes, labels).predict_proba(codes))


def test_features_too_many_to_count_in_one_scan():
    random = np.random.default_rng(0)
    codes = np.vstack([np.tile(np.arange(40), (130, 1)).T, random.integers(40, size=(400, 130))])
    labels = random.integers(2, size=len(codes))
    rows = pd.DataFrame(codes).add_prefix("c")
    model = nbsql.train(rows.assign(label=labels), "label", category=list(rows))
    same(model.predict(rows), CategoricalNB().fit(codes, labels).predict_proba(codes))


@pytest.mark.parametrize("weighted", [False, True])
def test_numbers(penguins, weighted):
    weights = np.random.default_rng(0).uniform(0.1, 3, len(penguins)) if weighted else None
    peer = GaussianNB(var_smoothing=0).fit(penguins[MEASURES], penguins.species, weights)
    rows = penguins[[*MEASURES, "species"]].assign(**{"w": weights} if weighted else {})
    model = nbsql.train(rows, "species", var_smoothing=0, weight="w" if weighted else None)
    same(model.predict(penguins), peer.predict_proba(penguins[MEASURES]))


@pytest.mark.parametrize("text_model", TEXT_MODELS)
@pytest.mark.parametrize(
    ("options", "peer_options"),
    [
        ({}, {}),
        ({"ngrams": 3}, {"ngram_range": (1, 3)}),
        (
            {"ngrams": 2, "stop_words": ["The", "of"]},
            {"ngram_range": (1, 2), "stop_words": ["the", "of"]},
        ),
    ],
    ids=["words", "runs", "stop words"],
)
def test_text(text_model, options, peer_options):
    known, new = tickets(1), tickets(2)
    counter = CountVectorizer(token_pattern=r"\S+", **peer_options).fit(known.body)
    peer = TEXT_MODELS[text_model](alpha=0.3)
    peer.fit(counter.transform(known.body), known.label, sample_weight=known.weight)
    model = nbsql.train(
        known[["body", "weight", "label"]],
        "label",
        text="body",
        weight="weight",
        text_model=text_model,
        alpha=0.3,
        **options,
    )
    shouted = new.assign(body=new.body.str.upper().str.replace(" ", ", ") + "!")
    same(model.predict(shouted), peer.predict_proba(counter.transform(new.body)))


@pytest.mark.parametrize("text_model", TEXT_MODELS)
def test_runs_of_characters(text_model):
    def runs(text):
        padded = f" {text} "
        every = (padded[i : i + n] for n in (1, 2, 3) for i in range(len(padded) - n + 1))
        return [run for run in every if run != " "]

    known, new = tickets(1)[["body", "label"]], tickets(2)
    counter = CountVectorizer(analyzer=runs).fit(known.body)
    peer = TEXT_MODELS[text_model]().fit(counter.transform(known.body), known.label)
    model = nbsql.train(known, "label", text="body", char_ngrams=3, text_model=text_model)
    same(model.predict(new), peer.predict_proba(counter.transform(new.body)))


def test_min_count():
    known, new = tickets(1)[["body", "label"]], tickets(2)
    counter = CountVectorizer(token_pattern=r"\S+", ngram_range=(1, 2)).fit(known.body)
    counts = counter.transform(known.body).toarray()
    common = counts.sum(axis=0) >= 4
    assert 0 < common.sum() < len(common)
    peer = MultinomialNB().fit(counts[:, common], known.label)
    model = nbsql.train(known, "label", text="body", ngrams=2, min_count=4)
    same(model.predict(new), peer.predict_proba(counter.transform(new.body).toarray()[:, common]))


@pytest.mark.parametrize("text_model", TEXT_MODELS)
def test_count_columns(cars, text_model):
    names = list(cars.columns[:-1])
    codes = pd.DataFrame(OrdinalEncoder().fit_transform(cars[names]), columns=names).assign(never=0)
    peer = TEXT_MODELS[text_model]().fit(codes, cars["class"])
    rows = codes.assign(label=cars["class"])
    scores = nbsql.train(rows, "label", counts=list(codes), text_model=text_model).predict(rows)
    same(scores, peer.predict_proba(codes))
    if text_model == "multinomial":
        assert (scores.prediction == rows.label).mean() == pytest.approx(0.70, abs=0.01)


@pytest.mark.parametrize("text_model", TEXT_MODELS)
def test_a_mixed_model_is_the_sum_of_its_parts_with_the_prior_once(text_model):
    known, new = tickets(1).drop(columns="weight"), tickets(2)
    prior = np.log(known.label.value_counts(normalize=True).sort_index().to_numpy())

    def evidence(peer, encode):
        scores = peer.fit(encode(known), known.label).predict_joint_log_proba(encode(new))
        return scores if isinstance(peer, ComplementNB) else scores - prior

    total = prior + evidence(GaussianNB(var_smoothing=0), lambda rows: rows[["amount"]])
    total += evidence(CategoricalNB(), lambda rows: rows[["product"]].map("abc".index))
    for column in ("title", "body"):
        counter = CountVectorizer(token_pattern=r"\S+").fit(known[column])
        total += evidence(
            TEXT_MODELS[text_model](), lambda rows, c=counter, k=column: c.transform(rows[k])
        )
    model = nbsql.train(
        known, "label", text=["title", "body"], text_model=text_model, var_smoothing=0
    )
    same(model.predict(new), softmax(total, axis=1))
