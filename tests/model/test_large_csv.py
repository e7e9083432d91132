"""A large CSV file whose middle is unlike its first rows."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

#: Enough for a middle that neither Python's look at the ends nor the choice of roles sees.
ROWS, MIDDLE = 9_000, 4_500


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(ROWS),
            "colour": random.choice(["red", "green"], ROWS),
            "size": random.choice(["small", "large"], ROWS),
            "x": random.normal(size=ROWS).round(6).astype(str),
            "label": random.choice(["yes", "it's not"], ROWS),
        }
    )


@pytest.fixture(params=["gaussian", "histogram"])
def trained(request, tmp_path, duckdb_db):
    """The moments learnt from a file of these rows."""
    bins = "none" if request.param == "gaussian" else None

    def train(rows):
        rows.to_csv(tmp_path / "rows.csv", index=False)
        nbsql.train(tmp_path / "rows.csv", "label", db=duckdb_db, bins=bins)
        with duckdb.connect(duckdb_db) as client:
            return client.sql("""
                select class_key as class, sum(n) as n, weighted_avg(mean, n) as mean
                from model_counts where feature = 'x' group by all""").df()

    return train


def assert_moments(moments, x, labels):
    expected = x.groupby(labels).agg(["count", "mean"])
    found = moments.set_index("class").loc[expected.index]
    assert list(found.n) == list(expected["count"])
    np.testing.assert_allclose(found["mean"], expected["mean"], rtol=1e-12)


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        *[("", None), ("nan", None), ("-inf", None), ("1e999", None)],
        *[(" 2.5 ", 2.5), ("+1e3", 1000), ("5.", 5), ("007", 7)],
        *[("NA", None), (" ", None), ("1,250.5", 1250.5), ("−3", -3)],
    ],
)
def test_a_number_that_is_unlike_the_first(rows, trained, cell, number):
    x = rows.x.astype(float)
    rows.loc[MIDDLE, "x"], x[MIDDLE] = cell, number
    assert_moments(trained(rows), x, rows.label)


@pytest.mark.parametrize("position", [0, MIDDLE])
@pytest.mark.parametrize("also", ["0.5", "NA"])
def test_a_leading_zero_does_not_make_codes_of_measurements(rows, trained, position, also):
    rows.loc[[position, MIDDLE + 1], "x"] = ["007", also]
    assert_moments(trained(rows), pd.to_numeric(rows.x, errors="coerce"), rows.label)


def test_a_word_among_the_numbers_is_named_with_its_line(rows, trained):
    rows.loc[MIDDLE, "x"] = "tall"
    with pytest.raises(nbsql.InputError, match=f"line {MIDDLE + 2}: 'tall' in 'x' is not a number"):
        trained(rows)


@pytest.mark.parametrize(("cell", "label"), [("", None), ("YES ", "yes"), ("maybe", "maybe")])
def test_a_label_that_is_unlike_the_first(rows, trained, cell, label):
    labels = rows.label.copy()
    rows.loc[MIDDLE, "label"], labels[MIDDLE] = cell, label
    assert_moments(trained(rows), rows.x.astype(float), labels)


def test_validation_gives_what_it_does_for_a_frame(rows, tmp_path):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    from_file = nbsql.validate(tmp_path / "rows.csv", "label")
    from_frame = nbsql.validate(rows.astype({"x": float}), "label")
    assert from_file.log_loss == pytest.approx(from_frame.log_loss, rel=1e-12)
