"""Numbers with a symbol or a unit, and numbers whose decimal mark is in doubt."""

import duckdb
import pandas as pd
import pytest

import nbsql
from tests.model.examples import probabilities
from tests.portability import clients

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

VALUES = [1200.5, 35.0, -35.25, 0.0, 20000.0, 7.75, -1500.0, 1234567.5]


def european(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


def accounted(value, symbol):
    if symbol and not value:
        return f" {symbol} -   "
    return f"({symbol}{-value:,.2f})" if value < 0 else f"{symbol}{value:,.2f}"


STYLES = {
    "dollars": lambda value: f"{'-' * (value < 0)}${abs(value):,.2f}",
    "euros": lambda value: f"{european(value)} €",
    "accounts": lambda value: accounted(value, "$"),
    "parentheses": lambda value: accounted(value, ""),
    "percent": lambda value: f"{value}%",
    "months": lambda value: f" {value} {'Month' if value == 35 else 'months'}",
    "reais": lambda value: f"R$ {european(value)}",
    "french": lambda value: f"{european(value).replace('.', chr(0x202F))}\u00a0€",
    "code": lambda value: f"USD {value}",
    "rupees": lambda value: f"Rs. {value:,}",
    "area": lambda value: f"{value:,} Sq. Ft.",
    "volts": lambda value: f"{value}V",
    "kilos": lambda value: f"{value}kg" if value > 10 else f"{value}",
}
#: Between them, these take every way through the parser.
FEW = ["accounts", "parentheses", "months", "french"]


def rows(values):
    return pd.DataFrame({"x": values, "y": ["abb"[i % 3] for i in range(len(values))]})


def styled(style):
    return rows([*map(STYLES[style], VALUES), "NA"])


def role(model):
    return next(each.role for each in model.show().columns if each.name == "x")


@pytest.fixture(scope="module")
def expected():
    plain = rows([*VALUES, None])
    return pytest.approx(probabilities(nbsql.train(plain, "y").predict(plain)))


@pytest.fixture
def file(tmp_path):
    def write(values, sep=",", **others):
        path = tmp_path / ("rows.tsv" if sep == "\t" else "rows.csv")
        rows(values).assign(**others).to_csv(path, sep=sep, index=False)
        return path

    return write


@pytest.mark.parametrize("style", STYLES)
def test_amounts_are_their_numbers(style, file, expected):
    path, client = file(styled(style).x), duckdb.connect()
    model = nbsql.train(path, "y", db=client)
    assert probabilities(model.predict(path)) == expected
    assert probabilities(model.predict(rows([*VALUES, None]))) == expected
    assert nbsql.load(path, "loaded", db=client)
    assert client.execute("select list(x) from loaded").fetchall() == [([*VALUES, None],)]
    client.register("written", styled(style))
    assert probabilities(client.sql("from model_predict('written')").df()) == expected


@pytest.mark.parametrize("style", FEW)
def test_amounts_in_a_table_and_its_view(style, database, expected):
    nbsql.load(styled(style).reset_index(names="id"), "written", db=database)
    model = nbsql.train(query="select * from written where id < 5", target="y", db=database)
    model.update(query="select * from written where id >= 5")
    model.predict("written", view="scores")
    assert probabilities(clients.run(database, "select * from scores order by id")) == expected


def test_another_unit_is_never_read_on_the_same_scale(database):
    nbsql.load(rows(["1.5 m", "2 m", "30 m"]), "lengths", db=database)
    model = nbsql.train("lengths", "y", db=database)
    model.predict("lengths", view="scores")
    for wrong in ("€5", "5 mm", "5 ms", "3m500", "1234,567 m", "(5 m"):
        with pytest.raises(nbsql.InputError, match="no unit or symbol but 'm'"):
            model.predict(query=f"select '{wrong}' as x", decimal=".")
        if isinstance(database, str):
            clients.run(database, f"update lengths set x = '{wrong}'")
            with pytest.raises(Exception, match="not a number in x"):
                clients.run(database, "select * from scores")


@pytest.mark.parametrize(("unit", "other"), [("mW", "MW"), ("MPa", "mPa")])
def test_milli_is_not_mega(database, unit, other):
    model = nbsql.train(rows([f"{i} {unit}" for i in (1, 5, 7)]), "y", db=database)
    scores = model.predict(rows(["5", f"5 {unit}", f"5{unit.lower()}"]))
    assert scores.p_a.nunique() == 1
    with pytest.raises(nbsql.InputError, match=f"no unit or symbol but '{unit}'"):
        model.predict(query=f"select '5 {other}' as x")


@pytest.mark.all_engines
def test_postgresql_money(postgresql_db, expected):
    nbsql.load(rows([*VALUES, None]).reset_index(names="id"), "paid", db=postgresql_db)
    clients.run(postgresql_db, "alter table paid alter x type money using x::numeric::money")
    model = nbsql.train("paid", "y", db=postgresql_db, ignore="id")
    assert probabilities(model.predict("paid").sort_values("id")) == expected
    exported = clients.run(postgresql_db, model.export(dialect="postgresql", table="paid"))
    assert probabilities(exported.sort_values("id")) == expected


@pytest.mark.all_engines
@pytest.mark.parametrize("style", FEW)
def test_amounts_in_a_warehouse(style, warehouse, expected):
    warehouse.load(styled(style).reset_index(names="id"), "written")
    export = nbsql.train(styled(style), "y").export(dialect=warehouse.dialect, table="written")
    assert probabilities(warehouse.run(export).sort_values("id")) == expected


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ([f"${20_000 + 713 * i:,}" for i in range(60)], "number"),
        ([" 36 months", " 60 months"] * 30, "number"),
        ([f"{i}.5" for i in range(3_000)] + ["$5"], "number"),
        ([f"{i} {('kg', 'lb')[i % 2]}" for i in range(60)], "ignored"),
        ([f"{'$€'[i % 2]}{i % 500}" for i in range(2_000)], "ignored"),
        ([f"{i // 2} {('mW', 'MW')[i % 2]}" for i in range(60)], "ignored"),
        ([f"{i} {('mL', 'ml', 'ML')[i % 3]}" for i in range(60)], "number"),
        ([f"{i}{'k' * (i % 2)}" for i in range(60)], "ignored"),
        (["250 ml", "1 l", "500 ml"] * 20, "category"),
        (["10+ years", "< 1 year", "1 year", "2 years", "3 years"] * 12, "category"),
        (["9th", "10th", "11th"] * 20, "category"),
        (["(1)", "(2)", "(3)"] * 20, "category"),
        (["0-5%", "5-10%"] * 30, "category"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[-1],
)
def test_only_one_unit_makes_one_scale(file, values, wanted):
    assert role(nbsql.train(file(values, z="u"), "y")) == wanted


@pytest.mark.parametrize("na", ["$999", "999"])
def test_an_amount_can_be_named_as_missing(na):
    model = nbsql.train(rows(["$1", "$2", "$999", "$4", "$5"]), "y", na=na)
    assert model.show().columns[0].missing == 1


def test_a_column_that_is_named_as_a_number_may_hold_amounts(expected):
    model = nbsql.train(styled("euros"), "y", number="x")
    assert probabilities(model.predict(styled("euros"))) == expected
    with pytest.raises(nbsql.InputError, match="not a number"):
        nbsql.train(rows(["5 kg", "300 g", "2 kg"]), "y", number="x")


def test_models_in_different_units_do_not_merge(duckdb_db):
    for unit in ("kg", "lb"):
        nbsql.train(rows([f"{n} {unit}" for n in (2, 5, 9)]), "y", db=duckdb_db, name=unit)
    with pytest.raises(nbsql.InputError, match="the unit of 'x' is kg"):
        nbsql.merge("kg", "lb", name="both", db=duckdb_db)


def test_dollars_are_grouped_by_commas():
    model = nbsql.train(rows(["$20,000", "$950", "$900", "$21,000"]), "y")
    assert list(model.predict([{"x": "$20,500"}, {"x": "$925"}]).prediction) == ["a", "b"]


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_new_rows_must_settle_a_separator_of_thousands(file, mark, other):
    model = nbsql.train(rows([f"{n}{mark}5" for n in (1200, 1, 2, 1300)]), "y")
    doubtful = f"1{other}234"
    late = file(["7"] * 3_000 + [doubtful], "\t")
    for new in ({"x": doubtful}, late):
        with pytest.raises(nbsql.InputError, match="--decimal"):
            model.predict(new)
    with pytest.raises(nbsql.InputError, match="--decimal"):
        model.update(late)
    assert model.predict({"x": doubtful}, decimal=mark).prediction[0] == "a"
    assert model.predict({"x": doubtful}, decimal=other).prediction[0] == "b"
    assert model.predict({"x": f"{doubtful}{mark}5"}).prediction[0] == "a"
    assert model.predict({"x": f"1{mark}234"}).prediction[0] == "b"


def test_training_must_settle_a_point_before_three_digits(file):
    values = ["1.100", "1.300", "950"]
    for doubtful in (file(values, "\t"), file([f"{value} €" for value in values]), rows(values)):
        with pytest.raises(nbsql.InputError, match=r"1\.100 may have a decimal point.*--decimal"):
            nbsql.train(doubtful, "y")
    assert role(nbsql.train(file(values, "\t", z=["0.5", "1", "2"]), "y")) == "number"
    assert role(nbsql.train(file(values), "y")) == "number"
