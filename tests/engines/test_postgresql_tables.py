"""PostgreSQL as it is run: with roles, publications, tables that others rely on, and odd values."""

import csv
import io
import json
import random

import pandas as pd
import pytest

import nbsql
from nbsql.core.errors import InputError, StorageError

ROWS = pd.DataFrame({"id": [1, 2, 3, 4], "x": list("uuvv"), "y": list("aabb")})
OTHER = ROWS.assign(y=list("aacc"))

pytestmark = pytest.mark.filterwarnings("ignore:'x' gives the label away")


@pytest.fixture
def db(postgresql_db):
    return postgresql_db


@pytest.fixture
def sql(db):
    import psycopg

    def sql(statement, role="postgres"):
        with psycopg.connect(as_role(db, role), autocommit=True) as client:
            cursor = client.execute(statement)
            return cursor.fetchall() if cursor.description else None

    return sql


@pytest.fixture
def role(db, sql):
    """Roles belong to the server, so each test's have its database's name."""
    [(database,)] = sql("select current_database()")

    def role(name, clauses=""):
        sql(f"create role {database}_{name} login {clauses}")
        return f"{database}_{name}"

    return role


def as_role(db, role):
    return db.replace("postgres@", f"{role}@")


def train(db, rows=ROWS, **options):
    return nbsql.train(rows[["x", "y"]], "y", db=db, name="m", replace=True, **options)


def load(db, rows=ROWS):
    nbsql.load(rows, "t", db=db, replace=True)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        (
            "alter table t add primary key (id);"
            "create table other (id bigint references t on delete cascade)",
            "other has a foreign key to it",
        ),
        ("create table other () inherits (t)", "other inherits from it"),
        (
            "create table other (id bigint);"
            "create function tidy() returns trigger language plpgsql"
            " as 'begin delete from other; return null; end';"
            "create trigger tidy after delete on t execute function tidy()",
            "the trigger tidy",
        ),
        (
            "create table other (id bigint);"
            "create rule tidy as on delete to t do also delete from other",
            "the rule tidy",
        ),
    ],
)
def test_replacing_never_empties_another_table(db, sql, setup, reason):
    load(db)
    sql(f"{setup}; insert into other values (1)")
    with pytest.raises(InputError, match=reason):
        train(db).predict(ROWS, into="t", replace=True)
    assert sql("select id from other") == [(1,)]


@pytest.mark.parametrize(
    ("setup", "check"),
    [
        ("create index i on t (id)", "to_regclass('i') is not null"),
        ("grant select on t to public", "has_table_privilege('public', 't', 'select')"),
        ("grant select (x) on t to public", "has_column_privilege('public', 't', 'x', 'select')"),
        ("comment on column t.x is 'mine'", "col_description('t'::regclass, 2) = 'mine'"),
        ("create policy p on t using (id > 1)", "exists (table pg_policy)"),
        ("alter table t enable row level security", "relrowsecurity"),
        ("alter table t set (fillfactor = 50)", "reloptions is not null"),
        ("alter table t set unlogged", "relpersistence = 'u'"),
        ("create view mine as select id from t", "exists (table mine)"),
        ("create table up (id bigint); alter table t inherit up", "exists (table up)"),
    ],
)
def test_what_is_set_up_survives_other_columns(db, sql, setup, check):
    load(db)
    sql(setup)
    load(db, OTHER.assign(more=1.2345))
    assert sql("select y, more from t where id = 4") == [("c", 1.2345)]
    assert sql(f"select {check} from pg_class where relname = 't'") == [(True,)]


def test_partitions_stay(db, sql):
    sql("""
        create table t (id bigint, x text, y text) partition by list (x);
        create table u partition of t for values in ('u');
        create table v partition of t default""")
    load(db)
    load(db, OTHER)
    assert sql("select y from v") == [("c",), ("c",)]
    sql("alter table v add unique (id); create table notes (id bigint references v (id))")
    with pytest.raises(InputError, match="notes has a foreign key"):
        load(db)


