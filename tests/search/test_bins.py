import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import nbsql
from nbsql.model.search import samples
from nbsql.model.search.bins import readable
from tests.search.reference import chances, mdl_boundaries, posteriors, quietly, tangled, trained


def cuts_of(spec, name="x"):
    return next(column.cuts for column in spec.inputs if column.name == name)


def last_below(values, cuts):
    return [values[values <= cut].max() for cut in cuts]


def test_quantile_bins_part_the_rows_as_numpy_does_and_score_as_categories(database):
    train, new = tangled(300, gaps=0.1), tangled(20, seed=1, gaps=0.1).assign(id=range(20))
    model, spec = trained(train, database, bins=5)
    x = train.x.dropna()
    quantiles = np.quantile(x, [0.2, 0.4, 0.6, 0.8], method="inverted_cdf")
    assert last_below(x, cuts_of(spec)) == list(quantiles)
    scored = quietly(model.predict, new)
    np.testing.assert_allclose(chances(scored), posteriors(train, new, spec), atol=1e-12)


def test_supervised_cuts_are_the_mdl_rules_and_the_quartiles(database):
    rng = np.random.default_rng(3)
    x = rng.integers(0, 60, 400)
    y = np.where(rng.random(400) < 0.9, np.digitize(x, [5, 22, 51]) % 3, rng.integers(3, size=400))
    _, spec = trained(pd.DataFrame({"x": x, "y": y}), database, bins="auto")
    by_rule = mdl_boundaries(x, y)
    quartiles = np.quantile(x, [0.25, 0.5, 0.75], method="inverted_cdf")
    assert len(set(by_rule) - set(quartiles)) >= 3
    assert list(cuts_of(spec)) == sorted({*by_rule, *quartiles})


def test_a_rows_weight_counts_in_the_quantiles_as_copies_would(sqlite_db):
    frame = tangled(100).assign(w=lambda rows: np.where(rows.x > 1, 5, 1))
    _, spec = trained(frame, sqlite_db, bins=4, weight="w")
    quartiles = np.quantile(frame.x.repeat(frame.w), [0.25, 0.5, 0.75], method="inverted_cdf")
    assert last_below(frame.x, cuts_of(spec)) == list(quartiles)


def test_a_sorted_table_does_not_bias_the_sample_and_the_seed_draws_it(duckdb_db, monkeypatch):
    monkeypatch.setattr(samples, "_MOST_ROWS", 2_000)
    frame = pd.DataFrame({"x": np.arange(20_000) / 2, "y": np.arange(20_000) // 10_000})
    first, again, other = (
        cuts_of(quietly(trained, frame, duckdb_db, bins=4, seed=seed)[1]) for seed in (1, 1, 2)
    )
    assert first == again != other
    np.testing.assert_allclose([first, other], [[2500, 5000, 7500]] * 2, atol=400)


def test_bins_say_whether_a_number_is_given_and_a_constant_has_no_cuts(sqlite_db):
    frame = tangled(50, gaps=0.2)[["x", "y"]].assign(same=7.5)
    _, spec = trained(frame, sqlite_db, bins="auto", missing="level")
    assert [feature.name for feature in spec.features] == ["x", "same"]
    assert cuts_of(spec, "same") == ()


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        (3, 4, 3),
        (0, 0.01, 0),
        (0.8, 0.9, 0.85),
        (12, 87, 50),
        (-0.31, -0.2, -0.3),
        (2.3456, 2.3512, 2.35),
        (1_700_000_012, 1_700_000_180, 1_700_000_100),
        (float(np.float32(0.1)), float(np.float32(0.2)), 0.15),
    ],
)
def test_a_cut_is_the_roundest_number_in_its_gap(low, high, cut):
    assert readable(low, high) == cut


def test_a_cut_parts_its_neighbours_in_either_precision():
    for tenths in range(-300, 300):
        pair = np.array([tenths, tenths + 1]) / 10
        narrowed = pair.astype("float32").astype("float64")
        for cut in (readable(*pair), readable(*narrowed)):
            assert max(pair[0], narrowed[0]) <= cut < min(pair[1], narrowed[1])


@settings(max_examples=200)
@given(st.floats(-1e99, 1e99), st.floats(-1e99, 1e99), st.booleans())
def test_a_cut_always_parts_its_neighbours(low, high, adjacent):
    high = np.nextafter(low, np.inf) if adjacent else high
    assume(low < high)
    assert low <= readable(low, high) < high


@pytest.mark.parametrize(
    "options",
    [
        *({"bins": bad} for bad in (0, 1, 2.5, 257, "many")),
        *({"parents": bad} for bad in (-1, 3, 1.5)),
        {"auto": True, "seed": -1},
        {"auto": True, "alpha": 0},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(nbsql.UsageError, match=f"--{list(options)[-1]}"):
        nbsql.train(tangled(20), "y", **options)
