import warnings

import pandas as pd
import pytest

import nbsql

#: Rows by level and class.
LEAKS = {
    "a copy": {"pa": 6, "qb": 6},
    "a rare class": {"pa": 2000, "qb": 4},
    "a level for each rare row": {"pa": 500} | {(f"q{k}", "b"): 1 for k in range(20)},
    "a few mistakes": {"pa": 300, "qb": 300, "rc": 20, "pb": 2, "pc": 1},
    "a stray label": {"pa": 200, "qb": 200, "pc": 1},
    "many classes": {(f"p{k}", f"c{k}"): 3 for k in range(50)},
}
INNOCENT = {
    "one large class apart": {"pa": 1000, "qb": 1000, "qc": 12},
    "two large classes apart": {"pa": 900, "qb": 900, "rc": 900, "rd": 10, "re": 10},
    "wheels": {"pa": 10, "qb": 10, "qc": 10, "qd": 10},
    "a handful of rows": {"pa": 3, "qb": 3},
    "one rare row": {"pa": 300, "qa": 300, "rb": 1},
}


def warned_of(cells, db=None):
    rows = pd.DataFrame([tuple(c) for c, n in cells.items() for _ in range(n)], columns=["x", "y"])
    with warnings.catch_warnings(record=True, action="always") as caught:
        nbsql.train(rows, "y", category="x", db=db, replace=True)
    return any("'x' gives the label away" in str(each.message) for each in caught)


@pytest.mark.parametrize("case", [*LEAKS, *INNOCENT])
def test_only_a_column_that_names_every_class_beyond_chance_is_warned_of(case):
    assert warned_of((LEAKS | INNOCENT)[case]) == (case in LEAKS)


def test_on_every_engine(database):
    assert warned_of(LEAKS["a few mistakes"], database)
    assert not warned_of(INNOCENT["one large class apart"], database)


@pytest.mark.parametrize(("wheels", "leaks"), [([4, 4, 4, 2], False), ([4, 6, 8, 2], True)])
def test_a_number_must_set_every_class_apart(wheels, leaks):
    rows = pd.DataFrame({"wheels": wheels * 10, "y": ["car", "van", "bus", "bike"] * 10})
    with warnings.catch_warnings(record=True, action="always") as caught:
        nbsql.train(rows, "y")
    assert any("gives the label away" in str(each.message) for each in caught) == leaks
