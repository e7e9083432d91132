"""xls, xlsb and ods are read as xlsx is. Calamine is the independent reader."""

import random

import pytest
from python_calamine import CalamineWorkbook

from nbsql.core.errors import InputError
from nbsql.io.read.workbook.reader import _text
from tests.read import books
from tests.read.books import Shown, grid, ods_cell, ods_row, ods_text

pytestmark = pytest.mark.filterwarnings("ignore:.*load_merged_cells")


@pytest.fixture(params=["xlsx", "xls", "xlsb"])
def book(request, tmp_path):
    def write(rows, merged=()):
        getattr(books, request.param)(path := tmp_path / f"a.{request.param}", grid(rows), merged)
        return path

    return write


def by_calamine(path, sheet="Data"):
    _, *rows = CalamineWorkbook.from_path(path).get_sheet_by_name(sheet).to_python()
    return [tuple(_text(cell, ".") or None for cell in row) for row in rows]


def test_values_agree_with_calamine(read, book):
    values = ["é😀 " * 99, "007", True, False, -7, 0, 12.34, -0.25, 1 / 3, 1e-9]
    values += [Shown(45292, "yyyy-mm-dd"), Shown(45292.5, "d/m/yy h:mm"), Shown(0.75, "h:mm")]
    path = book([["v", "w"], *(["k", value] for value in values), ["k", None]])
    assert read(path, ["v"]).rows == by_calamine(path)


def test_percentages_codes_and_merged_cells(read, book):
    rows = [["region", "rate", "zip"], ["north", Shown(0.1065, "0.00%"), Shown(2134, "00000")]]
    path = book([*rows, [None, Shown(0.07, "0%"), 10001]], merged=[(1, 0, 2, 0)])
    assert read(path).rows == [("north", "10.65%", "02134"), ("north", "7%", "10001")]


def test_a_missing_sheet_is_not_called_damage(refusal, book):
    path = book([["a"], [1]])
    assert refusal(path, sheet="Dta") == f"{path} has no sheet 'Dta'; did you mean 'Data'?"


def test_damage_is_never_an_internal_fault(read, book, save):
    whole, draw = book([["a", "b"], ["u", 1.5], ["v", 2]]).read_bytes(), random.Random(0)
    refused = 0
    for _ in range(30):
        start = draw.randrange(8, len(whole))
        try:
            read(save(whole[:start] + draw.randbytes(8) + whole[start + 8 :], "damaged"))
        except InputError:
            refused += 1
    assert refused


def test_ods_agrees_with_calamine(read, tmp_path):
    cells = [
        ods_text('a<text:s text:c="2"/><text:span>b</text:span>c</text:p><text:p>d'),
        ods_text("e").replace(
            "><", "><office:annotation><text:p>no</text:p></office:annotation><", 1
        ),
        ods_cell("float", "value", "1.25", "1,3"),
        ods_cell("currency", "value", "-3", "-3 €"),
        ods_cell("boolean", "boolean-value", "true", "WAHR"),
        ods_cell("date", "date-value", "2024-01-02"),
        ods_cell("date", "date-value", "2024-01-02T03:04:05"),
        ods_cell("time", "time-value", "PT09H30M00S"),
        "<table:table-cell/>",
    ]
    header = ods_row(ods_text("v") + ods_text("w"))
    rows = "".join(ods_row(ods_text("k") + cell, 2) for cell in cells)
    books.ods(
        path := tmp_path / "a.ods",
        "Old",
        Old=header,
        Other=ods_row(ods_text("z")),
        Data=header + rows,
    )
    assert read(path, ["v"]).rows == by_calamine(path)


def test_ods_keeps_leading_zeros(read, tmp_path):
    rows = ods_row(ods_text("zip")) + ods_row(ods_cell("float", "value", "2134", "02134"))
    books.ods(path := tmp_path / "a.ods", Data=rows)
    assert read(path, ["zip"]).rows == [("02134",)]
