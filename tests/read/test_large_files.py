"""Which path a file takes, and what the paths share."""

import duckdb
import pytest

from nbsql.core.errors import InputError
from nbsql.engines import connect
from nbsql.io import read as reader
from nbsql.io.read.limits import MAX_FIELD

BODY = "".join(f"{n},v{n % 3},x,y\n" for n in range(20_000))
HEADER = "a,b,c,d\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", ["", ",,,\n"])
def test_an_ordinary_file_is_scanned_where_it_lies_and_once(read, save, end, tail):
    path = save(("Title\n\n" + HEADER + BODY + tail).replace("\n", end))
    table = read(path)
    assert (len(table.rows), table.attempts, table.relation.paths) == (20_000, 1, (path,))
    assert str(path) in table.relation.sql


def test_an_empty_row_deep_inside_needs_no_copy(read, save):
    path = save(HEADER + BODY + ",,,\n" + BODY)
    table = read(path)
    assert (len(table.rows), table.attempts) == (40_000, 2)
    assert str(path) in table.relation.sql


def test_columns_that_a_query_does_not_use_are_not_read(read, duck, save):
    sql = read(save("a,b,c,d,e\n" + BODY.replace("\n", ",z\n"))).relation.sql
    [(_, plan)] = duck.rows(f"explain (format json) select e from {sql}")
    assert "f4" in plan
    assert "f2" not in plan
    assert "f3" not in plan


def test_a_bad_byte_deep_inside(refusal, save):
    path = save((HEADER + BODY).encode() + b"1,\xe9,x,y\n" + BODY.encode())
    assert "line 20002: this is not utf-8 text" in refusal(path)


@pytest.mark.parametrize("start", ["1,v,", ",,"])
def test_a_total_deep_inside_whose_label_is_in_a_later_column(refusal, save, start):
    body = "".join(f"{start if n % 2 else '2,w,'}k{n % 3},{n % 5}\n" for n in range(20_000))
    path = save(HEADER + body + ",,Total,40000\n" + body)
    assert "line 20002: this is a row of totals" in refusal(path)


def test_an_open_transaction_survives_a_file_that_duckdb_would_refuse(read, save):
    connection = duckdb.connect()
    connection.execute("begin; create table mine as select 1")
    engine = connect(connection, write=True)
    assert len(read(save(HEADER + BODY + " \n" + BODY), engine=engine).rows) == 40_000
    assert read(save('\ufeff{"a": 1}\n', "a.jsonl"), engine=engine).rows == [(1,)]
    assert connection.execute("from mine").fetchall() == [(1,)]


def test_an_error_of_the_work_itself_is_not_retried(duck, save):
    calls = []

    def work(relation):
        calls.append(relation)
        duck.rows(f"select cast(b as integer) from {relation.sql}")

    with pytest.raises(InputError, match="v0"):
        reader.read(save(HEADER + BODY), reader.ReadOptions(), duck, work)
    assert len(calls) == 1


def test_a_long_field_is_read_and_one_past_the_limit_is_refused(read, refusal, save):
    text = "é" * 1_500_000
    assert read(save(f"{HEADER}{BODY}1,{text},x,y\n")).rows[-1] == ("1", text, "x", "y")
    for field in ("x" * (MAX_FIELD + 1), '"' + "x" * (MAX_FIELD + 1) + '"'):
        assert "line 3: a field is longer than 16,000,000" in refusal(
            save(f"a,b\n1,v\n2,{field}\n")
        )
