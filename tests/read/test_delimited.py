"""Delimited text as people save it gives the rows of a clean file, or a message with the cause."""

import gzip

import pytest

from nbsql.core.errors import UsageError
from nbsql.io import read as reader

pytestmark = pytest.mark.usefixtures("either_path")

NAMES = ["plan", "fee", "kg", "churn"]
ROWS = [(f"pré{n % 3}", f"{n}.5", str(70 + n % 9), "no" if n % 4 else "yes") for n in range(60)]
LINES = [",".join(row) for row in [NAMES, *ROWS]]
CLEAN = "\n".join(LINES) + "\n"


def inserted(line, at=30):
    return "\n".join([*LINES[:at], line, *LINES[at:]]) + "\n"


FORMS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "crlf header": CLEAN.replace("\n", "\r\n", 1),
    "crlf then lf": CLEAN.replace("\n", "\r\n", 30),
    "no last line end": CLEAN.rstrip(),
    "double-spaced": CLEAN.replace("\n", "\n\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "lined up": "".join("".join(f"{c:>8}" for c in row) + "\n" for row in [NAMES, *ROWS]),
    "quoted": "".join('"' + '","'.join(row) + '"\n' for row in [NAMES, *ROWS]),
    "quoted tabs": "".join('"' + '"\t"'.join(row) + '"\n' for row in [NAMES, *ROWS]),
    "padded quotes": "".join('"' + '" ,  "'.join(row) + '"\n' for row in [NAMES, *ROWS]),
    "blank row": inserted(""),
    "spaces row": inserted(" \t "),
    "separators row": inserted(",,,"),
    "separators under header": inserted(",,,", 1),
    "short separators row": inserted(", ,"),
    "separators at the end": CLEAN + ",,,\n" * 3,
    "end-of-file mark": CLEAN + "\x1a",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in header": CLEAN.replace("\n", ",\n", 1),
    "trailing separator in rows": "\n".join(LINES[:1] + [line + "," for line in LINES[1:]]),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in LINES),
    "blank lines first": "\n \n" + CLEAN,
    "title": "Customers\n" + CLEAN,
    "padded title": "Customers,,,\n,,,\n" + CLEAN,
    "title with a comma": "Customers, March 2024\nExported,today\n\n" + CLEAN,
    "title with a quote": '"Best" customers\n\n' + CLEAN,
    "title of two lines": '"Customers\nin March"\r\n' + CLEAN.replace("\n", "\r\n"),
    "comments": "# made by us, today\n# do not edit\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces in names": " plan , fee,kg\u00a0,churn\n" + CLEAN.split("\n", 1)[1],
    "repeated header": inserted(LINES[0]),
    "repeated header with a mark": inserted("\ufeff" + LINES[0]),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("expected", [(), ("Churn",)])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, save, form, expected):
    table = read(save(FORMS[form], "ROWS.CSV"), expected)
    assert (table.names, table.rows) == (NAMES, ROWS)


BROKEN = {
    "long row": (inserted("a,1,2,no,x"), "line 31: 5 fields where the table has 4; quote"),
    "short row": (inserted("a,1"), "line 31: 2 fields where the table has 4; complete"),
    "short header": (CLEAN.replace("plan,", ""), "line 2: 4 fields where the table has 3; check"),
    "open quote": (inserted('"a,1,2,no'), "line 31: a quoted field is not closed"),
    "cut short": (CLEAN + 'a,1,2,"n', "line 62: a quoted field is not closed"),
    "totals": (CLEAN + "Total,1800,4431,\n", "line 62: this is a row of totals"),
    "totals, then blanks": (CLEAN + "SUM:,1800,,\n,,,\n\n", "line 62: this is a row of totals"),
    "totals on top": (inserted("Grand total,1800,4431,", 1), "line 2: this is a row of totals"),
    "units": (inserted(",EUR,kg,", 1), "line 2: this row looks like units"),
    "one unit": (inserted("-,(EUR),,-", 1), "line 2: this row looks like units"),
    "repeated name": (CLEAN.replace("kg", " fee"), "line 1: columns 2 and 3 are both named 'fee'"),
    "no header": (CLEAN.split("\n", 1)[1], "line 1: this looks like data, not a header"),
    "utf-16": (CLEAN.encode("utf-16"), "line 1: this is not utf-8 text; say what it is with --enc"),
    "utf-16, unmarked": (CLEAN.replace("é", "").encode("utf-16-le"), "line 1: this is not utf-8"),
    "bad byte": (
        inserted("@,1,2,no").encode().replace(b"@", b"\xe9"),
        "line 31: this is not utf-8",
    ),
}


