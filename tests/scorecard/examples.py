"""Rows in which two columns matter only together, and the tools to read a scorecard back."""

import re

import numpy as np
import pandas as pd
import pytest

quietly = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def rows(count=600, classes=2, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "shade": random.choice(["Red", "blue", "green"], count, p=[0.5, 0.3, 0.2]),
            "side": random.choice(["left", "right"], count),
            "depth": random.normal(size=count).round(2),
            "age": random.integers(18, 80, count).astype(float),
        }
    )
    odds = 3 * np.sign(frame.depth) * np.where(frame.side == "left", 1, -1)
    odds += (frame.age - 50) / 15 + (frame.shade == "blue") - 1 + random.logistic(size=count)
    frame.loc[random.random(count) < 0.1, "age"] = np.nan
    edges = [0] if classes == 2 else np.linspace(-2, 2, classes - 1)
    return frame.assign(y=np.array(list("abcdefgh"))[np.searchsorted(edges, odds)])


def messages(count=300, seed=0):
    random = np.random.default_rng(seed)
    y = random.choice(["ham", "spam"], count, p=[0.7, 0.3])
    words = {"ham": ["lunch", "later", "home"], "spam": ["free", "prize", "now"]}
    common = ["the", "you", "a", "free", "home", "call"]
    texts = [" ".join(random.choice(words[label] + common, 4)) for label in y]
    return pd.DataFrame({"body": texts, "y": y})


def meets(value, level):
    """Whether a cell is in a level or a bin, as the model writes those."""
    if pd.isna(value) or level == "(missing)":
        return pd.isna(value) and level == "(missing)"
    if isinstance(value, str):
        return value == level
    if inner := re.fullmatch(r"\((.*), (.*)\]", level):
        return float(inner[1]) < value <= float(inner[2])
    sign, cut = level.split()
    return value <= float(cut) if sign == "<=" else value > float(cut)


def lines_met(points, frame):
    """For each line of a `_points` view, whether each row meets it."""

    def met(feature, value):
        if feature == "(prior)":
            return np.ones(len(frame), bool)
        both = zip(feature.split(" & "), value.split(" & "), strict=True)
        return np.all([cells[name, level] for name, level in both], axis=0)

    lines = points[points.feature != "(prior)"]
    cells = {
        (name, level): np.array([meets(cell, level) for cell in frame[name]])
        for feature, value in set(zip(lines.feature, lines.value, strict=True))
        for name, level in zip(feature.split(" & "), value.split(" & "), strict=True)
    }
    return np.array([met(*line) for line in zip(points.feature, points.value, strict=True)])
