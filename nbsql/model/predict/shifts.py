"""Each feature's distribution in new rows, beside the one that the model's counts hold."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from nbsql.compiler.cells import bin_end, bin_labels
from nbsql.compiler.histograms import cell_end
from nbsql.compiler.planner.counting import plan_counting
from nbsql.compiler.scoring import Scoring
from nbsql.core.notices import purpose
from nbsql.core.spec import COUNTS_FEATURE, MISSING_LEVEL, Feature, Spec
from nbsql.engines import Engine, Row
from nbsql.model.counts import ask
from nbsql.model.predict import stability

#: Fewer rows have no distribution to speak of.
LEAST_ROWS = 20
_BINS, _LEAST_A_BIN = 10, 5
_UNSEEN, _RARER = "(unseen)", "(rarer)"


class Bucket(NamedTuple):
    label: str
    #: Training's rows, counted once and by their weights.
    tally: float
    n: float
    new: float
    #: Its commonest value in the new rows, with that value's rows there and in training.
    top: tuple[str, float, float] | None = None


@dataclass(frozen=True)
class Shift:
    psi: float
    surprise: float
    #: What moved from what to what, after the feature's name.
    described: str
    #: What moved most, if it has a warning of its own.
    cause: Literal["missing", "unseen"] | None = None
    #: Each bucket's share in training and in the new rows. None is named for under five rows.
    shares: Mapping[str, tuple[float, float]] | None = None


@contextmanager
def sampled(engine: Engine, scoring: Scoring, rows: int) -> Iterator[Scoring]:
    """How to score a bounded part of so many rows, which is spread evenly over them."""
    spec, source = scoring.rows.spec, scoring.rows.source
    cells = len(scoring.constants.classes) + sum(
        200 if c.role == "text" else 1 for c in spec.inputs
    )
    stride = _prime_from(math.ceil(rows / min(max(1_000_000 // cells, 1_000), 10_000)))
    if stride == 1:
        yield scoring
        return
    number = engine.dialect.render("row_id")
    numbered = (
        source.numbered
        or f"(select source.*, {number} as nbsql_number from {source.sql} as source)"
    )
    read = {field.column.name for field in scoring.rows.fields.values()} | {
        spec.target,
        spec.reading.weight,
    }
    columns = tuple(column for column in source.columns if column.name in read)
    names = ", ".join(engine.dialect.identifier(column.name) for column in columns)
    select = f"select {names} from {numbered} as source where nbsql_number % {stride} = 1"
    with engine.temporary(select) as table:
        sample = replace(source.copied(table), columns=columns)
        yield replace(scoring, rows=replace(scoring.rows, source=sample))


def _prime_from(least: int) -> int:
    """No period in the rows' order then falls in step with it, but its own multiples."""
    while any(least % each == 0 for each in range(2, math.isqrt(least) + 1)):
        least += 1
    return least


@purpose("Compare each feature's distribution with training's")
def shifts(engine: Engine, sample: Scoring) -> dict[str, Shift]:
    spec = sample.rows.spec
    [(rows,)] = engine.rows(f"select count(*) from {sample.rows.source.sql} as source")
    if rows < LEAST_ROWS:
        return {}
    firsts = {f.columns: f for f in reversed(spec.features) if f.name != COUNTS_FEATURE}.values()
    found = ask(engine, spec, sample.counts, "diagnostics/shift/totals")
    totals = {name: (float(tally), float(n)) for name, tally, n in found}
    counted = [f for f in firsts if f.kind in ("category", "histogram", "words")]
    gaussians = [f for f in firsts if f.kind == "gaussian" and not spec.reading.weight]
    return {
        **(_of_counts(engine, sample, counted, rows, totals) if counted else {}),
        **(dict(_of_moments(engine, sample, gaussians, totals)) if gaussians else {}),
    }


