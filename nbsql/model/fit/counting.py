"""One pass over a source, and what it found."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from nbsql.compiler.cells import NO_LABELS
from nbsql.compiler.fields import find_columns
from nbsql.compiler.model import model_query
from nbsql.compiler.planner.counting import plan_counting
from nbsql.compiler.rows import Rows
from nbsql.compiler.templates import DEFINITION, Query
from nbsql.core.errors import InputError, UsageError, did_you_mean, listing
from nbsql.core.notices import note, plural, purpose, warn
from nbsql.core.spec import LabelType, Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model.counts import at_hand
from nbsql.model.fit import precision
from nbsql.model.fit.classes import INTEGER
from nbsql.model.fit.labels import check_spellings, refuse_lookalikes, settle_markers
from nbsql.model.fit.lookalikes import lookalikes
from nbsql.model.schema import faults
from nbsql.model.schema.inference import MOST_CLASSES, SchemaInference
from nbsql.model.schema.profiles import NUMBERS
from nbsql.model.schema.roles import measured


@dataclass
class Counted:
    """The result of sql/count/parts.sql, in a temporary table, and what it shows."""

    rows: Rows
    parts: Sql
    faults: dict[tuple[str, str], int] = field(default_factory=dict)
    #: A spelling of each class, by its key.
    labels: dict[str, str] = field(default_factory=dict)
    #: The rows of each spelling, by key. Only where some rows have no label is None among them.
    spellings: dict[str | None, dict[str, int]] = field(default_factory=dict)
    #: The rows that were counted: they have a label, and a weight above 0.
    labelled: int = 0
    unlabelled: int = 0
    levels: dict[str, int] = field(default_factory=dict)
    #: For levels and labels that are padded with zeros, as 1.50 is: the digits after each point.
    places: dict[str, int] = field(default_factory=dict)
    #: Those levels and labels, unless they were also seen without the zeros.
    padded: dict[str, list[str]] = field(default_factory=dict)
    #: The numbers that no row with a label lacks.
    not_null: set[str] = field(default_factory=set)
    merged: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    alike: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    #: The model's counts, where another engine sums the parts or they are more than that sum.
    summed: Sql | None = None

    @property
    def spec(self) -> Spec:
        return self.rows.spec

    def counts(self, parts: str | None = None) -> Sql:
        """The SELECT of a model's counts: from all the parts, or from some that are given."""
        if self.summed and not parts:
            return Sql(f"select * from {self.summed}")
        given = {"count/parts": parts or self.parts}
        return model_query(self.rows.dialect, self.spec, None, given).select("count/merge")

    def announce(self) -> None:
        if self.unlabelled:
            warn(f"skipped {plural(self.unlabelled, 'row')} with no {self.spec.target!r}")
        if odd := [label for label in self.labels.values() if label in NO_LABELS]:
            warn(
                f"{self.spec.target!r} has the class {listing(odd)}; if that means no label, "
                f"train with --na {','.join(odd)!r}"
            )
        for message in faults.skipped(self.faults):
            warn(message)
        for feature, pairs in sorted(self.merged.items()):
            note(
                f"merged spellings in {feature!r}: {_few(pairs)} (--exact-values keeps them apart)"
            )
        for feature, pairs in self.alike.items():
            warn(
                f"{feature!r} has values that look alike and are counted apart: {_few(pairs)}; "
                "if they mean the same, spell them one way"
            )


@contextmanager
def count(
    engine: Engine, rows: Rows, fold: str | None = None, *, coarsen: bool = True, few: bool = False
) -> Iterator[Counted]:
    """Count rows by a spec that is settled, apart by the column `fold` if there is one.

    Histograms get coarser cells if the rows need that, unless `coarsen` is false. Rows that are
    known to be `few` are counted by the definition. The caller refuses what `faults` holds.
    """
    if coarsen and not few:
        rows = replace(rows, spec=precision.sampled(engine, rows))
    select = rows.counting(DEFINITION if few else plan_counting(rows), fold).select("count/parts")
    with ExitStack() as stack:
        with purpose("Count the rows"):
            parts = stack.enter_context(engine.temporary(select))
        near, held = stack.enter_context(at_hand(engine, parts))
        spec = precision.fitted(near, rows.spec, held) if coarsen else rows.spec
        counted = Counted(replace(rows, spec=spec), parts)
        query = model_query(near.dialect, spec, None, {"count/parts": held})
        if near is not engine:
            counted.summed = stack.enter_context(engine.offer(near, query.select("count/merge")))
        _summarise(near, query, counted)
        no_labels = settle_markers(engine, rows, counted.spellings.get(None, ()))
        counted.rows = replace(rows, spec=replace(spec, no_labels=no_labels))
        counted.faults |= faults.not_finite(engine, rows, counted.not_null)
        yield counted


@purpose("Check what was counted")
def _summarise(engine: Engine, query: Query, counted: Counted) -> None:
    present, any_odd = {}, False
    for kind, feature, key, value, tally, levels, odd in engine.rows(query.select("count/summary")):
        any_odd |= odd > 0
        if kind == "fault":
            counted.faults[feature, key] = int(tally)
        elif kind == "class" and key is None:
            counted.unlabelled = int(tally)
        elif kind == "class":
            counted.labels[key], counted.spellings[key] = value, {value: int(tally)}
            counted.labelled += int(tally)
        elif kind == "category":
            counted.levels[feature] = int(levels)
        elif kind in ("gaussian", "histogram"):
            present[feature] = int(tally)
    counted.not_null = {name for name, tally in present.items() if tally == counted.labelled}
    if any_odd:
        _look_at_spellings(engine, query, counted)
    if counted.unlabelled or counted.spec.target in counted.merged:
        for key, spelling, tally in engine.rows(query.select("classes/spellings")):
            counted.spellings.setdefault(key, {})[spelling] = int(tally)