def test_a_writer_that_is_not_the_owner(db, sql, role):
    load(db)
    writer = role("writer")
    sql(f"grant select, insert, delete on t to {writer}")
    load(as_role(db, writer), OTHER)
    assert sql("select max(y), count(*) from t") == [("c", 4)]
    sql("alter table t enable row level security; create policy p on t using (id > 2)")
    with pytest.raises(InputError, match="row security"):
        load(as_role(db, writer), OTHER[2:])


def test_readers_keep_reading(db, sql, role):
    load(db)
    model, reader, outsider = train(db), role("reader"), role("outsider")
    model.predict("t", view="scores")
    sql(f"""
        grant select on all tables in schema public to {reader};
        alter default privileges grant select on tables to {outsider};
        alter view scores set (security_barrier);
        comment on view scores is 'mine'""")
    for change in (lambda: train(db, OTHER), lambda: model.update(OTHER), model.rollback):
        change()
        assert sql("select max(prediction) from scores", reader) == [("c",)]
        assert sql("select count(*) from m_priors", reader) == [(2,)]
        scores = nbsql.load_model("m", db=as_role(db, reader)).predict("t")
        assert list(scores["prediction"]) == list("aacc")
    assert (
        sql(f"select 1 from information_schema.table_privileges where grantee = '{outsider}'") == []
    )
    assert sql(
        "select reloptions, obj_description(oid) from pg_class where relname = 'scores'"
    ) == [(["security_barrier=true"], "mine")]


def test_a_rollback_keeps_the_latest_grants(db, sql, role):
    train(db)
    reader, former = role("reader"), role("former")
    sql(f"grant select on m_counts_1 to {former}")
    model = train(db, OTHER)
    sql(f"grant select on m_counts_2 to {reader}; revoke all on m_counts_2 from {former}")
    model.rollback()
    assert sql("select max(class_key) from m_counts_1", reader) == [("b",)]
    assert sql(f"select has_table_privilege('{former}', 'm_counts_1', 'select')") == [(False,)]


def test_policies_and_indexes_follow_the_counts(db, sql, role):
    train(db)
    reader = role("reader")
    sql(f"""
        grant select on m_counts_1 to {reader};
        create index on m_counts_1 (feature);
        alter table m_counts_1 enable row level security;
        create policy classes on m_counts_1 for select to {reader} using (kind = 'class')""")
    train(db, OTHER)
    assert sql("select distinct kind from m_counts_2", reader) == [("class",)]
    assert sql("select count(*) from pg_indexes where tablename = 'm_counts_2'") == [(1,)]


def test_a_second_role_retrains(db, sql, role):
    first, stranger = role("first"), role("stranger")
    second = role("second", f"in role {first}")
    sql(f"grant create on schema public to {first}, {stranger}")
    train(as_role(db, first))
    train(as_role(db, second), OTHER)
    assert sql("select count(*) from m_priors", first) == [(2,)]
    train(as_role(db, first))
    sql(f"grant all on all tables in schema public to {stranger}")
    with pytest.raises(StorageError, match=first):
        train(as_role(db, stranger), OTHER)
    assert sql("select revision from nbsql_models") == [(3,)]


@pytest.mark.parametrize("older", [False, True])
def test_a_publication_for_all_tables(db, sql, older):
    if older:
        train(db)
        sql("alter table nbsql_models replica identity default")
    sql("create publication everything for all tables")
    model = train(db)
    model.update(ROWS)
    model.predict(ROWS, into="t")
    table = sql("select 't'::regclass::oid")
    model.predict(ROWS[:1], into="t", replace=True)
    # A subscriber would never hear that a table was dropped, and would keep its rows.
    assert sql("select tableoid from t") == table
    model.drop()


