"""Customers, their orders and their regions; and the aggregates, as pandas works them out."""

import numpy as np
import pandas as pd
import pytest

quietly = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

START = pd.Timestamp("2024-01-01")
ORDERS = "orders on customer_id at placed_at"
REGIONS = "regions on region=code"


def shop(size=60, seed=0, *, keys=None):
    """Those who leave have ordered less. With few `keys`, each has many cut-offs and orders."""
    random = np.random.default_rng(seed)
    left = random.random(size) < 0.4
    customers = pd.DataFrame(
        {
            "customer_id": np.arange(size) % (keys or size) + 1,
            "as_of": START + pd.to_timedelta(random.integers(30 * 24, 400 * 24, size), "h"),
            "signed_up": START - pd.to_timedelta(random.integers(0, 900 * 24, size), "h"),
            "region": random.choice(["n", "s", "e", "w"], size),
            "churned": np.where(left, "yes", "no"),
        }
    )
    owners = customers.loc[np.repeat(customers.index, random.poisson(np.where(left, 2, 8)))]
    # Whole days, so that some orders are at the cut-off or at a window's edge, and some together.
    before = pd.to_timedelta(random.integers(-4, 30, len(owners)), "D")
    orders = pd.DataFrame(
        {
            "customer_id": owners.customer_id.to_numpy(),
            "placed_at": owners.as_of.to_numpy() - before,
            "total": random.gamma(4, np.where(owners.churned == "yes", 6, 10)).round(2) - 10,
            "channel": random.choice(["web", "store", "phone"], len(owners), p=[0.6, 0.3, 0.1]),
        }
    )
    orders.loc[random.random(len(orders)) < 0.1, ["total", "channel"]] = None
    regions = pd.DataFrame(
        {"code": ["n", "s", "e"], "climate": ["cold", "hot", "cold"], "rain": [1.5, 0.2, 2.25]}
    )
    return customers, orders, regions


def by_pandas(customers, orders, windows=()):
    def of(customer):
        own = orders[orders.customer_id == customer.customer_id]
        own = own[own.placed_at < customer.as_of]
        last = own[own.placed_at == own.placed_at.max()]
        found = {
            "days_since_last": (customer.as_of - own.placed_at.max()) / pd.Timedelta("1D"),
            "last(total)": last.total.max(),
            "last(channel)": max(last.channel.dropna(), default=None),
        }
        for window in ("", *windows):
            start = customer.as_of - pd.Timedelta(window.replace("d", "D") or "9999D")
            rows, end = own[own.placed_at >= start], f"[{window}]" * bool(window)
            found[f"count{end}"] = len(rows)
            found |= {f"{f}(total){end}": rows.total.agg(f) for f in ("mean", "min", "max", "sum")}
            for level in ("web", "store", "phone"):
                found[f"share(channel={level}){end}"] = (rows.channel == level).mean()
        return found

    return pd.DataFrame(map(of, customers.itertuples())).add_prefix("orders.")


def values(model, rows, **options):
    """What explain shows of each feature, a row for each row."""
    if isinstance(rows, str):  # A table has no order of its own.
        rows, options = None, {"query": f"select * from {rows} order by id", **options}
    terms = model.explain(rows, **options).drop_duplicates(["row", "feature"])
    found = terms.pivot(index="row", columns="feature", values="value")
    return found.drop(columns="(prior)").reset_index(drop=True)


def assert_values(found, expected):
    assert set(found) >= set(expected)
    for name, wanted in expected.items():
        if wanted.dtype.kind in "if":
            np.testing.assert_allclose(found[name].astype(float), wanted, rtol=1e-9, err_msg=name)
        else:
            assert list(found[name].fillna("")) == list(wanted.fillna("")), name


def features(model):
    return {feature.name: feature.weight for feature in model.show().features}
