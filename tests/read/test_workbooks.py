"""What a sheet shows, beyond the values that its cells store."""

import datetime as dt
import tracemalloc
import zipfile
from contextlib import contextmanager

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import nbsql
from nbsql.io.read.workbook.reader import _text

pytestmark = pytest.mark.filterwarnings("ignore:.*load_merged_cells")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@contextmanager
def sheet_of(path, rows=(), **settings):
    with xlsxwriter.Workbook(path, settings) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        yield sheet, lambda code: book.add_format({"num_format": code})


def test_each_cell_of_a_merged_range_has_its_value(read, path):
    rows = [[], [], [None, "a", "b"], [None, "u", "v"], [], [None, "w", "x"], [None, "y"]]
    with sheet_of(path, rows) as (sheet, _):
        sheet.merge_range("A1:C1", "Sales", None)
        sheet.merge_range("A2:A3", "region", None)
        sheet.merge_range("B2:C2", "Answers", None)
        sheet.merge_range("A4:A5", "north", None)
        sheet.merge_range("B5:C5", "none", None)
        sheet.merge_range("A6:A7", "south", None)
    table = read(path, ["b"])
    assert table.names == ["region", "a", "b"]
    assert table.rows == [
        ("north", "u", "v"),
        ("north", "none", "none"),
        ("south", "w", "x"),
        ("south", "y", None),
    ]


@pytest.mark.parametrize(
    ("cells", "cause"), [("A5:C5", "a cell that is merged"), ("A5:B5", "this")]
)
def test_a_merged_note_or_total_is_no_row(refusal, path, cells, cause):
    rows = [["a", "b", "n"], *(["u", "v", n] for n in (1, 2, 4)), [None, None, 7]]
    with sheet_of(path, rows) as (sheet, _):
        sheet.merge_range(cells, "Total", None)
    assert f"row 5: {cause}" in refusal(path)


@pytest.mark.parametrize("expected", [["bought"], ["age"], ["age", "bought"], []])
@pytest.mark.parametrize("title", [[["Meaning of columns"]], [["column", "meaning"]], []])
def test_a_sheet_that_describes_the_columns_is_passed_over(read, path, title, expected):
    sheets = {
        "About": [*title, ["age", "Years"], ["bought", "Took the offer"]],
        "Data": [["age", "bought"], [20, 0], [50, 1]],
        "More": [["age", "bought"], [21, 0], [51, 1], [52, 1]],
    }
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    assert read(path, expected).rows == [("20", "0"), ("50", "1")]


@pytest.mark.parametrize(
    ("code", "value", "text"),
    [
        ("00000", 2134, "02134"),
        ("00000", 123456, "123456"),
        ("00000\\-0000", 21340001, "02134-0001"),
        ("[$-409]000;@", 7, "007"),
        ("0.00", 2, "2"),
        ("#,##0", 2134, "2134"),
        ('0.0 "days";[Red]-0.0', 1.25, "1.25"),
        ("0%", 0.1065, "10.65%"),
        (10, 0.07, "7%"),
        ("0.0%;[Red]-0.0%", -1, "-100%"),
        ("0%", 1.5e-9, "0.00000015%"),
        ("0%", 0, "0%"),
        ('0.00"%"', 10.65, "10.65"),
        ("0\\%", 10, "10"),
    ],
)
def test_only_a_code_or_a_percentage_takes_its_spelling_from_its_format(
    read, path, code, value, text
):
    with sheet_of(path, [["zip"]]) as (sheet, style):
        sheet.write(1, 0, value, style(code))
    assert read(path, ["zip"]).rows == [(text,)]


@pytest.mark.parametrize("settings", [{}, {"date_1904": True}, {"constant_memory": True}], ids=str)
def test_values_agree_with_calamine(read, path, settings):
    formats = [14, 22, 46, "d mmm yy", "[$-F400]h:mm:ss", "[h]:mm", "0.00E+00", "General"]
    with sheet_of(path, [["v", "w"]], **settings) as (sheet, style):
        pairs = [(code, days) for code in formats for days in (0.75, 30, 45292, 45292.5209143519)]
        for number, (code, days) in enumerate(pairs, 1):
            sheet.write(number, 0, days, style(code))
            sheet.write(number, 1, [True, " a\n<é>", "1e3", "007"][number % 4])
        sheet.write_rich_string(number + 1, 0, "ri", style("0"), "ch")
        sheet.write_formula(number + 2, 0, "=1+1", None, 2)
        sheet.write_formula(number + 2, 1, "=1/0", None, "#DIV/0!")
    _, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    assert read(path, ["v"]).rows == [tuple(_text(c, ".") or None for c in row) for row in rows]


