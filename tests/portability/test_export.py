"""Exports, each run on its real engine by a client that has no nbsql."""

import functools
import re

import duckdb
import jinja2
import pandas as pd
import pytest

import nbsql
from nbsql import cli
from nbsql.compiler.export import Export
from nbsql.compiler.plain import plain
from nbsql.dialects import named
from tests.conftest import WAREHOUSES
from tests.portability import clients, examples
from tests.portability.examples import agree, expected, reference

pytestmark = examples.quietly


class Target:
    """A database that nbsql can open, or one of `warehouses`."""

    def __init__(self, dialect, db):
        self.dialect, self.db = dialect, db

    def load(self, frame, table):
        if self.dialect in WAREHOUSES:
            self.db.load(frame, table)
        else:
            nbsql.load(frame, table, db=self.db)

    def run(self, select):
        return self.db.run(select) if self.dialect in WAREHOUSES else clients.run(self.db, select)

    def score(self, model, table, **options):
        return self.run(model.export(dialect=self.dialect, table=table, **options))

    def named(self, frame):
        """With the names of results as this engine can have them."""
        unfit = str.maketrans(dict.fromkeys(named(self.dialect).not_in_names, "_"))
        return frame.rename(
            columns=lambda name: name.translate(unfit) if name[:2] == "p_" else name
        )


@pytest.fixture(
    params=[
        "duckdb",
        "sqlite",
        *(
            pytest.param(n, marks=pytest.mark.all_engines)
            for n in ("postgresql", "spark", *WAREHOUSES)
        ),
    ]
)
def target(request):
    fixture = request.param if request.param in WAREHOUSES else f"{request.param}_db"
    return Target(request.param, request.getfixturevalue(fixture))


@pytest.mark.parametrize("name", examples.MODELS)
def test_an_export_passes_the_table_on_and_scores_as_duckdb_does(target, name):
    if target.dialect == "sqlite" and "text" in examples.MODELS[name]:
        with pytest.raises(nbsql.InputError, match="split a text into words, which plain sqlite"):
            reference(name).export(dialect="sqlite", table="fresh")
        return
    rows, wanted = examples.new(), target.named(expected(name))
    target.load(rows, "fresh")
    found = target.score(reference(name), "fresh", rare_words=name == "bernoulli")
    if target.dialect == "trino":  # It stores a table's names in lower case.
        found = found.rename(columns={name.lower(): name for name in rows})
    assert list(found.columns) == [*rows.columns, *wanted.columns[1:]]
    agree(found[wanted.columns], wanted)
    text = ["id", examples.PLAN, examples.CITY, "body"]
    agree(found[text], rows[text])


@pytest.mark.all_engines
def test_an_export_takes_200_features_and_77_classes(target):
    target.load(examples.wide().head(5).assign(x0=2.0, c0="b"), "wide")
    if target.dialect in ("clickhouse", "trino", "bigquery"):
        with pytest.raises(nbsql.InputError, match=r"takes a statement of up to .* --max-length"):
            target.score(reference("wide"), "wide")
        return
    agree(target.score(reference("wide"), "wide", keep="id"), expected("wide"))


@pytest.mark.parametrize("fast_off", ["", "wide"])
def test_a_warehouse_takes_77_classes_by_either_plan(warehouse, fast_off, monkeypatch):
    rows = examples.wide()[["id", "c0", "c1", "x0", "x1", "y"]].assign(skewed=lambda f: 9**f.x1)
    model = nbsql.train(rows, "y", ignore="id")
    wanted = model.predict(rows[:9], keep="id")
    warehouse.load(rows[:9], "wide")
    monkeypatch.setenv("NBSQL_FAST_OFF", fast_off)
    agree(warehouse.run(model.export(dialect=warehouse.dialect, table="wide", keep="id")), wanted)


@pytest.mark.parametrize("name", ["parents", "scorecard"])
def test_a_warehouse_takes_the_long_plan_of_terms_with_two_columns(warehouse, name, monkeypatch):
    if (warehouse.dialect, name) == ("trino", "parents"):
        pytest.skip("Trino takes over a minute to plan it")
    target = Target(warehouse.dialect, warehouse)
    wanted = target.named(expected(name))
    target.load(examples.new(), "fresh")
    monkeypatch.setenv("NBSQL_FAST_OFF", "wide")
    agree(target.score(reference(name), "fresh", keep="id", max_length=2_000_000), wanted)