def _of_counts(
    engine: Engine,
    sample: Scoring,
    features: Sequence[Feature],
    rows: int,
    totals: Mapping[str, tuple[float, float]],
) -> dict[str, Shift]:
    spec = sample.rows.spec
    numeric = {column.name for column in spec.inputs if column.role == "number"}
    bins = _bins(engine, sample, [each for each in features if each.name in numeric])
    found: dict[str, dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for side, name, bucket, *figures in engine.rows(_buckets_select(sample, features, bins)):
        found[name][side][bucket] = tuple(figures)

    by_name = {}
    for feature in features:
        name, new = feature.name, found[feature.name]["new"]
        present, everyone = totals.get(name, (0, 0)), totals[spec.target]
        if feature.kind == "words":
            texts = float(new.pop("texts", [0])[0])
            if texts and (buckets := _levels(found[name]["training"], new)):
                by_name[name] = _shift(buckets, "words", present[0], texts)
            continue
        buckets = (
            _ranges(bins[name], new) if name in numeric else _levels(found[name]["training"], new)
        )
        tally, n = (max(0, whole - part) for whole, part in zip(everyone, present, strict=True))
        buckets.append(Bucket(MISSING_LEVEL, tally, n, rows - sum(each.new for each in buckets)))
        by_name[name] = _shift(
            buckets, "number" if name in numeric else "category", everyone[0], rows
        )
    return by_name


class _Bin(NamedTuple):
    high: float
    tally: float
    n: float


def _bins(engine: Engine, sample: Scoring, numbers: Sequence[Feature]) -> dict[str, list[_Bin]]:
    """About ten for each number, with equal shares of the training rows."""
    binned = [each.name for each in numbers if each.kind == "category"]
    pieces: dict[str, list[tuple[float, Any, float, float]]] = {each.name: [] for each in numbers}
    found = (
        ask(engine, sample.rows.spec, sample.counts, "diagnostics/shift/numbers", binned=binned)
        if numbers
        else []
    )
    for name, label, cell, lowest, tally, n in found:
        pieces[name].append((bin_end(label) if label else cell_end(cell), lowest, float(tally), n))
    return {name: _joined(sorted(each)) for name, each in pieces.items()}


def _joined(pieces: Sequence[tuple[float, float | None, float, float]]) -> list[_Bin]:
    total = sum(tally for _, _, tally, _ in pieces)
    bins, held, weight, left = [], 0.0, 0.0, total
    for (high, _, tally, n), (_, lowest, _, _) in pairwise(pieces):
        held, weight, left = held + tally, weight + n, left - tally
        if held >= max(0.8 * total / _BINS, _LEAST_A_BIN) and left >= _LEAST_A_BIN:
            # In single precision a value may be a hair larger, and must stay on its side.
            hair = 0 if lowest is None else min(abs(high) * 1e-6, (lowest - high) / 2)
            bins.append(_Bin(high + hair, held, weight))
            held = weight = 0
    _, _, tally, n = pieces[-1] if pieces else (0, 0, 0, 0)
    return [*bins, _Bin(math.inf, held + tally, weight + n)]


def _buckets_select(
    sample: Scoring, features: Sequence[Feature], bins: Mapping[str, Sequence[_Bin]]
) -> str:
    """The rows are counted as in training, but with each number as a category of these bins."""
    spec = sample.rows.spec
    cuts = {name: tuple(each.high for each in some[:-1]) for name, some in bins.items()}
    counted: Spec = replace(
        spec,
        inputs=tuple(replace(column, cuts=cuts.get(column.name, ())) for column in spec.inputs),
        features=tuple(replace(f, kind="category") if f.name in bins else f for f in features),
        reading=replace(spec.reading, missing="skip"),
    )
    rows = replace(sample.rows, spec=counted)
    query = replace(sample, rows=rows).unnumbered(plan=plan_counting(rows), only=counted.features)
    return query.select(
        "diagnostics/shift/levels", listed=[f.name for f in features if f.name not in bins]
    )


def _ranges(bins: Sequence[_Bin], new: Mapping[str, Row]) -> list[Bucket]:
    cuts = tuple(each.high for each in bins[:-1])
    short = next(
        rounded
        for digits in range(4, 18)
        if len(set(rounded := tuple(float(f"{cut:.{digits}g}") for cut in cuts))) == len(cuts)
    )
    return [
        Bucket(label, each.tally, each.n, float(new.get(key, [0])[0]))
        for each, key, label in zip(bins, bin_labels(cuts), bin_labels(short), strict=True)
    ]


def _levels(training: Mapping[str, Row], new: Mapping[str, Row]) -> list[Bucket]:
    buckets = []
    for key in sorted({*training, *new}):
        tally, n, name, _ = training.get(key, (0, 0, None, 0))
        now, top, value, before = new.get(key, (0, 0, None, 0))
        label = name or (_RARER if key else _UNSEEN)
        commonest = None if value is None else (value, float(top), float(before))
        buckets.append(Bucket(label, float(tally), float(n), float(now), commonest))
    return sorted(buckets, key=lambda each: (each.label in (_RARER, _UNSEEN), -each.tally))


def _shift(buckets: Sequence[Bucket], kind: str, trained: float, rows: float) -> Shift:
    """Counts are scaled to `trained` and `rows`, since one text's words are not independent."""
    new = _scaled([each.new for each in buckets], rows)
    # Weights may stand for rows or only stress some, so new rows may be like either count.
    readings = [
        _scaled(each, trained) for each in zip(*((b.tally, b.n) for b in buckets), strict=True)
    ]
    if not (any(new) and all(map(any, readings))):
        return Shift(0.0, 0.0, "")
    old = min(readings, key=lambda each: round(stability.index(each, new), 9))
    shares = [(before / trained, now / rows) for before, now in zip(old, new, strict=True)]
    by_label: dict[str, tuple[float, float]] = {}
    for bucket, (before, now) in zip(buckets, shares, strict=True):
        earlier = by_label.get(bucket.label, (0.0, 0.0))
        if before or now:
            by_label[bucket.label] = earlier[0] + before, earlier[1] + now
    described, cause = _described(buckets, shares, kind)
    # A word that is common may still be one text's.
    by_label = {} if kind == "words" else by_label
    return Shift(
        stability.index(old, new), stability.surprise(old, new), described, cause, by_label
    )


def _scaled(counts: Sequence[float], total: float) -> list[float]:
    whole = math.fsum(counts) or 1
    return [each * total / whole for each in counts]


def _described(
    buckets: Sequence[Bucket], shares: Sequence[tuple[float, float]], kind: str
) -> tuple[str, Literal["missing", "unseen"] | None]:
    """By the condition whose share has grown most."""
    conditions: dict[str, tuple[float, float]] = {}
    if kind == "number":
        olds, news = (list(accumulate(side)) for side in zip(*shares[:-1], strict=True))
        for bucket, before, now in zip(buckets[:-2], olds, news, strict=False):
            cut = bin_labels((bin_end(bucket.label),))
            conditions[f"is {cut[0]}"] = before, now
            conditions[f"is {cut[1]}"] = olds[-1] - before, news[-1] - now
    trained, rows = sum(each.tally for each in buckets), sum(each.new for each in buckets)
    for bucket, pair in zip(buckets, shares, strict=True):
        if bucket.label in (MISSING_LEVEL, _UNSEEN):
            conditions[f"is {bucket.label[1:-1]}"] = pair
        elif bucket.top:
            value, now, before = bucket.top
            conditions[f"is {value!r}"] = (
                (before / trained, now / rows) if bucket.label == _RARER else pair
            )
        elif kind == "number":
            conditions.setdefault(f"is {'in ' * (bucket.label[-1] == ']')}{bucket.label}", pair)
    condition = max(
        conditions, key=lambda each: round(conditions[each][1] - conditions[each][0], 9)
    )
    before, now = conditions[condition]
    causes: dict[str, Literal["missing", "unseen"]] = {
        "is missing": "missing",
        "is unseen": "unseen",
    }
    unit = "words" if kind == "words" else "rows"
    return f"{condition} in {now:.1%} of {unit}, against {before:.1%} in training", causes.get(
        condition
    )


def _of_moments(
    engine: Engine,
    sample: Scoring,
    numbers: Sequence[Feature],
    totals: Mapping[str, tuple[float, float]],
) -> Iterator[tuple[str, Shift]]:
    select = sample.unnumbered(only=numbers).select(
        "diagnostics/shift/moments", reach=stability.REACH
    )
    for name, rows, before, now, mean, square, constant in engine.rows(select):
        if rows >= LEAST_ROWS:
            evidence = 1 / (1 / rows + 1 / totals[name][0])
            psi, surprise = stability.of_moments(mean, square, evidence, constant=bool(constant))
            verb = "is always" if constant else "has a mean of"
            said = f"{verb} {now:.4g}, against a mean of {before:.4g} in training"
            wider = square - mean**2 > max(2, 1 + mean**2)
            yield name, Shift(psi, surprise, said + ", and a far wider spread" * wider)
