"""One level in several types, zones and cases, through predict, macros, views and exports."""

import json
import re

import duckdb
import pandas as pd
import pytest

import nbsql
from tests.portability import clients, examples

pytestmark = examples.quietly

#: P(a) for the first of two levels, each seen once in a class of its own; and for an unseen one.
FIRST, UNSEEN = pytest.approx(2 / 3), pytest.approx(1 / 2)


def table(*levels):
    return pd.DataFrame({"x": levels, "y": list("abcd"[: len(levels)])})


def every_way(database, engine_name, model, value):
    """P(a) for a value in SQL."""
    clients.run(database, f"create table fresh as select {value} as x")
    model.predict("fresh", view="scores")
    selects = ["select * from scores", model.export(dialect=engine_name, table="fresh")]
    selects += ["from model_predict('fresh')"] * (engine_name == "duckdb")
    scores = [model.predict("fresh"), *(clients.run(database, select) for select in selects)]
    return [each.p_a[0] for each in scores]


NUMBERS = [
    ((1.5, 2.25), "cast(1.5 as decimal(6, 3))", FIRST),
    ((1.5, 2.25), "'1.50'", FIRST),
    (("1.5", "2.25"), "cast(1.5 as decimal(6, 2))", FIRST),
    (("1.50", "2.25"), "cast(1.5 as float)", FIRST),
    (("1.50", "2.25"), "cast(1.5 as decimal(6, 3))", FIRST),
    (("1.50", "2.5"), "cast(1.5 as decimal(6, 2))", FIRST),
    (("1.50", "2.5"), "cast(1.5 as float)", FIRST),
    (("1.50", "2.5"), "'1.5'", UNSEEN),
    (("1.10", "q"), "cast(1.1 as decimal(6, 2))", FIRST),
    (("1.10", "n.a."), "cast(1.1 as decimal(6, 2))", FIRST),
    (("1", "2"), "'+1'", FIRST),
    (("+1", "-1"), "1", FIRST),
    (("1.10", "1.1"), "'1.10'", FIRST),
    (("1.10", "1.11"), "'1.1'", UNSEEN),
    (("1.1", "1.2"), "'1.10'", UNSEEN),
]


@pytest.mark.parametrize(("levels", "value", "expected"), NUMBERS)
def test_numbers_match_and_versions_do_not(database, engine_name, levels, value, expected):
    model = nbsql.train(table(*levels), "y", db=database, category="x")
    assert all(p == expected for p in every_way(database, engine_name, model, value))


@pytest.mark.parametrize(("levels", "value", "expected"), NUMBERS)
def test_the_same_in_a_warehouse(warehouse, levels, value, expected):
    model = nbsql.train(table(*levels), "y", category="x")
    value = value.replace("as double precision", "as double")
    narrow = {"trino": "as real", "bigquery": "as double"}
    value = value.replace("as float", narrow.get(warehouse.dialect, "as float"))
    if warehouse.dialect == "bigquery":
        value = re.sub(r"as decimal\(.*?\)", "as numeric", value).replace("double", "float64")
    select = model.export(dialect=warehouse.dialect, table="fresh")
    select = select.replace("\nwith ", f"\nwith fresh as (select {value} as x), ", 1)
    assert warehouse.run(select).p_a[0] == expected


def test_a_decimal_is_counted_as_the_double(database):
    rows = "select cast(1.5 as decimal(6, 2)) as x, 'a' as y union all select 2.25, 'b'"
    model = nbsql.train(query=rows, target="y", db=database, category="x")
    assert model.predict({"x": 1.5}).p_a[0] == FIRST
    assert not model.update(table(1.5, 2.25)).levels
    assert not model.update(table("1.50", "2.250")).levels


def test_shards_that_spell_numbers_differently_merge(duckdb_db):
    for name, levels in {"typed": (1.5, 2.0), "written": ("1.50", "+2")}.items():
        nbsql.train(table(*levels), "y", db=duckdb_db, category="x", name=name)
    nbsql.merge("typed", "written", name="both", db=duckdb_db)
    assert nbsql.load_model("both", duckdb_db).predict({"x": 1.5}).p_a[0] == pytest.approx(3 / 4)


def test_a_zoned_time_is_one_level_in_every_zone(database, engine_name):
    # SQLite holds times as text, in which a fraction of a second has its own spelling.
    fraction = "" if engine_name == "sqlite" else ".25"
    times = [f"2024-01-02 10:00:00{fraction}", "2024-07-02 10:00:00"]
    rows = table(*(pd.Timestamp(each, tz="Europe/Paris") for each in times))
    model = nbsql.train(rows, "y", db=database, category="x")
    nbsql.load(rows[:1], "fresh", db=database)
    model.predict("fresh", view="scores")
    selects = ["select * from scores", model.export(dialect=engine_name, table="fresh")]
    selects += ["from model_predict('fresh')"] * (engine_name == "duckdb")
    assert model.predict("fresh").p_a[0] == FIRST
    for zone in ("Asia/Kolkata", "America/Lima"):
        assert all(in_zone(database, engine_name, zone, each).p_a[0] == FIRST for each in selects)


