"""Models stored in each format, which every later version must open. Never remake their files."""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import xlsxwriter

import nbsql

FIXTURES = Path(__file__).parent.parent / "fixtures"
RESULTS = ["prediction", "probability", "p_no", "p_paused", "p_yes"]


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
@pytest.mark.parametrize(("stem", "numbers"), [("format_1", "gaussian"), ("format_2", "histogram")])
def test_it_scores_as_it_did_and_can_be_changed(connection, stem, numbers):
    connection.execute((FIXTURES / f"{stem}.sql").read_text(encoding="utf-8"))
    kinds = connection.sql("select distinct kind from kept_counts_5").fetchall()
    assert {kind for (kind,) in kinds} == {"class", "category", "dependent", numbers, "words"}
    expected = pd.read_csv(FIXTURES / f"{stem}.csv")
    rows = expected.drop(columns=RESULTS)
    model = nbsql.load_model("kept", connection)
    pd.testing.assert_frame_equal(model.predict(rows), expected, check_dtype=False, rtol=1e-9)

    assert not model.update(rows, batch="tuesday").changed
    assert model.rollback().rows == 85
    assert model.update(rows, batch="tuesday").rows == 91
    connection.register("rows", rows)
    scored = connection.sql("from kept_predict('rows')").df()
    pd.testing.assert_frame_equal(scored[RESULTS], expected[RESULTS], check_dtype=False, rtol=1e-9)


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
@pytest.mark.parametrize("stem", ["format_1", "format_2"])
def test_bins_and_weights_score_as_they_did(connection, stem):
    connection.execute((FIXTURES / f"{stem}.sql").read_text(encoding="utf-8"))
    model = nbsql.load_model("auto", connection)
    summary = model.show()
    assert any(column.bins for column in summary.columns)
    assert any(feature.weight not in (0, 1) for feature in summary.features)
    expected = pd.read_csv(FIXTURES / f"{stem}_auto.csv")
    scores = model.predict(expected.drop(columns=RESULTS))
    pd.testing.assert_frame_equal(scores, expected, check_dtype=False, rtol=1e-9)


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
def test_a_percentage_in_a_workbook_is_the_fraction_that_it_was(connection, tmp_path):
    connection.execute((FIXTURES / "format_1.sql").read_text(encoding="utf-8"))
    expected = pd.read_csv(FIXTURES / "format_1.csv")
    rows = expected.drop(columns=RESULTS)
    with xlsxwriter.Workbook(tmp_path / "rows.xlsx") as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        for number, row in enumerate([rows.columns, *rows.astype(object).fillna("").values]):
            sheet.write_row(number, 0, row, percent)
    scores = nbsql.load_model("kept", connection).predict(tmp_path / "rows.xlsx")
    assert list(scores.probability) == pytest.approx(list(expected.probability), rel=1e-9)


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
def test_dates_and_related_tables_score_as_they_did(connection):
    connection.execute((FIXTURES / "format_3.sql").read_text(encoding="utf-8"))
    assert entry(connection, "kept")[0] == 3
    expected = pd.read_csv(FIXTURES / "format_3.csv")
    rows, model = expected.iloc[:, :5], nbsql.load_model("kept", connection)
    pd.testing.assert_frame_equal(model.predict(rows), expected, check_dtype=False, rtol=1e-9)
    assert model.rollback().rows == 34
    model.update(rows)
    connection.register("rows", rows)
    scored = connection.sql("from kept_predict('rows')").df()
    pd.testing.assert_frame_equal(scored, expected, check_dtype=False, rtol=1e-9)


def test_a_scorecard_scores_as_it_did(connection):
    connection.execute((FIXTURES / "format_3.sql").read_text(encoding="utf-8"))
    expected = pd.read_csv(FIXTURES / "format_3_scorecard.csv")
    model = nbsql.load_model("card", connection)
    assert model.show().kind == "Scorecard of 4 columns and 1 pair"
    scored = model.predict(expected.iloc[:, :5])
    pd.testing.assert_frame_equal(scored, expected, check_dtype=False, rtol=1e-9)


def entry(connection, name="model"):
    select = "select format_version, spec from nbsql_models where name = ?"
    [(version, spec)] = connection.execute(select, [name]).fetchall()
    return version, json.loads(spec)


def fields(spec):
    """The names that format 1's reader must know, since it refuses any other."""
    previous = spec.get("storage", {}).get("previous")
    parts = [(part, spec.get(part, {})) for part in ("reading", "smoothing", "rule", "storage")]
    parts += [(part, each) for part in ("inputs", "features") for each in spec[part]]
    names = {(part, name) for part, each in parts for name in each}
    return names | (fields(previous["spec"]) if previous else set())