VALUES = {
    "interval": ["1 year 2 mons", "-1 days +02:00:00"],
    "jsonb": ["true", '{"n": 12345678901234567890123.10}', '"text"', "null"],
    "json": ['{"b":1,  "b":2}'],
    "date": ["2024-02-29", "infinity", "0044-03-15 BC", "12345-01-01"],
    "timestamp": ["2024-02-29 01:02:03", "-infinity"],
    "timestamptz": ["infinity"],
    "time": ["24:00:00"],
    "timetz": ["01:02:03+02"],
    "numeric": ["1" * 45, "0.1"],
    "numeric(5, 2)": ["NaN", "1.50"],
    "integer[]": ["{1,NULL}", "[0:1]={3,4}"],
    "int4range": ["[1,5)", "empty"],
    "inet": ["192.0.2.1"],
    "pair": ["(,)"],
}


def test_values_pass_through_as_the_server_writes_them(db, sql, tmp_path):
    wanted = {f"v{at}": [*texts, *[None] * 4][:4] for at, texts in enumerate(VALUES.values())}
    columns = ", ".join(f"{name} {of}" for name, of in zip(wanted, VALUES, strict=True))
    rows = ", ".join(
        f"""('u', {", ".join(f"'{text}'" if text else "null" for text in row)})"""
        for row in zip(*wanted.values(), strict=True)
    )
    sql(f"""
        create type pair as (a int, b int);
        create table t (x text, {columns});
        insert into t values {rows}""")
    model, stream = train(db), io.BytesIO()
    model.predict("t", out=stream)
    model.predict("t", out=tmp_path / "out.jsonl")
    frame = model.predict("t")
    printed = list(csv.DictReader(io.StringIO(stream.getvalue().decode())))
    filed = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    for name, texts in wanted.items():
        assert [row[name] or None for row in printed] == texts
        assert [row[name] for row in filed] == texts
        assert [None if pd.isna(text) else text for text in frame[name]] == texts


def test_ordinary_dates_keep_their_type(db, sql):
    sql("""create table t as select 'u' as x, date '2024-02-29' as day,
        timestamptz '1890-01-01 12:00+00' as moment, 1.25 as amount""")
    [(database,)] = sql("select current_database()")
    sql(f"alter database {database} set timezone = 'Europe/Berlin'")
    [row] = train(db).predict("t").itertuples()
    assert (row.day, row.moment) == (pd.Timestamp("2024-02-29"), pd.Timestamp("1890-01-01 12:00Z"))
    assert row.amount == 1.25


@pytest.mark.parametrize("options", [{}, {"bins": "none"}])
def test_560_numbers(db, options):
    randomly = random.Random(0)
    numbers = {f"x{at}": [randomly.gauss(n % 2 / 9, 1) for n in range(30)] for at in range(560)}
    rows = pd.DataFrame({"y": ["a", "b"] * 15, **numbers})
    load(db, rows)
    there = nbsql.train("t", "y", db=db, **options).predict("t")
    here = nbsql.train(rows, "y", **options).predict(rows)
    assert list(there["p_a"]) == pytest.approx(list(here["p_a"]), rel=1e-6, abs=1e-12)


def test_too_many_classes_for_a_table(db, sql):
    names = [f"c{at}" for at in range(1100)] * 2
    model = train(db, pd.DataFrame({"x": names, "y": names}))
    with pytest.raises(InputError, match="--top"):
        model.predict({"x": "c7"}, into="scores")
    model.predict({"x": "c7"}, into="scores", top=2)
    assert sql("select prediction from scores") == [("c7",)]


@pytest.mark.parametrize("keep", [None, ["id"]])
@pytest.mark.parametrize("kind", [{}, {"text": ["x"]}])
def test_an_export_over_a_common_table(db, sql, keep, kind):
    rows = ROWS.assign(x=["up up", "up", "down", "down down"])
    load(db, rows)
    model = train(db, pd.concat([rows] * 3), **kind)
    export = model.export(dialect="postgresql", table="recent", keep=keep)
    recent = "with recent as (select id, x from t where id > 1)"
    for select in (
        f"{recent}, {export.partition('with ')[2]}",
        f"{recent} select * from ({export}) as e",
    ):
        sql(f"create or replace view scores as {select}")
        assert sql("select id, prediction from scores order by id") == [
            (2, "a"),
            (3, "b"),
            (4, "b"),
        ]
        assert sql("select pg_get_viewdef('scores')")
        assert sql(f"explain verbose {select}")
