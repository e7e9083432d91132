"""Files that DuckDB's own sniffer misreads without a word."""

import io
import sys

import pytest

MANY = 30_000


def good(count):
    return "".join(f"{n},v{n % 3}\n" for n in range(count))


def test_an_all_text_file_with_no_header_keeps_its_first_row(read, refusal, save):
    path = save("high,big,bad\nhigh,small,bad\nlow,big,good\n", "cars.data")
    assert "line 1: this looks like data" in refusal(path)
    assert read(path, names=("price", "boot", "class")).rows[0] == ("high", "big", "bad")
    assert read(path, header=False).names == ["c1", "c2", "c3"]


@pytest.mark.parametrize("count", [1000, MANY])
@pytest.mark.parametrize(
    ("line", "cause"), [("1,v1,extra", "3 fields"), ("7", "1 field"), ("Source: us", "1 field")]
)
def test_a_long_row_a_short_row_and_a_footer_are_named(refusal, save, count, line, cause):
    path = save(f"a,b\n{good(count)}{line}\n")
    assert refusal(path).startswith(f"{path}, line {count + 2}: {cause} where the table has 2; ")


@pytest.mark.parametrize("count", [3, MANY])
def test_a_line_of_spaces_is_no_row(read, save, count):
    table = read(save(f"a,b\n{good(count)}   \n{good(count)}"))
    assert table.rows == [(str(n), f"v{n % 3}") for n in range(count)] * 2


def test_yes_and_f_stay_text(read, save):
    table = read(save("a,b,sex\n" + "yes,t,F\nno,f,F\n" * MANY))
    assert table.rows == [("yes", "t", "F"), ("no", "f", "F")] * MANY


def test_late_values_are_not_forced_into_the_type_of_early_ones(read, save):
    table = read(save(f"a,b\n{good(MANY)}10.6,v0\n007,v0\n"))
    assert table.rows[-2:] == [("10.6", "v0"), ("007", "v0")]


def test_keys_keep_their_spelling(read, save):
    keys = ["0042", "1.10", "1.1", "12E3"] * MANY
    assert read(save("key\n" + "\n".join(keys))).rows == [(key,) for key in keys]


@pytest.mark.parametrize("count", [3, MANY])
def test_a_row_may_start_with_a_hash(read, save, count):
    assert read(save(f"a,b\n#1,v0\n{good(count)}#2,v0\n")).rows[:: count + 1] == [
        ("#1", "v0"),
        ("#2", "v0"),
    ]


@pytest.mark.parametrize("before", [0, MANY])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Hi there', "plain", 'bye"'],
        ['"Hi" he said', '"whole"'],
        ['"never closed', "plain"],
        [' "after a space', 'bye"'],
        ["'tis", "plain", "dogs'"],
    ],
)
def test_stray_quotes_merge_no_rows(read, save, before, texts):
    rows = [("ham", text) for text in ["ok"] * before + texts]
    path = save("label\ttext\n" + "".join(f"{label}\t{text}\n" for label, text in rows), "a.tsv")
    assert read(path).rows == rows


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("name", ["a[1].csv", "a?.csv", "a*.csv", "b=x/a.csv", "d'Or/a\\[1].csv"])
def test_a_path_is_only_a_path(read, save, count, name):
    save("a,b\n9,other\n", "a1.csv")
    table = read(str(save(f"a,b\n{good(count)}", name)))
    assert table.rows == [(str(n), f"v{n % 3}") for n in range(count)]


def test_standard_input_can_be_scanned_twice(read, monkeypatch):
    content = f"a,b\n{good(MANY)} \n{good(MANY)}"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    table = read("-")
    assert (len(table.rows), table.attempts) == (2 * MANY, 2)
    assert (table.relation.label, table.relation.paths) == ("standard input", ())