def in_zone(database, engine_name, zone, select):
    select = f"select p_a from (\n{select}\n) as scored"
    if engine_name == "sqlite":
        return clients.run(database, select)
    if engine_name == "duckdb":
        return clients.run(database, f"set timezone = '{zone}'; {select}")
    if engine_name == "postgresql":
        [name] = clients.run(database, "select current_database()").iloc[0]
        clients.run(database, f"alter database {name} set timezone = '{zone}'")
    else:
        clients.run(database, f"set time zone '{zone}'")
    return clients.run(database, select)


@pytest.mark.parametrize(
    ("level", "value"),
    [
        ("São João", "SÃO João"),
        ("São João", "SA\u0303O joÃo"),
        ("Нижний Новгород", "НИЖНИЙ новгороД"),
        ("Große Οδός", "GROẞE οΔΌΣ"),
    ],
)
def test_plain_sqlite_folds_the_letters_of_the_levels(sqlite_db, level, value):
    model = nbsql.train(table(level, "Sao Joao"), "y", db=sqlite_db, category="x")
    assert every_way(sqlite_db, "sqlite", model, f"'{value}'") == [FIRST] * 3


@pytest.mark.parametrize("options", [{}, {"parents": 1}, {"na": "É", "missing": "level"}])
def test_a_view_of_a_live_model_folds_them_too(sqlite_db, options):
    cities = ["São João", "SÃO JOÃO", "Évora", "Rio"]
    rows = pd.DataFrame({"x": cities, "z": list("ÇçÇq"), "y": list("aabb")})
    nbsql.load(rows, "cities", db=sqlite_db)
    model = nbsql.train("cities", "y", db=sqlite_db, live=True, **options)
    nbsql.load(rows.assign(x=["SÃO João", "évoRA", "Érico", "Ñu"]), "fresh", db=sqlite_db)
    model.predict("fresh", view="scores")
    clients.run(sqlite_db, "insert into cities values ('Érico', 'q', 'a'), ('Ñu', 'ç', 'b')")
    expected = pytest.approx(sorted(model.predict("fresh").p_a))
    assert sorted(clients.run(sqlite_db, "select * from scores").p_a) == expected


@pytest.mark.parametrize("levels", [(1.5, 2.25), ("1.50", "2.25"), ("1.500", "2.25")])
@pytest.mark.parametrize("later", [(1.5, 2.25), ("1.50", "2.25")])
def test_sqlite_can_parse_the_deepest_keys(sqlite_db, levels, later):
    def rows(values):
        return pd.DataFrame({"x": values * 4, "city": ["São", "Rio"] * 4, "y": values * 4})

    options = {"category": "x", "na": ["none", "unknown", "-"], "missing": "level", "parents": 1}
    model = nbsql.train(rows(levels), "y", db=sqlite_db, **options)
    nbsql.load(rows(later), "fresh", db=sqlite_db)
    model.predict("fresh", view="scores")
    model.update("fresh")
    for select in ("select * from scores", model.export(dialect="sqlite", table="fresh")):
        scores = clients.run(sqlite_db, select)
        assert scores.prediction.astype(float).tolist() == [1.5, 2.25] * 4


def test_a_model_of_format_1_keeps_its_keys():
    connection = duckdb.connect()
    rows = pd.DataFrame({"x": ["p", "q"], "y": ["a", "b"]})
    nbsql.train(rows, "y", db=connection)
    # As that format stored the levels +1 and 1.50, and the class NULL.
    [(text,)] = connection.sql("select spec from nbsql_models").fetchall()
    spec = json.loads(text)
    del spec["format_1_keys"]
    connection.execute("update nbsql_models set spec = ?", [json.dumps(spec)])
    for old, new in {"p": "+1", "q": "1.50", "b": "NULL"}.items():
        change = "update model_counts_1 set {} = ? where {} = ?"
        connection.execute(change.format("value", "value"), [new, old])
        for column in ("value_key", "class_key"):
            connection.execute(change.format(column, column), [new.lower(), old])

    model = nbsql.load_model("model", connection)
    assert model.predict([{"x": "+1"}, {"x": "1"}]).p_a.tolist() == [FIRST, UNSEEN]
    decimal = "select cast(1.5 as decimal(4, 2)) as x, 'NULL' as y"
    assert model.evaluate(query=decimal).accuracy == 1
    change = model.update(query=decimal)
    assert (change.rows, change.levels, change.classes) == (3, {}, ())

    nbsql.train(table("+1", "2"), "y", db=connection, name="new", category="x")
    both = nbsql.merge("model", "new", name="both", db=connection)
    assert both.show().columns[0].levels == 3
