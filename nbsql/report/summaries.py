"""A stored model, described."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from nbsql.compiler.cells import bin_labels
from nbsql.compiler.model import model_query, speaking
from nbsql.compiler.owners import owners
from nbsql.compiler.templates import Query
from nbsql.core.keywords import as_typed
from nbsql.core.learners import LEARNERS
from nbsql.core.notices import plural, purpose
from nbsql.core.spec import Feature, Spec
from nbsql.engines import Engine
from nbsql.io import html
from nbsql.model.counts import at_hand
from nbsql.model.store import Stored

_WORDS_A_CLASS = 10


@dataclass(frozen=True)
class ClassSummary:
    label: str
    #: Its rows, each counted by its weight.
    n: float
    prior: float


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    #: category, number, text, counts or ignored.
    role: str
    reason: str
    #: A category's levels, a number's bins or a text's terms.
    levels: int | None = None
    missing: int | None = None
    #: The ranges that a number is cut into, lowest first.
    bins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Word:
    term: str
    #: How often the class has it.
    n: float
    #: How many times commoner it is in the class than in the others.
    ratio: float


@dataclass(frozen=True)
class FeatureSummary:
    name: str
    kind: str
    columns: tuple[str, ...]
    parents: tuple[str, ...]
    weight: float
    alpha: float
    #: What it tells of a row's class, and that as a share of the class's entropy.
    bits: float
    share: float
    #: For a text or counts: the terms that speak most for each class, by its label.
    words: Mapping[str, tuple[Word, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Effect:
    """What all of a column's terms do to the scores."""

    column: str
    #: The standard deviation of what it adds to the log odds.
    effect: float
    #: The columns that it is paired with, or depends on.
    partners: tuple[str, ...]


