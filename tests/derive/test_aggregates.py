"""Related tables give what pandas works out, on every engine and by every way of scoring."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nbsql
from nbsql.compiler.planner import related as planner
from tests.derive.examples import (
    ORDERS,
    REGIONS,
    assert_values,
    by_pandas,
    features,
    quietly,
    shop,
    values,
)
from tests.portability import clients

pytestmark = quietly

TIMED = {"time": "as_of", "ignore": "customer_id"}


def related(orders, regions=None):
    lookup = [] if regions is None else [nbsql.Related(regions, "region=code", name="regions")]
    return [nbsql.Related(orders, on="customer_id", at="placed_at", name="orders"), *lookup]


def by_id(scores):
    return scores.sort_values("id").p_yes.to_numpy(float)


@pytest.mark.usefixtures("keep_all")
@pytest.mark.parametrize("keys", [None, pytest.param(3, marks=pytest.mark.fast_path)])
def test_aggregates_are_pandas_own_on_every_engine(database, keys, monkeypatch):
    monkeypatch.setattr(planner, "_MOST_PAIRS_A_ROW", 2)
    customers, orders, regions = shop(keys=keys)
    customers["id"] = customers.index
    for name, frame in {"customers": customers, "orders": orders, "regions": regions}.items():
        nbsql.load(frame, name, db=database)
    options = {"related": [ORDERS, REGIONS], "window": "7d", "bins": "none", **TIMED}
    model = nbsql.train("customers", "churned", db=database, **options)

    expected = by_pandas(customers, orders, ["7d"])
    assert keys or (expected["orders.count"] == 0).any()
    joined = customers.merge(regions, "left", left_on="region", right_on="code")
    expected[["regions.climate", "regions.rain"]] = joined[["climate", "rain"]]
    assert set(features(model)) == {*expected, "region"}
    assert_values(values(model, "customers"), expected)


@pytest.mark.usefixtures("keep_all")
@pytest.mark.parametrize("keys", [None, pytest.param(3, marks=pytest.mark.fast_path)])
def test_an_export_takes_the_raw_rows(target, keys, monkeypatch):
    monkeypatch.setattr(planner, "_MOST_PAIRS_A_ROW", 2)
    customers, orders, regions = shop(keys=keys)
    customers = customers.assign(id=range(len(customers)))
    options = {"related": related(orders, regions), "window": "7d", "date": "signed_up"}
    model = nbsql.train(customers, "churned", bins="none", **options, **TIMED)
    for name, frame in {"customers": customers, "sales": orders, "regions": regions}.items():
        target.load(frame, name)
    scores = target.score(model, "customers", related="sales as orders")
    assert list(scores)[:7] == [*customers, "prediction"]
    np.testing.assert_allclose(by_id(scores), by_id(model.predict(customers)), rtol=0, atol=1e-9)


def test_a_view_follows_both_tables_and_the_model(database):
    customers, orders, _ = shop()
    customers = customers.assign(id=range(len(customers)))
    nbsql.load(customers, "customers", db=database)
    nbsql.load(orders, "orders", db=database)
    model = nbsql.train(customers[:40], "churned", db=database, related=ORDERS, **TIMED)
    model.predict("customers", view="scores")
    before = by_id(clients.run(database, "select * from scores"))
    clients.run(database, "insert into orders select * from orders where total > 30")
    model.update(customers[40:])
    after = by_id(clients.run(database, "select * from scores"))
    np.testing.assert_allclose(after, by_id(model.predict(customers)), rtol=0, atol=1e-9)
    assert np.abs(after - before).max() > 0.01


def test_the_macros_read_tables_and_files(tmp_path):
    (customers, orders, regions), client = shop(), duckdb.connect()
    nbsql.load(customers, "customers", db=client)
    nbsql.load(orders, "orders", db=client)
    regions.to_csv(file := tmp_path / "regions.csv", index=False)
    tables = [ORDERS, f"{file} on region=code"]
    model = nbsql.train("customers", "churned", db=client, related=tables, date="as_of", **TIMED)
    expected = model.predict("customers")
    pd.testing.assert_frame_equal(client.sql("from model_predict('customers')").df(), expected)
    explained = client.sql("from model_explain('customers')").df()
    pd.testing.assert_frame_equal(explained, model.explain("customers"), check_dtype=False)
    assert {"weekday(as_of)", "orders.count", "regions.climate"} < set(explained.feature)

    regions.iloc[[0, 0, 1]].to_csv(file, index=False)
    with pytest.raises(duckdb.Error, match="regions has more than one row for the key n"):
        client.sql("from model_predict('customers')").fetchall()
    with pytest.raises(nbsql.InputError, match="one row for each key in training"):
        model.predict("customers")


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.sampled_from([None, 2]))
def test_rows_at_or_after_the_cut_off_change_no_score(seed, keys):
    customers, orders, _ = shop(80, seed, keys=keys)
    random, ends = np.random.default_rng(seed), customers.groupby("customer_id").as_of.max()
    later = orders.placed_at >= orders.customer_id.map(ends)
    changed = orders.assign(
        total=orders.total.mask(later, 1e6), channel=orders.channel.mask(later, "fax")
    )
    leavers = customers[customers.churned == "yes"].customer_id.repeat(5)
    delays = pd.to_timedelta(random.integers(0, 3, len(leavers)), "D")
    added = pd.DataFrame({"customer_id": leavers, "placed_at": leavers.map(ends) + delays})
    changed = pd.concat([changed, added.assign(total=-5.0, channel="refund")])

    model, other = (
        nbsql.train(customers, "churned", related=related(each), window="7d", **TIMED)
        for each in (orders, changed.sample(frac=1, random_state=seed))
    )
    expected = model.predict(customers)
    pd.testing.assert_frame_equal(model.predict(customers, related=related(changed)), expected)
    pd.testing.assert_frame_equal(other.predict(customers), expected)


def test_a_joined_table_gives_the_model_of_the_join():
    customers, _, regions = shop(200)
    regions["about"] = ["ice and snow all year", "dry sand and hot wind", "snow and rain"]
    flat = customers.merge(regions, "left", left_on="region", right_on="code").drop(columns="code")
    lookup = nbsql.Related(regions, {"region": "code"}, name="regions")
    model = nbsql.train(customers, "churned", related=lookup, text="regions.about")
    expected = nbsql.train(flat, "churned", text="about").predict(flat)
    np.testing.assert_allclose(model.predict(customers).p_yes, expected.p_yes, rtol=1e-12)


@pytest.mark.parametrize(
    ("own", "its"),
    [(int, float), (int, "{:04d}".format), (" {} ".format, int), ("c-{}".format, "C-{}".format)],
)
def test_keys_match_across_types_and_spellings(own, its):
    customers, orders, _ = shop()
    expected = nbsql.train(customers, "churned", related=related(orders), **TIMED).predict(
        customers
    )
    customers["customer_id"], orders["customer_id"] = (
        customers.customer_id.map(own),
        orders.customer_id.map(its),
    )
    model = nbsql.train(customers, "churned", related=related(orders), **TIMED)
    np.testing.assert_allclose(model.predict(customers).p_yes, expected.p_yes, rtol=1e-12)


def test_keys_that_are_dates_match_as_moments():
    customers, _, _ = shop()
    weather = pd.DataFrame({"when": customers.as_of.unique()})
    weather["sun"], weather["when"] = (
        weather.when.dt.day / 2,
        weather.when.dt.strftime("%d.%m.%Y %H:%M"),
    )
    table = nbsql.Related(weather, "as_of=when", name="weather")
    model = nbsql.train(customers, "churned", related=table, bins="none", number="weather.sun")
    assert_values(
        values(model, customers), pd.DataFrame({"weather.sun": customers.as_of.dt.day / 2})
    )


def test_a_joined_table_gives_date_parts():
    customers, _, _ = shop()
    accounts = nbsql.Related(
        customers[["customer_id", "signed_up"]], "customer_id", name="accounts"
    )
    rows = customers.drop(columns="signed_up")
    options = {"related": accounts, "date": "accounts.signed_up", "bins": "none"}
    model = nbsql.train(rows, "churned", **options, **TIMED)
    expected = {
        "weekday(accounts.signed_up)": customers.signed_up.dt.day_name(),
        "days(accounts.signed_up, as_of)": (rows.as_of - customers.signed_up) / pd.Timedelta("1D"),
    }
    assert_values(values(model, rows), pd.DataFrame(expected))


def test_keys_that_match_almost_nothing_are_refused():
    customers, orders, _ = shop()
    other = orders.assign(customer_id="C" + orders.customer_id.astype(str))
    with pytest.raises(nbsql.InputError, match=r"0 of the 60 keys .* '9', and the other 'C9'"):
        nbsql.train(customers, "churned", related=related(other), **TIMED)
    model = nbsql.train(customers, "churned", related=related(orders), **TIMED)
    with pytest.raises(nbsql.InputError, match="0 of the 60 keys"):
        model.predict(customers, related=related(other))
    # These may all be new customers.
    with pytest.warns(nbsql.DataWarning, match="0 of the 60 keys"):
        model.predict(customers.assign(customer_id=customers.customer_id + 100))


def test_a_table_of_rare_events_is_no_mismatch():
    customers, orders, _ = shop(200)
    few = related(orders[orders.customer_id < 5])
    assert "orders.count" in features(nbsql.train(customers, "churned", related=few, **TIMED))


@pytest.mark.parametrize(
    "spelt", [lambda t: t, lambda t: t.astype(str), lambda t: t.map(pd.Timestamp.timestamp)]
)
def test_dated_rows_need_a_cut_off_or_a_word_that_there_is_none(spelt):
    customers, orders, _ = shop()
    orders["placed_at"] = spelt(orders.placed_at)

    def train(at, **options):
        table = nbsql.Related(orders, "customer_id", at, "orders")
        return nbsql.train(customers, "churned", related=table, bins="none", **options)

    for options in ({}, {"time": "as_of", "ignore": "orders.placed_at"}):
        with pytest.raises(nbsql.InputError, match=r'dates in .placed_at.*"at placed_at"'):
            train(None, **options)
    with pytest.raises(nbsql.UsageError, match="--time"):
        train("placed_at")
    counts = customers.customer_id.map(orders.customer_id.value_counts()).fillna(0)
    assert_values(values(train("none"), customers), pd.DataFrame({"orders.count": counts}))


@pytest.mark.usefixtures("keep_all")
@pytest.mark.parametrize("at", ["as_of", "none"])
def test_a_table_that_is_joined_to_itself_gives_nothing_of_the_target(at):
    customers, _, _ = shop(100, keys=20)
    customers["fee"], customers["refund"] = np.arange(100) / 3, 7.5 * (customers.churned == "yes")
    itself = nbsql.Related(customers, "customer_id", at, "earlier")
    model = nbsql.train(customers, "churned", related=itself, time="as_of", ignore="refund")
    names = " ".join(features(model))
    assert "earlier.mean(fee)" in names
    assert "churned" not in names
    # What is not known of a row beforehand is known of earlier ones.
    assert ("refund" in names) == (at == "as_of")


@pytest.mark.usefixtures("keep_all")
@pytest.mark.parametrize("years_back", [0, 80])
def test_a_row_with_no_time_of_day_counts_from_the_next_day(database, years_back):
    customers, orders, _ = shop(100)
    back = pd.Timedelta(days=365 * years_back)
    customers["as_of"] -= back
    own_day = customers[["customer_id"]].assign(placed_at=customers.as_of, total=1e6)
    days = pd.concat([orders.assign(placed_at=orders.placed_at - back), own_day], ignore_index=True)
    days = days[["customer_id", "placed_at", "total"]].assign(
        placed_at=days.placed_at.where(days.index < 10, days.placed_at.dt.normalize())
    )
    nbsql.load(customers, "customers", db=database)
    nbsql.load(days, "orders", db=database)
    options = {"db": database, "related": "orders on customer_id at placed_at", "bins": "none"}
    nbsql.train("customers", "churned", **options, **TIMED)

    pairs = customers.merge(days, on="customer_id")
    earlier = pairs[pairs.placed_at < pairs.as_of.dt.normalize()]
    assert 0 < len(earlier) < (pairs.placed_at < pairs.as_of).sum()
    found = clients.run(database, "select * from model_gaussians where feature = 'orders.count'")
    assert (found.n * found["mean"]).sum() == pytest.approx(len(earlier))


@pytest.mark.usefixtures("keep_all")
def test_models_that_cut_off_by_day_and_by_moment_do_not_merge():
    customers, orders, _ = shop()
    first, second = (
        nbsql.train(rows, "churned", related=related(orders.assign(placed_at=at)), **TIMED)
        for rows, at in [
            (customers[::2], orders.placed_at),
            (customers[1::2], orders.placed_at.dt.date),
        ]
    )
    with pytest.raises(nbsql.InputError, match="by day"):
        nbsql.merge(first, second)


def test_times_of_different_sorts_are_pointed_out():
    customers, orders, _ = shop()

    def train(placed_at):
        nbsql.train(
            customers, "churned", related=related(orders.assign(placed_at=placed_at)), **TIMED
        )

    with pytest.raises(nbsql.InputError, match="has a zone and 'as_of' has none"):
        train(orders.placed_at.dt.tz_localize("Asia/Tokyo"))
    with pytest.raises(nbsql.InputError, match=r"only one of .* holds dates"):
        train(orders.placed_at.dt.day_of_year)
    with pytest.raises(nbsql.InputError, match=r"no row of .* is before"):
        train(orders.placed_at + pd.Timedelta("900D"))


@pytest.mark.usefixtures("keep_all")
def test_a_level_that_is_spelt_anew_is_pointed_out():
    customers, orders, _ = shop()
    model = nbsql.train(customers, "churned", related=related(orders), **TIMED)
    with pytest.warns(nbsql.DataWarning, match="no row of orders that counts has 'web'"):
        model.predict(customers, related=related(orders.replace("web", "online")))


def test_signs_of_rows_from_the_future_are_pointed_out():
    customers, _, _ = shop(100)
    itself = nbsql.Related(customers, "region", "signed_up", "earlier")
    with pytest.warns(nbsql.DataWarning, match="in 100 rows 'signed_up' is before the row's own"):
        nbsql.train(customers, "churned", related=itself, **TIMED)
    refunds = customers[["customer_id"]].assign(
        issued=customers.as_of + pd.Timedelta("3D"), kind=customers.churned
    )
    with pytest.warns(nbsql.DataWarning) as caught:
        nbsql.validate(customers, "churned", related=nbsql.Related(refunds, "customer_id"), **TIMED)
    said = " ".join(str(each.message) for each in caught)
    assert "'related.issued' runs past the latest 'as_of'" in said
    assert "'related.kind' gives the label away" in said


def test_a_row_with_no_time_has_no_aggregates():
    customers, orders, _ = shop()
    model = nbsql.train(customers, "churned", related=related(orders), **TIMED)
    assert list(values(model, customers.assign(as_of=None))) == ["region"]


@pytest.mark.parametrize(
    ("shape", "options", "most"),
    [(np.asarray, {}, 0.6), (np.exp, {}, 0.62), (np.exp, {"bins": 8, "parents": 1}, 0.66)],
)
def test_near_copies_share_one_weight_and_few_are_kept(shape, options, most):
    def data(seed):
        random = np.random.default_rng(seed)
        rows = pd.DataFrame({"id": range(2000), "y": random.integers(2, size=2000)})
        sizes = np.repeat(rows.y.to_numpy() + random.normal(size=2000), 3)
        parts = {f"x{n}": shape(sizes + random.normal(0, 0.05, 6000)) for n in range(10)}
        noise = {f"z{n}": random.normal(size=6000) for n in range(5)}
        return rows, nbsql.Related(pd.DataFrame({"id": rows.id.repeat(3), **parts, **noise}), "id")

    (rows, parts), (new, new_parts) = data(0), data(1)
    model = nbsql.train(rows, "y", related=parts, **options)
    kept = features(model)
    assert sum(weight > 0 for weight in kept.values()) <= 24
    assert sum(
        weight for name, weight in kept.items() if name.partition("(")[2][:1] == "x"
    ) == pytest.approx(1, abs=0.2)
    # The true probabilities, for means one deviation apart, have a log loss of 0.582,
    # and a guess has 0.693.
    assert model.evaluate(new, related=new_parts).log_loss < most


def test_independent_aggregates_keep_their_whole_weight():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"id": range(3000), "y": random.integers(2, size=3000)})
    visits = rows.id.repeat(random.poisson(2 + 2 * rows.y)).to_frame()
    parts = rows.loc[rows.index.repeat(5)]
    parts["kind"] = np.where(random.random(len(parts)) < 0.4 + 0.2 * parts.y, "a", "b")
    tables = [nbsql.Related(visits, "id", name="visits"), nbsql.Related(parts, "id", name="parts")]
    kept = features(nbsql.train(rows, "y", related=tables))
    assert kept["visits.count"] > 0.9
    assert kept["parts.share(kind=a)"] + kept["parts.share(kind=b)"] == pytest.approx(1, abs=0.1)


@pytest.mark.fast_path
def test_a_key_of_many_rows_and_many_cut_offs_gets_running_totals(caplog):
    customers, orders, _ = shop(400, keys=1)
    with caplog.at_level("DEBUG", "nbsql.sql"):
        nbsql.train(customers, "churned", related=related(orders), **TIMED)
    assert "nbsql_related_running" in caplog.text


def test_long_and_odd_names_stay_text(database):
    customers, orders, _ = shop()
    odd = {"total": "total " + "é" * 40, "channel": 'ch"an`nel'}
    orders = orders.rename(columns={"total": odd["total"][:30], "channel": odd["channel"]})
    orders[odd["channel"]] += "'; -- " + "x" * 70
    nbsql.load(customers.assign(id=customers.index), "customers", db=database)
    options = {"related": related(orders), "bins": "none", **TIMED}
    model = nbsql.train("customers", "churned", db=database, **options)
    expected = nbsql.train(customers, "churned", **options).predict(customers)
    np.testing.assert_allclose(by_id(model.predict("customers")), expected.p_yes, atol=1e-9)