@pytest.mark.parametrize("features", [58, 70])
def test_a_warehouse_takes_many_features_on_either_side_of_its_limit_on_joins(warehouse, features):
    rows = (
        examples.wide(40).filter(regex="^(id|c)").iloc[:, : features + 1].assign(y=["a", "b"] * 20)
    )
    model = nbsql.train(rows, "y", ignore="id")
    warehouse.load(rows[:4], "broad")
    found = warehouse.run(model.export(dialect=warehouse.dialect, table="broad"))
    agree(found, model.predict(rows[:4]))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.all_engines) for name in ("mysql", "mariadb")]
)
def test_a_session_in_another_zone_shifts_no_time(name, request):
    import pymysql

    server, times = (
        request.getfixturevalue(name),
        pd.date_range("2024", periods=96, freq="h", tz="UTC"),
    )
    rows = pd.DataFrame({"id": range(96), "at": times})
    model = nbsql.train(rows.assign(y=times.hour < 6), "y", date="at", ignore="id")
    server.load(rows, "typed")
    server.load(rows.assign(at=rows["at"].astype(str)), "written")
    server.run("set time_zone = '+05:00'")
    with pytest.raises(pymysql.Error, match="set time_zone to"):
        server.run(model.export(dialect=name, table="typed", keep="id"))
    found = server.run(model.export(dialect=name, table="written", keep="id")).sort_values("id")
    assert found.p_true.tolist() == pytest.approx(model.predict(rows).p_true.tolist(), abs=1e-9)


def test_a_warehouse_reads_typed_times_and_levels(warehouse):
    times = pd.Series(pd.date_range("2024-02-27 22:30:00.25", periods=40, freq="7h"))
    rows = pd.DataFrame(
        {"id": range(40), "local": times, "zoned": times.dt.tz_localize("Asia/Kabul")}
    )
    rows = rows.assign(day=times.dt.date, y=["a", "a", "b"] * 13 + ["b"])
    levels = {"small": [1e-5, 0.00025, 1e20, -1.5e15], "at": times[:4], "on": rows.day[:4]}
    rows = rows.assign(**{name: [each[n % 4] for n in range(40)] for name, each in levels.items()})
    model = nbsql.train(
        rows, "y", ignore="id", date=["local", "zoned", "day"], category=list(levels)
    )
    warehouse.load(rows, "events")
    found = warehouse.run(model.export(dialect=warehouse.dialect, table="events", keep="id"))
    agree(found, model.predict(rows, keep="id"))


def test_a_dbt_model_may_read_an_ephemeral_one(target):
    """dbt puts that model in front of the first common table, and refers to it by a name."""
    target.load(examples.new(), "fresh")
    text = reference("exact").export(dialect=target.dialect, table="staged", dbt=True)
    select = jinja2.Template(text).render(ref=lambda name: f"__dbt__cte__{name}")
    select = select.replace("\nwith ", "\nwith __dbt__cte__staged as (select * from fresh), ", 1)
    wanted = target.named(expected("exact"))
    agree(target.run(f"select * from (\n{select}\n) as model")[wanted.columns], wanted)


def test_results_that_bigquery_could_not_tell_apart_are_refused():
    model = nbsql.train(pd.DataFrame({"x": list("uvuv"), "y": ["a/b", "a?b"] * 2}), "y")
    with pytest.raises(nbsql.InputError, match="rename the classes"):
        model.export(dialect="bigquery", table="t")


def test_a_statement_is_refused_past_the_length_that_the_server_takes():
    export = functools.partial(reference("exact").export, dialect="trino", table="t")
    length = len(export().encode())
    assert export(max_length=length + 10) == export()
    with pytest.raises(nbsql.InputError, match=f"up to {length - 10:,}"):
        export(max_length=length - 10)