@pytest.mark.parametrize("form", BROKEN)
def test_a_broken_file_names_line_and_cause(refusal, save, form):
    content, message = BROKEN[form]
    path = save(content)
    assert refusal(path).startswith(f"{path}, {message}")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "UTF8"])
def test_an_encoding_is_taken_as_given(read, save, encoding):
    table = read(save(inserted("“€”,1,2,no").encode(encoding)), encoding=encoding)
    assert table.rows == [*ROWS[:29], ("“€”", "1", "2", "no"), *ROWS[29:]]


def test_what_was_assumed_is_said(read, save):
    assert read(save(CLEAN)).relation.assumed == ()
    relation = read(save("Customers\n\n" + FORMS["semicolons"])).relation
    assert relation.assumed == ("separated by ';'", "header on line 3")
    assert (relation.untyped, relation.costly, relation.ordered) == (True, True, True)


def test_decimal_commas_pass_through(read, save):
    path = save("1,5;2,25\n" * 40)
    table = read(path, header=False)
    assert (table.rows, table.relation.decimal) == ([("1,5", "2,25")] * 40, None)
    assert read(path, header=False, decimal=",").relation.decimal == ","


def test_data_under_no_name_is_kept_wherever_it_first_appears(read, save):
    table = read(save(CLEAN.replace("\n", ",,\n").replace("40.5,74,yes,,", "40.5,74,yes,,spilt")))
    assert table.names == [*NAMES, "unnamed_6"]
    assert table.rows == [(*row, "spilt" if n == 40 else None) for n, row in enumerate(ROWS)]


def test_a_row_with_one_value_is_a_row(read, save):
    assert read(save(inserted(",,,no"))).rows[29] == (None, None, None, "no")


@pytest.mark.parametrize("row", ["Total,3.5,71,no", "pré0,NA,NA,no", "new,n/a,-,no"])
@pytest.mark.parametrize("at", [1, 61])
def test_rows_that_only_resemble_totals_or_units_are_data(read, save, row, at):
    assert read(save(inserted(row, at))).rows[at - 1] == tuple(row.split(","))


def test_the_message_total_with_a_label_is_data(read, save):
    assert read(save("text,y\n" + "hi,0\nbye,1\n" * 20 + "total,1\n")).rows[-1] == ("total", "1")


def test_a_header_of_numbers_is_settled_by_a_known_name_or_by_skip(read, refusal, save):
    path = save("town,2023,2024\n" + "".join(f"t{n},{n},{n}\n" for n in range(40)))
    assert "--skip 0" in refusal(path)
    assert read(path, ["town"]).names == read(path, skip=0).names == ["town", "2023", "2024"]


def test_a_value_that_equals_a_known_name_is_no_header(read, save):
    table = read(save("v1,v2\n" + "ham,hi\nspam,win\n" * 20), ["spam"])
    assert (table.names, len(table.rows)) == (["v1", "v2"], 40)


def test_a_known_name_finds_the_header_under_notes_as_wide_as_the_table(read, save):
    table = read(save("Report,churn\nMade,today\n\nfee,churn\n" + "1,no\n" * 40), ["fee", "churn"])
    assert (table.names, table.rows) == (["fee", "churn"], [("1", "no")] * 40)