def test_escaped_characters(read, path):
    with sheet_of(path, [["v"], ["a\r\nb"], ["_x0041_"]]):
        pass
    assert read(path, ["v"]).rows == [("a\r\nb",), ("_x0041_",)]


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v/>", b""])
def test_a_formula_without_its_value_is_refused(refusal, path, stored):
    with sheet_of(path, [["x", "y"], [1, "a"], ["=A2+1", "b"]]):
        pass
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(b"</f><v>0</v>", b"</f>" + stored))
    assert "row 3: the formula in cell A3 has no stored value" in refusal(path)


def test_a_far_corner_costs_no_memory(read, path):
    with sheet_of(path, [["x", "y"], *([n, "a"] for n in range(50))]) as (sheet, _):
        sheet.write("XFD1048576", " ")
    tracemalloc.start()
    table = read(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (table.names, len(table.rows), peak < 20e6) == (["x", "y"], 50, True)


def test_cells_pass_to_xlsx_as_they_were(path, tmp_path):
    rows = [
        ["c", "n", "x", "day", "at", "ok", "code"],
        ["u", 1, 0.1, dt.date(2024, 1, 2), dt.time(9, 30), True, "12"],
        ["v", "007", -1e-7, dt.datetime(2024, 1, 2, 3, 4), dt.time(10), False, "true"],
    ]
    with sheet_of(path, rows, default_date_format="dd/mm/yyyy hh:mm"):
        pass
    model = nbsql.train(
        [{"c": "u", "y": "a"}, {"c": "v", "y": "b"}, {"c": "v", "y": "a"}], target="y"
    )
    model.predict(path, out=tmp_path / "out.xlsx")
    written = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert [row[:7] for row in written] == rows
    assert written[1][5] is True


def test_percentages_are_scored_as_in_csv_and_pass_to_xlsx(read, path, save, tmp_path):
    model = nbsql.train(save("x,y\n5.5%,a\n7%,a\n6%,a\n20.5%,b\n22%,b\n21%,b\n"), "y")
    shares = [0.061234567890123, 0.2065, 0.21]
    with sheet_of(path, [["x"], [], [], shares[2:]]) as (sheet, style):
        sheet.write_column(1, 0, shares[:2], style("0%"))
    model.predict(path, out=tmp_path / "out.xlsx")
    written = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert [tuple(row[:2]) for row in written[1:]] == list(zip(shares, "abb", strict=True))
    assert read(tmp_path / "out.xlsx").rows[1][0] == "20.65%"


def test_a_stray_percentage_is_read_like_its_column(read, path):
    with sheet_of(path, [["x"], [0.25], [3]]) as (sheet, style):
        sheet.write(3, 0, 0.5, style("0%"))
    assert read(path, ["x"]).rows == [("0.25",), ("3",), ("0.5",)]


def test_ods_has_merged_cells_and_percentages(read, tmp_path):
    def text(value, more=""):
        return f"""<table:table-cell office:value-type="string" {more}
            office:string-value="{value}"/>"""

    odf = "urn:oasis:names:tc:opendocument:xmlns:"
    share = """<table:table-cell office:value-type="percentage" office:value="0.07"
        table:number-columns-repeated="2"/>"""
    north = text("north", 'table:number-rows-spanned="3"')
    none = text("none", 'table:number-columns-spanned="2"')
    content = f"""<office:document-content xmlns:office="{odf}office:1.0"
        xmlns:table="{odf}table:1.0">
        <office:body><office:spreadsheet>
        <table:table table:name="Other"><table:table-row>{none}</table:table-row></table:table>
        <table:table table:name="Data">
        <table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>
        <table:table-row>{text("region")}{text("a")}{text("b")}</table:table-row>
        <table:table-row>{north}{share}</table:table-row>
        <table:table-row table:number-rows-repeated="2"
            ><table:covered-table-cell/>{share}</table:table-row>
        <table:table-row>{text("south")}{none}<table:covered-table-cell/></table:table-row>
        </table:table></office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", content)
    rows = read(tmp_path / "book.ods", ["region"]).rows
    assert rows == [("north", "7%", "7%")] * 3 + [("south", "none", "none")]