def test_a_model_too_large_for_the_wide_plan_exports_the_long_one(monkeypatch):
    monkeypatch.setenv("NBSQL_FAST_OFF", "wide")
    select = reference("parents").export(dialect="duckdb", table="fresh", keep="id")
    monkeypatch.undo()
    assert "nbsql_score_evidence" in select
    agree(clients.run(examples.duck(), select), expected("parents"))


def test_sqlite_spells_a_fraction_that_is_a_level_as_duckdb_does(sqlite_db):
    levels = [1e-5, -1.5e-9, 1 / 3, 0.1 + 0.2, 2.5, 1e16, 1e21]
    rows = pd.DataFrame({"level": levels + [7.0] * 7, "y": ["a"] * 7 + ["b"] * 7})
    target = Target("sqlite", sqlite_db)
    target.load(rows, "known")
    here = nbsql.train(rows, "y", category="level")
    there = nbsql.train("known", "y", category="level", db=sqlite_db)
    for scores in (target.score(here, "known"), there.predict(rows), there.predict("known")):
        assert scores.p_a.tolist() == pytest.approx([2 / 3] * 7 + [1 / 9] * 7)


def test_numbers_are_read_by_their_type_and_text_that_is_none_fails(target):
    rows = pd.DataFrame({"x": ["1,5", "2,25", "7,5", "9"], "y": [True, True, False, False]})
    model = nbsql.train(rows, "y", number="x", decimal=",", var_smoothing=1)
    wanted = model.predict(pd.DataFrame({"id": [1, 2], "x": [3.125, None]}), keep="id", prefix="s ")
    for table, values in {"typed": [3.125, None], "written": [" 3,125", "NA"]}.items():
        target.load(pd.DataFrame({"id": [1, 2], "x": values}), table)
        agree(target.score(model, table, keep="id", prefix="s "), wanted)
    target.load(pd.DataFrame({"x": ["1", "many"]}), "faulty")
    with pytest.raises(Exception, match="nbsql: not a number in x"):
        target.score(model, "faulty")


@pytest.mark.fast_path
def test_an_export_says_which_training_value_gives_which_weight():
    rows = pd.DataFrame({"plan": list("mmmyy"), "label": ["yes", "yes", "no", "no", "no"]})
    select = nbsql.train(rows, "label").export(dialect="duckdb", table="Sales.Plans")
    assert "('y', (-0.5108256237659907e0), (-1.3862943611198906e0))" in select  # ln 3/5, ln 1/4
    assert '"Sales"."Plans"' in select
    assert "model_counts" not in select


def test_postgresql_reads_an_unquoted_name_in_lower_case():
    model = reference("exact")
    assert 'from "sales"."plans"' in model.export(dialect="postgresql", table="Sales.Plans")
    assert 'from "sales"."Plans"' in model.export(dialect="postgresql", table='sales."Plans"')


def test_duckdb_refuses_a_result_whose_name_is_taken():
    select = reference("exact").export(dialect="duckdb", table="taken")
    db = examples.duck().cursor()
    db.execute("create temporary view taken as select *, 1 as Prediction from fresh")
    with pytest.raises(Exception, match="would clash with the column Prediction"):
        db.execute(select)


@pytest.mark.parametrize("table", ["fresh", "main.fresh"])
def test_a_dbt_model_renders_to_the_plain_export(table):
    model = reference("textbook")
    rendered = jinja2.Template(
        model.export(dialect="duckdb", table=table, dbt=True), keep_trailing_newline=True
    ).render(ref=lambda name: f'"{name}"', source=lambda schema, name: f'"{schema}"."{name}"')
    assert rendered == model.export(dialect="duckdb", table=table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "postgres"}, "did you mean 'postgresql'"),
        ({"table": 'a"b'}, "is not a table's name"),
        ({"table": "a.b.c", "dbt": True}, "MODEL or SOURCE.TABLE"),
        ({"keep": "Probability"}, "--prefix"),
        ({"dialect": "postgresql", "prefix": "x" * 60}, "63 bytes"),
    ],
)
def test_an_export_that_cannot_work_is_refused(options, message):
    with pytest.raises(nbsql.Error, match=message):
        reference("exact").export(**{"dialect": "duckdb", "table": "t"} | options)


