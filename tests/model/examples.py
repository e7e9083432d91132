"""Tables small enough to work out by hand."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).parents[2] / "data"


def table(columns, text):
    rows = [[cell or None for cell in row.split(",")] for row in text.split()]
    return pd.DataFrame(rows, columns=columns.split(","))


def plans(more=""):
    rows = "m,web,yes m,shop,yes m,web,no y,shop,no y,shop,no"
    return table("plan,channel,label", f"{rows} {more}")


def messages():
    return pd.DataFrame({"text": ["cancel now", "thanks now"], "label": ["yes", "no"]})


def probabilities(scores):
    return scores.filter(regex="^p_").to_numpy(float)
