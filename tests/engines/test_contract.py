"""What every engine promises."""

import json
import math
import random
import struct
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from nbsql.core.errors import InputError
from nbsql.engines import connect
from nbsql.relations import Column

AWKWARD = "it's \"q\" `b` \\ \\n \\' % %s :x ? ${x} ${java:version} $1 {0} ; -- é 😀\n\t"
REGISTRY = [
    Column("name", "text"),
    Column("n", "integer"),
    Column("at", "date"),
    Column("spec", "text"),
]


def test_text_stays_text_in_literals_and_names(engine):
    name = AWKWARD[:-12]
    select = f"select {engine.dialect.literal(AWKWARD)} as {engine.dialect.identifier(name)}"
    assert engine.rows(select) == [(AWKWARD,)]
    assert engine.columns(select) == (Column(name, "text"),)
    engine.replace_view("v", f"select {engine.dialect.literal(AWKWARD)} as a")
    assert engine.rows("select * from v") == [(AWKWARD,)]


def test_received_rows_are_exact(engine, engine_name):
    randomly = random.Random(0)
    doubles = [struct.unpack("d", randomly.randbytes(8))[0] for _ in range(300)]
    doubles = [x for x in doubles if x == x] + [5e-324, 0.1, 1.0, math.inf, -math.inf, None]
    if engine_name != "sqlite":
        doubles += [math.nan, -0.0]
    texts = ["", None, AWKWARD, "\\N", "null", "NaN", "007", " "]
    rows = [(2**63 - 1 - at, x, texts[at % 8], at % 2 == 0) for at, x in enumerate(doubles)]
    columns = tuple(map(Column, "nxtb", ["integer", "float", "text", "boolean"]))
    with engine.receive(columns, [rows[:5], [], rows[5:]]) as name:
        assert engine.columns(f"select * from {name}") == columns
        back = engine.rows(f"select * from {name} order by n desc")
        assert engine.objects() == {}
    assert [repr((n, x, t, bool(b))) for n, x, t, b in back] == list(map(repr, rows))
    with pytest.raises(InputError):
        engine.rows(f"select * from {name}")


def test_an_engine_has_transactions_if_it_says_so(engine):
    with pytest.raises(ZeroDivisionError), engine.transaction():
        engine.create_table("t", "select 1 as a")
        raise ZeroDivisionError
    assert engine.has_table("t") is not engine.has_transactions


def test_a_table_is_the_same_with_its_schema_spelt_out(engine, engine_name):
    for name in "tu":
        engine.create_table(name, "select 1 as a")
    current = "'main'" if engine_name == "sqlite" else "current_schema()"
    [(schema,)] = engine.rows(f"select {current}")
    quoted = engine.dialect.identifier
    assert engine.same_table(quoted("t"), quoted(schema, "t"))
    assert not engine.same_table(quoted("t"), quoted(schema, "u"))
    assert not engine.same_table(quoted("t"), quoted("elsewhere", "t"))


def test_no_rows_keep_their_columns(engine):
    columns = (Column("a b", "text"), Column("x", "float"))
    with engine.receive(columns, []) as name:
        assert engine.columns(f"select * from {name}") == columns
        assert list(engine.batches(f"select * from {name}")) == []


def test_values_survive_a_trip_from_duckdb_and_back(engine, engine_name):
    local = connect(None, write=True)
    select = """select date '2024-02-29' d, timestamp '2024-02-29 01:02:03.456789' t, true b,
        12.50::decimal(9, 2) m, 3::hugeint h, [1, 2] l, null::varchar as absent,
        timestamptz '2024-02-29 01:02:03+02' z"""
    with (
        local,
        engine.borrow(local, select) as there,
        local.borrow(engine, f"select * from {there}") as back,
    ):
        [(*row, zoned)] = local.rows(f"select * exclude z, epoch(z::timestamptz) from {back}")
    moment = datetime(2024, 2, 29, 1, 2, 3, 456789)
    assert row == [moment.date(), moment, True, Decimal("12.50"), 3, "[1, 2]", None]
    assert (type(row[0]), type(row[2])) == (date, bool)
    assert type(row[3]) is (float if engine_name == "sqlite" else Decimal)
    if engine_name != "sqlite":
        assert zoned == datetime(2024, 2, 28, 23, 2, 3, tzinfo=UTC).timestamp()


def test_batches_are_bounded_and_in_order(engine):
    with engine.borrow(engine.local(), "select range as n from range(45000)") as name:
        batches = list(engine.batches(f"select n from {name} as t order by n desc"))
    assert max(map(len, batches)) <= 20_000
    assert [n for batch in batches for (n,) in batch] == list(reversed(range(45_000)))


