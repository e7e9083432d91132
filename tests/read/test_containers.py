"""Folders, archives, JSON arrays and ARFF; and names that differ only in case, in any format."""

import io
import json
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = {
    "x": [1.5, 2.5, 3.5, 4.5],
    "region": ["north", "São Paulo/SP", None, "north"],
    "year": [2023, 2024, 2024, 2024],
}


@pytest.fixture
def dataset(tmp_path, save):
    root = tmp_path / "above=1" / "out"
    pq.write_to_dataset(pa.table(ROWS), root, partition_cols=["region", "year"])
    part = next(root.rglob("*.parquet")).read_bytes()
    for aside in ("_SUCCESS", "_metadata", ".part.crc", "_temporary/0/region=x/part.parquet"):
        save(part, root / aside)
    return root


@pytest.mark.parametrize("pattern", ["", "/", "/**/*.parquet", "/**", "/*/*/*"])
def test_a_folder_is_the_table_that_pyarrow_wrote(read, dataset, pattern):
    table = read(f"{dataset}{pattern}")
    assert (table.names, table.families) == (list(ROWS), ["float", "text", "integer"])
    assert sorted(table.rows) == list(zip(*ROWS.values(), strict=True))
    assert table.relation.sql.count("read_parquet") == 1


def test_folders_that_are_spelt_out_add_no_column(read, dataset):
    assert read(dataset / "region=north").rows == [(1.5, 2023), (4.5, 2024)]
    assert read(f"{dataset}/region=north/*=2023/*").rows == [(1.5, 2023)]


def test_a_folder_of_text_files(read, refusal, save, tmp_path):
    save("x,y\n1,a\n", "zip=02134/y=z/part-0.csv")
    save("", "zip=02134/y=z/part-1.csv")
    save("x,y\n2,b\n", "zip=10001/y=z/part-0.csv")
    assert read(tmp_path).rows == [("1", "a", "02134"), ("2", "b", "10001")]
    save("{}", "_delta_log/0.json")
    assert "is a Delta table" in refusal(tmp_path)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"cars.data": "a,b\nx,y\n"},
        {"d/": "", "d/a.csv": "a,b\nx,y\n", "__MACOSX/d/._a.csv": "?", "README.txt": "Hello"},
        {"a.json": '[{"a": "x", "b": "y"}]', "LICENSE": "MIT"},
    ],
)
def test_a_zip_of_one_table(read, save, files):
    assert read(save(zipped(files), "a.zip")).rows == [("x", "y")]


def test_other_zips_are_refused(refusal, save):
    assert "holds 'a.csv', 'b.csv'; unzip" in refusal(save(zipped({"a.csv": "", "b.csv": ""})))
    assert "is damaged" in refusal(save(zipped({"a.csv": "x\n123\n"}).replace(b"123", b"124")))


OBJECTS = [{"x": 1, "y": "a\n b]"}, {"x": None, "y": "é"}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(OBJECTS),
        "\ufeff" + json.dumps(OBJECTS, indent=1).replace("\n", "\r\n") + "\n",
        "\n".join(json.dumps(each, indent=2) for each in OBJECTS),
    ],
)
def test_json_objects_however_they_are_laid_out(read, save, content):
    table = read(save(content, "rows"))
    assert (table.names, table.rows) == (["x", "y"], [(1, "a\n b]"), (None, "é")])
    assert table.relation.locate(2) == "object 2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"x": 1},\n{"x": 2}', "line 2: this is not a JSON object"),
        ('[{"x": 1},\n[2]]', "line 2: this is not a JSON object"),
        (pd.DataFrame(OBJECTS).to_json(), "orient='records'"),
        ('{"x": 1}\n{"X": 2}', "spells one key as 'X', 'x'"),
    ],
)
def test_json_that_is_not_rows(refusal, save, content, cause):
    assert cause in refusal(save(content, "a.json"))


ARFF = """% About, this
@RELATION t
@attribute 'leaf size' numeric
@attribute y{a,'b, c'}

@DATA
1.5, a % first
% none
?,'b, c'
2,'it\\'s ?'
"""


def test_arff(read, refusal, save):
    table = read(save(ARFF, "rows"))
    assert table.names == ["leaf size", "y"]
    assert table.rows == [("1.5", "a"), (None, "b, c"), ("2", "it's ?")]
    assert "line 11: this ARFF row is sparse" in refusal(save(ARFF + "{1 a}\n"))


@pytest.mark.parametrize("order", ["bB", "Bb"])
@pytest.mark.parametrize("form", ["csv", "json", "parquet", "frame", "mappings"])
def test_names_that_differ_in_case(read, tmp_path, order, form):
    source = frame = pd.DataFrame({name: [f"in {name}"] * 2 for name in order})
    if form == "mappings":
        source = frame.to_dict("records")
    elif form != "frame":
        settings = {"orient": "records"} if form == "json" else {"index": False}
        getattr(frame, f"to_{form}")(source := tmp_path / "rows", **settings)
    table = read(source)
    assert dict(zip(table.names, table.rows[0], strict=True)) == {"b": "in b", "B~2": "in B"}
    assert table.relation.assumed == ("'B' is called 'B~2'",)