def _look_at_spellings(engine: Engine, query: Query, counted: Counted) -> None:
    suspects = {}
    for oddity, feature, detail, other, digits in engine.rows(query.select("count/oddities")):
        match oddity:
            case "places":
                counted.places[feature] = int(digits)
            case "padded":
                counted.padded.setdefault(feature, []).append(detail)
            case "merged":
                counted.merged.setdefault(feature, []).append((detail, other))
            case "suspect":
                suspects[feature, detail] = other
    counted.alike = lookalikes(engine, query, suspects)


@contextmanager
def count_inferred(inference: SchemaInference, fold: str | None = None) -> Iterator[Counted]:
    """Count by an inferred schema, which is corrected if all the rows contradict the first ones."""
    engine, few = inference.engine, inference.saw_every_row
    while True:
        spec, source = inference.spec, inference.source
        rows = Rows(engine.dialect, spec, source, inference.decimals, training=True)
        with count(engine, rows, fold, few=few) as counted:
            looked = inference.look_closer(_surprises(inference, counted))
            if looked and (inference.spec, inference.decimals) != (rows.spec, rows.decimals):
                continue
            faults.refuse(engine, rows, counted.faults, roles_fixed=False)
            if not rows.spec.reading.exact_values:
                check_spellings(rows.spec.target, counted.labels, counted.spellings)
                refuse_lookalikes(rows.spec.target, counted.alike.get(rows.spec.target, ()))
            check_classes(list(counted.labels.values()), rows.spec.target)
            spec = replace(_with_places(counted), label_type=_label_type(counted))
            counted.rows = replace(rows, spec=with_prior_keys(engine, spec, counted.parts))
            yield counted
            return


def check_classes(labels: Sequence[str], target: str) -> None:
    if len(labels) < 2:
        found = f"only the class {labels[0]!r}" if labels else "no label in any row that counts"
        raise InputError(f"the target {target!r} has {found}; a model needs rows of two or more")
    if len(labels) > MOST_CLASSES:
        raise InputError(
            f"the target {target!r} has {len(labels):,} classes, and a model takes up to "
            f"{MOST_CLASSES:,}; choose another column, or group its values first"
        )


def class_keys(engine: Engine, spec: Spec, counts: str, labels: Sequence[str]) -> dict[str, str]:
    """The key of the class that each typed label names."""
    select = model_query(engine.dialect, spec, counts).select("model/labels", labels=labels)
    keys: dict[str, str] = dict(engine.rows(select))
    if unknown := [label for label in labels if keys[label] is None]:
        hint = did_you_mean(unknown[0], class_labels(engine, counts).values())
        raise InputError(f"{spec.target!r} has no class {unknown[0]!r}{hint}")
    return keys


def with_prior_keys(engine: Engine, spec: Spec, counts: str) -> Spec:
    """The spec with its given priors by class key, once they are known to cover the classes."""
    priors = spec.smoothing.priors
    if not isinstance(priors, Mapping):
        return spec
    keys = class_keys(engine, spec, counts, list(priors))
    if len(set(keys.values())) < len(keys):
        raise UsageError("--priors names one class twice")
    classes = class_labels(engine, counts)
    if absent := [label for key, label in classes.items() if key not in keys.values()]:
        raise InputError(f"--priors gives none for {listing(absent)}; give one for every class")
    by_key = {keys[label]: probability for label, probability in priors.items()}
    return replace(spec, smoothing=replace(spec.smoothing, priors=by_key))


def class_labels(engine: Engine, counts: str) -> dict[str, str]:
    """A spelling of each class, by its key."""
    select = f"select class_key, value from {counts} as counts where kind = 'class'"
    return dict(sorted(engine.rows(f"{select} and class_key is not null")))


def _few(pairs: Sequence[tuple[str, str]]) -> str:
    return "; ".join(f"{first!r} and {last!r}" for first, last in sorted(pairs)[:3])


def _surprises(inference: SchemaInference, counted: Counted) -> Iterator[str]:
    """The columns in which counting met what their first rows did not hold."""
    for name, fault in counted.faults:
        if fault == "unreadable" or (fault == "padded" and not measured(inference.profiles[name])):
            yield name
    for column in counted.spec.inputs:
        if column.role == "category" and inference.inferred(column.name):
            seen = inference.profiles[column.name]
            expected = seen.variety if seen.tally(*NUMBERS) else 2 * seen.variety + 200
            if counted.levels.get(column.name, 0) > expected:
                yield column.name


def _with_places(counted: Counted) -> Spec:
    spec, places = counted.spec, counted.places
    uneven = {name: keys for name, keys in counted.padded.items() if name not in places}
    label, *inputs = (
        replace(c, places=places.get(c.name, 0), padded=tuple(sorted(uneven.get(c.name, ()))))
        for c in (spec.label, *spec.inputs)
    )
    return replace(spec, inputs=tuple(inputs), label_places=label.places, label_padded=label.padded)


def _label_type(counted: Counted) -> LabelType:
    source, target = counted.rows.source, counted.spec.target
    family = find_columns(source, [target])[target].family
    if family in ("integer", "float", "boolean"):
        return family
    respelt = [label for pair in counted.merged.get(target, ()) for label in pair]
    whole = all(map(INTEGER.fullmatch, [*counted.labels.values(), *respelt]))
    return "integer" if whole and (source.untyped or family == "unknown") else "text"
