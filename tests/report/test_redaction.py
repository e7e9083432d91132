"""A report is safe to send on."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import nbsql
from tests.report.test_report import charts

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report.html"


def page(model, rows, out, **options):
    """All but the chart library."""
    model.report(rows, out=out, **options)
    return out.read_text("utf-8").split("<script>")[0].lower()


def ticks(figure):
    return [html.unescape(tick) for tick in figure["layout"]["xaxis"]["ticktext"]]


@pytest.mark.parametrize("options", [{}, {"ngrams": 2}, {"weight": "w"}], ids=str)
def test_only_what_five_rows_have_is_named(database, out, options):
    rows = pd.DataFrame({"body": ["win cash", "see you"] * 20, "y": ["spam", "ham"] * 20})
    rows = rows.assign(town="Leeds", w=0.1, price=[f"${n}.25" for n in range(7310, 7350)])
    rows.loc[0, ["body", "town", "w"]] = ["see you see you Zelda 07700900123", "Ambridge", 6]
    rows.loc[2, "body"] = "Quentin " * 6
    rows.loc[[4, 6, 8, 10], ["body", "town"]] = ["win fourfold", "Fourby"]
    rows.loc[[1, 3, 5, 7, 9], ["body", "town"]] = ["see fivefold", "Fiveby"]
    rows.loc[39, "y"] = "Mrs Prewitt"
    ignore = [] if "weight" in options else ["w"]
    model = nbsql.train(rows, "y", text="body", ignore=ignore, db=database, **options)
    model.tune(costs={("Mrs Prewitt", "ham"): 2})
    rows.loc[37, "y"] = "Mr Oakes"
    nbsql.load(rows, "labelled", db=database)
    private = [
        "zelda",
        "07700900123",
        "ambridge",
        "quentin",
        "fourfold",
        "fourby",
        "prewitt",
        "oakes",
    ]

    safe, whole = page(model, "labelled", out), page(model, "labelled", out, show_rows=True)
    assert [word for word in private if word in safe] == []
    assert [word for word in private if word not in whole] == []
    assert all(word in safe for word in ("fivefold", "fiveby", "leeds", "(rare class 1)"))
    assert re.search(r"\$73\d\d", whole)
    assert not re.search(r"\$73\d\d", safe)
    assert '<tr><td class="number">38<' in safe.split("the worst mistakes")[1]


def test_no_gaussian_or_step_gives_a_number_away(out):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"pay": random.normal(50_000, 9_000, 90), "y": ["a", "b", "c"] * 30})
    rows.loc[rows.y == "c", "pay"] = None
    rows.loc[2, "pay"] = 61_234.5
    model = nbsql.train(rows, "y", bins="none")
    assert "61234" in page(model, rows, out, row=3, show_rows=True)
    assert "61234" not in page(model, rows, out, row=3)
    assert [curve["name"] for curve in charts(out)["pay"][0]["data"]] == ["a", "b"]

    def steps(pay):
        model.report(rows.assign(pay=pay), out=out)
        return json.dumps([each for each in charts(out).items() if each[0].startswith("Row 1")])

    assert "pay" in steps(48_000)
    assert steps(48_000) == steps(48_001)


@pytest.mark.parametrize("options", [{}, {"bins": 30}], ids=str)
def test_a_bin_of_few_rows_joins_its_neighbour(out, options):
    x = np.array([0] * 30 + [10] * 20 + [20, 30, 40] + [50] * 20 + [9_000])
    rows = pd.DataFrame({"x": x, "y": np.where(x < 10, "a", "b")})
    model = nbsql.train(rows, "y", number="x", **options)

    def sizes(**options):
        text = html.unescape(page(model, None, out, **options))
        [figure] = charts(out)["x"]
        assert re.findall(r'<span class="word">(.*?)</span>', text) == ticks(figure)
        assert sum(figure["data"][1]["y"]) == pytest.approx(1, abs=1e-3)
        cuts = [float(tick.split()[-1].rstrip("]")) for tick in ticks(figure)[:-1]]
        return np.bincount(np.searchsorted(cuts, x))

    assert min(sizes(show_rows=True)) < 5 <= min(sizes())
    assert len(sizes()) == 3


def test_an_earlier_report_is_replaced_and_another_page_when_asked(out):
    model = nbsql.train(pd.DataFrame({"x": list("ab"), "y": list("cd")}), "y")
    out.write_text("<!doctype html><p>My own page")
    assert "show-rows" in page(model, None, out, replace=True)
    assert "show-rows" not in page(model, None, out, show_rows=True)
