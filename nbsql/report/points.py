"""Charts of what a fitted model adds to the scores: for each column, and for each pair."""

import calendar
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nbsql.compiler.cells import bin_end
from nbsql.compiler.model import model_query, speaking
from nbsql.compiler.positive import positive_class
from nbsql.core.spec import MISSING_LEVEL, Feature, Input, Spec
from nbsql.engines import Engine
from nbsql.model.counts import classes_of
from nbsql.report import charts
from nbsql.report.charts import COLOURS, Chart, Figure, figure, named_axis, rounded, text, titled
from nbsql.report.redaction import Redaction, joined
from nbsql.report.summaries import Summary

_MOST_LEVELS, _MOST_PAIRS, _MOST_TICKS = 20, 6, 7
#: A column with less than this share of the largest effect would be drawn as a flat line.
_LEAST_SHARE = 0.02
_CALENDAR = [name.lower() for name in (*calendar.day_name, *calendar.month_name)]
#: How many columns get a chart: with a colour for each class, and with a line for each.
_MOST_COLOURED, _MOST_LINED = 20, 6


class Cell(NamedTuple):
    key: str
    #: Of a pair's second column.
    other_key: str
    class_key: str
    tally: int
    n: float
    points: float


@dataclass(frozen=True)
class Points:
    #: The labels of the classes whose points are drawn. Of two classes, that is one.
    classes: Sequence[str]
    columns: Sequence[Chart]
    #: Each has a figure for each class.
    pairs: Sequence[Chart]


@dataclass(frozen=True)
class Axis:
    #: Where each key that is shown stands among the labels.
    positions: Mapping[str, int]
    labels: Sequence[str]
    #: For a number: where each of its bins but the last ends.
    cuts: Sequence[float] | None
    #: How many levels it has in all.
    levels: int


#: By class, then by position on one axis and on the other.
Grid = Mapping[str, Mapping[tuple[int, int], float]]


def points(
    engine: Engine,
    spec: Spec,
    counts: str,
    summary: Summary,
    labels: Sequence[str],
    redaction: Redaction,
) -> Points:
    """For the columns and the pairs that move the scores most."""
    classes = classes_of(engine, spec, counts).classes
    shown = [positive_class(classes, spec.rule)] if len(classes) == 2 else classes
    names = {c.key: name for c in shown if c and (name := redaction.labels[c.label]) in labels}
    # The two classes' points are opposite, and the log odds are their difference.
    scale = 2 if len(classes) == 2 else 1
    inputs = {column.name: column for column in spec.inputs}
    query = model_query(engine.dialect, spec, counts, only=speaking(spec))

    def cells(step: str, wanted: Sequence[str]) -> dict[str, list[Cell]]:
        found = defaultdict(list)
        for name, *row in engine.rows(query.select(step, names=wanted)) if wanted else ():
            if (cell := Cell(*row)).class_key in names:
                found[name].append(cell._replace(points=scale * cell.points))
        return found

    levelled = {each.name for each in spec.features if each.kind == "category"}
    visible = _LEAST_SHARE * summary.effects[0].effect
    columns = [e.column for e in summary.effects if e.column in levelled and e.effect >= visible]
    columns = columns[: _MOST_COLOURED if len(names) <= len(COLOURS) else _MOST_LINED]
    pairs = _strongest_pairs(spec, summary)
    read = [*columns, *(name for each in pairs for name in (*each.columns, *each.parents))]
    spelt = engine.rows(query.select("report/spellings", names=read)) if read else []
    spellings = {(name, key): value for name, key, value in spelt}

    def axis(name: str, rows: Iterable[tuple[str, int]]) -> Axis:
        return _axis(inputs[name], rows, len(names), spellings, redaction.least)

    alone = {}
    for name, found in cells("report/column_points", columns).items():
        across = axis(name, ((cell.key, cell.tally) for cell in found))
        alone[name] = across, _grid(found, across, None, names, redaction.least)
    span = _span(grid for _, grid in alone.values())
    singles = [
        _column(name, *alone[name], span) for name in columns if name in alone and alone[name][1]
    ]

    maps, by_pair = [], cells("report/pair_points", [each.name for each in pairs])
    for pair in pairs:
        found, first, second = by_pair[pair.name], pair.columns[0], pair.parents[0]
        across = axis(first, ((cell.key, cell.tally) for cell in found))
        down = axis(second, ((cell.other_key, cell.tally) for cell in found))
        if grid := _grid(found, across, down, names, redaction.least):
            drawn = [_heat(each, across, down, first, second) for each in grid.values()]
            maps.append(Chart(f"{first} and {second}", drawn))
    return Points(list(names.values()), singles, maps)


def _strongest_pairs(spec: Spec, summary: Summary) -> list[Feature]:
    features = {each.name: each for each in speaking(spec) if each.parents}
    different: dict[tuple[str, str], Feature] = {}
    for each in summary.features:
        if each.name in features:
            different.setdefault((each.columns[0], each.parents[0]), features[each.name])
    return list(different.values())[:_MOST_PAIRS]


