"""A large Parquet file is counted in full, whatever its first rows hold."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nbsql

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

ROWS, LATE = 3_000, 2_500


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
def counted(tmp_path, duckdb_db):
    """Checks a model of these rows against pandas."""

    def train(rows, files=1, use_dictionary=True, **options):
        for number, part in enumerate(np.array_split(rows.index, files)):
            path = tmp_path / f"{number}.parquet"
            rows.loc[part].to_parquet(path, index=False, use_dictionary=use_dictionary)
        nbsql.train(str(tmp_path / "*.parquet"), "label", db=duckdb_db, **options)
        with duckdb.connect(duckdb_db) as client:
            found = client.sql("""
                select feature, lower(value), class_key, n from model_counts
                where kind = 'category' and feature <> 'x (given)'""").fetchall()
            classes = client.sql("select lower(class), n from model_priors").fetchall()
        assert sorted(found) == by_pandas(rows, **options)
        weights = rows.get(options.get("weight"), pd.Series(1, rows.index))[rows.label.notna()]
        assert dict(classes) == weights.groupby(rows.label.astype(str).str.lower()).sum().to_dict()

    return train


def by_pandas(rows, weight=None, missing="skip", **_):
    rows = rows.dropna(subset="label").assign(n=rows[weight] if weight else 1)
    cells = rows.melt(["label", "n"], ["colour", "size", "town"])
    cells["value"] = cells.value.str.strip().str.lower().replace("", None)
    if missing == "level":
        cells["value"] = cells.value.fillna("(missing)")
    sums = cells.groupby(["variable", "value", cells.label.astype(str).str.lower()]).n.sum()
    return sorted((*key, n) for key, n in sums.items() if n)


@pytest.mark.parametrize(
    "options", [{}, {"files": 2}, {"missing": "level"}, {"use_dictionary": False}]
)
def test_the_counts_are_those_of_pandas(rows, counted, options):
    counted(rows, **options)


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
    counted(rows, missing=missing)


@pytest.mark.parametrize(("label", "missing"), [("maybe", "skip"), ("YES", "level")])
def test_a_late_label_is_counted(rows, counted, label, missing):
    rows.loc[LATE, ["colour", "label"]] = "red", label
    counted(rows, missing=missing)


def test_a_late_spelling_keeps_its_weight_and_a_fault_is_told_once(rows, counted):
    rows = rows.assign(w=np.arange(ROWS) % 4 / 2, x=rows.x.round(3).astype(str))
    rows.loc[LATE + 1, ["colour", "x", "label"]] = "mauve", "1e200", "no"
    with pytest.warns(nbsql.DataWarning, match="skipped 1 value of 'x'"):
        counted(rows, weight="w")


@pytest.mark.parametrize("labels", [[0, 1, 2], [f"k{number}" for number in range(70)]])
def test_labels_may_be_numbers_or_many(rows, counted, labels):
    counted(rows.assign(label=np.resize(labels, ROWS)))


def test_a_file_sorted_by_label_is_counted(rows, counted):
    counted(rows.sort_values("label", ignore_index=True))


@pytest.mark.parametrize("name", ["file_row_number", "NBSQL_number"])
def test_a_column_named_like_the_rows_number_does_not_choose_the_first_rows(rows, counted, name):
    counted(rows.assign(**{name: 1e6 + rows.x}), ignore=name)


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_words_are_counted_by_late_labels_too(rows, tmp_path, duckdb_db, use_dictionary):
    rows["note"] = rows.town + " " + rows["size"]
    rows.loc[LATE : LATE + 2, "label"] = "maybe", " YES", ""
    rows[["note", "label"]].to_parquet(tmp_path / "rows.parquet", use_dictionary=use_dictionary)
    nbsql.train(tmp_path / "rows.parquet", "label", db=duckdb_db, text="note")
    with duckdb.connect(duckdb_db) as client:
        found = client.sql("""
            select (value_key, class_key), n from model_counts
            where kind = 'words' and value_key <> ''""").fetchall()
    key = rows.label.str.strip().str.lower().replace("", None)
    words = rows.assign(word=rows.note.str.split(), key=key).explode("word")
    assert dict(found) == words.groupby(["word", "key"]).size().to_dict()


def test_a_damaged_page_is_blamed_on_its_file(rows, tmp_path):
    rows.to_parquet(path := tmp_path / "rows.parquet")
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(0).column(0).data_page_offset)
        file.write(b"\xff" * 40)
    model = nbsql.train(rows, "label")
    for work in (lambda: nbsql.train(path, "label"), lambda: model.predict(path)):
        with pytest.raises(nbsql.InputError, match=r"rows\.parquet looks damaged"):
            work()


@pytest.mark.parametrize("odd", ["null", "'nan'", "'-inf'", "1e100"])
@pytest.mark.parametrize("writer", ["duckdb", "pyarrow"])
def test_a_late_number_that_is_not_finite_is_skipped(
    rows, tmp_path, duckdb_db, recwarn, odd, writer
):
    path = tmp_path / "rows.parquet"
    rows.loc[LATE, ["x", "label"]] = np.nan, "yes"
    table = duckdb.from_df(rows).select(f"* replace (coalesce(x, {odd}::double) as x)")
    if writer == "duckdb":
        table.write_parquet(str(path))
    else:
        pq.write_table(pa.table(table), path)
    nbsql.train(path, "label", db=duckdb_db)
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
