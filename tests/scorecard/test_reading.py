"""Reasons, rankings and charts, for a scorecard and for a model with parents."""

import functools
import json
import re

import numpy as np
import pandas as pd
import pytest

import nbsql
from tests.scorecard.examples import messages, quietly, rows

pytestmark = quietly

KINDS = {
    "scorecard": {"scorecard": True, "pairs": 2, "bins": 8},
    "auto": {"auto": True},
    "parents": {"parents": 1, "bins": 4, "missing": "level"},
    "default": {"missing": "level"},
}


@functools.cache
def model(kind):
    return nbsql.train(rows(1000), "y", **KINDS[kind])


def by_column(kind, frame):
    """Rows by columns: what each adds to the log odds of b, from explain's terms."""
    terms = model(kind).explain(frame)
    terms["odds"] = terms.log_likelihood * np.where(terms["class"] == "b", 1, -1)
    terms["column"] = terms.feature.str.replace(r" \|.*| \(given\)", "", regex=True).str.split(
        " & "
    )
    terms["odds"] /= terms["column"].str.len()
    return (
        terms.explode("column")
        .pivot_table("odds", "row", "column", "sum")
        .drop(columns="(prior)")
        .fillna(0)
    )


def holds(reason, row):
    if found := re.fullmatch(r"(\w+) is (missing|given)", reason):
        return pd.isna(row[found[1]]) == (found[2] == "missing")
    if found := re.fullmatch(r"(shade|side) = (\w+)", reason):
        return row[found[1]] == found[2]
    return eval(reason.replace(" = ", " == "), {}, dict(row))


@pytest.mark.parametrize("kind", KINDS)
def test_a_reason_is_a_condition_that_holds_with_its_columns_whole_strength(kind):
    frame = rows(60, seed=1)
    scores, odds = model(kind).predict(frame, reasons=4), by_column(kind, frame)
    for (_, row), (_, parts) in zip(scores.iterrows(), odds.iterrows(), strict=True):
        parts = (parts if row.prediction == "b" else -parts).sort_values(ascending=False)
        given = [n for n in range(1, 5) if pd.notna(row[f"reason_{n}"])]
        assert len(given) == (parts > 1e-11).sum()
        for number, (column, strength) in zip(given, parts.items(), strict=False):
            assert column in row[f"reason_{number}"].split() and holds(row[f"reason_{number}"], row)
            assert row[f"reason_{number}_strength"] == pytest.approx(strength)


def test_a_texts_reasons_and_top_words_are_words():
    frame = messages()
    card = nbsql.train(frame, "y", text="body", scorecard=True)
    new = pd.DataFrame({"body": ["the prize", "lunch"]})
    assert list(card.predict(new, reasons=1).reason_1) == ["body = prize", "body = lunch"]
    words = card.show().features[0].words
    assert {word.term for word in words["spam"][:2]} == {"prize", "now"}


@pytest.mark.parametrize(
    "options",
    [
        {"scorecard": True, "pairs": 0},
        {"parents": 1, "bins": 4},
        {"auto": True, "bins": "none", "parents": 0},
    ],
)
def test_an_effect_is_the_spread_of_what_a_column_adds(options):
    frame = rows(1000).dropna()
    fitted = nbsql.train(frame, "y", **options)
    terms = fitted.explain(frame).pivot_table("log_likelihood", ["feature", "row"], "class")
    spread = (terms.b - terms.a).groupby("feature").std(ddof=0).drop("(prior)")
    expected = {
        name.split(" | ")[0]: size for name, size in spread.sort_values(ascending=False).items()
    }
    found = {each.column: each.effect for each in fitted.show().effects}
    assert list(found) == list(expected)
    # Gaussians stand in for their rows.
    assert found == pytest.approx(expected, abs=0.02 if "auto" in options else 1e-8)


def charts(kind, tmp_path, source=None, **options):
    out = tmp_path / "report.html"
    (model(kind) if isinstance(kind, str) else kind).report(source, out=out, **options)
    page = out.read_text(encoding="utf-8")
    figures = re.findall(r'<figcaption>(.*?)</figcaption>.*?json">(.*?)</script>', page, re.DOTALL)
    return page, {title: json.loads(each) for title, each in figures}


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("scorecard", "Scorecard of 4 columns and 2 pairs"),
        ("auto", "Naive Bayes with fitted weights, and"),
    ],
)
def test_the_report_draws_columns_and_pairs(kind, said, tmp_path):
    new = rows(100, seed=1)
    page, drawn = charts(kind, tmp_path, new, show_rows=True)
    assert said in page and "Likelihoods by class" not in page
    [pair] = [
        each for title, each in drawn.items() if set(title.split(" and ")) == {"side", "depth"}
    ]
    assert pair[0]["data"][0]["type"] == "heatmap"

    [steps] = [each[0]["data"][0] for title, each in drawn.items() if title.startswith("Row 1")]
    parts = by_column(kind, new[:1]).iloc[0].abs().sort_values(ascending=False)
    np.testing.assert_allclose(np.abs(steps["x"][1:-1]), parts)
    assert sum(steps["x"][:-1]) == pytest.approx(steps["x"][-1])


def test_a_columns_chart_has_its_points(tmp_path):
    _, drawn = charts("scorecard", tmp_path)
    terms = (
        model("scorecard")
        .explain(rows(1000))
        .pivot_table("log_likelihood", ["feature", "value"], "class")
    )
    summary = model("scorecard").show()
    sign = 1 if min(summary.classes, key=lambda each: each.n).label == "b" else -1
    for column in ("shade", "age"):
        traces = drawn[column][0]["data"]
        found = {
            x.replace("&lt;", "<").replace("&gt;", ">"): y
            for each in traces
            for x, y in zip(each["customdata"], each["y"], strict=True)
        }
        assert found == pytest.approx(dict(sign * (terms.b - terms.a)[column]), abs=1e-3)
    assert drawn["age"][0]["data"][0]["mode"] == "lines"


def test_the_charts_hide_what_few_rows_have(tmp_path):
    frame = rows(1000)
    frame.loc[:2, ["shade", "side"]] = "Ms Private"
    fitted = nbsql.train(frame, "y", **KINDS["scorecard"])
    assert "Ms Private" not in charts(fitted, tmp_path)[0]
    assert "Ms Private" in charts(fitted, tmp_path, show_rows=True)[0]


def test_working_by_hand_adds_points():
    worked = model("scorecard").work_out(rows(1), row=1)
    *terms, total, _, probability = worked.lines(worked.classes[1])
    assert terms[0][0] == "ln prior" and not any("P(" in line[0] for line in terms)
    assert sum(float(line[2]) for line in terms) == pytest.approx(float(total[2]), abs=1e-3)
    assert float(probability[2]) == pytest.approx(
        model("scorecard").predict(rows(1)).p_b[0], abs=1e-7
    )
