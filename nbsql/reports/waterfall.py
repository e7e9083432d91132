"""One row's way from the prior to its prediction."""

import math

from nbsql.reports import charts
from nbsql.reports.charts import Chart, figure, named_axis, text, titled
from nbsql.scoring.explaining import Worked

_MOST_STEPS = 12


def waterfall(worked: Worked) -> Chart | None:
    """The log odds of the likeliest class against the next. None if those are infinite."""
    best, second, *_ = sorted(worked.classes, key=lambda each: -each.score)
    if not math.isfinite(best.score - second.score):
        return None
    against = {(term.feature, term.value): term.log_likelihood for term in second.terms}
    prior, *steps = [
        (_name(term.feature, term.value), term.log_likelihood - against[term.feature, term.value])
        for term in best.terms
    ]
    steps.sort(key=lambda step: -abs(step[1]))
    if len(rest := steps[_MOST_STEPS:]) > 1:
        steps[_MOST_STEPS:] = [(f"{len(rest):,} others", math.fsum(size for _, size in rest))]
    names, sizes = zip(prior, *steps, ("log odds", best.score - second.score), strict=True)
    bars = {
        "type": "waterfall",
        "orientation": "h",
        "measure": ["relative"] * (len(names) - 1) + ["total"],
        "x": sizes,
        "y": list(range(len(names))),
        "text": [f"{size:+.2f}" for size in sizes],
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
    title = (
        f"Row {worked.row:,}: {best.label} (P = {best.probability:.4g}, to the right) "
        f"against {second.label} (P = {second.probability:.4g}, to the left)"
    )
    return Chart(title, [drawn], wide=True)


def _name(feature: str, value: str | None) -> str:
    return feature if value is None else f"{feature} = {value}"