def test_the_command_prints_the_select_alone(duckdb_db, capfdbinary):
    model = reference("exact").copy(duckdb_db)
    place = ["--db", duckdb_db, "--model", "exact"]
    assert cli.run(["export", *place, "--dialect", "mysql", "--table", "t", "--keep", "a,b"]) == 0
    wanted = model.export(dialect="mysql", table="t", keep=["a", "b"])
    assert capfdbinary.readouterr().out.decode() == wanted


@pytest.mark.parametrize("as_constants", [False, True])
def test_control_characters_are_spelt_out_and_mean_the_same(target, as_constants, monkeypatch):
    if as_constants:
        monkeypatch.setattr(Export, "scoring", property(lambda e: e._scoring(plain(e.dialect))))
    column, labels = "c\\\x1b\x9b", ["\x1b[31m'a\\", "b\x9b2J"]
    levels = ["x\x1b", "x\x9b", "\x07'\\\r\n\x7f.", "x"]
    rows = pd.DataFrame({"id": range(10), column: levels * 2 + levels[:2], "y": labels * 5})
    model = nbsql.train(rows, "y", ignore="id")
    target.load(rows, "coded")
    select = model.export(dialect=target.dialect, table="coded")
    if target.dialect in ("sqlite", *WAREHOUSES):
        select = select.replace(named(target.dialect).identifier(column), "")
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", select)
    wanted = model.predict(rows)
    if target.dialect != "postgresql":
        wanted.columns = [*wanted.columns[:-2], "p_\\x1b[31m'a\\", "p_b\\x9b2J"]
    agree(target.score(model, "coded"), target.named(wanted))


@pytest.mark.parametrize(
    "options",
    [{}, {"ngrams": 2}, {"weight": "w"}, {"text_model": "bernoulli"}, {"char_ngrams": 6}],
    ids=str,
)
def test_words_seen_once_are_exported_only_when_asked_for(options):
    texts = ["win cash", "see you"] * 3 + ["win 447700", "you 900123"]
    rows = pd.DataFrame({"body": texts, "w": [0.1] * 6 + [9, 9], "y": ["spam", "ham"] * 4})
    rows = rows if "weight" in options else rows.drop(columns="w")
    db = duckdb.connect()
    nbsql.load(rows, "mail", db=db)
    model = nbsql.train("mail", "y", text="body", db=db, **options)
    with pytest.raises(nbsql.InputError, match=r"tune --min-count 2.*--rare-words"):
        model.export(dialect="duckdb", table="mail")
    assert "'447700'" in model.export(dialect="duckdb", table="mail", rare_words=True)
    model.tune(min_count=2)
    select = model.export(dialect="duckdb", table="mail", keep="body")
    assert "'cash'" in select
    assert not re.search("'[^'\n]*(447|900)[^'\n]*'", select)
    agree(clients.run(db, select), model.predict(rows, keep="body"), by="body")


def test_an_export_overwrites_only_an_export(duckdb_db, tmp_path):
    model, out = reference("exact").copy(duckdb_db), tmp_path / "scores.sql"
    export = functools.partial(model.export, dialect="duckdb", table="t")
    out.write_text("-- Naive Bayes for my thesis\nselect 1")
    with pytest.raises(nbsql.InputError, match="--replace"):
        export(out=out)
    assert out.read_text().endswith("select 1")
    export(out=out, replace=True)
    assert export(out=out, prefix="new_").encode() == out.read_bytes()
    with pytest.raises(nbsql.InputError, match="the database"):
        export(out=duckdb_db, replace=True)


@pytest.mark.parametrize(
    "warehouse",
    [pytest.param(n, marks=pytest.mark.all_engines) for n in ("mariadb", "mysql")],
    indirect=True,
)
def test_floats_that_print_alike_are_scored_apart(warehouse):
    rows = pd.DataFrame({"x": [1000.0, 1000.001, 1000.002, 1000.003], "y": list("aabb")})
    warehouse.run("create table narrow (x float)")
    warehouse.run("insert into narrow values (1000.0), (1000.003)")
    found = warehouse.run(nbsql.train(rows, "y").export(dialect=warehouse.dialect, table="narrow"))
    assert sorted(found.prediction) == ["a", "b"]
