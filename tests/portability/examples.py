"""Rows with everything that engines disagree about, and DuckDB's answers for them."""

import functools
import math
import random
import warnings

import duckdb
import pandas as pd
import pytest

import nbsql

PLAN = 'order "x" `1`'
CITY = "Città ${x} %s :y"
TARGET = "la'bel"
LABELS = ["d'Or:1%", "não", "nao", "a\\b {{ x }}"]
PLANS = [
    "d'Or:1%",
    "a\\b\\",
    "${x}",
    "{{ 1 }}{% if %}{# #}",
    'say "so"',
    "two\r\nlines",
    "-- \r\u2028.",
    "?",
]
CITIES = ["São Paulo", "Sao Paulo", "ΟΔΟΣ", "Straße", "数据库", "😀", "😁"]
WORDS = ["cancel", "café", "cafe", "नमस्ते", "ПРИВЕТ", "it's", "now", "thanks", "42", "İz", "a_b"]
ROLES = {"category": ["code", "flag", "agreed"], "counts": ["hits", "misses"], "text": "body"}
WORDLESS = {"category": ROLES["category"], "counts": ROLES["counts"], "ignore": ["id", "w", "body"]}

MODELS = {
    "textbook": ROLES | {"ignore": ["id", "w"]},
    "binned": {"ignore": ["id", "body", "hits", "misses"], "weight": "w", "category": "code"},
    "unsmoothed": {
        "category": ROLES["category"],
        "ignore": ["id", "body", "hits", "misses"],
        "weight": "w",
        "alpha": 0,
        "missing": "level",
        "na": "?",
        "ddof": 1,
    },
    "exact": WORDLESS | {"exact_values": True, "priors": "uniform", "text_model": "bernoulli"},
    "bernoulli": ROLES
    | {"ignore": ["id", "w"], "text_model": "bernoulli", "ngrams": 2, "stop_words": ["Now"]},
    "complement": ROLES
    | {"ignore": ["id", "w"], "text_model": "complement", "char_ngrams": 3, "min_count": 2},
    "parents": WORDLESS | {"bins": 3, "parents": 2},
    "scorecard": ROLES | {"ignore": "id", "weight": "w", "scorecard": True, "pairs": 3, "bins": 20},
}
#: Decision rules, by the model that has each.
RULES = {
    "textbook": {"min_probability": 0.6},
    "exact": {"costs": {("não", "nao"): 9}},
    "parents": {"positive": "não", "threshold": 0.1},
}

quietly = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def rows(count, seed):
    chance = random.Random(seed)

    def pick(values, lean):
        if chance.random() < 0.1:
            return None
        return values[lean % len(values)] if chance.random() < 0.3 else chance.choice(values)

    def row(number):
        lean = number % len(LABELS)
        city = pick(CITIES, lean)
        return {
            "id": number,
            PLAN: pick(PLANS, lean),
            CITY: city and chance.choice([city, city, city, f" {city.upper()}\t", city.lower()]),
            "code": pick([1.0, 2.0, 2.5, 12345678.0], lean),
            "flag": pick([True, False], lean),
            "agreed": pick(["yes", "no"], lean),
            "source": pick([chance.gauss(lean, 2)], 0),
            "seen at": 1.7e9 + round(chance.gauss(lean, 3) * 4096) / 4,
            "hits": chance.randrange(lean + 2),
            "misses": pick([0, 1, 4], lean),
            "body": pick([", ".join(pick(WORDS, lean) or "" for _ in range(4))], 0),
            "w": chance.choice([0.5, 1.0, 3.0]),
            # By default the first gets bins, and the second gets one beside its bell curves.
            "income": round(math.exp(2 * math.sin(number**2) ** 3 * (lean + 2)), 2),
            "depth": -999.0 if number % 40 == 11 else lean + math.sin(number) + math.cos(number**2),
            TARGET: LABELS[lean],
        }

    frame = pd.DataFrame(map(row, range(count)))
    return frame.astype({"flag": "boolean", "misses": "Int64"})


def labelled():
    return rows(160, 1)


