"""nbsql overwrites only what it wrote, unless it is told to."""

import pytest

import nbsql
from nbsql.core.errors import InputError
from nbsql.engines import connect
from nbsql.io.write import check_overwrite
from tests.model.examples import plans


def test_only_earlier_output_or_nothing_is_overwritten_unasked(tmp_path):
    path = tmp_path / "out.txt"

    def check(*protected, replace=False):
        check_overwrite(path, protected, replace=replace, earlier=lambda p: p.read_text() == "ours")

    check()
    for harmless in ("", "ours"):
        path.write_text(harmless)
        check()
    path.write_text("theirs")
    with pytest.raises(InputError, match="--replace"):
        check()
    check(replace=True)
    with pytest.raises(InputError, match="the input"):
        check(path, replace=True)


@pytest.mark.filterwarnings("ignore:.people. no longer has")
def test_scores_never_replace_a_table_that_their_query_reads(database, engine_name):
    model = nbsql.train(plans(), "label", db=database)
    for table in ("people", "others"):
        nbsql.load(plans(), table, db=database)
    with connect(database, write=True) as engine:
        engine.replace_view("monthly", "select * from people where plan = 'm'")
        asked = "select 'main'" if engine_name == "sqlite" else "select current_schema()"
        [(schema,)] = engine.rows(asked)
    for rows in (
        {"source": "monthly"},
        {"query": "select * from PEOPLE where plan = 'm'"},
        {"query": f"select o.* from others o, {schema}.people p"},
        {"query": "select * from others where plan in (select plan from monthly)"},
        {"query": "with people as (select * from people) select * from people"},
    ):
        with pytest.raises(InputError, match="is the input"):
            model.predict(**rows, into="people", replace=True)
    with connect(database, write=True) as engine:
        engine.drop("monthly", "view")
    for query in (
        "select plan, channel, 'from people' as people /* from people */ from others",
        "with people as (select * from others) select * from people",
    ):
        assert model.predict(query=query, into="people", replace=True).rows == 5


def test_a_table_of_the_same_name_in_another_schema_is_not_the_input(duckdb_db):
    model = nbsql.train(plans(), "label", db=duckdb_db)
    nbsql.load(plans(), "people", db=duckdb_db)
    with connect(duckdb_db, write=True) as engine:
        engine.execute("create schema raw; create table raw.people as from people")
    assert model.predict("raw.people", into="people", replace=True).rows == 5
