"""From the textbook model to the one that the options ask for."""

from dataclasses import replace

from nbsql.compiler.model import speaking
from nbsql.core.errors import InputError
from nbsql.core.notices import note, purpose
from nbsql.core.spec import Spec
from nbsql.model.fit.counting import Counted
from nbsql.model.schema.inference import SchemaInference
from nbsql.model.search import samples
from nbsql.model.search.bins import binned
from nbsql.model.search.candidates import compare
from nbsql.model.search.parents import ParentSearch
from nbsql.model.search.settings import SearchSettings

#: Columns × classes. Past this, the evidence of even a few rows would not fit the search's bounds.
_MOST_TERMS = 100_000


def check_size(plain: Counted, settings: SearchSettings) -> None:
    columns, classes = len(plain.spec.features), len(plain.labels)
    if (settings.auto or settings.scorecard) and columns * classes > _MOST_TERMS:
        raise InputError(
            f"{'--auto' if settings.auto else '--scorecard'} takes up to {_MOST_TERMS:,} columns × "
            f"classes, and this is {columns:,} × {classes:,}; leave some out with --ignore"
        )


@purpose("Search for bins, parents and weights")
def choose_spec(inference: SchemaInference, plain: Counted, settings: SearchSettings) -> Spec:
    spec = plain.spec
    with samples.draw(inference, plain, settings.seed) as sample:
        if settings.bins:
            spec = binned(sample, spec, settings.bins)
        if settings.auto:
            return _best(sample, spec, plain, settings)
        if settings.parents:
            spec = ParentSearch.measure(sample, spec, len(plain.labels)).classic(settings.parents)
    if settings.parents and any(each.kind in ("gaussian", "histogram") for each in spec.features):
        note("numbers have no parents, and are none, unless --bins cuts them into categories")
    return spec


def _best(sample: samples.Sample, spec: Spec, plain: Counted, settings: SearchSettings) -> Spec:
    tried = compare(sample, spec, settings, len(plain.labels), gaps=_has_gaps(sample, plain))
    best = min(tried, key=lambda each: each.score)
    scores = ", ".join(f"{each.name} {each.score:.4g}" for each in tried)
    note(f"--auto chose {best.name!r}, by cross-validated log loss: {scores}")
    spec = replace(best.spec, candidates=tuple((each.name, each.score) for each in tried))
    return _with_one_alpha(_without_idle_inputs(spec))


def _without_idle_inputs(spec: Spec) -> Spec:
    """New rows need not have a date or a related table that no feature has a use for."""
    used = {name for each in speaking(spec) for name in (*each.columns, *each.parents)}
    idle = {each.name for each in spec.inputs if each.transform and each.name not in used}
    if not (idle and used):
        return spec
    features = tuple(each for each in spec.features if idle.isdisjoint(each.columns))
    pruned = spec.with_inputs(each for each in spec.inputs if each.name not in idle)
    lost = [name for name in spec.columns if name not in (*pruned.columns, *spec.ignored)]
    ignored = {**spec.ignored, **dict.fromkeys(lost, "dates that --auto had no use for")}
    return replace(pruned, features=features, ignored=ignored)


def _with_one_alpha(spec: Spec) -> Spec:
    """An alpha that all features share is the model's, where show and tune look for it."""
    alpha, *others = {spec.alpha(feature) for feature in spec.features}
    if others:
        return spec
    features = tuple(replace(feature, alpha=None) for feature in spec.features)
    return replace(spec, features=features, smoothing=replace(spec.smoothing, alpha=alpha))


def _has_gaps(sample: samples.Sample, plain: Counted) -> bool:
    """Whether a category or a number is missing in some labelled row."""
    tallies = sample.engine.rows(
        f"select sum(tally) from {plain.parts} as parts where class_key is not null"
        " and kind in ('class', 'category', 'gaussian') group by feature"
    )
    return len(set(tallies)) > 1
