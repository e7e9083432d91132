"""The orders' aggregates, by the query that an analyst would write. Usage: CUSTOMERS ORDERS OUT"""

import sys

import duckdb

customers, orders, out = sys.argv[1:]
numbers = [f"{f}({c}) as {f}_{c}" for c in ("total", "items") for f in ("avg", "min", "max", "sum")]
lasts = [f"arg_max({c}, placed_at) as last_{c}" for c in ("total", "items", "channel")]
shares = [f"count_if(channel = '{c}') / nullif(n, 0) as {c}" for c in ("web", "store", "phone")]
duckdb.sql(f"""
    select
        customers.*,
        count(placed_at) as n,
        epoch(as_of - max(placed_at)) / 86400 as days_since_last,
        {", ".join(numbers + lasts + shares)}
    from '{customers}' as customers
    left join '{orders}' as orders on orders.customer_id = customers.id and placed_at < as_of
    group by customers.id, as_of, y
""").to_parquet(out)
