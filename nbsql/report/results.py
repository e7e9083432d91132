"""Charts of a model against labelled rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nbsql.compiler.evaluation import figures_query
from nbsql.evaluate.measuring import score_histogram
from nbsql.evaluate.results import Evaluation
from nbsql.evaluate.scored import Scored
from nbsql.report import charts
from nbsql.report.charts import Chart, Figure, figure, named_axis, rounded, titled

_MOST_MISTAKES = 20
#: Up to this many classes, the confusion matrix has room for its counts.
_MOST_NUMBERED = 14
_HEIGHT = 320
_SHARE = {"range": [-0.02, 1.02], "tickformat": ".0%"}


class Point(NamedTuple):
    threshold: float
    recall: float
    false_positive_rate: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Curves:
    """One class against all the others."""

    label: str
    #: The highest threshold comes first.
    points: list[Point]
    #: (mean probability, share of rows in the class, rows), for each tenth that has any.
    calibration: list[tuple[float, float, float]]


@dataclass(frozen=True)
class Mistake:
    row: int
    truth: str
    predicted: str
    #: Of the true class.
    probability: float
    cells: Sequence[Any]


def curves(scored: Scored, labels: Sequence[str]) -> list[Curves]:
    """For each of these classes that some rows are in, and some are not."""
    engine, numbers = (
        scored.engine,
        {label: number for number, label in scored.labels.names.items()},
    )
    found = {numbers[label]: Curves(label, [], []) for label in labels}
    with score_histogram(scored, list(found), exact=False) as histogram:
        query = figures_query(engine.dialect, scored.classes, {"evaluate/histogram": histogram})
        with engine.temporary(query.select("report/points")) as points:
            select = "select class, threshold, recall, false_positive_rate, class_precision, f1"
            for number, *point in engine.rows(f"{select} from {points} order by threshold desc"):
                found[number].points.append(Point(*point))
            query = figures_query(engine.dialect, scored.classes, {"report/points": points})
            for number, expected, observed, n in engine.rows(query.select("report/calibration")):
                found[number].calibration.append((expected, observed, n))
    return [each for each in found.values() if each.points]


def mistakes(scored: Scored, kept: int) -> list[Mistake]:
    """`scored` is numbered, and has kept this many columns."""
    query = figures_query(scored.engine.dialect, scored.classes, {"evaluate/scored": scored.table})
    select = query.select("report/mistakes", kept=kept, most=_MOST_MISTAKES)
    names = scored.labels.names
    return [
        Mistake(row, names[truth], names[chosen], probability, cells)
        for row, truth, chosen, probability, *cells in scored.engine.rows(select)
    ]


def confusion(matrix: Mapping[str, Mapping[str, int]], labels: Sequence[str]) -> Chart:
    """Shaded by share of the true class, so that a rare class's mistakes show too."""
    counts = [[matrix[truth].get(said, 0) for said in labels] for truth in labels]
    totals = [sum(matrix[truth].values()) or 1 for truth in labels]
    shares = [rounded([n / total for n in row]) for row, total in zip(counts, totals, strict=True)]
    small = len(labels) <= _MOST_NUMBERED
    cells = {
        "type": "heatmap",
        "z": shares,
        "text": counts,
        "texttemplate": "%{text:,}" if small else "",
        "textfont": {"size": 13},
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "colorscale": charts.SHADES,
        "showscale": False,
        "hovertemplate": "%{y} taken for %{x}: %{text:,} (%{z:.1%})<extra></extra>",
    }
    font = {"size": 12 if small else 9}
    across = named_axis(labels, **titled("predicted"), tickfont=font)
    down = named_axis(labels, downward=True, **titled("true"), tickfont=font)
    height = 190 + 40 * len(labels) if small else 260 + 11 * len(labels)
    title = "Confusion matrix"
    if len(labels) < len(matrix):
        title += f" of the {len(labels)} commonest classes"
    drawn = figure([cells], height, xaxis=across, yaxis=down)
    return Chart(title, [drawn], wide=len(labels) > len(charts.COLOURS))