@pytest.fixture(scope="module")
def format_1_fields():
    with duckdb.connect() as connection:
        connection.execute((FIXTURES / "format_1.sql").read_text(encoding="utf-8"))
        return fields(entry(connection, "kept")[1])


def query(x, y="case when i % 2 = 0 then 'p' else 'q' end"):
    return f"select {x} as x, ['u', 'v'][i // 20 + 1] as z, {y} as y from range(40) as t(i)"


def either(first, second):
    return f"case when i % 4 < 2 then {first} else {second} end"


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
@pytest.mark.parametrize(
    ("select", "options", "version"),
    [
        (query(either("'a'", "'b'")), {}, 1),
        (query("i % 3", "i % 2"), {"category": "x"}, 1),
        (query("sqrt(i)"), {"bins": "none"}, 1),
        (query("sqrt(i)"), {"bins": 3}, 1),
        (query(either("'+1 for this'", "'50% off'")), {"text": "x"}, 1),
        (query(either("'a'", "'b'")), {"auto": True}, 1),
        (query(either("'+44 20'", "'+1 212'")), {"category": "x"}, 1),
        (query(either("'+1'", "'-1'")), {"category": "x", "exact_values": True}, 1),
        (query("sqrt(i)"), {}, 2),
        (query("'$' || i"), {"number": "x", "bins": "none"}, 2),
        (query(either("1.5", "2.25")), {"category": "x"}, 2),
        (query(either("'1.50'", "'2.25'")), {"category": "x"}, 2),
        (query(either("'1.50'", "'2.5'")), {"category": "x"}, 2),
        (query(either("'+1'", "'-1'")), {"category": "x"}, 2),
        (query(either("'10%'", "'20%'")), {"category": "x"}, 2),
        (query(either("timestamptz '2024-01-01 12:00:00+02'", "null")), {"category": "x"}, 2),
        (query("'a'", either("'+1'", "'-1'")), {}, 2),
        (query("'a'", either("1.5", "2.0")), {}, 2),
        (query("'a'", either("'1.50'", "'2.25'")), {}, 2),
        (query(either("'NA'", "cast(i as text)"), "['p', 'q', 'NA'][i % 3 + 1]"), {"bins": 3}, 2),
    ],
)
def test_a_model_has_the_lowest_format_that_holds_it(
    connection, format_1_fields, select, options, version
):
    nbsql.train(query=select, target="y", db=connection, **options)
    found, spec = entry(connection)
    assert found == version
    assert version > 1 or fields(spec) <= format_1_fields


def test_the_format_follows_the_counts_and_the_revision_before(database):
    def version():
        return nbsql.list_models(database)[0]["format_version"]

    model = nbsql.train([{"x": "a", "y": "p"}, {"x": "b", "y": "q"}], "y", db=database)
    assert version() == 1
    for level in ("+1", "10%"):
        model.update([{"x": level, "y": "p"}])
        assert version() == 2
        model.rollback()
        assert version() == 1
    model.update([{"x": "+1", "y": "p"}])
    rows = [{"x": "c", "y": "p"}, {"x": "d", "y": "q"}]
    model = nbsql.train(rows, "y", db=database, replace=True)
    assert version() == 2
    model.tune(alpha=2)
    assert version() == 1


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
def test_format_1_holds_a_new_models_keys_and_ledger(connection, format_1_fields):
    select = query("i % 2")
    model = nbsql.train(query=select, target="y", db=connection, category="x")
    model.update(query=select + " where i < 30")
    model.tune(alpha=2)
    version, spec = entry(connection)
    assert version == 1 and fields(spec) <= format_1_fields
    for _ in ("as tuned", "rolled back"):
        signed, plain = model.predict([{"x": x, "z": "u"} for x in ("+1", "1")]).p_q
        assert signed == plain > 0.9
        with pytest.raises(nbsql.InputError, match="counted these 30 rows already"):
            model.update(query=select + " where i < 30")
        model.tune(alpha=3)
        model.rollback()


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
def test_a_changed_model_of_format_1_stays_in_it(connection, format_1_fields):
    connection.execute((FIXTURES / "format_1.sql").read_text(encoding="utf-8"))
    model = nbsql.load_model("kept", connection)
    rows = pd.read_csv(FIXTURES / "format_1.csv").drop(columns=RESULTS)
    connection.from_df(rows).create("rows")
    model.predict("rows", view="scores")  # This writes the registry without a new revision.
    model.update(rows.assign(plan="+1"))
    model.tune(alpha=2)
    version, spec = entry(connection, "kept")
    assert version == 1 and fields(spec) == format_1_fields
    assert spec["format_1_keys"]


def test_a_live_model_needs_format_2(connection):
    connection.execute(f"create table rows as {query('i % 2')}")
    nbsql.train("rows", "y", db=connection, category="z", ignore="x", live=True)
    assert entry(connection)[0] == 2
