"""Random tables, written by the csv module in random dialects, read back as they were."""

import csv
import gzip
import io
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from nbsql.io.read.csv import delimited

CELLS = st.text(alphabet="ab1.,;|\t \"'#\\\n\ré😀", max_size=6)


@st.composite
def files(draw):
    names = ["id", *(f"name {n}" for n in range(draw(st.integers(1, 4))))]
    values = st.lists(CELLS, min_size=len(names) - 1, max_size=len(names) - 1)
    rows = [[str(n), *cells] for n, cells in enumerate(draw(st.lists(values, max_size=12)))]
    delimiter = draw(st.sampled_from(",;\t|"))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    ends = draw(st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]]))
    trailing = draw(st.sampled_from(["", delimiter]))
    lines = draw(st.sampled_from([[], ["A title"], ["A title", ""], [f"sep={delimiter}"]]))[:]
    for row in [names, *rows]:
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + trailing)
        if draw(st.integers(0, 9)) == 9:
            lines.append(draw(st.sampled_from(["", "  ", delimiter * (len(names) - 1)])))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    content = "".join(line + draw(st.sampled_from(ends)) for line in lines).encode(encoding)
    return names, rows, encoding, gzip.compress(content) if draw(st.booleans()) else content


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(file=files(), sample_rows=st.sampled_from([3, 5, 100]))
def test_a_table_reads_back_as_it_was_written(read, tmp_path_factory, file, sample_rows):
    names, rows, encoding, content = file
    path = tmp_path_factory.getbasetemp() / "random.csv"
    path.write_bytes(content)
    with mock.patch.multiple(delimited, SAMPLE_BYTES=1, _SAMPLE_ROWS=sample_rows):
        table = read(path, ["id"], encoding=encoding if encoding == "utf-16" else None)
    assert table.names == names
    assert table.rows == [tuple(cell or None for cell in row) for row in rows]
