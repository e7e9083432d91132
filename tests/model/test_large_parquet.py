"""A large Parquet file is counted by the spellings that its first rows have, and none is lost."""

import logging
import re

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nbsql
from nbsql.engines.duckdb_version import duckdb_before
from nbsql.queries.counting import Rows

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

ROWS, LATE = 3_000, 2_500
#: Before DuckDB 2 every file is counted as text, in one pass.
CODED = not duckdb_before(2)


@pytest.fixture(autouse=True)
def _these_rows_are_many(monkeypatch):
    monkeypatch.setattr("nbsql.sources.parquet._MANY_ROWS", ROWS)
    monkeypatch.setattr("nbsql.learning.surveying._SAMPLE_ROWS", 500)
    monkeypatch.setattr("nbsql.database._FEW_BYTES", 0)


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "colour": random.choice(["red", "it's green", "blå"], ROWS),
            "size": random.choice(["small", "large", "", None], ROWS),
            "town": random.integers(400, size=ROWS).astype(str).astype(object) + "ville",
            "x": random.normal(size=ROWS),
            "label": random.choice(["yes", "no", None], ROWS),
        }
    )


@pytest.fixture
def counted(tmp_path, duckdb_db, caplog):
    """Checks a model of these rows against pandas, and says whether each pass used codes."""

    def train(rows, files=1, use_dictionary=True, **options):
        for number, part in enumerate(np.array_split(rows.index, files)):
            path = tmp_path / f"{number}.parquet"
            rows.loc[part].to_parquet(path, index=False, use_dictionary=use_dictionary)
        with caplog.at_level(logging.DEBUG, "nbsql.sql"):
            nbsql.train(str(tmp_path / "*.parquet"), "label", db=duckdb_db, **options)
        with duckdb.connect(duckdb_db) as client:
            found = client.sql("""
                select feature, lower(value), class_key, n from model_counts
                where kind = 'category' and feature <> 'x (given)'""").fetchall()
            classes = client.sql("select lower(class), n from model_priors").fetchall()
        assert sorted(found) == by_pandas(rows, **options)
        weights = rows.get(options.get("weight"), pd.Series(1, rows.index))[rows.label.notna()]
        assert dict(classes) == weights.groupby(rows.label.astype(str).str.lower()).sum().to_dict()
        return ["enum(" in text for text in caplog.messages if "nbsql_category_counts" in text]

    return train


def by_pandas(rows, weight=None, missing="skip", **_):
    rows = rows.dropna(subset="label").assign(n=rows[weight] if weight else 1)
    cells = rows.melt(["label", "n"], ["colour", "size", "town"])
    cells["value"] = cells.value.str.strip().str.lower().replace("", None)
    if missing == "level":
        cells["value"] = cells.value.fillna("(missing)")
    sums = cells.groupby(["variable", "value", cells.label.astype(str).str.lower()]).n.sum()
    return sorted((*key, n) for key, n in sums.items() if n)


@pytest.mark.parametrize("options", [{}, {"files": 2}, {"missing": "level"}])
def test_rows_that_keep_to_the_first_spellings_are_counted_once(rows, counted, options):
    assert counted(rows, **options) == [CODED]


@pytest.mark.parametrize(
    ("column", "cell", "missing"),
    [
        *[("colour", "mauve", "skip"), ("colour", "RED ", "skip")],
        *[("size", "huge", "level"), ("size", " ", "level")],
    ],
)
def test_a_late_spelling_is_counted(rows, counted, column, cell, missing):
    rows.loc[LATE, ["colour", "label"]] = "red", "yes"
    rows.loc[LATE, column] = cell
    assert counted(rows, missing=missing) == ([True, False] if CODED else [False])


@pytest.mark.parametrize(("label", "missing"), [("maybe", "skip"), ("YES", "level")])
def test_a_late_label_needs_no_second_pass(rows, counted, label, missing):
    rows.loc[LATE, ["colour", "label"]] = "red", label
    assert counted(rows, missing=missing) == [CODED]


def test_a_late_spelling_keeps_its_weight_and_a_fault_is_told_once(rows, counted):
    rows = rows.assign(w=np.arange(ROWS) % 4 / 2, x=rows.x.round(3).astype(str))
    rows.loc[LATE + 1, ["colour", "x", "label"]] = "mauve", "1e200", "no"
    with pytest.warns(nbsql.DataWarning, match="skipped 1 value of 'x'"):
        counted(rows, weight="w")