def curve_charts(
    classes: Sequence[Curves], found: Evaluation, rule: Mapping[str, Any]
) -> list[Chart]:
    """`rule` has the model's own positive class and threshold, which may be None."""
    return [
        Chart("ROC", [_roc(each.points) for each in classes]),
        Chart("Precision and recall", [_precision(each.points) for each in classes]),
        Chart("Calibration", [_calibration(each, found) for each in classes]),
        Chart(
            "By threshold",
            [
                _thresholds(
                    each.points, rule["threshold"] if rule["positive"] == each.label else None
                )
                for each in classes
            ],
        ),
    ]


def _roc(points: Sequence[Point]) -> Figure:
    line = _line([Point(1, 0, 0, 1, 0), *points], "false_positive_rate", "recall")
    across, up = titled("false positive rate", **_SHARE), titled("recall", **_SHARE)
    return figure([line], _HEIGHT, xaxis=across, yaxis=up, shapes=[_guide(0, 0, 1, 1)])


def _precision(points: Sequence[Point]) -> Figure:
    line = _line([points[0]._replace(recall=0), *points], "recall", "precision")
    line["line"]["shape"] = "vh"
    chance = _guide(0, points[-1].precision, 1, points[-1].precision)
    across, up = titled("recall", **_SHARE), titled("precision", **_SHARE)
    return figure([line], _HEIGHT, xaxis=across, yaxis=up, shapes=[chance])


def _calibration(of: Curves, found: Evaluation) -> Figure:
    lines = [_dots("this class", of.calibration, charts.BLUE)]
    if found.positive is None:
        # One class of many has few rows between the extremes, and a line through them only zigzags.
        lines[0]["mode"] = "markers"
        tenths = [(d["probability"], d["observed"], d["rows"]) for d in found.calibration]
        lines.insert(0, _dots("each row's likeliest class", tenths, charts.ORANGE))
    across, up = titled("probability given", **_SHARE), titled("share that came true", **_SHARE)
    return figure(lines, _HEIGHT, xaxis=across, yaxis=up, shapes=[_guide(0, 0, 1, 1)])


def _dots(name: str, tenths: Sequence[tuple[float, float, float]], colour: str) -> dict[str, Any]:
    expected, observed, rows = zip(*tenths, strict=True)
    return {
        "name": name,
        "x": rounded(expected),
        "y": rounded(observed),
        "customdata": rows,
        "mode": "lines+markers",
        "cliponaxis": False,
        "line": {"color": colour, "width": 1},
        "marker": {"size": rounded([5 + 15 * (n / sum(rows)) ** 0.5 for n in rows]), "opacity": 1},
        "hovertemplate": "%{customdata:,} rows: given %{x:.1%}, true in %{y:.1%}",
    }


def _thresholds(points: Sequence[Point], stored: float | None) -> Figure:
    colours = {"precision": charts.BLUE, "recall": charts.ORANGE, "F1": charts.GREEN}
    lines = [
        {
            "name": name,
            "x": rounded([point.threshold for point in points]),
            "y": rounded([getattr(point, name.lower()) for point in points]),
            "mode": "lines",
            # Between two points, a threshold takes the same rows as the higher one.
            "line": {"color": colour, "shape": "hv"},
            "hovertemplate": "%{y:.1%}",
        }
        for name, colour in colours.items()
    ]
    across = titled("threshold", range=_SHARE["range"])
    marks = [] if stored is None else [_guide(stored, 0, stored, 1)]
    return figure(lines, _HEIGHT, xaxis=across, yaxis=_SHARE, hovermode="x unified", shapes=marks)


def _line(points: Sequence[Point], across: str, up: str) -> dict[str, Any]:
    return {
        "x": rounded([getattr(point, across) for point in points]),
        "y": rounded([getattr(point, up) for point in points]),
        "customdata": rounded([point.threshold for point in points]),
        "mode": "lines",
        "line": {"color": charts.BLUE},
        "hovertemplate": "%{x:.1%}, %{y:.1%} at a threshold of %{customdata}<extra></extra>",
    }


def _guide(x0: float, y0: float, x1: float, y1: float) -> dict[str, Any]:
    dotted = {"color": charts.GREY, "width": 1, "dash": "dot"}
    return {"type": "line", "x0": x0, "y0": y0, "x1": x1, "y1": y1, "line": dotted}