def _axis(
    column: Input,
    rows: Iterable[tuple[str, int]],
    classes: int,
    spellings: Mapping[tuple[str, str], str],
    least: int,
) -> Axis:
    """A number's bins from low to high, or a category's commonest levels. `rows` come by class."""
    tallies = Counter[str]()
    for key, tally in rows:
        tallies[key] += int(tally)
    common = [key for key in sorted(tallies) if tallies[key] >= least * classes]
    if column.role != "number":
        keys = sorted(common, key=lambda key: -tallies[key])[:_MOST_LEVELS]
        if all(key.isdecimal() or key in _CALENDAR for key in set(keys) - {MISSING_LEVEL}):
            keys.sort(
                key=lambda key: (_CALENDAR.index(key) if key in _CALENDAR else 99, len(key), key)
            )
        labels = [spellings.get((column.name, key), key) for key in keys]
        return Axis({key: index for index, key in enumerate(keys)}, labels, None, len(tallies))
    bins = sorted(tallies.keys() - {MISSING_LEVEL}, key=bin_end)
    groups = (
        joined([(key, bin_end(key), tallies[key] // classes) for key in bins], least)
        if bins
        else {}
    )
    cuts = [bin_end(keys[-1]) for keys in groups.values()][:-1]
    groups |= {MISSING_LEVEL: [MISSING_LEVEL]} if MISSING_LEVEL in common else {}
    positions = {key: index for index, keys in enumerate(groups.values()) for key in keys}
    return Axis(positions, list(groups), cuts, len(groups))


def _grid(
    cells: Sequence[Cell], across: Axis, down: Axis | None, names: Mapping[str, str], least: int
) -> Grid:
    """Cells that share a position are averaged, and a position with few rows is left blank."""
    others, placed = down.positions if down else {"": 0}, defaultdict(list)
    for cell in cells:
        if cell.key in across.positions and cell.other_key in others:
            position = across.positions[cell.key], others[cell.other_key]
            placed[cell.class_key, position].append(cell)
    grid: dict[str, dict[tuple[int, int], float]] = {name: {} for name in names.values()}
    for (class_key, position), some in placed.items():
        if sum(cell.tally for cell in some) >= least:
            total = math.fsum(cell.n * cell.points for cell in some)
            grid[names[class_key]][position] = total / math.fsum(cell.n for cell in some)
    return grid if any(grid.values()) else {}


def _span(grids: Iterable[Grid]) -> float:
    sizes = (abs(each) for grid in grids for cells in grid.values() for each in cells.values())
    return float(f"{1.1 * max(sizes, default=0):.2g}") or 1


def _column(name: str, across: Axis, grid: Grid, span: float) -> Chart:
    if len(across.labels) < across.levels:
        name += f" (the commonest {len(across.labels)} of {across.levels:,})"
    if len(grid) > len(COLOURS):
        by_class = {
            (x, y): each for y, row in enumerate(grid.values()) for (x, _), each in row.items()
        }
        classes = Axis({}, list(grid), None, len(grid))
        return Chart(name, [_heat(by_class, across, classes, "", "")])
    traces, bins = [], len(across.cuts or ()) + 1
    for (label, cells), colour in zip(grid.items(), COLOURS, strict=False):
        heights = rounded([cells.get((x, 0)) for x in range(len(across.labels))])
        shared = {"name": text(label, 30), "hovertemplate": "%{customdata}: %{y:+.2f}"}
        labels = [text(each) for each in across.labels]
        curved = bins if across.cuts and len(across.cuts) > 3 else 0
        if curved:
            line = {"color": colour, "shape": "hvh"}
            traces.append(
                {
                    "y": heights[:curved],
                    "customdata": labels[:curved],
                    "mode": "lines",
                    "line": line,
                    **shared,
                }
            )
        if heights[curved:]:
            signed = [
                charts.BLUE if (each or 0) > 0 else charts.ORANGE for each in heights[curved:]
            ]
            bars = {"type": "bar", "x": list(range(curved, len(labels))), "y": heights[curved:]}
            marker = {"color": colour if len(grid) > 1 else signed}
            legend = {"showlegend": len(grid) > 1 and not curved}
            traces.append(
                {**bars, "customdata": labels[curved:], "marker": marker, **legend, **shared}
            )
    up = titled("points", range=[-span, span], zeroline=True, zerolinecolor="#b8c0ca")
    return Chart(
        name, [figure(traces, 250, xaxis=_ticks(across), yaxis=up, showlegend=len(grid) > 1)]
    )


def _heat(cells: Mapping[tuple[int, int], float], across: Axis, down: Axis, *titles: str) -> Figure:
    columns, rows = range(len(across.labels)), range(len(down.labels))
    span = _span([{"": cells}])
    trace = {
        "type": "heatmap",
        "z": [rounded([cells.get((x, y)) for x in columns]) for y in rows],
        "text": [[text(f"{x}; {y}") for x in across.labels] for y in down.labels],
        "zmin": -span,
        "zmax": span,
        "hoverongaps": False,
        "colorscale": charts.SIGNED,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "hovertemplate": "%{text}: %{z:+.2f}<extra></extra>",
    }
    x, y = _ticks(across) | titled(titles[0]), _ticks(down, downward=True) | titled(titles[1])
    height = max(300, 110 + 15 * len(rows))
    return figure([trace], height, xaxis=x, yaxis=y, plot_bgcolor=charts.BLANK)


def _ticks(axis: Axis, *, downward: bool = False) -> dict[str, object]:
    """Many bins are marked at some of their edges."""
    if not axis.cuts or len(axis.cuts) <= 3:
        return named_axis(axis.labels, downward=downward and axis.cuts is None)
    marks = {index + 0.5: f"{cut:,.10g}" for index, cut in enumerate(axis.cuts)}
    stride = math.ceil(len(marks) / _MOST_TICKS)
    ticks: dict[float, str] = dict(list(marks.items())[stride // 2 :: stride])
    if MISSING_LEVEL in axis.positions:
        ticks = {at: mark for at, mark in ticks.items() if at < len(axis.labels) - 1 - stride}
        ticks[len(axis.labels) - 1] = "missing"
    return named_axis(axis.labels) | {
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
        "ticks": "outside",
        "ticklabeloverflow": "allow",
    }
