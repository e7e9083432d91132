"""A model's summary, laid out for a terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nbsql.cli import console
from nbsql.core.learners import LEARNERS, NAIVE_BAYES
from nbsql.core.notices import plural, rows_text

if TYPE_CHECKING:
    from nbsql.report.summaries import ColumnSummary, Effect, FeatureSummary, Summary

#: Longer tables are cut short. JSON has every row.
_MOST_ROWS = 100
_MOST_FEATURES = 30
_BAR_WIDTH = 20
_LINE_WIDTH = 100


def print_summary(summary: "Summary", *, as_json: bool) -> None:
    if as_json:
        console.print_json(summary.to_json())
        return
    console.say(
        f"Model {summary.name}, revision {summary.revision}: "
        f"{summary.target} from {plural(summary.rows, 'row')}"
    )
    classes = [(each.label, rows_text(each.n), f"{each.prior:.4f}") for each in summary.classes]
    _table(("class", "rows", "prior"), classes, left=(0,))
    _print_columns(summary.columns)
    if summary.features:
        if summary.effects:
            _print_effects(summary.effects)
        else:
            _print_features(summary.features)
        bins = [(each.name, _fitted(each.bins, "  ")) for each in summary.columns if each.bins]
        _table(("column", "bins"), bins, left=(0, 1))
        for feature in summary.features:
            room = _LINE_WIDTH - max(map(len, feature.words), default=0)
            words = [
                (label, _fitted([word.term for word in words], ", ", room, ending=""))
                for label, words in feature.words.items()
            ]
            _table(("class", f"most telling in {feature.name}"), words, left=(0, 1))
        tried = [(name, f"{score:.4g}") for name, score in summary.candidates.items()]
        heading = "with its" if summary.settings.get("scorecard") else "--auto tried"
        _table((heading, "log loss"), tried, left=(0,))
    console.say()
    if summary.kind != LEARNERS[NAIVE_BAYES].title:
        console.say(f"Kind: {summary.kind}")
    console.say(f"Settings: {summary.changed_text or 'the defaults'}")
    console.say(f"Predicts: {summary.rule}")
    if summary.live:
        console.say("Live: the counts follow the table, until nbsql freeze")


def _print_columns(columns: Sequence["ColumnSummary"]) -> None:
    if len(columns) <= _MOST_ROWS:
        rows = [
            (c.name, c.role, rows_text(c.levels), rows_text(c.missing), c.reason) for c in columns
        ]
        _table(("column", "role", "levels", "missing", "why"), rows, left=(0, 1, 4))
        return
    alike: dict[tuple[str, str], list[str]] = {}
    for column in columns:
        alike.setdefault((column.role, column.reason), []).append(column.name)
    groups = [
        (rows_text(len(names)), *why, _fitted(names, ", ", 50)) for why, names in alike.items()
    ]
    _table(("columns", "role", "why", "names"), groups, left=(1, 2, 3))


def _print_features(features: Sequence["FeatureSummary"]) -> None:
    columns = {
        "feature": [each.name for each in features],
        "bits": [f"{each.bits:.3f}" for each in features],
        "tells": [f"{each.share:.1%}" for each in features],
        "": ["#" * round(_BAR_WIDTH * each.bits / (features[0].bits or 1)) for each in features],
    }
    if any(each.weight != 1 for each in features):
        columns["weight"] = [f"{each.weight:.3f}" for each in features]
    _table(list(columns), list(zip(*columns.values(), strict=True)), (0, 3), _MOST_FEATURES)


def _print_effects(effects: Sequence["Effect"]) -> None:
    columns = {
        "column": [each.column for each in effects],
        "effect": [f"{each.effect:.3f}" for each in effects],
        "": ["#" * round(_BAR_WIDTH * each.effect / effects[0].effect) for each in effects],
    }
    if any(each.partners for each in effects):
        columns["with"] = [_fitted(each.partners, ", ", 50) for each in effects]
    _table(list(columns), list(zip(*columns.values(), strict=True)), (0, 2, 3), _MOST_FEATURES)


def _table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    left: Iterable[int],
    most: int = _MOST_ROWS,
) -> None:
    if rows:
        console.say()
        console.print_table(header, rows[:most], left=left)
    if len(rows) > most:
        console.say(f"and {len(rows) - most:,} more, which --json lists")


def _fitted(items: Sequence[str], between: str, room: int = 80, ending: str = "...") -> str:
    """As many as fit, and at least one."""
    shown = list(items)
    while len(shown) > 1 and len(between.join(shown)) > room:
        shown.pop()
    return between.join([*shown, ending] if ending and len(shown) < len(items) else shown)
