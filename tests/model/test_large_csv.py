"""A large CSV file is counted in the types that its first rows show. That must change no result."""

import logging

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
def trained(request, tmp_path, duckdb_db, caplog):
    """The moments learnt from a file of these rows, and the statements that counted them."""
    bins = "none" if request.param == "gaussian" else None

    def train(rows):
        rows.to_csv(tmp_path / "rows.csv", index=False)
        with caplog.at_level(logging.DEBUG, "nbsql.sql"):
            nbsql.train(tmp_path / "rows.csv", "label", db=duckdb_db, bins=bins)
        with duckdb.connect(duckdb_db) as client:
            bells = client.sql("""
                select class_key as class, sum(n) as n, weighted_avg(mean, n) as mean
                from model_counts where feature = 'x' group by all""").df()
        return bells, [text for text in caplog.messages if f"nbsql_{request.param}_counts" in text]

    return train


def assert_moments(bells, x, labels):
    expected = x.groupby(labels).agg(["count", "mean"])
    found = bells.set_index("class").loc[expected.index]
    assert list(found.n) == list(expected["count"])
    np.testing.assert_allclose(found["mean"], expected["mean"], rtol=1e-12)


@pytest.mark.parametrize(
    ("cell", "number", "passes"),
    [
        *[("", None, 1), ("nan", None, 1), ("-inf", None, 1), ("1e999", None, 1)],
        *[(" 2.5 ", 2.5, 1), ("+1e3", 1000, 1), ("5.", 5, 1), ("007", 7, 1)],
        *[("NA", None, 2), (" ", None, 2), ("1,250.5", 1250.5, 2), ("−3", -3, 2)],
    ],
)
def test_a_number_that_is_unlike_the_first(rows, trained, cell, number, passes):
    x = rows.x.astype(float)
    rows.loc[MIDDLE, "x"], x[MIDDLE] = cell, number
    bells, statements = trained(rows)
    assert_moments(bells, x, rows.label)
    assert ["'double'" in text for text in statements] == [True, False][:passes]
    assert all("rows.csv" in text for text in statements)


@pytest.mark.parametrize("place", [0, MIDDLE])
@pytest.mark.parametrize("also", ["0.5", "NA"])
def test_a_leading_zero_does_not_make_codes_of_measurements(rows, trained, place, also):
    rows.loc[[place, MIDDLE + 1], "x"] = ["007", also]
    assert_moments(trained(rows)[0], pd.to_numeric(rows.x, errors="coerce"), rows.label)


def test_a_word_among_the_numbers_is_named_with_its_line(rows, trained):
    rows.loc[MIDDLE, "x"] = "tall"
    with pytest.raises(nbsql.InputError, match=f"line {MIDDLE + 2}: 'tall' in 'x' is not a number"):
        trained(rows)


@pytest.mark.parametrize(
    ("cell", "label", "passes"), [("", None, 1), ("YES ", "yes", 2), ("maybe", "maybe", 2)]
)
def test_a_label_that_is_unlike_the_first(rows, trained, cell, label, passes):
    labels = rows.label.copy()
    rows.loc[MIDDLE, "label"], labels[MIDDLE] = cell, label
    bells, statements = trained(rows)
    assert_moments(bells, rows.x.astype(float), labels)
    assert ["enum(" in text for text in statements] == [True, False][:passes]
    # Cast back to text, the codes would save nothing.
    assert 'source."label" as nbsql_class' in statements[0]


def test_a_file_sorted_by_label_is_counted_once(rows, trained):
    bells, statements = trained(rows.sort_values("label"))
    assert_moments(bells, rows.x.astype(float), rows.label)
    assert len(statements) == 1


def test_validation_gives_what_it_does_for_a_frame(rows, tmp_path):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    from_file = nbsql.validate(tmp_path / "rows.csv", "label")
    from_frame = nbsql.validate(rows.astype({"x": float}), "label")
    assert from_file.log_loss == pytest.approx(from_frame.log_loss, rel=1e-12)
