"""Charts of the model itself: what each feature tells, and how it differs between classes."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

from nbsql.compiler.model import model_query
from nbsql.compiler.templates import Query
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.report import charts
from nbsql.report.charts import COLOURS, Chart, Figure, figure, named_axis, rounded, text, titled
from nbsql.report.redaction import Redaction
from nbsql.report.summaries import Summary

_MOST_RANKED = 25
_MOST_LEVELS = 16
#: How many features get a chart: with a colour for each class, and with a line for each.
_MOST_COLOURED = 20
_MOST_LINED = 6


def ranking(summary: Summary) -> Chart:
    if summary.effects:
        sizes = {each.column: each.effect for each in summary.effects}
        notes = [", ".join(each.partners) for each in summary.effects]
        notes = [f"with {each}" if each else "alone" for each in notes]
        title, form = "standard deviation of the log odds that it adds", ".2f"
    else:
        sizes = {each.name: each.share for each in summary.features}
        notes = [f"{each.bits:.4f} bits" for each in summary.features]
        title, form = "share of the uncertainty removed", ".1%"
    shown = list(sizes)[:_MOST_RANKED]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rounded([sizes[name] for name in shown]),
        "y": list(range(len(shown))),
        "customdata": [[text(name), text(note)] for name, note in zip(shown, notes, strict=False)],
        "texttemplate": f"%{{x:{form}}}",
        "textposition": "outside",
        "hovertemplate": "%{customdata[0]}: %{customdata[1]}<extra></extra>",
        "marker": {"color": charts.BLUE},
    }
    span = [0, 1.1 * sizes[shown[0]] or 1]
    across = titled(title, tickformat="" if summary.effects else ".0%", range=span)
    down = named_axis(shown, downward=True)
    drawn = figure([bars], 84 + 24 * len(shown), xaxis=across, yaxis=down, margin={"b": 50})
    title = f"The first {len(shown)} of {len(sizes):,}" if len(sizes) > len(shown) else ""
    return Chart(title, [drawn], wide=True)


def likelihoods(
    engine: Engine,
    spec: Spec,
    counts: str,
    summary: Summary,
    labels: Sequence[str],
    redaction: Redaction,
) -> list[Chart]:
    """A chart for each of the most telling categories and numbers that have no chart of points."""
    coloured = len(labels) <= len(COLOURS)
    kinds = ("gaussian",) if summary.effects else ("category", "gaussian", "histogram")
    plain = [each for each in summary.features if each.kind in kinds and each.weight]
    shown = plain[: _MOST_COLOURED if coloured else _MOST_LINED]
    if not shown:
        return []
    names = [each.name for each in shown]
    query = model_query(engine.dialect, spec, counts, names=names, least=redaction.least)
    levels, gaussians = _levels(engine, query, spec, redaction), {}
    for name, label, mean, deviation in engine.rows(query.select("report/gaussians")):
        gaussians[name, redaction.labels[label]] = NormalDist(mean, deviation)

    columns = {column.name: column for column in summary.columns}
    found = []
    for feature in shown:
        name, column = feature.name, columns[feature.columns[0]]
        chosen = {label: gaussians[name, label] for label in labels if (name, label) in gaussians}
        if chosen:
            drawn = _curves(chosen, labels) if coloured else _spans(chosen)
            found.append(Chart(name, [drawn]))
        elif name in levels:
            draw, title = _bars if coloured else _shades, name
            if not column.bins and (column.levels or 0) > len(levels[name]):
                title += f" (the commonest {len(levels[name])} of {column.levels:,})"
            found.append(Chart(title, [draw(levels[name], labels)]))
    return found


def _levels(
    engine: Engine, query: Query, spec: Spec, redaction: Redaction
) -> dict[str, dict[str, dict[str, float]]]:
    """Likelihoods by feature, level and class: bins from low to high, then the commonest levels."""
    binned = [name for name in query.context["names"] if name in redaction.bins]
    rows = engine.rows(query.select("report/levels", most=_MOST_LEVELS, binned=binned))
    rows += engine.rows(query.select("report/bins")) if spec.histograms else []
    levels: dict[str, dict[str, dict[str, float]]] = {}
    joins: dict[tuple[str, str], str] = {}
    for name in binned:
        for joined, parts in redaction.bins[name].items():
            levels.setdefault(name, {})[joined] = dict.fromkeys(redaction.labels.values(), 0.0)
            joins |= {(name, part): joined for part in parts}
    for name, level, label, p in rows:
        shown, alias = joins.get((name, level), str(level)), redaction.labels[label]
        by_class = levels.setdefault(name, {}).setdefault(shown, {})
        by_class[alias] = by_class.get(alias, 0.0) + p
    return levels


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


def _curves(gaussians: Mapping[str, NormalDist], labels: Sequence[str]) -> Figure:
    traces = []
    for label, gaussian in gaussians.items():
        colour = COLOURS[labels.index(label)]
        mean, deviation = gaussian.mean, gaussian.stdev
        xs = [mean + deviation * step / 8 for step in range(-28, 29)]
        traces.append(
            {
                "name": text(label, 30),
                "x": xs,
                "y": rounded([gaussian.pdf(x) for x in xs]),
                "mode": "lines",
                "fill": "tozeroy",
                "fillcolor": f"{colour}22",
                "line": {"color": colour},
                "hovertemplate": f"mean {mean:.6g}, standard deviation {deviation:.4g}",
            }
        )
    # A class in which the number never varies is a spike, and must not flatten the others.
    heights = [gaussian.pdf(gaussian.mean) for gaussian in gaussians.values()]
    top = max(height for height in heights if height <= 20 * min(heights))
    up = titled("density", showticklabels=False, showgrid=False, range=[0, 1.05 * top])
    return figure(traces, 250, yaxis=up, showlegend=True)


def _spans(gaussians: Mapping[str, NormalDist]) -> Figure:
    ordered = sorted(gaussians, key=lambda label: gaussians[label].mean)
    dots = {
        "x": [gaussians[label].mean for label in ordered],
        "y": list(range(len(ordered))),
        "error_x": {"array": [gaussians[label].stdev for label in ordered], "width": 0},
        "mode": "markers",
        "marker": {"color": charts.BLUE},
        "hovertemplate": "%{y}: %{x}<extra></extra>",
    }
    across, down = titled("mean ± standard deviation"), named_axis(ordered, downward=True)
    return figure([dots], 80 + 14 * len(ordered), xaxis=across, yaxis=down)
