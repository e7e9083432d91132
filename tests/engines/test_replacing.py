"""--replace keeps what a user set up on a table, rounds nothing, and changes no other table."""

import pandas as pd
import pytest

import nbsql
from nbsql.core.errors import DataWarning, InputError
from nbsql.engines import connect

ROWS = pd.DataFrame({"id": [1, 2], "x": [1.2345, 2.0], "code": ["007", "12"]})
NEW = [(1, 1.2345, "007"), (2, 2.0, "12")]
INDEXES = {
    "duckdb": "select index_name from duckdb_indexes()",
    "sqlite": "select name from sqlite_master where type = 'index'",
    "postgresql": "select indexname from pg_indexes where tablename = 't'",
}


@pytest.fixture(
    params=["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.all_engines)]
)
def engine_name(request):
    return request.param


@pytest.fixture
def sql(database):
    def sql(*statements):
        with connect(database, write=True, create=True) as engine:
            return [engine.rows(statement) for statement in statements][-1]

    return sql


@pytest.fixture
def load(database):
    return lambda rows=ROWS, table="t": nbsql.load(rows, table, db=database, replace=True)


def test_a_nightly_job_keeps_its_index_and_gains_columns(sql, load, engine_name):
    load()
    load(ROWS.assign(id=[8, 9]))
    sql("create unique index by_id on t (id)")
    load()
    load(ROWS.assign(more=["a", "b"]))
    assert sql("select * from t order by id") == [(*NEW[0], "a"), (*NEW[1], "b")]
    with pytest.raises(InputError, match=r"cannot replace .*: .*(?i:unique|duplicate)"):
        load(ROWS.assign(id=5, more="c"))
    assert sql("select id from t order by id") == [(1,), (2,)]
    assert sql(INDEXES[engine_name]) == [("by_id",)]


def test_a_table_of_scores_keeps_its_index(sql, database, engine_name):
    model = nbsql.train(ROWS[["x", "code"]], "code", db=database)
    model.predict(ROWS, into="t")
    sql("create index by_id on t (id)")
    model.predict(ROWS[:1], into="t", replace=True)
    assert sql("select id from t") == [(1,)]
    assert sql(INDEXES[engine_name]) == [("by_id",)]


def test_constraints_defaults_and_types_that_fit_stay(sql, load):
    sql("""create table t (
        code varchar(3) not null, id integer primary key, x numeric(6, 4), source text default 'job'
    )""")
    load()
    assert [(n, float(x), code) for n, x, code in sql("select id, x, code from t")] == NEW
    assert sql("select distinct source from t") == [("job",)]
    with pytest.raises(InputError, match="cannot replace"):
        load(ROWS.assign(code=["a", None]))


@pytest.mark.parametrize("columns", ["x numeric(6, 1), code text", "x float8, code smallint"])
def test_no_value_is_changed_to_fit(sql, load, engine_name, columns):
    sql(f"create table t (id integer primary key, {columns})", "insert into t values (5, 5, '5')")
    if engine_name == "sqlite" and "numeric" in columns:  # It has no scales.
        load()
        assert sql("select * from t") == NEW
        return
    with pytest.raises(InputError, match="its new values need"):
        load()
    assert sql("select id from t") == [(5,)]


def test_whole_numbers_give_way_to_fractions(sql, load):
    sql(
        "create table t (id bigint not null, x bigint, code text)",
        "insert into t values (1, 1, '')",
    )
    load()
    assert sql("select * from t order by id") == NEW


def test_what_a_plain_table_loses_is_said(sql, load):
    sql("create table t (id integer, x numeric(6, 1), reviewed text)")
    with pytest.warns(DataWarning) as said:
        load()
    assert "no longer has 'reviewed'" in str(said[0].message)
    assert "'x' in" in str(said[1].message)
    assert sql("select * from t order by id") == NEW


def test_a_column_goes_unless_it_is_indexed(sql, load, engine_name):
    sql("create table t (id bigint, a text, b text)", "create index by_a on t (a)")
    with pytest.raises(InputError, match="cannot replace"):
        load(ROWS[["id"]])
    with pytest.warns(DataWarning, match="no longer has 'b'"):
        load(ROWS[["id"]].assign(a="new"))
    assert sql("select * from t order by id") == [(1, "new"), (2, "new")]
    assert sql(INDEXES[engine_name]) == [("by_a",)]


def test_a_table_that_another_refers_to_is_refused(sql, load, engine_name):
    cascade = "" if engine_name == "duckdb" else "on delete cascade"
    sql(
        "create table t (id bigint primary key, x float8, code text)",
        f"create table notes (id bigint references t (id) {cascade})",
        "insert into t values (1, 0, '')",
        "insert into notes values (1)",
    )
    with pytest.raises(InputError, match="notes has a foreign key to it"):
        load()
    assert sql("select x from t join notes using (id)") == [(0,)]


def test_a_table_in_another_schema_is_the_one_examined(sql, load, engine_name):
    schema = "main" if engine_name == "sqlite" else "other"
    if schema == "other":
        sql("create schema other", "create table t (a text)")
    sql(f"create table {schema}.t (id bigint check (id < 5), x float8, code text)")
    load(table=f"{schema}.t")
    with pytest.raises(InputError, match=r"(?i)check constraint"):
        load(ROWS.assign(id=7), f"{schema}.t")


@pytest.mark.parametrize("engine_name", ["sqlite"])
def test_sqlite_fires_triggers_on_new_rows_only(sql, load):
    load()
    sql(
        "create table log (id)",
        "create trigger noted after insert on t begin insert into log values (new.id); end",
    )
    load()
    sql("create trigger tidy after delete on t begin delete from log; end")
    with pytest.raises(InputError, match="the trigger tidy"):
        load()
    assert sql("select * from log") == [(1,), (2,)]