def test_a_label_that_is_a_number_needs_no_code(rows, counted):
    assert counted(rows.assign(label=np.arange(ROWS) % 3)) == [CODED]


def test_codes_are_left_alone_where_they_would_not_pay(rows, counted):
    assert counted(rows, use_dictionary=False) == [False]


@pytest.mark.parametrize(("each", "padding"), [(4, 0), (20, 40)], ids=["many", "large dictionary"])
def test_a_column_that_moves_on_to_new_levels_gets_no_codes(rows, counted, each, padding):
    random = np.random.default_rng(1)
    towns = [f"t{number}{random.bytes(padding).hex()}" for number in range(ROWS // each)]
    assert counted(rows.assign(town=np.repeat(towns, each))) == [CODED]


def test_a_file_sorted_by_label_is_counted_once(rows, counted):
    assert counted(rows.sort_values("label", ignore_index=True)) == [CODED]


@pytest.mark.parametrize("name", ["file_row_number", "NBSQL_number"])
def test_a_column_named_like_the_rows_number_does_not_choose_the_first_rows(rows, counted, name):
    assert counted(rows.assign(**{name: 1e6 + rows.x}), ignore=name) == [CODED]


def test_the_footer_is_left_unread_for_a_model_of_texts(rows, tmp_path, caplog):
    rows[["colour", "label"]].to_parquet(path := tmp_path / "rows.parquet")
    for role, read in {"text": False, "category": CODED}.items():
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "nbsql.sql"):
            nbsql.train(path, "label", **{role: "colour"})
        assert ("parquet_metadata" in caplog.text) == read


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_words_are_counted_by_a_coded_label(rows, tmp_path, duckdb_db, caplog, use_dictionary):
    rows["note"] = rows.town + " " + rows["size"]
    rows.loc[LATE : LATE + 2, "label"] = "maybe", " YES", ""
    rows[["note", "label"]].to_parquet(tmp_path / "rows.parquet", use_dictionary=use_dictionary)
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        nbsql.train(tmp_path / "rows.parquet", "label", db=duckdb_db, text="note")
    assert "enum('', ' YES', 'maybe', 'no', 'yes')" in caplog.text
    with duckdb.connect(duckdb_db) as client:
        found = client.sql("""
            select (value_key, class_key), n from model_counts
            where kind = 'words' and value_key <> ''""").fetchall()
    key = rows.label.str.strip().str.lower().replace("", None)
    words = rows.assign(word=rows.note.str.split(), key=key).explode("word")
    assert dict(found) == words.groupby(["word", "key"]).size().to_dict()


def test_the_footer_is_read_once_however_often_the_rows_are_counted(rows, tmp_path, caplog):
    rows.to_parquet(path := tmp_path / "rows.parquet")
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        nbsql.train(path, "label", bins=4)
    assert sum("nbsql_category_counts" in text for text in caplog.messages) > 1
    assert caplog.text.count("parquet_metadata") == CODED


@pytest.mark.parametrize("options", [{}, {"text": "town"}])
def test_a_label_that_comes_after_the_labels_were_read_is_counted(
    rows, tmp_path, monkeypatch, options
):
    rows.to_parquet(path := tmp_path / "rows.parquet")
    rows.loc[LATE, "label"] = "maybe"
    rows.to_parquet(newer := tmp_path / "newer.parquet")
    counting = Rows.counting

    def replace_first(*arguments):
        if newer.exists():
            newer.replace(path)
        return counting(*arguments)

    monkeypatch.setattr(Rows, "counting", replace_first)
    classes = nbsql.train(path, "label", **options).show().classes
    assert {each.label: each.n for each in classes} == rows.label.value_counts().to_dict()


@pytest.mark.parametrize(
    ("late", "chunks", "scans", "passes"),
    [
        pytest.param({}, 100, 0, 1, id="the same labels throughout"),
        pytest.param({}, 5, 1, 1, id="a footer that is not read to its end"),
        pytest.param({"": "maybe"}, 100, 1, 1, id="one more"),
        pytest.param({"no": "maybe"}, 100, 0, 2, id="as many, but others"),
    ],
)
def test_labels_go_unread_where_the_footer_counts_them(
    rows, tmp_path, caplog, monkeypatch, late, chunks, scans, passes
):
    monkeypatch.setattr("nbsql.sources.parquet._MOST_CHUNKS", chunks)
    halves = [rows, rows.assign(label=rows.label.fillna("").replace(late).replace("", None))]
    for number, half in enumerate(halves):
        duckdb.from_df(half).write_parquet(str(tmp_path / f"{number}.parquet"))
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        summary = nbsql.train(str(tmp_path / "*.parquet"), "label").show()
    labels = pd.concat(halves).label
    assert {each.label: each.n for each in summary.classes} == labels.value_counts().to_dict()
    assert sum(text.startswith("select distinct") for text in caplog.messages) == scans * CODED
    counting = sum("nbsql_category_counts" in text for text in caplog.messages)
    assert counting == (passes if CODED else 1)


def test_a_damaged_page_is_blamed_on_its_file(rows, tmp_path):
    rows.to_parquet(path := tmp_path / "rows.parquet")
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(0).column(0).data_page_offset)
        file.write(b"\xff" * 40)
    model = nbsql.train(rows, "label")
    for work in (lambda: nbsql.train(path, "label"), lambda: model.predict(path)):
        with pytest.raises(nbsql.InputError, match=r"rows\.parquet looks damaged"):
            work()


