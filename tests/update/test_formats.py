"""Models stored in each format, which every later version must open. Never remake their files."""

from pathlib import Path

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
