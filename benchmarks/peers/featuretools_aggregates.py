"""The same by featuretools, at each customer's cut-off. Usage: CUSTOMERS ORDERS OUT"""

import sys

import featuretools as ft
import pandas as pd

customers, orders = map(pd.read_parquet, sys.argv[1:3])
shop = ft.EntitySet("shop")
shop.add_dataframe(customers[["id"]], "customers", index="id")
shop.add_dataframe(orders, "orders", index="order_id", make_index=True, time_index="placed_at")
shop.add_relationship("customers", "id", "orders", "customer_id")
found, _ = ft.dfs(
    entityset=shop,
    target_dataframe_name="customers",
    cutoff_time=customers[["id", "as_of"]].rename(columns={"as_of": "time"}),
    include_cutoff_time=False,
    agg_primitives=["count", "time_since_last", "last", "mean", "min", "max", "sum"],
    trans_primitives=[],
    max_depth=1,
)
found["COUNT(orders)"].rename("n").reset_index().to_parquet(sys.argv[3])
