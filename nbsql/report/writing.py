"""Gather what the report shows, and write it as one file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import UsageError
from nbsql.core.notices import purpose, warn
from nbsql.engines import Engine
from nbsql.engines.messages import missing_extra
from nbsql.evaluate.measuring import measure
from nbsql.evaluate.overlap import overlap
from nbsql.evaluate.scored import Scored, has_labels, scored_rows
from nbsql.io import html
from nbsql.io.read.source import Source
from nbsql.io.write import atomic, check_overwrite
from nbsql.model import destinations
from nbsql.model.counts import at_hand
from nbsql.model.derive.tables import with_related
from nbsql.model.predict import explaining
from nbsql.model.predict.drift import Drift
from nbsql.model.predict.preparing import prepare
from nbsql.model.store import Stored
from nbsql.relations import Relation
from nbsql.report import features, results
from nbsql.report.drift import drift_charts
from nbsql.report.points import points
from nbsql.report.redaction import LEAST_ROWS, Redaction
from nbsql.report.summaries import Summary
from nbsql.report.waterfall import waterfall

#: Charts show this many of the commonest classes.
_MOST_CLASSES = 100
#: A mistake is shown with this many of the most telling columns.
_MOST_COLUMNS = 5


@purpose("Gather the report's figures")
def write_report(
    engine: Engine,
    stored: Stored,
    source: Source | None,
    out: Path,
    row: int,
    na: Sequence[str],
    *,
    show_rows: bool,
    replace: bool,
) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"cannot write {out}: a report's name ends with .html")
    source = source and with_related(source, stored.spec)
    check_overwrite(out, destinations.inputs(engine, source), replace=replace, earlier=_is_report)
    library, least = _chart_library(), 0 if show_rows else LEAST_ROWS
    with at_hand(engine, stored.counts(engine)) as (near, counts):
        redaction = Redaction.of(near, stored.spec, counts, least)
        summary = redaction.summary(near, stored, counts)
        labels = _commonest({each.label: each.n for each in summary.classes})
        likelihoods = features.likelihoods(near, stored.spec, counts, summary, labels, redaction)
        cards = summary.effects and points(near, stored.spec, counts, summary, labels, redaction)
    telling = dict.fromkeys(name for feature in summary.features for name in feature.columns)
    derived = {each.name for each in stored.spec.inputs if each.transform}
    columns = [name for name in telling if name not in derived][:_MOST_COLUMNS] if show_rows else []

    def work(source_engine: Engine, relation: Relation) -> tuple[Summary, dict[str, Any]]:
        # A file's folder is of no use to whoever is sent the report.
        label = Path(relation.label).name if relation.paths else relation.label
        if not has_labels(source_engine, stored.spec.with_na(na), relation):
            with prepare(engine, stored, source_engine, relation, na=na) as prepared:
                for message in prepared.drift.warnings():
                    warn(message)
                return summary, _new(
                    source_engine, prepared.scoring, prepared.drift, label, row, redaction
                )
        with scored_rows(
            engine, stored, source_engine, relation, na=na, keep=columns, numbered=True
        ) as scored:
            assert scored.drift
            new = _new(source_engine, scored.scoring, scored.drift, label, row, redaction)
            tested = _tested(redaction.scored(scored), summary, labels, columns)
            return redaction.without_repeats(summary, scored), new | {"tested": tested}

    shown, new = (
        source.visit(engine, work, stored.spec.labelled_columns) if source else (summary, None)
    )
    page = html.render(
        "report",
        library=library,
        summary=shown,
        ranking=features.ranking(summary),
        points=cards,
        likelihoods=likelihoods,
        new=new,
        tested=new and new.get("tested"),
        least=least,
    )
    with atomic(out) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(1 << 16)
    return start.lstrip().startswith(b"<!doctype html>") and b'<body class="nbsql">' in start


def _new(
    engine: Engine, scoring: Scoring, drift: Drift, label: str, row: int, redaction: Redaction
) -> dict[str, Any]:
    """What any rows show, with labels or without."""
    explaining.check_row(scoring.rows.source, row, drift.rows)
    drift.compare(engine, scoring, with_classes=True)
    return {
        "label": label,
        "drift": drift_charts(drift, redaction),
        "waterfall": waterfall(engine, scoring, row, redaction),
    }


def _tested(
    scored: Scored, summary: Summary, labels: Sequence[str], columns: Sequence[str]
) -> dict[str, Any]:
    found = measure(scored, trained_on=overlap(scored))
    curves = results.curves(scored, sorted(labels, key=lambda label: label != found.positive))
    supports = {label: figures["support"] for label, figures in found.classes.items()}
    return {
        "evaluation": found,
        "confusion": results.confusion(found.confusion, _commonest(supports)),
        "choices": [each.label for each in curves],
        "curves": results.curve_charts(curves, found, summary.settings),
        "columns": columns,
        "mistakes": results.mistakes(scored, len(columns)),
    }


def _commonest(rows: Mapping[str, float]) -> list[str]:
    """In the order that they came in."""
    chosen = set(sorted(rows, key=lambda label: -rows[label])[:_MOST_CLASSES])
    return [label for label in rows if label in chosen]


def _chart_library() -> str:
    try:
        from plotly.offline import get_plotlyjs
    except ImportError:
        raise missing_extra("a report", "plotly", "report") from None
    return str(get_plotlyjs())
