"""Any split and order of updates, merges and forgets equals training on the rows that result."""

import random

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import nbsql
from nbsql.model import store
from nbsql.model.fit.recounting import recount
from nbsql.model.options import source
from tests.update.tools import assert_same_counts, counts

pytestmark = pytest.mark.filterwarnings("ignore:.*(unseen in training|gives the label away)")

WORDS = ["cancel", "now", "thanks", "price", "café", "rare", "rarer"]
ROLES = {"category": ["plan", "region"], "number": ["fee", "stamp"]}
EVERY_KIND = ROLES | {"text": "note", "counts": ["calls", "visits"]}


def random_rows(chance, rows):
    def maybe(value):
        return value if chance.random() > 0.15 else None

    def row(label):
        plan = chance.choices("abcde", [8, 8, 4, 1, 1])[0]
        return {
            "label": label,
            "plan": maybe(chance.choice([plan, plan.upper()])),
            "region": maybe(chance.choice([plan, plan, "north"]) + (label == "yes") * "!"),
            "fee": maybe(chance.gauss(10 * len(label), 3)),
            "stamp": maybe(1e4 + chance.random()),
            "note": maybe(" ".join(chance.choices(WORDS, [9, 9, 9, 5, 3, 1, 1], k=3))),
            "calls": maybe(chance.randrange(3)),
            "visits": chance.randrange(2),
            "share": chance.choice([0.1, 0.7, 2.3]),
        }

    labels = ["yes", "no", *chance.choices(["yes", "no", "paused", "lost"], [9, 9, 2, 1], k=rows)]
    return pd.DataFrame(map(row, labels))


def check(db, seed, options):
    chance = random.Random(seed)
    rows = random_rows(chance, 70)
    # The first two rows always stay, so that there are two classes.
    shuffled = chance.sample(range(2, len(rows)), len(rows) - 2)
    held, free = [0, 1, *shuffled[:30]], shuffled[30:]
    model = nbsql.train(rows.loc[held], "label", db=db, **options)
    learnt = "parents" in options or isinstance(options.get("bins"), int)
    steps = ["update", "forget", "forget", "update" if learnt else "merge"]
    for step in chance.sample(steps, len(steps)):
        if step == "forget":
            moved = chance.sample(sorted(set(held) - {0, 1}), chance.randint(1, len(held) // 2))
            model.forget(rows.loc[moved])
            held, free = [each for each in held if each not in moved], free + moved
            continue
        moved, free = free[: (size := chance.randint(1, 20))], free[size:]
        if step == "update":
            model.update(rows.loc[moved])
        else:
            moved += [0, 1]
            nbsql.train(rows.loc[moved], "label", db=db, name="shard", **options)
            nbsql.merge(*chance.sample(["model", "shard"], 2), db=db, replace=True)
        held += moved

    if learnt:
        fresh = trained_alike(model, rows.loc[held])
    else:
        fresh = nbsql.train(rows.loc[held], "label", db=db, name="fresh", **options)
    assert_same_counts(counts(model), counts(fresh))
    found, expected = (each.predict(rows, keep=[]).filter(like="p_") for each in (model, fresh))
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-9)
    return model


def trained_alike(model, rows):
    """Bins and parents stay as they were first learnt, so these rows are counted by that spec."""
    with model._database.open(write=True) as engine:
        spec = store.fetch(engine, model.name).spec

        def work(source_engine, relation):
            with (
                recount(source_engine, spec, relation) as new,
                engine.borrow(source_engine, new.counts()) as found,
            ):
                store.commit(engine, "fresh", spec, f"select * from {found} as counts", "train")

        source(rows, {}).visit(engine, work)
    return nbsql.Model(model._database, "fresh")


def test_on_every_engine(database):
    check(database, 0, EVERY_KIND | {"weight": "share"})


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (1, EVERY_KIND | {"text_model": "bernoulli", "missing": "level"}),
        (2, EVERY_KIND | {"text_model": "complement", "ngrams": 2, "exact_values": True}),
        (3, ROLES | {"ignore": ["note", "calls"], "bins": 3, "weight": "share"}),
        (5, EVERY_KIND | {"bins": "none", "weight": "share"}),
        (4, ROLES | {"ignore": ["note", "calls"], "parents": 2}),
    ],
)
def test_with_other_options(sqlite_db, seed, options):
    model = check(sqlite_db, seed, options)
    if "parents" in options:
        assert any(parent for _, _, parent, *_ in counts(model))


def test_an_updated_gaussian_equals_a_refit_by_scikit_learn(connection):
    values = np.random.default_rng(0).normal(5, 2, (60, 1))
    rows = pd.DataFrame({"x": values[:, 0], "y": np.arange(60) % 3})
    model = nbsql.train(rows[:10], "y", db=connection)
    model.update(rows[10:])
    model.forget(rows[5:25])
    left = rows.drop(range(5, 25))
    expected = GaussianNB().fit(left[["x"]], left["y"]).predict_proba(rows[["x"]])
    np.testing.assert_allclose(model.predict(rows).filter(like="p_"), expected, atol=1e-9)