def test_skip_and_names_replace_a_header_and_its_units(read, save):
    table = read(save(inserted(",EUR,kg,", 1)), skip=2, names=("a", "b", "c", "d"))
    assert (table.names, table.rows) == (["a", "b", "c", "d"], ROWS)


def test_a_skipped_line_may_hold_anything(read, save):
    assert read(save('"open, and never closed\r\n' + CLEAN), skip=1).rows == ROWS


def test_names_for_a_file_that_has_a_header(read, refusal, save):
    assert read(save(CLEAN), names=tuple(NAMES)).rows == ROWS
    assert "line 1: this row looks like a header" in refusal(save(CLEAN), names=tuple("abcd"))


@pytest.mark.parametrize("names", ["abc", "abcde"])
def test_the_wrong_number_of_names(refusal, save, names):
    message = refusal(save(CLEAN.split("\n", 1)[1]), names=tuple(names))
    assert f"line 1: 4 fields where the table has {len(names)}; check --names" in message


def test_one_column_of_prose_is_not_split(read, save):
    rows = [("cancel now",), ("thanks, bye",), ("a; b",)] * 20
    lines = "".join(f"{text}\n" for (text,) in rows)
    assert read(save("text\n" + lines), ["text"]).rows == rows
    assert read(save(lines), names=("text",)).rows == rows
    assert read(save("text\n" + "cancel now\n" * 40)).rows == [("cancel now",)] * 40


def test_in_one_column_a_quoted_empty_cell_is_a_row_and_a_blank_line_is_not(read, save):
    table = read(save("text\n" + "hi\n" * 50 + '""\n\nbye\n'), ["text"])
    assert table.rows[49:] == [("hi",), (None,), ("bye",)]


def test_a_tsv_that_a_program_quoted_is_unquoted(read, save):
    content = "id\ttext\ty\n" + "1\tplain\tno\n" * 40 + '2\t"two\nlines"\tno\n3\t"a ""b"""\tno\n'
    assert read(save(content)).rows[40:] == [("2", "two\nlines", "no"), ("3", 'a "b"', "no")]


def test_documents_of_more_lines_than_the_sample(read, save):
    document = "Dear all, hello\n" * 300
    table = read(save("y;text\n" + f'no;"{document}"\n' * 12))
    assert (table.names, table.rows) == (["y", "text"], [("no", document)] * 12)


def test_a_tsv_row_with_line_ends_in_several_fields(read, save):
    table = read(save('id\ta\tb\tc\td\n1\t"w\nw"\t"x\nx"\t"y\ny"\tz\n'), ["id"])
    assert table.rows == [("1", "w\nw", "x\nx", "y\ny", "z")]


def test_empty_files(read, refusal, save):
    header_only, nothing = read(save("a,b\n")), read(save(b""), ["x", "y"])
    assert (header_only.names, header_only.rows) == (["a", "b"], [])
    assert (nothing.names, nothing.rows) == (["x", "y"], [])
    assert read(save("\n \n"), names=("n",)).names == ["n"]
    assert "is empty" in refusal(save(b""))


def test_a_row_is_located_by_its_line(duck, save):
    path = save("Title\n" + inserted('"two\nlines",1,2,no\n', 2))
    lines = reader.read(path, reader.ReadOptions(), duck, lambda r: list(map(r.locate, [1, 2, 3])))
    assert lines == ["line 3", "line 4", "line 7"]


def test_a_gzip_file_cut_short(refusal, save):
    assert "cut short" in refusal(save(FORMS["gzip"][:-12], "rows.csv.gz"))


def test_another_delimiter_is_given(read, refusal, save):
    assert read(save(CLEAN.replace(",", "~")), delimiter="~").rows == ROWS
    assert read(save(FORMS["tabs"]), delimiter="\\t").rows == ROWS
    assert "--sheet does not apply" in refusal(save(CLEAN), UsageError, sheet="a")
