"""One row's way from the prior to its prediction."""

import math
from typing import NamedTuple

from nbsql.compiler.scoring import Scoring
from nbsql.engines import Engine
from nbsql.model.predict import explaining
from nbsql.report import charts
from nbsql.report.charts import Chart, figure, named_axis, text, titled
from nbsql.report.redaction import Redaction

_MOST_STEPS = 12


class _Class(NamedTuple):
    label: str
    score: float
    probability: float


def waterfall(engine: Engine, scoring: Scoring, row: int, redaction: Redaction) -> Chart | None:
    """The log odds of the likeliest class against the next. None if those are infinite."""
    query = explaining.of_row(scoring, row)
    classes = [_Class(*each[:3]) for each in engine.rows(query.select("score/worked"))]
    best, second, *_ = sorted(classes, key=lambda each: -each.score)
    if not math.isfinite(best.score - second.score):
        return None
    known = {each.label: each for each in scoring.constants.classes}
    first, other = known[best.label], known[second.label]
    rivals = query.select("report/rivals", row=row, keys=[first.key, other.key])
    query.given["score/rivals"] = f"({rivals})"
    parts: dict[str, float] = {}
    for _, column, _, pro, contra, reason in sorted(engine.rows(query.select("score/contrasts"))):
        name = column if redaction.least else reason
        parts[name] = parts.get(name, 0) + pro - contra
    prior = "(prior)", first.log_prior - other.log_prior
    steps = sorted(parts.items(), key=lambda step: -abs(step[1]))
    if len(rest := steps[_MOST_STEPS:]) > 1:
        steps[_MOST_STEPS:] = [(f"{len(rest):,} others", math.fsum(size for _, size in rest))]
    names, sizes = zip(prior, *steps, ("log odds", best.score - second.score), strict=True)
    size_form, probability_form = "+.2f", ".4g"
    if redaction.least:
        # With the Gaussians, an exact step would give the row's number back.
        sizes = tuple(round(float(f"{size:.2g}"), 1) for size in sizes)
        size_form, probability_form = "+.1f", ".2f"
    bars = {
        "type": "waterfall",
        "orientation": "h",
        "measure": ["relative"] * (len(names) - 1) + ["total"],
        "x": sizes,
        "y": list(range(len(names))),
        "text": [f"{size:{size_form}}" for size in sizes],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [text(name) for name in names],
        "hoverinfo": "text",
        "increasing": {"marker": {"color": charts.BLUE}},
        "decreasing": {"marker": {"color": charts.ORANGE}},
        "totals": {"marker": {"color": charts.GREY}},
        "connector": {"line": {"color": "#b8c0ca", "width": 1}},
    }
    across = titled("log odds", zeroline=True, zerolinecolor="#b8c0ca")
    drawn = figure(
        [bars], 80 + 26 * len(names), xaxis=across, yaxis=named_axis(names, downward=True)
    )
    right, left = (
        f"{redaction.labels[each.label]} (P = {each.probability:{probability_form}}"
        for each in (best, second)
    )
    title = f"Row {row:,}: {right}, to the right) against {left}, to the left)"
    return Chart(title, [drawn], wide=True)
