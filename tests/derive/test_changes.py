"""A stored model finds its related tables again, and changes only where that is right."""

import json
from pathlib import Path

import duckdb
import numpy as np
import pytest

import nbsql
from tests.derive.examples import ORDERS, REGIONS, by_pandas, features, quietly, shop
from tests.portability import clients

pytestmark = quietly

OPTIONS = {"related": [ORDERS, REGIONS], "time": "as_of", "ignore": "customer_id", "bins": "none"}


def loaded(db):
    customers, orders, regions = shop(90)
    nbsql.load(orders, "orders", db=db)
    nbsql.load(regions, "regions", db=db)
    return customers, orders


def assert_means(db, customers, orders):
    """The stored Gaussians are those of these customers' aggregates."""
    stored = clients.run(db, "select * from model_gaussians").set_index(["feature", "class"])
    numbers = by_pandas(customers, orders).select_dtypes("number")
    means = numbers.groupby(customers.churned.to_numpy()).mean().unstack()
    shared = means.index.intersection(stored.index)
    assert len(shared) >= 20
    np.testing.assert_allclose(stored["mean"][shared].astype(float), means[shared], rtol=1e-9)


def test_update_and_forget_take_the_raw_rows(database):
    customers, orders = loaded(database)
    nbsql.load(customers[:60], "customers", db=database)
    model = nbsql.train("customers", "churned", db=database, **OPTIONS)
    model.update(customers[60:])
    model.forget(customers[50:65])
    assert_means(database, customers.drop(index=range(50, 65)), orders)


@pytest.mark.parametrize(
    "change",
    [
        "delete from orders where customer_id = 3",
        "update orders set total = total + 0.01 where customer_id = 3",
        "update orders set placed_at = placed_at - interval 1 second where customer_id = 3",
        "update regions set climate = 'hot'",
    ],
)
def test_forget_is_refused_once_counted_related_rows_have_changed(duckdb_db, change):
    customers, orders = loaded(duckdb_db)
    model = nbsql.train(customers, "churned", db=duckdb_db, **OPTIONS)
    clients.run(duckdb_db, "create table old_orders as from orders")
    clients.run(duckdb_db, f"create table old_regions as from regions; {change}")
    with pytest.raises(nbsql.InputError, match="has changed since they were counted"):
        model.forget(customers[:5])
    model.forget(customers[:5], related=["old_orders as orders", "old_regions on region=code"])
    assert_means(duckdb_db, customers[5:], orders)


def test_later_related_rows_do_not_stop_forget(duckdb_db):
    customers, orders = loaded(duckdb_db)
    model = nbsql.train(customers, "churned", db=duckdb_db, **OPTIONS)
    clients.run(duckdb_db, "insert into orders values (3, '2030-01-01', 5, 'web')")
    model.forget(customers[:5])
    assert_means(duckdb_db, customers[5:], orders)


def test_after_an_update_from_a_changed_table_only_whole_batches_can_be_forgotten(duckdb_db):
    customers, orders = loaded(duckdb_db)
    model = nbsql.train(customers[:60], "churned", db=duckdb_db, **OPTIONS)
    clients.run(duckdb_db, "delete from orders where customer_id = 3")
    model.update(customers[60:])
    with pytest.raises(nbsql.InputError, match="has changed since they were counted"):
        model.forget(customers[:5])
    model.forget(customers[60:])
    assert_means(duckdb_db, customers[:60], orders)


@pytest.mark.usefixtures("keep_all")
def test_merged_models_must_be_derived_alike(duckdb_db):
    customers, orders = loaded(duckdb_db)
    for name, rows in {"a": customers[:45], "b": customers[45:]}.items():
        nbsql.train(rows, "churned", db=duckdb_db, name=name, **OPTIONS)
    nbsql.merge("a", "b", db=duckdb_db).forget(customers[40:50])
    assert_means(duckdb_db, customers.drop(index=range(40, 50)), orders)
    other = OPTIONS | {"time": "then"}
    nbsql.train(
        customers.rename(columns={"as_of": "then"}), "churned", db=duckdb_db, name="c", **other
    )
    with pytest.raises(nbsql.InputError, match="--time is as_of in 'a' and then in 'c'"):
        nbsql.merge("a", "c", db=duckdb_db, name="d")


@pytest.fixture
def trained(run):
    for name, frame in zip(("customers", "orders", "regions"), shop(), strict=True):
        frame.to_csv(f"{name}.csv", index=False)
    tables = ("orders.csv on customer_id at placed_at", "regions.csv on region=code")
    options = ("--time", "as_of", "--date", "signed_up", "--window", "7d,90d")
    related = (word for each in tables for word in ("--related", each))
    result = run("train", "customers.csv", "--target", "churned", *options, *related)
    assert result.status == 0, result.err
    return result


