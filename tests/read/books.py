"""Writes a sheet in each kind of workbook. Cells are given by their row and column, from 0."""

import struct
import zipfile
from typing import NamedTuple

import xlsxwriter
import xlwt

_MAIN = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"


class Shown(NamedTuple):
    number: float
    code: str


def xlsx(path, cells, merged=()):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Data")
        for area in merged:
            sheet.merge_range(*area, None)
        for cell, value in cells.items():
            if isinstance(value, Shown):
                sheet.write(*cell, value.number, book.add_format({"num_format": value.code}))
            else:
                sheet.write(*cell, value)


def xls(path, cells, merged=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    for top, left, bottom, right in merged:
        sheet.merge(top, bottom, left, right)
    for cell, value in cells.items():
        if isinstance(value, Shown):
            sheet.write(*cell, value.number, xlwt.easyxf(num_format_str=value.code))
        else:
            sheet.write(*cell, value)
    book.save(path)


def _record(kind, data=b""):
    def varying(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varying(n >> 7)

    return varying(kind) + varying(len(data)) + data


def _wide(text):
    data = text.encode("utf-16-le")
    return struct.pack("<I", len(data) // 2) + data


def xlsb(path, cells, merged=()):
    strings, codes, body, last = {}, {"General": 0}, [], None
    for (row, column), value in sorted(cells.items()):
        if row != last:
            body.append(_record(0, struct.pack("<I13x", last := row)))
        value, code = value if isinstance(value, Shown) else (value, "General")
        if isinstance(value, str):
            kind, data = 7, struct.pack("<I", strings.setdefault(value, len(strings)))
        elif isinstance(value, bool):
            kind, data = 4, bytes([value])
        elif isinstance(value, int):
            kind, data = 2, struct.pack("<i", value << 2 | 2)
        elif round(value, 2) == value:
            kind, data = 2, struct.pack("<d", round(value * 100))[4:]
            data = bytes([data[0] | 1]) + data[1:]
        else:
            kind, data = 5, struct.pack("<d", value)
        body.append(
            _record(kind, struct.pack("<II", column, codes.setdefault(code, len(codes))) + data)
        )
    areas = [_record(176, struct.pack("<4I", a, c, b, d)) for a, b, c, d in merged]
    count = struct.pack("<I", len(codes))
    parts = {
        "workbook": [
            _record(156, bytes(8) + _wide("worksheet") + _wide("Data")),
            _record(144),
            _record(132),
        ],
        "worksheet": [
            _record(148, bytes(16)),
            _record(145),
            *body,
            _record(146),
            *areas,
            _record(130),
        ],
        "sharedStrings": [
            _record(159, struct.pack("<II", len(strings), len(strings))),
            *(_record(19, b"\0" + _wide(text)) for text in strings),
        ],
        "styles": [
            _record(615, count),
            *(_record(44, struct.pack("<H", 164 + n) + _wide(code)) for code, n in codes.items()),
            _record(617, count),
            *(_record(47, struct.pack("<HH12x", 0, 164 + n)) for n in codes.values()),
            _record(618),
        ],
    }
    files = {name: f"{name}.bin" for name in parts} | {"worksheet": "worksheets/sheet1.bin"}
    links = "".join(f'<Relationship Id="{k}" Type="x/{k}" Target="{v}"/>' for k, v in files.items())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Type="{_MAIN}" Target="xl/workbook.bin"/>'
            "</Relationships>",
        )
        book.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{links}</Relationships>")
        for name, records in parts.items():
            book.writestr(f"xl/{files[name]}", b"".join(records))


def ods_cell(kind, attribute="", value="", shown="", more=""):
    stored = f'office:{attribute}="{value}"' if attribute else ""
    return (
        f'<table:table-cell office:value-type="{kind}" {stored} {more}>'
        f"<text:p>{shown}</text:p></table:table-cell>"
    )


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_text(text, more=""):
    return ods_cell("string", shown=text, more=more)


def ods(path, hidden="", **sheets):
    """Each sheet is the XML of its rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{name}">{rows}</table:table>'
        for name, rows in sheets.items()
    )
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <style:style style:name="{hidden}"><style:table-properties table:display="false"/>
        </style:style></office:automatic-styles>
        <office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>
        </office:document-content>"""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", content)


def grid(rows):
    return {(r, c): v for r, row in enumerate(rows) for c, v in enumerate(row) if v is not None}