@dataclass(frozen=True)
class Summary:
    name: str
    revision: int
    trained_at: str
    rows: int
    target: str
    classes: tuple[ClassSummary, ...]
    columns: tuple[ColumnSummary, ...]
    settings: dict[str, Any]
    #: The settings of counting and smoothing that differ from the defaults.
    changed_settings: dict[str, Any]
    #: How probabilities become a prediction, in words.
    rule: str
    #: The most telling comes first or, in a model with `effects`, the one that does most.
    #: A brief summary has none.
    features: tuple[FeatureSummary, ...] = ()
    #: What --auto compared, or a scorecard's stages, each with its cross-validated log loss.
    candidates: Mapping[str, float] = field(default_factory=dict)
    #: Its counts are views, which follow a table.
    live: bool = False
    #: "Naive Bayes" or "Scorecard", and for one that is not the textbook's, what it has.
    kind: str = ""
    #: For a scorecard or a model with fitted terms, the columns that move its scores, most first.
    effects: tuple[Effect, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def changed_text(self) -> str:
        """The changed settings as options, with long values cut short."""
        return as_typed(self.changed_settings)

    def _repr_html_(self) -> str:
        return html.display("summary", self)


@purpose("Describe the model")
def summarise(engine: Engine, stored: Stored, *, brief: bool = False) -> Summary:
    with at_hand(engine, stored.counts(engine)) as (near, counts):
        return from_counts(near, stored, counts, brief=brief)


@purpose("Describe the model")
def from_counts(
    engine: Engine,
    stored: Stored,
    counts: str,
    *,
    brief: bool = False,
    aliases: Mapping[str, str] | None = None,
    least: int = 0,
) -> Summary:
    """Classes go by their `aliases`, and have only the words that they had `least` times."""
    spec, aliases = stored.spec, aliases or {}
    query = model_query(engine.dialect, spec, counts)
    classes = {
        key: ClassSummary(aliases.get(label, label), n, prior)
        for key, label, n, prior in engine.rows(query.select("report/priors"))
    }
    labels = {key: each.label for key, each in classes.items()}
    labelled = _with_labels(spec, labels)
    counting = _settings(labelled)
    defaults = _settings(Spec(spec.target, (), ()))
    defaults |= {"missing": "level"} if spec.is_scorecard else {}
    features = () if brief else _features(engine, query, spec, aliases, least)
    effects: tuple[Effect, ...] = ()
    if spec.is_fitted and not brief:
        features, effects = _by_effect(engine, spec, counts, features)
    return Summary(
        stored.name,
        stored.revision,
        stored.trained_at.isoformat(timespec="seconds"),
        stored.rows,
        spec.target,
        tuple(classes.values()),
        _columns(engine, query, stored),
        counting | asdict(labelled.rule),
        {key: value for key, value in counting.items() if value != defaults.get(key)},
        spec.rule.described(labels),
        features,
        dict(spec.candidates),
        bool(stored.storage.live),
        _kind(spec),
        effects,
    )


def _kind(spec: Spec) -> str:
    title, terms = LEARNERS[spec.learner].title, speaking(spec)
    joint = sum(bool(each.parents) for each in terms)
    if spec.is_scorecard:
        return f"{title} of {plural(len(spec.inputs), 'column')} and {plural(joint, 'pair')}"
    having = ["fitted weights"] * any(each.weight != 1 for each in terms)
    having += [f"{plural(joint, 'term')} with parents"] * bool(joint)
    return f"{title} with {', and '.join(having)}" if spec.is_fitted and having else title


def _by_effect(
    engine: Engine, spec: Spec, counts: str, features: Sequence[FeatureSummary]
) -> tuple[tuple[FeatureSummary, ...], tuple[Effect, ...]]:
    """The features in the order of what they do to the scores, and the same by column."""
    terms = speaking(spec)
    select = model_query(engine.dialect, spec, counts, only=terms).select
    found = engine.rows(select("diagnostics/effects")) if terms else []
    # Rounding keeps those that do the same in the columns' order, on every engine.
    sizes = {(level, name): round(size, 9) for level, name, size in found}
    ranked = sorted(features, key=lambda each: -sizes.get(("feature", each.name), 0))
    read = {each.name: (*each.columns, *each.parents) for each in terms if each.parents}
    owned: dict[str, set[str]] = {}
    for owner in owners(spec):
        owned.setdefault(owner.column, set()).add(owner.feature)

    def effect(column: str) -> Effect:
        others = (n for f in ranked if f.name in owned[column] for n in read.get(f.name, ()))
        partners = tuple(dict.fromkeys(name for name in others if name != column))
        return Effect(column, sizes["column", column], partners)

    effects = (effect(column) for column in owned if sizes.get(("column", column)))
    return tuple(ranked), tuple(sorted(effects, key=lambda each: -each.effect))


def _columns(engine: Engine, query: Query, stored: Stored) -> tuple[ColumnSummary, ...]:
    spec = stored.spec
    seen = {name: rest for name, *rest in engine.rows(query.select("model/features"))}
    # The first feature to read a column is the plainest one.
    readers = {name: f.name for f in reversed(spec.features) for name in f.columns}
    binned: dict[str, tuple[str, list[str]]] = {}
    for name, reason, label in engine.rows(query.select("model/bins")) if spec.histograms else ():
        binned.setdefault(name, (f"binned: {reason}", []))[1].append(label)
    columns = []
    for column in spec.inputs:
        bins = tuple(bin_labels(column.cuts)) if column.cuts else ()
        summary = ColumnSummary(column.name, column.role, column.reason, bins=bins)
        # A column that is only a parent has no counts of its own.
        if column.name in readers:
            levels, present = seen.get(readers[column.name], (0, 0))
            levels = None if column.role == "counts" else levels or None
            summary = replace(summary, levels=levels, missing=stored.rows - int(present))
        if column.name in binned:
            reason, labels = binned[column.name]
            summary = replace(summary, reason=reason, levels=len(labels), bins=tuple(labels))
        columns.append(summary)
    columns += [ColumnSummary(name, "ignored", reason) for name, reason in spec.ignored.items()]
    return tuple(columns)


def _features(
    engine: Engine, query: Query, spec: Spec, aliases: Mapping[str, str], least: int
) -> tuple[FeatureSummary, ...]:
    told = {name: rest for name, *rest in engine.rows(query.select("diagnostics/information"))}
    words: dict[str, dict[str, tuple[Word, ...]]] = {}
    if any(column.role in ("text", "counts") for column in spec.inputs):
        telling = query.select("diagnostics/telling_words", most=_WORDS_A_CLASS, least=least)
        for name, spelt, *word in engine.rows(telling):
            by_class, label = words.setdefault(name, {}), aliases.get(spelt, spelt)
            by_class[label] = (*by_class.get(label, ()), Word(*word))

    def summary(feature: Feature) -> FeatureSummary:
        bits, share = told.get(feature.name, (0.0, 0.0))
        return FeatureSummary(
            feature.name,
            feature.kind,
            feature.columns,
            feature.parents,
            feature.weight,
            spec.alpha(feature),
            bits,
            share,
            words.get(feature.name, {}),
        )

    # Rounding keeps features that tell the same in the columns' order, on every engine.
    return tuple(sorted(map(summary, spec.features), key=lambda each: -round(each.bits, 10)))


def _settings(spec: Spec) -> dict[str, Any]:
    """Of counting and smoothing, under the names of their options."""
    settings = asdict(spec.smoothing) | asdict(spec.reading)
    textbook = not spec.candidates and any(f.kind == "gaussian" for f in spec.features)
    del settings["format_1_keys"]  # No option sets it.
    gaussian_only = settings.pop("gaussian_only")
    return (
        ({"scorecard": True} if spec.is_scorecard else {})
        | settings
        | _derivation(spec)
        | {
            "bins": "none" if gaussian_only or textbook else None,
            "ngrams": max((f.ngrams for f in spec.features if not f.characters), default=1),
            "char_ngrams": {f.columns[0]: f.ngrams for f in spec.features if f.characters},
        }
    )


def _derivation(spec: Spec) -> dict[str, Any]:
    settings = {
        "time": spec.derivation.time,
        "date_format": spec.derivation.date_format,
        "window": tuple(dict.fromkeys(each.window for each in spec.inputs if each.window)),
        "related": tuple(f'"{link.described}"' for link in spec.links),
    }
    return {key: value for key, value in settings.items() if value}


def _with_labels(spec: Spec, labels: Mapping[str, str]) -> Spec:
    """With classes as they are spelt, in place of their keys."""

    def label(key: str) -> str:
        return labels.get(key, key)

    priors, rule = spec.smoothing.priors, spec.rule
    if isinstance(priors, Mapping):
        priors = {label(key): probability for key, probability in priors.items()}
    costs = tuple((label(truth), label(chosen), cost) for truth, chosen, cost in rule.costs)
    rule = replace(rule, positive=rule.positive and label(rule.positive), costs=costs)
    return replace(spec, smoothing=replace(spec.smoothing, priors=priors), rule=rule)
