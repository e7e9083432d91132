"""Makes up the shop's tables. Those who leave have been ordering less, and stop soon after."""

import csv
import random
from datetime import datetime, timedelta
from pathlib import Path

chance = random.Random(1)
REGIONS = {"N": "cold", "NE": "cold", "E": "mild", "W": "mild", "S": "hot", "SW": "hot"}


def write(name: str, header: str, rows: list[tuple[object, ...]]) -> None:
    with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


customers, orders = [], []
for number in range(1, 506):
    as_of = datetime(2025, 1, 1) + timedelta(days=number * 0.7 // 1)
    signed_up = as_of - timedelta(days=chance.randrange(30, 700))
    region = chance.choice(list(REGIONS))
    new, hot = (as_of - signed_up).days < 200, REGIONS[region] == "hot"
    left = chance.random() < 0.17 + 0.25 * new + 0.15 * hot
    customers.append((number, region, signed_up.date(), as_of.date(), "yes" if left else "no"))
    at, gap = max(signed_up, as_of - timedelta(days=150)), chance.uniform(14, 40)
    while (at := at + timedelta(days=chance.expovariate(1 / gap))) < as_of + timedelta(days=90):
        fading = left and (at > as_of or ((as_of - at).days < 60 and chance.random() < 0.7))
        channel = "store" if chance.random() < (0.2 if left else 0.4) else "web"
        total = chance.lognormvariate(3.4 if left else 3.6, 0.5)
        orders += [] if fading else [(number, f"{at:%Y-%m-%d %H:%M}", f"{total:.2f}", channel)]

write("customers.csv", "customer_id region signed_up as_of churned", customers[:500])
write("prospects.csv", "customer_id region signed_up as_of", [row[:4] for row in customers[500:]])
write("orders.csv", "customer_id placed_at total channel", sorted(orders, key=lambda row: row[1]))
write("regions.csv", "code climate", list(REGIONS.items()))