def test_a_temporary_outlives_its_source(engine):
    engine.create_table("t", "select 1 as a")
    with engine.temporary("select a from t") as name:
        engine.create_table("t", "select 2 as a", replace=True)
        assert engine.rows(f"select * from {name}") == [(1,)]


def test_temporaries_work_for_a_reader(database):
    connect(database, write=True, create=True).close()
    with (
        connect(database, write=False) as reader,
        reader.receive([Column("a", "integer")], [[(1,)]]) as received,
        reader.temporary(f"select a + 1 as b from {received}") as name,
    ):
        assert reader.rows(f"select b from {name}") == [(2,)]


def test_replacing_keeps_users_views(engine):
    engine.create_table("t", "select 1 as a")
    engine.replace_view("v", "select a from t")
    engine.execute("create view mine as select a from v")
    engine.create_table("t", "select a + 1 as a from t", replace=True)
    engine.replace_view("v", "select a * 10 as a from t")
    assert engine.rows("select * from mine") == [(20,)]
    assert engine.objects() == {"t": "table", "v": "view", "mine": "view"}
    engine.drop("mine", "view")
    engine.replace_view("v", "select 'other' as b")
    engine.create_table("t", "select b, 1 as a from v", replace=True)
    assert engine.rows("select b from t") == [("other",)]
    for name, object_type in [("v", "view"), ("t", "table"), ("t", "table")]:
        engine.drop(name, object_type)
    assert engine.objects() == {}


def test_a_failed_change_leaves_what_was_there(engine):
    engine.create_table("t", "select -9223372036854775807 as a")
    engine.replace_view("v", "select a from t")
    with pytest.raises(InputError, match="exists"):
        engine.create_table("t", "select 2 as a")
    for name in ("t", "fresh"):
        with pytest.raises(InputError, match=r"(?i)overflow|out of range"):
            engine.create_table(name, "select abs(a - 1) as a from t", replace=True)
    with pytest.raises(InputError, match="nowhere"):
        engine.replace_view("v", "select a from nowhere")
    assert engine.objects() == {"t": "table", "v": "view"}
    assert engine.rows("select a from v") == [(-(2**63) + 1,)]


def test_replace_row(engine):
    spec = json.dumps([AWKWARD] * 1200, ensure_ascii=False)
    at = datetime(2024, 2, 29, 1, 2, 3)
    for name, n in [("a'", 1), ("b", 1), ("a'", 2)]:
        engine.replace_row("r", REGISTRY, name, (name, n, at, spec))
    rows = engine.rows("select * from r order by name")
    assert [(name, n, str(when), text) for name, n, when, text in rows] == [
        ("a'", 2, str(at), spec),
        ("b", 1, str(at), spec),
    ]
    for name in ("a'", "b"):
        engine.replace_row("r", REGISTRY, name, None)
    assert engine.rows("select name from r") == []


def test_finding_tables(engine, engine_name):
    schema = {"postgresql": "public", "duckdb": "main", "sqlite": "main"}.get(engine_name)
    schema = schema or engine.rows("select current_schema()")[0][0]
    engine.create_table(engine.quote_table(f"{schema}.Sales"), "select 1 as a")
    for typed in ("sales", "SALES", '"Sales"', f"{schema}.sales"):
        assert engine.rows(f"select a from {engine.find_table(typed)}") == [(1,)]
    for typed in ("sale", "no.sales", "a.b.c.d", "", "sales; --", "data/x.csv", 'a"b'):
        assert engine.find_table(typed) is None
    with pytest.raises(InputError, match="not a table's name"):
        engine.quote_table("a..b")


def test_a_bad_query_gives_one_line(engine):
    for select in ("select nothing_here from (select 1 as a) as t", "selec 1"):
        for call in (engine.rows, engine.columns, lambda text: list(engine.batches(text))):
            with pytest.raises(InputError) as caught:
                call(select)
            assert "\n" not in str(caught.value)
            assert len(str(caught.value)) < 250
            assert caught.value.__cause__ is not None
    assert engine.rows("select 1") == [(1,)]


def test_statements_are_announced(engine):
    heard = []
    engine.on_statement = heard.append
    engine.objects()
    engine.rows("select 1")
    list(engine.batches("select 2"))
    engine.local().rows("select 3")
    with engine.temporary("select 4 as a"):
        pass
    assert [statement.splitlines()[-1][:8] for statement in heard] == [
        f"select {n}" for n in (1, 2, 3, 4)
    ]