def test_many_labels_are_counted_as_text(rows, counted):
    assert counted(rows.assign(label=[f"k{row % 70}" for row in range(ROWS)])) == [False]


def test_every_kind_of_feature_takes_a_coded_label(rows, tmp_path, duckdb_db, caplog):
    rows["shade"] = rows.colour.where(rows.label == "yes", "grey")
    rows["note"] = rows.town + " " + rows.colour
    rows.to_parquet(tmp_path / "rows.parquet")
    scores = []
    for name, source in {"frame": rows, "file": tmp_path / "rows.parquet"}.items():
        model = nbsql.train(rows, "label", db=duckdb_db, name=name, text="note", parents=1)
        with caplog.at_level(logging.DEBUG, "nbsql.sql"):
            model.update(source)
        scores.append(model.predict(rows).p_yes.to_numpy())
    counting = [text for text in caplog.messages if "nbsql_dependent_counts" in text][-1]
    assert "enum('', 'no', 'yes')" in counting
    assert (counting.count("enum(") > 1) == CODED
    assert scores[0] == pytest.approx(scores[1], rel=1e-12)


@pytest.mark.parametrize("odd", ["null", "'nan'", "'-inf'", "1e100"])
@pytest.mark.parametrize("writer", ["duckdb", "pyarrow"])
def test_numbers_go_untested_only_where_the_footer_vouches(
    rows, tmp_path, duckdb_db, caplog, recwarn, odd, writer
):
    path = tmp_path / "rows.parquet"
    rows.loc[LATE, ["x", "label"]] = np.nan, "yes"
    table = duckdb.from_df(rows).select(f"* replace (coalesce(x, {odd}::double) as x)")
    if writer == "duckdb":
        table.write_parquet(str(path))
    else:
        pq.write_table(pa.table(table), path)
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        nbsql.train(path, "label", db=duckdb_db)
    [counting] = [text for text in caplog.messages if "nbsql_gaussian_counts" in text]
    untested = re.search(r"nbsql_number_\d+ as nbsql_value", counting) is not None
    assert untested == (CODED and writer == "duckdb" and odd == "null")
    assert any("skipped 1 value of 'x'" in str(w.message) for w in recwarn) == (odd != "null")
    with duckdb.connect(duckdb_db) as client:
        means = client.sql("select class, mean from model_gaussians").fetchall()
    assert dict(means) == pytest.approx(rows.groupby("label").x.mean().to_dict(), rel=1e-12)


@pytest.mark.parametrize("options", [{}, {"missing": "level"}, {"group": "town"}])
def test_validation_gives_what_it_does_for_a_frame(rows, tmp_path, options):
    rows.loc[LATE : LATE + 5, "colour"] = "mauve"
    rows.loc[LATE + 6 : LATE + 9, "label"] = "maybe"
    rows.to_parquet(tmp_path / "rows.parquet")
    from_file = nbsql.validate(tmp_path / "rows.parquet", "label", **options)
    from_frame = nbsql.validate(rows, "label", **options)
    assert from_file.log_loss == pytest.approx(from_frame.log_loss, rel=1e-12)
