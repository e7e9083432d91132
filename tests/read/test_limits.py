"""Huge inputs and options are read, or refused in one line by a limit that the docs state."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import nbsql
from nbsql import cli
from nbsql.io.read import limits, text
from tests.read import books
from tests.read.books import grid, ods_row, ods_text

ROOT = Path(__file__).parents[2]
ROWS = [["x", "y"], *([f"v{n % 3}", "ab"[n % 2]] for n in range(40))]
CSV = "".join(",".join(row) + "\n" for row in ROWS)
LONG = "words and more " * 2000
MEGABYTE = b"a" * 2**20


def ods_rows():
    return "".join(ods_row("".join(map(ods_text, row))) for row in ROWS)


@pytest.fixture
def capped(tmp_path):
    """Trains in a process that may allocate 1 GB, and gives its exit status and messages."""
    if sys.platform != "linux":
        pytest.skip("only Linux caps a process's allocations")

    def train(path, *options):
        command = ["sh", "-c", 'ulimit -d 1000000; exec "$@"', "sh", sys.executable, "-m", "nbsql"]
        # Each thread has a stack, so the cap must not depend on the number of cores.
        threads = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [*command, "train", path, "--target", "y", "--threads", "2", *options],
            cwd=tmp_path,
            env=os.environ | threads,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stderr

    return train


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "xls", "ods"])
def test_a_stray_cell_is_read(capped, tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    if kind == "ods":
        corner = '<table:table-cell table:number-columns-repeated="16383"/>' + ods_text(" ")
        books.ods(path, Data=ods_rows() + ods_row("", 1_048_000) + ods_row(corner))
    else:
        corner = (65_535, 255) if kind == "xls" else (1_048_575, 16_383)
        getattr(books, kind)(path, grid(ROWS) | {corner: " "})
    assert capped(path)[0] == 0


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "xls"])
def test_one_long_string_in_many_cells(refusal, tmp_path, kind):
    getattr(books, kind)(path := tmp_path / "a", grid([ROWS[0], *[[LONG, "a"]] * 8000]))
    assert "more than 200,000,000 characters" in refusal(path)


@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        (ods_row(ods_text(LONG), 10_000), "200,000,000 characters"),
        (ods_row(ods_text("a"), 10**12), "1,048,576 rows"),
        (ods_row(ods_text("a", 'table:number-columns-repeated="999"'), 10**6), "5,000,000 cells"),
        (ods_row(ods_text("a", f'table:number-columns-repeated="{10**12}"')), "25,000 columns"),
        (ods_row(ods_text(f'<text:s text:c="{10**12}"/>')), "32,767 spaces"),
    ],
    ids=range(5),
)
def test_what_ods_repeats(refusal, tmp_path, rows, limit):
    books.ods(path := tmp_path / "a.ods", Data=ods_rows() + rows)
    assert f"more than {limit}" in refusal(path)


def test_a_sheet_is_measured_with_its_gaps_and_merged_cells(refusal, tmp_path):
    books.xlsx(path := tmp_path / "a.xlsx", {(n, n): "a" for n in range(3000)})
    assert "5,000,000 cells" in refusal(path)
    books.xlsx(path, grid([ROWS[0], [LONG, "a"], *[[None, "b"]] * 8000]), [(1, 0, 8001, 0)])
    assert "200,000,000 characters" in refusal(path)


def test_a_part_that_unzips_to_too_much(refusal, tmp_path):
    with zipfile.ZipFile(
        path := tmp_path / "a", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as book:
        book.writestr("mimetype", "")
        with book.open("content.xml", "w") as part:
            part.writelines([MEGABYTE] * 200)
    assert "more than 200,000,000 bytes" in refusal(path)


def test_a_gzip_of_one_line_of_a_gigabyte(capped, save):
    status, said = capped(save(gzip.compress(b"x,y\n") + gzip.compress(MEGABYTE) * 1024, "a.gz"))
    assert (status, said.count("\n")) == (3, 1)
    assert "a line is longer than 32,000,000 characters" in said


@pytest.fixture
def short_lines(monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 1000)
    monkeypatch.setattr(text, "CHUNK", 100)


@pytest.mark.usefixtures("short_lines")
def test_only_lines_are_limited_in_an_archive(read, refusal, save):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "a" * 5000)
    assert "a line is longer" in refusal(save(stream.getvalue(), "a.zip"))
    assert "line 42: a line is longer" in refusal(save(CSV + "a" * 5000))
    assert len(read(save(gzip.compress(CSV.encode() * 100))).rows) == 4000
    array = json.dumps([{"x": 1}] * 4000).encode("utf-16")
    assert len(read(save(gzip.compress(array), "a.json.gz"), encoding="utf-16").rows) == 4000


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (",".join(f"c{n}" for n in range(25_001)) + "\n", "25,000 columns"),
        ('"a",' * 10**5 + "\n", "25,000 columns"),
        (json.dumps(dict.fromkeys(range(25_001), 1)), "25,000 columns"),
        ("".join(f'{{"c{n}": 1}}\n' for n in range(26_000)), "25,000 columns"),
        ("n" * 10_001 + ",y\n1,a\n", "10,000 characters"),
        ("\n" * 200_000 + CSV, "100,000 blank lines"),
    ],
    ids=range(6),
)
def test_huge_headers(refusal, save, content, limit):
    assert limit in refusal(save(content))


@pytest.mark.parametrize("form", ['{"x": 1}\n%s\n', "[%s]", "\ufeff%s"])
@pytest.mark.parametrize("marks", [("[", "]"), ('{"k":', "}")])
def test_nested_json(read, refusal, save, form, marks):
    def nested(depth):
        value = marks[0] * (depth - 1) + json.dumps('"[{' * 300) + marks[1] * (depth - 1)
        return save(form % f'{{"x": {value}, "y": 1}}', "a.json")

    assert read(nested(200)).rows[-1][1] == 1
    for depth in (201, 1000, 100_000):
        assert "nested more than 200 deep" in refusal(nested(depth))


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 50])
def test_a_json_array_is_the_same_wherever_it_is_cut(read, refusal, save, monkeypatch, chunk):
    monkeypatch.setattr(text, "CHUNK", chunk)
    rows = [{"s": '😀"}] \\' * n, "n": -1.5e-7 * n, "t": bool(n % 2), "z": None} for n in range(9)]
    content = json.dumps(rows, indent=1)
    assert read(save(content, "a.json")).rows == [tuple(row.values()) for row in rows]
    assert "line 11: this is not" in refusal(save(content.replace("true", "tru"), "a.json"))


def test_a_json_object_with_no_end(refusal, save):
    assert "longer than 16,000,000" in refusal(save(b'[{"x": "' + MEGABYTE * 20, "a.json"))


@pytest.mark.parametrize(("start", "between", "end"), [("", "\n", ""), ("[", ",", "]")])
def test_64_megabytes_of_json_in_500(capped, save, start, between, end):
    rows = (
        f'{{"x": {n / 7:.9f}, "colour": "c{n % 5}", "note": "{"n" * 99}", "y": {n % 2}}}'
        for n in range(1000)
    )
    block = between.join(rows)
    path = save(start + between.join([block] * (64_000_000 // len(block))) + end, "a.json")
    assert capped(path, "--memory-limit", "500MB", "--ignore", "note")[0] == 0


def test_top_gives_the_classes_that_there_are(save):
    model = nbsql.train(path := save(CSV), "y")
    assert model.predict(path, top=10**23).equals(model.predict(path, top=2))


NUMBERS = {
    "train a.csv --target y --replace --text x": "threads skip alpha prior-alpha var-smoothing "
    "ddof min-count bins parents seed ngrams char-ngrams",
    "predict a.csv": "top reasons max-unseen",
    "explain a.csv": "row",
    "validate a.csv --target y": "folds holdout seed",
    "tune": "threshold min-probability",
}


@pytest.mark.parametrize("command", NUMBERS)
def test_absurd_numbers_are_refused_in_one_line(save, tmp_path, monkeypatch, capfd, command):
    monkeypatch.chdir(tmp_path)
    nbsql.train(save(CSV, "a.csv"), "y", db="nbsql.duckdb")
    for option in NUMBERS[command].split():
        bounded = {"threads": ["1000000"], "skip": ["9" * 23]}.get(option, [])
        for value in ["-1", "nan", "inf", "1e308", "9" * 400, "9" * 5000, *bounded]:
            status, said = cli.run([*command.split(), f"--{option}={value}"]), capfd.readouterr()
            assert (status in (2, 3), said.err.count("\n")) == (True, 1), (option, value[:30])


def test_a_file_of_stop_words_has_a_limit(save):
    with pytest.raises(nbsql.InputError, match="16,000,000"):
        nbsql.train(save(CSV), "y", text="x", stop_words=save(MEGABYTE * 16, "words.txt"))


def test_the_docs_state_each_limit():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    values = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    for value in [*values, limits.most_sheet_cells(0), limits.most_sheet_text(0)]:
        assert f" {value:,} " in page.replace(", ", " ")
