"""Rows with every kind of column, some of them awkward: skewed, sparse, gappy and rare."""

import numpy as np
import pandas as pd
import pytest

quietly = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


def flights(count, seed=0, start=0):
    random = np.random.default_rng(seed)
    temp = random.normal(55, 17, count).round(1)
    frame = pd.DataFrame(
        {
            "id": np.arange(start, start + count),
            "carrier": random.choice(["UA", "B6", "EV", "DL"], count, p=[0.4, 0.3, 0.29, 0.01]),
            "tail": [f"N{each}" for each in random.zipf(1.3, count) % 900],
            "temp": temp,
            "wind": random.lognormal(2, 1, count).round(2),
            "rain": np.where(random.random(count) < 0.95, 0, random.exponential(size=count)),
            "gust": np.where(random.random(count) < 0.02, np.nan, random.normal(20, 4, count)),
        }
    )
    odds = (frame.carrier == "EV") + (50 - temp) / 12 + np.log(frame.wind) - 4
    return frame.assign(late=np.where(odds + random.logistic(size=count) > 0, "yes", "no"))


OPTIONS = {"ignore": "id", "category": "tail"}


def noise(count, seed=0):
    """Labels that nothing foretells, beside columns that let a model learn them by heart."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {f"c{n}": random.integers(count, size=count).astype(str) for n in range(6)}
    )
    return frame.assign(y=random.choice(["a", "b"], count, p=[0.7, 0.3]))


NOISE = {"category": [f"c{n}" for n in range(6)]}
