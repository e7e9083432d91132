"""What a report keeps to itself, so that it is safe to send on: all that few rows have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from nbsql.compiler.cells import bin_labels
from nbsql.compiler.model import model_query
from nbsql.compiler.templates import Query
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.evaluate.scored import Scored
from nbsql.model.store import Stored
from nbsql.report.summaries import ColumnSummary, Summary, Word, from_counts

#: A label, level, word, bin or Gaussian is shown only if this many rows stand behind it.
LEAST_ROWS = 5


@dataclass(frozen=True)
class Redaction:
    #: 0 hides nothing.
    least: int
    #: What to call each of the model's classes, by its label.
    labels: Mapping[str, str]
    #: By column: each bin that is shown, and the model's own bins that it joins.
    bins: Mapping[str, Mapping[str, Sequence[str]]]

    @classmethod
    def of(cls, engine: Engine, spec: Spec, counts: str, least: int) -> "Redaction":
        query = model_query(engine.dialect, spec, counts)
        numbers = count(1)
        labels = {
            label: label if rows >= least else f"(rare class {next(numbers)})"
            for label, rows in engine.rows(query.select("report/classes"))
        }
        bins = _bins(engine, query, spec)
        return cls(least, labels, {name: joined(each, least) for name, each in bins.items()})

    def summary(self, engine: Engine, stored: Stored, counts: str) -> Summary:
        summary = from_counts(engine, stored, counts, aliases=self.labels, least=self.least)
        return replace(summary, columns=tuple(map(self._column, summary.columns)))

    def scored(self, scored: Scored) -> Scored:
        """The rows may also have labels that the model never saw."""
        numbers, rows = count(1), scored.labels.rows
        names = {
            number: self.labels.get(label)
            or (label if rows.get(number, 0) >= self.least else f"(unseen class {next(numbers)})")
            for number, label in scored.labels.names.items()
        }
        return replace(scored, labels=replace(scored.labels, names=names))

    def without_repeats(self, summary: Summary, scored: Scored) -> Summary:
        """Counts cannot tell a word of five texts from one that a text has five times. Rows can."""
        terms = sorted({w.term for f in summary.features for ws in f.words.values() for w in ws})
        if not (self.least and terms):
            return summary
        select = scored.scoring.explaining().select("report/repeats", terms=terms, least=self.least)
        repeats = {(feature, term) for feature, term in scored.engine.rows(select)}

        def common(feature: str, words: Sequence[Word]) -> tuple[Word, ...]:
            return tuple(word for word in words if (feature, word.term) not in repeats)

        features = tuple(
            replace(each, words={k: common(each.name, words) for k, words in each.words.items()})
            for each in summary.features
        )
        return replace(summary, features=features)

    def _column(self, column: ColumnSummary) -> ColumnSummary:
        if not self.least:
            return column
        # The example that a reason gives is some row's cell.
        reason = column.reason.partition(", such as ")[0]
        return replace(column, reason=reason, bins=tuple(self.bins.get(column.name, ())))


#: Its label, its upper end and its rows.
_Bin = tuple[str, float, int]


def _bins(engine: Engine, query: Query, spec: Spec) -> dict[str, list[_Bin]]:
    """Each binned number's, from low to high."""
    found: dict[str, list[_Bin]] = {}
    if spec.histograms:
        for name, label, high, rows in engine.rows(query.select("report/bin_rows")):
            found.setdefault(name, []).append((label, high, int(rows)))
    # A number that has parents gets no chart, and its bins are not listed.
    plain = {feature.name for feature in spec.features if feature.kind == "category"}
    if cut := {each.name: each.cuts for each in spec.inputs if each.cuts and each.name in plain}:
        levels = engine.rows(query.select("report/level_rows", names=list(cut)))
        tallies = {(name, level): int(rows) for name, level, rows in levels}
        for name, cuts in cut.items():
            ends = zip(bin_labels(cuts), (*cuts, float("inf")), strict=True)
            found[name] = [(label, high, tallies.get((name, label), 0)) for label, high in ends]
    return found


def joined(bins: Sequence[_Bin], least: int) -> dict[str, list[str]]:
    """A bin of few rows would say what their numbers are, so it joins a neighbour."""
    groups: list[list[str]] = [[]]
    cuts: list[float] = []
    held, left = 0, sum(rows for _, _, rows in bins)
    for label, high, rows in bins:
        groups[-1].append(label)
        held, left = held + rows, left - rows
        if min(held, left) >= least and label != bins[-1][0]:
            groups.append([])
            cuts.append(high)
            held = 0
    names = bin_labels(tuple(cuts))
    return {
        g[0] if len(g) == 1 and cuts else name: g for name, g in zip(names, groups, strict=True)
    }
