"""Seeded tables, and the same mathematics in NumPy and pandas, which share no code with nbsql."""

import warnings
from contextlib import nullcontext

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

import nbsql
from nbsql.engines import connect
from nbsql.model import store
from tests.plans import by_the_definition


def tangled(rows, seed=0, gaps=0.0):
    """Three classes. `b` follows `a`, `c` follows both, and `x` follows `a`, all by class."""
    rng = np.random.default_rng(seed)
    y = rng.choice(3, rows, p=[0.5, 0.3, 0.2])

    def mostly(values, levels, share):
        return np.where(rng.random(rows) < share, values % levels, rng.integers(levels, size=rows))

    a = mostly(y, 4, 0.5)
    b = mostly(a + y, 3, 0.7)
    c = mostly(a + b * y, 3, 0.8)
    frame = pd.DataFrame(
        {
            "a": [f"a{level}" for level in a],
            "b": [f"b{level}" for level in b],
            "c": [f"c{level}" for level in c],
            "x": (y + a % 2 + rng.normal(size=rows)).round(2),
        }
    )
    return frame.mask(rng.random(frame.shape) < gaps).assign(y=[f"y{label}" for label in y])


def trained(frame, db, name="model", **options):
    """The model, counted on the engine itself, and its spec."""
    nbsql.load(frame, "training", db=db, replace=True)
    model = nbsql.train("training", "y", db=db, name=name, replace=True, **options)
    return model, spec_of(db, name)


def spec_of(db, name="model"):
    with connect(db, write=False) as engine:
        return store.fetch(engine, name).spec


def rows_of(db, select):
    with connect(db, write=False) as engine:
        return engine.rows(select)


def quietly(function, *arguments, **keywords):
    with warnings.catch_warnings(action="ignore", category=nbsql.DataWarning):
        return function(*arguments, **keywords)


def chances(scored):
    """The probabilities by class, in the order of the column `id`."""
    return scored.sort_values("id").filter(regex="^p_").to_numpy()


def as_levels(frame, spec):
    """Numbers as their bins' numbers, and absence as a level if it is one."""
    frame = frame.copy()
    for column in spec.inputs:
        values = frame[column.name]
        if column.role == "number":
            bins = np.searchsorted(column.cuts, values).astype(str)
            values = pd.Series(bins, frame.index).where(values.notna())
        frame[column.name] = values.fillna("absent") if spec.reading.missing == "level" else values
    return frame


def log_likelihoods(train, new, child, parents, alpha, back_off, weights=None):
    """Rows by classes, one row at a time."""
    classes = train.y.to_numpy(object)[:, None] == np.array(sorted(set(train.y)), object)
    classes = classes * (1.0 if weights is None else weights.to_numpy()[:, None])
    old = {name: train[name].fillna("").to_numpy(str) for name in (child, *parents)}
    found = np.zeros((len(new), classes.shape[1]))
    for index, row in enumerate(new.to_dict("records")):
        among, same = old[child] != "", old[child] == str(row[child])
        if not same.any():
            continue
        levels = len(set(old[child][among]))
        p = (same @ classes + alpha) / (among @ classes + alpha * levels)
        for parent in parents:
            among = among & (old[parent] == str(row[parent]))
            p = ((among & same) @ classes + back_off * p) / (among @ classes + back_off)
        found[index] = np.log(p)
    return found


def posteriors(train, new, spec):
    """For a model of categories and binned numbers."""
    weights = train[spec.reading.weight] if spec.reading.weight else pd.Series(1.0, train.index)
    train, new = as_levels(train, spec), as_levels(new, spec)
    scores = np.log(weights.groupby(train.y).sum().to_numpy())
    for term in spec.features:
        smoothing = spec.alpha(term), spec.smoothing.back_off
        evidence = log_likelihoods(train, new, *term.columns, term.parents, *smoothing, weights)
        scores = scores + term.weight * evidence
    return softmax(scores, axis=1)


def corrected_information(frame, one, other, within=None):
    frame = frame.dropna(subset=[one, other])
    parts = [part for _, part in frame.groupby(within)] if within else [frame]
    freedom = len(parts) * (frame[one].nunique() - 1) * (frame[other].nunique() - 1)
    return sum(len(p) * mutual_info_score(p[one], p[other]) for p in parts) - freedom / 2


def mdl_boundaries(x, y):
    """Fayyad and Irani's rule as they give it, in bits: the last value below each cut."""

    def bits(labels):
        return entropy(np.unique(labels, return_counts=True)[1], base=2)

    def remaining(value):
        return sum(side.mean() * bits(y[side]) for side in (x <= value, x > value))

    if len(set(x)) < 2:
        return []
    value = min(np.unique(x)[:-1], key=remaining)
    low = x <= value
    whole, left, right = (len(set(part)) * bits(part) for part in (y, y[low], y[~low]))
    delta = np.log2(3 ** len(set(y)) - 2) - (whole - left - right)
    if bits(y) - remaining(value) <= (np.log2(len(x) - 1) + delta) / len(x):
        return []
    return [*mdl_boundaries(x[low], y[low]), value, *mdl_boundaries(x[~low], y[~low])]


def new_rows():
    """With missing values, and with an unseen level in each category."""
    new = tangled(30, seed=1, gaps=0.15).assign(id=range(30))
    for row, column in enumerate("abc"):
        new.loc[row, column] = "never seen"
    return new


def assert_every_plan_gives(expected, model, database, engine_name, new):
    nbsql.load(new, "fresh", db=database, replace=True)
    for plan in (nullcontext, by_the_definition):
        with plan():
            scored = quietly(model.predict, "fresh")
        np.testing.assert_allclose(chances(scored), expected, atol=1e-12)
    if engine_name == "duckdb":
        scored = rows_of(
            database, "select p_y0, p_y1, p_y2 from model_predict('fresh') order by id"
        )
        np.testing.assert_allclose(scored, expected, atol=1e-12)
