import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def labelled():
    """Seeded rows with overlapping classes. Without the number, many probabilities tie."""

    def make(rows, labels, seed, *, number=True):
        random = np.random.default_rng(seed)
        y = random.integers(len(labels), size=rows)
        frame = pd.DataFrame(
            {
                name: [f"{name}{v}" for v in (y * random.integers(2, size=rows) + noise) % levels]
                for name, levels in (("a", 3), ("b", 4))
                for noise in [random.integers(2, size=rows)]
            }
        )
        if number:
            frame["x"] = random.normal(y, 1.5)
        return frame.assign(y=[labels[k] for k in y])

    return make


@pytest.fixture
def imbalanced():
    return pd.DataFrame({"x": ["a"] * 90 + ["b"] * 10, "y": ["no"] * 96 + ["yes"] * 4})


@pytest.fixture
def fraud():
    """One row in 500 is fraud. Most of those are abroad, and are outnumbered there too."""
    cells = {
        ("abroad", "fraud"): 9,
        ("home", "fraud"): 1,
        ("abroad", "legit"): 350,
        ("home", "legit"): 4640,
    }
    return pd.DataFrame([row for row, n in cells.items() for _ in range(n)], columns=["x", "y"])