def test_the_command_line_names_the_features_readably(run, trained):
    assert f'--related "{ORDERS}","{REGIONS}"' in trained.out
    shown = {each["name"] for each in json.loads(run("show", "--json").out)["features"]}
    assert {"weekday(signed_up)", "days(signed_up, as_of)", "regions.climate"} < shown
    assert "orders.count" in run("predict", "customers.csv", "--reasons", "3").out
    typed = ("--set", "customer_id=2", "--set", "as_of=1 Jan 2026")
    assert "P(orders.count" in run("explain", *typed, "--worked").out
    assert run("report", "customers.csv", "--out", "report.html", "--show-rows").status == 0
    assert "regions.climate" in Path("report.html").read_text(encoding="utf-8")
    assert run("tune", "customers.csv", "--best", "f1").status == 0


@pytest.mark.usefixtures("trained")
def test_files_are_found_again_from_anywhere_or_pointed_to(run, monkeypatch, tmp_path):
    expected = run("predict", "customers.csv").out
    (tmp_path / "other").mkdir()
    monkeypatch.chdir("other")
    predict = ("predict", "../customers.csv", "--db", "../nbsql.duckdb")
    assert run(*predict).out == expected

    orders = shop()[1].rename(columns={"customer_id": "Buyer", "placed_at": "When"})
    orders.to_csv("sales.csv", index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    (tmp_path / "orders.csv").unlink()
    lost = run(*predict)
    assert (lost.status, "cannot read the related table 'orders'" in lost.err) == (3, True)
    assert run(*predict, "--related", "sales.csv on customer_id=buyer at when").out == expected
    for told in ("sales.csv", "sales.csv on day", "sales.csv on customer_id at none"):
        assert run(*predict, "--related", told).status == 2


@pytest.mark.usefixtures("trained")
def test_no_output_replaces_a_related_table(run):
    before = Path("orders.csv").read_bytes()
    for command in ("predict", "explain"):
        assert run(command, "customers.csv", "--out", "orders.csv", "--replace").status
    assert run("predict", "customers.csv", "--run-report", "orders.csv", "--replace").status
    assert Path("orders.csv").read_bytes() == before
    run("load", "orders.csv", "--table", "orders")
    result = run("predict", "customers.csv", "--related", "orders", "--into", "orders", "--replace")
    assert "is the input" in result.err


@pytest.mark.usefixtures("trained")
def test_a_view_needs_tables(run):
    for name in ("customers", "orders", "regions"):
        run("load", f"{name}.csv", "--table", name)
    assert "with load" in run("predict", "customers", "--view", "v").err
    assert not run(
        "predict", "customers", "--view", "v", "--related", "orders", "--related", "regions"
    ).status
    assert run("tune", "--alpha", "2").status == 0
    expected = nbsql.load_model(db="nbsql.duckdb").predict("customers").p_yes
    np.testing.assert_allclose(
        clients.run("nbsql.duckdb", "from v order by customer_id").p_yes, expected, atol=1e-9
    )


@pytest.mark.usefixtures("trained")
def test_a_fault_in_a_related_number_is_refused(run):
    orders = shop()[1].astype({"total": object})
    orders.loc[3, "total"] = "free"
    orders.to_csv("orders.csv", index=False)
    result = run("predict", "customers.csv")
    assert (result.status, result.out) == (3, "")
    assert "'free' in 'total' is not a number" in result.err


def test_a_frame_is_remembered_only_by_the_object():
    (customers, orders, _), client = shop(), duckdb.connect()
    frame = nbsql.Related(orders, on="customer_id", at="placed_at")
    model = nbsql.train(customers, "churned", db=client, related=frame, time="as_of")
    assert "related.count" in features(model)
    with pytest.raises(nbsql.InputError, match="was a data frame in training"):
        nbsql.load_model(db=client).predict(customers)
    assert (
        nbsql.load_model(db=client)
        .predict(customers, related=frame)
        .equals(model.predict(customers))
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"related": "orders"}, "say how 'orders' is joined"),
        ({"related": "orders on a=b=c"}, "KEY or KEY=ITS_KEY"),
        ({"related": 5}, "--related takes"),
        ({"related": [ORDERS, ORDERS], "time": "as_of"}, "tell them apart"),
        ({"related": "orders on churned=channel"}, "the target cannot be the key"),
        ({"related": "orders on customer at none"}, "did you mean 'customer_id'"),
        ({"related": REGIONS, "ignore": "regions.snow"}, "has no column 'snow'"),
        ({"related": REGIONS, "window": "7d"}, "--window is for"),
        ({"related": ORDERS, "time": "as_of", "window": "3m"}, "--window takes"),
        ({"related": ORDERS, "time": "as_of", "date": "orders.placed_at"}, "is aggregated"),
        ({"related": REGIONS, "live": True}, "--live follows one table"),
        ({"date": "as_of", "date_format": "%j"}, "--date-format takes"),
        ({"date": "as_of", "ignore": "as_of"}, "cannot be both"),
        ({"date_format": "%d/%m/%Y"}, "--date-format is for"),
        ({"time": "churned"}, "cannot be both"),
    ],
)
def test_mistakes_in_the_options_are_named(options, message):
    client = duckdb.connect()
    nbsql.load(loaded(client)[0], "customers", db=client)
    with pytest.raises(nbsql.Error, match=message):
        nbsql.train("customers", "churned", db=client, **options)
