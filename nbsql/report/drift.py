"""Charts of training beside new rows, for the features that moved most."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nbsql.model.predict.drift import Drift
from nbsql.report import charts
from nbsql.report.charts import Chart, figure, named_axis, rounded, text, titled
from nbsql.report.redaction import Redaction

_MOST_FEATURES, _MOST_BARS = 6, 24
#: Where nothing has drifted, so many are drawn to show it.
_STEADY_FEATURES = 2


class DriftCharts(NamedTuple):
    #: The features that have drifted, and how many were compared.
    moved: Sequence[str]
    compared: int
    charts: Sequence[Chart]


def drift_charts(drift: Drift, redaction: Redaction) -> DriftCharts:
    shifts = drift.shifts
    others = sorted(
        shifts.keys() - drift.dated, key=lambda name: (-round(shifts[name].psi, 9), name)
    )
    drawn = [name for name in drift.moved or others if shifts[name].shares]
    found = [
        _bars(f"{name} (PSI {shifts[name].psi:.2f})", shifts[name].shares or {})
        for name in drawn[: _MOST_FEATURES if drift.moved else _STEADY_FEATURES]
    ]
    if drift.classes:
        shares = {
            redaction.labels[label]: (each.share_in_training, each.predicted_share)
            for label, each in drift.classes.items()
        }
        found.append(_bars("Training's labels, and these rows' predictions", shares))
    return DriftCharts(drift.moved, len(shifts), found)


def _bars(title: str, shares: Mapping[str, tuple[float, float]]) -> Chart:
    largest = set(sorted(shares, key=lambda label: -max(shares[label]))[:_MOST_BARS])
    labels = [label for label in shares if label in largest]
    traces = [
        {
            "type": "bar",
            "name": name,
            "y": rounded([shares[label][side] for label in labels]),
            "customdata": [text(label) for label in labels],
            "hovertemplate": "%{customdata}: %{y:.1%}",
            "marker": {"color": colour},
        }
        for side, (name, colour) in enumerate(
            [("training", charts.GREY), ("these rows", charts.BLUE)]
        )
    ]
    return Chart(
        title,
        [figure(traces, 270, xaxis=named_axis(labels), yaxis=titled("share", tickformat=".0%"))],
    )
