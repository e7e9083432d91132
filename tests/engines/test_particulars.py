"""What only SQLite, only PostgreSQL or only Spark has to get right."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from nbsql.core.errors import InputError, StorageError
from nbsql.engines import connect
from nbsql.relations import Column
from tests import servers


def test_sqlite_believes_values_over_declarations(sqlite_db):
    with connect(sqlite_db, write=True, create=True) as engine:
        engine.execute("create table t (a integer, b integer, c boolean, d date, e, f real, g)")
        engine.execute("""
            with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
            insert into t select i, i, i, 'soon', i, null, null from n""")
        engine.execute("insert into t values (1, '', 0, '2024-01-01', 0.5, null, null)")
        families = [column.family for column in engine.columns("select *, a / 2.0 from t")]
        assert families == [
            "integer",
            "text",
            "integer",
            "text",
            "float",
            "float",
            "unknown",
            "float",
        ]
        with engine.local().borrow(engine, "select b, e from t") as name:
            rows = engine.local().rows(f"from {name}")
    assert (rows[0], rows[-1]) == (("1", 1.0), ("", 0.5))


def test_postgresql_refuses_a_name_that_it_would_cut(postgresql_db):
    with connect(postgresql_db, write=True) as engine:
        engine.create_table("a" * 63, "select 1 as a")
        with pytest.raises(InputError, match="63 bytes"):
            engine.create_table("a" * 64, "select 2 as a", replace=True)
        assert engine.rows(f"select a from {'a' * 63}") == [(1,)]


def test_postgresql_keeps_a_view_that_a_change_would_break(postgresql_db):
    with connect(postgresql_db, write=True) as engine:
        engine.replace_view("v", "select 1 as a")
        engine.execute("create view mine as select a from v")
        with pytest.raises(InputError, match="view mine depends on view v"):
            engine.replace_view("v", "select 'x' as b")
        assert engine.rows("select a from mine") == [(1,)]


def test_postgresql_numerics_travel_unrounded(postgresql_db):
    values = [(Decimal("12345678901234567890.1"),), (Decimal("0.00000001"),)]
    select = " union all ".join(f"select {value:f} as a" for (value,) in values)
    with connect(postgresql_db, write=False) as engine, engine.local().borrow(engine, select) as t:
        assert engine.local().rows(f"from {t}") == values


def test_postgresql_names_a_missing_permission(postgresql_db):
    with connect(postgresql_db, write=True) as owner:
        owner.execute("create role guest login")
    with (
        connect(postgresql_db.replace("postgres@", "guest:s3cret@"), write=True) as guest,
        pytest.raises(StorageError, match="permission denied") as caught,
    ):
        guest.create_table("t", "select 1 as a")
    assert "s3cret" not in str(caught.value)


def test_an_error_raised_in_spark_is_the_message(spark_db):
    with connect(spark_db, write=False) as engine, pytest.raises(InputError, match=r"^no 3 here$"):
        engine.rows("select raise_error('no ' || id || ' here') from range(3, 4)")


def test_spark_writers_at_once_lose_no_row(spark_db):
    def write(name):
        connect(spark_db, write=True).replace_row("r", [Column("name", "text")], name, (name,))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, "abcde"))
    with connect(spark_db, write=True) as engine:
        assert sorted(engine.rows("select * from r")) == [(name,) for name in "abcde"]
        assert engine.objects() == {"r": "view"}
        engine.drop("r", "view")
    assert spark_db.catalog.listTables() == []


@pytest.mark.all_engines
def test_local_spark_keeps_its_objects_between_processes(tmp_path):
    def run(body):
        script = f"""if True:
            from nbsql.engines import connect
            from nbsql.relations import Column
            columns, spec = [Column("name", "text"), Column("spec", "text")], "é😀'${{x}}" * 15000
            with connect("spark://local{tmp_path}/a store", write=True, create=True) as engine:
                {body}"""
        environment = os.environ | {
            "SPARK_LOCAL_IP": "127.0.0.1",
            "JAVA_TOOL_OPTIONS": servers.SHORT_LIVED_JVM,
        }
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)

    run(
        "[engine.create_table('t', f'select {n} as `a, b`', replace=True) for n in (1, 2)];"
        "[engine.replace_row('r', columns, name, (name, spec)) for name in 'ab'];"
        "engine.replace_view('v', f'select {engine.dialect.literal(spec)} as spec')"
    )
    run(
        "rows = engine.rows('select name, r.spec, t.* from r, t, v where r.spec = v.spec');"
        "assert sorted(rows) == [('a', spec, 2), ('b', spec, 2)]"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["a store"]