def crossed():
    """Labels that only pairs of columns can tell."""
    frame = labelled()
    first = frame[PLAN].isin(PLANS[:4]) ^ (frame["agreed"] == "yes")
    return frame.assign(**{TARGET: [LABELS[each] for each in first + 2 * (frame["depth"] > 1.5)]})


def new():
    """Unseen values, outliers, a row twice, a row of nothing, and columns of another type."""
    frame = rows(24, 2)
    frame.loc[0, [PLAN, "code", "body"]] = ["unseen", 7.0, "zzz CAFE\u0301"]
    frame.loc[1, CITY] = "SA\u0303O PAULO"
    frame.loc[2:6, "source"] = [1e90, -1e12, 1e-300, math.inf, 1e200]
    frame.loc[7, "body"] = "now thanks " * 300
    frame.iloc[8, 1:] = frame.iloc[9, 1:]
    frame["hits"] = frame["hits"].astype("Int64")
    frame.iloc[10, 1:-1] = None
    frame["agreed"] = frame["agreed"].map({"yes": True, "no": False}).astype("boolean")
    return frame


def wide(count=231):
    """200 features and 77 classes."""
    chance = random.Random(3)
    labels = [number % 77 for number in range(count)]
    columns = {"id": range(count), "y": labels}
    for number in range(100):
        columns[f"c{number}"] = [chance.choice(["a", "b", "ab"[y % 2]]) for y in labels]
        columns[f"x{number}"] = [chance.gauss(y % 5, 1) for y in labels]
    return pd.DataFrame(columns)


WIDE = {"ignore": "id", "var_smoothing": 30}


def load(db):
    nbsql.load(labelled(), "labelled", db=db)
    nbsql.load(new(), "fresh", db=db)
    return db


def train(db, name):
    if name == "scorecard":
        nbsql.load(crossed(), "crossed", db=db)
        # Folds follow the rows' order, and Spark reads a table's largest file first.
        in_order = "select * from crossed order by id"
        model = nbsql.train(query=in_order, target=TARGET, db=db, name=name, **MODELS[name])
        assert model.show(brief=True).kind.endswith("and 3 pairs")
        return model
    model = nbsql.train("labelled", TARGET, db=db, name=name, **MODELS[name])
    if name in RULES:
        model.tune(**RULES[name])
    return model


@functools.cache
def duck():
    db = load(duckdb.connect())
    nbsql.load(wide(), "wide", db=db)
    nbsql.load(wide().head(5).assign(x0=2.0, c0="b"), "wide_fresh", db=db)
    return db


@functools.cache
def reference(name):
    """The model on DuckDB. Tests must not change it."""
    with warnings.catch_warnings(action="ignore", category=nbsql.DataWarning):
        if name == "wide":
            return nbsql.train("wide", "y", db=duck(), name=name, **WIDE)
        return train(duck(), name)


@functools.cache
def expected(name):
    with warnings.catch_warnings(action="ignore", category=nbsql.DataWarning):
        return reference(name).predict("wide_fresh" if name == "wide" else "fresh", keep="id")


def agree(found, wanted, by="id"):
    """Two frames hold the same rows to 1e-9, in whatever order."""
    assert list(found.columns) == list(wanted.columns)
    found, wanted = (frame.sort_values(by).astype(object) for frame in (found, wanted))
    same(*(frame.where(frame.notna(), None).to_dict("records") for frame in (found, wanted)))


def same(found, wanted, path=()):
    """Nested values are equal, and the floats among them within 1e-9."""
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), path
        for key in wanted:
            same(found[key], wanted[key], (*path, key))
    elif isinstance(wanted, list | tuple):
        assert len(found) == len(wanted), path
        for place, pair in enumerate(zip(found, wanted, strict=True)):
            same(*pair, (*path, place))
    elif isinstance(wanted, float):
        assert found == pytest.approx(wanted, rel=1e-9, abs=1e-9), path
    elif found != wanted and str(path[-1]).startswith(("value", "reason")):
        # Each engine has its own way to write a double.
        (name, _, number), (other, _, known) = (each.rpartition(" = ") for each in (found, wanted))
        same((name, float(number)), (other, float(known)), path)
    else:
        assert found == wanted, path
