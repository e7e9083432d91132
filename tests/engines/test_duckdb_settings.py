"""A setting on the user's own DuckDB either changes no result or is refused by name."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    kind = random.integers(3, size=90)
    return pd.DataFrame(
        {
            "Id": range(90),
            "Side": np.array(["left", None, "Right"])[np.maximum(kind, kind[::-1]) - kind // 2],
            "Age": random.integers(100, size=90) + 20 * kind,
            "Label": np.array(["Yes", "maybe", "NO"])[kind],
        }
    )


@pytest.fixture(params=["lent", "open"])
def opened(request, tmp_path, rows):
    """The user's connection, and what they pass as `db`."""
    file = tmp_path / "mine.duckdb"
    with duckdb.connect(file) as connection:
        connection.from_df(rows).create("people")
        yield connection, connection if request.param == "lent" else file


def scores(db):
    model = nbsql.train("people", "Label", db=db, ignore="Id", replace=True)
    return model.predict("people", keep="Id", reasons=1).sort_values("Id", ignore_index=True)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("default_collation", "noaccent"),
        ("default_collation", "nocase"),
        ("default_collation", "de"),
        ("default_order", "desc"),
    ],
)
def test_a_setting_that_changes_comparisons_is_refused(opened, setting, value):
    connection, db = opened
    connection.execute(f"set {setting} = '{value}'")
    with pytest.raises(nbsql.UsageError, match=setting):
        scores(db)


def test_other_settings_change_no_score(opened):
    connection, db = opened
    expected = scores(db)
    connection.execute("""
        set global default_collation = 'C';
        set global default_null_order = 'nulls_first';
        set global integer_division = true;
        set global ieee_floating_point_ops = false;
        set global preserve_identifier_case = false;
        set global preserve_insertion_order = false""")
    pd.testing.assert_frame_equal(scores(db), expected, rtol=1e-12)


def test_rows_whose_order_would_be_lost_are_refused(opened, rows, tmp_path):
    connection, db = opened
    model = nbsql.train(rows, "Label", db=db, ignore="Id")
    rows.to_csv(tmp_path / "people.csv", index=False)
    connection.execute("set preserve_insertion_order = false")
    for source in (rows, tmp_path / "people.csv"):
        with pytest.raises(nbsql.UsageError, match="preserve_insertion_order"):
            model.predict(source)
    assert list(model.predict({"Side": "left", "Age": 5}, reasons=1).prediction) == ["Yes"]
