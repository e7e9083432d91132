"""Charts of the model itself: what each feature tells, and how it differs between classes."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

from nbsql.engines import Engine
from nbsql.queries.model import model_query
from nbsql.reports import charts
from nbsql.reports.charts import COLOURS, Chart, Figure, figure, named_axis, rounded, text, titled
from nbsql.store import Stored
from nbsql.summaries import FeatureSummary, Summary

_MOST_RANKED = 25
_MOST_LEVELS = 16
#: How many features get a chart: with a colour for each class, and with a line for each.
_MOST_COLOURED = 20
_MOST_LINED = 6


def ranking(features: Sequence[FeatureSummary]) -> Chart:
    shown = features[:_MOST_RANKED]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rounded([each.share for each in shown]),
        "y": list(range(len(shown))),
        "customdata": [[text(each.name), round(each.bits, 4)] for each in shown],
        "texttemplate": "%{x:.1%}",
        "textposition": "outside",
        "hovertemplate": "%{customdata[0]}: %{customdata[1]} bits<extra></extra>",
        "marker": {"color": charts.BLUE},
    }
    span = [0, 1.1 * shown[0].share or 1]
    across = titled("share of the uncertainty removed", tickformat=".0%", range=span)
    down = named_axis([each.name for each in shown], downward=True)
    drawn = figure([bars], 84 + 24 * len(shown), xaxis=across, yaxis=down, margin={"b": 50})
    title = f"The first {len(shown)} of {len(features):,}" if features[len(shown) :] else ""
    return Chart(title, [drawn], wide=True)


def likelihoods(
    engine: Engine, stored: Stored, summary: Summary, labels: Sequence[str]
) -> list[Chart]:
    """A chart for each of the most telling categories and numbers."""
    coloured = len(labels) <= len(COLOURS)
    plain = [each for each in summary.features if not each.words and not each.parents]
    shown = plain[: _MOST_COLOURED if coloured else _MOST_LINED]
    if not shown:
        return []
    with engine.nearby(stored.counts(engine)) as (near, counts):
        query = model_query(near.dialect, stored.spec, counts, names=[each.name for each in shown])
        levels: dict[str, dict[str, dict[str, float]]] = {}
        bins = near.rows(query.select("report/bins")) if stored.spec.histograms else []
        for name, level, label, p in (
            near.rows(query.select("report/levels", most=_MOST_LEVELS)) + bins
        ):
            levels.setdefault(name, {}).setdefault(level, {})[label] = p
        bells: dict[str, dict[str, NormalDist]] = {}
        for name, label, mean, deviation in near.rows(query.select("report/bells")):
            bells.setdefault(name, {})[label] = NormalDist(mean, deviation)

    columns = {column.name: column for column in summary.columns}
    found = []
    for feature in shown:
        name, column = feature.name, columns[feature.columns[0]]
        if name in bells:
            chosen = {label: bells[name][label] for label in labels}
            found.append(Chart(name, [_curves(chosen) if coloured else _spans(chosen)]))
        elif name in levels:
            # Bins go from low to high, and other levels stay commonest first.
            ordered = {bin: levels[name][bin] for bin in column.bins if bin in levels[name]}
            draw = _bars if coloured else _shades
            if (column.levels or 0) > len(levels[name]):
                name += f" (the commonest {_MOST_LEVELS} of {column.levels:,})"
            found.append(Chart(name, [draw(ordered | levels[feature.name], labels)]))
    return found


def _bars(levels: Mapping[str, Mapping[str, float]], labels: Sequence[str]) -> Figure:
    traces = [
        {
            "type": "bar",
            "name": text(label, 30),
            "y": rounded([by_class[label] for by_class in levels.values()]),
            "customdata": [text(level) for level in levels],
            "hovertemplate": "%{customdata}: %{y:.1%}",
            "marker": {"color": colour},
        }
        for label, colour in zip(labels, COLOURS, strict=False)
    ]
    up = titled("P(level | class)", tickformat=".0%")
    return figure(traces, 250, xaxis=named_axis(list(levels)), yaxis=up)


def _shades(levels: Mapping[str, Mapping[str, float]], labels: Sequence[str]) -> Figure:
    cells = {
        "type": "heatmap",
        "z": [rounded([by_class[label] for by_class in levels.values()]) for label in labels],
        "zmin": 0,
        "colorscale": charts.SHADES,
        "colorbar": {"thickness": 10, "tickformat": ".0%", "outlinewidth": 0},
        "hovertemplate": "%{x} in %{y}: %{z:.1%}<extra></extra>",
    }
    across, down = named_axis(list(levels)), named_axis(labels, downward=True)
    return figure([cells], 140 + 14 * len(labels), xaxis=across, yaxis=down)


def _curves(bells: Mapping[str, NormalDist]) -> Figure:
    traces = []
    for (label, bell), colour in zip(bells.items(), COLOURS, strict=False):
        places = [bell.mean + bell.stdev * step / 8 for step in range(-28, 29)]
        traces.append(
            {
                "name": text(label, 30),
                "x": places,
                "y": rounded([bell.pdf(place) for place in places]),
                "mode": "lines",
                "fill": "tozeroy",
                "fillcolor": f"{colour}22",
                "line": {"color": colour},
                "hovertemplate": f"mean {bell.mean:.6g}, standard deviation {bell.stdev:.4g}",
            }
        )
    # A class in which the number never varies is a spike, and must not flatten the others.
    peaks = [bell.pdf(bell.mean) for bell in bells.values()]
    top = max(peak for peak in peaks if peak <= 20 * min(peaks))
    up = titled("density", showticklabels=False, showgrid=False, range=[0, 1.05 * top])
    return figure(traces, 250, yaxis=up)


def _spans(bells: Mapping[str, NormalDist]) -> Figure:
    ordered = sorted(bells, key=lambda label: bells[label].mean)
    dots = {
        "x": [bells[label].mean for label in ordered],
        "y": list(range(len(ordered))),
        "error_x": {"array": [bells[label].stdev for label in ordered], "width": 0},
        "mode": "markers",
        "marker": {"color": charts.BLUE},
        "hovertemplate": "%{y}: %{x}<extra></extra>",
    }
    across, down = titled("mean ± standard deviation"), named_axis(ordered, downward=True)
    return figure([dots], 80 + 14 * len(ordered), xaxis=across, yaxis=down)
