"""The models that --auto compares. Each is a list of terms, whose weights are fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbsql.core.spec import Feature, Spec
from nbsql.model.search.bins import binned
from nbsql.model.search.evidence import CrossValidation, Evidence
from nbsql.model.search.parents import ParentSearch, unused_name
from nbsql.model.search.samples import Sample
from nbsql.model.search.settings import SearchSettings
from nbsql.model.search.weights import Objective

_TEXT_ALPHAS = (0.3, 0.1, 0.03)
#: A column's parents are tried from among this many of its best.
_PARENT_CHOICES = 3
#: Each term with parents is a lookup in every query that scores, so only so many are kept.
_MOST_DEPENDENT = 48
#: Planning slows with the square of a statement's columns. All that have parents fit in this many.
_COLUMNS_AT_ONCE = 100
#: Weights are judged on the rows that they were fitted to. Each is charged this, over all rows.
_OPTIMISM = 1.5


@dataclass(frozen=True)
class Candidate:
    name: str
    spec: Spec
    #: Its log loss out of fold, and the charge for its weights.
    score: float


def compare(
    sample: Sample, spec: Spec, settings: SearchSettings, classes: int, *, gaps: bool
) -> list[Candidate]:
    """The candidates, simplest first. `gaps` says that some values are missing."""
    levelled = spec if "bins" in settings.fixed else binned(sample, spec, "auto")
    if gaps and "missing" not in settings.fixed:
        levelled = replace(levelled, reading=replace(spec.reading, missing="level"))
    families = _families(sample, levelled, settings, classes)
    widest = len(spec.features) + max(map(len, families.values()), default=0)
    validation = CrossValidation.of(sample, spec, widest + 3 * sample.words)

    tried, evidence = _as_they_are(validation, spec, settings)
    words = min(tried, key=lambda each: each.score).spec
    texts = [feature for feature in words.features if feature.kind == "words"]
    texts = [replace(feature, weight=1.0) for feature in texts]
    levels = [feature for feature in levelled.features if feature.kind != "words"]
    dependent = list(dict.fromkeys(term for family in families.values() for term in family))
    if levels and (dependent or levelled != spec):
        evidence = {feature: evidence[feature] for feature in texts}
        for terms in _batches(levels, dependent):
            evidence |= validation.evidence(replace(levelled, features=terms), [terms])

    def fitted(name: str, family: Sequence[Feature]) -> Candidate:
        return _fitted(name, levelled, [*levels, *texts, *family], evidence, validation.objective)

    with_parents = [fitted(f"parents {n}", family) for n, family in families.items()]
    if settings.parents and with_parents:
        return with_parents
    if levelled != spec:
        tried.append(fitted("bins" if levelled.features != spec.features else "missing level", []))
    return tried + with_parents


def _batches(levels: list[Feature], dependent: list[Feature]) -> Iterator[tuple[Feature, ...]]:
    """Terms to count together. One with parents needs its columns' plain features beside it."""
    related = {name for term in dependent for name in (*term.columns, *term.parents)}
    levels = sorted(levels, key=lambda feature: feature.name not in related)
    yield (*levels[:_COLUMNS_AT_ONCE], *dependent)
    for start in range(_COLUMNS_AT_ONCE, len(levels), _COLUMNS_AT_ONCE):
        yield tuple(levels[start : start + _COLUMNS_AT_ONCE])


def _families(
    sample: Sample, spec: Spec, settings: SearchSettings, classes: int
) -> dict[int, list[Feature]]:
    """The terms to try with one parent, and with two."""
    if settings.parents == 0:
        return {}
    search = ParentSearch.measure(sample, spec, classes)
    families = {
        parents: list(search.alternatives(parents, _PARENT_CHOICES))
        for parents in ([settings.parents] if settings.parents else [1, 2])
    }
    if families.get(1) == families.get(2):
        del families[2]
    return {parents: family for parents, family in families.items() if family}


def _as_they_are(
    validation: CrossValidation, spec: Spec, settings: SearchSettings
) -> tuple[list[Candidate], Evidence]:
    """The candidates that leave numbers and categories as they are, and their evidence."""
    texts = [feature for feature in spec.features if feature.kind == "words"]
    others = [feature for feature in spec.features if feature not in texts]
    written = {column.name for column in spec.inputs if column.role == "text"}
    pairs = [
        replace(text, name=unused_name(f"{text.name} (with pairs)", spec), ngrams=2)
        for text in texts
        if text.columns[0] in written and not text.characters and "ngrams" not in settings.fixed
    ]
    variants = {
        f"text alpha {alpha:g}": [replace(term, alpha=alpha) for term in (*texts, *pairs)]
        for alpha in (_TEXT_ALPHAS if texts else ())
    }
    if "alpha" in settings.fixed:
        variants = {"word pairs": [*texts, *pairs]} if pairs else {}
    counted = replace(spec, features=(*spec.features, *pairs))
    evidence = validation.evidence(counted, [spec.features, *variants.values()])

    stacked = np.stack([evidence[feature] for feature in spec.features])
    loss = validation.objective.log_loss(stacked, np.ones(len(stacked)))
    plain = Candidate("plain", spec, round(loss, 6))
    tried = [plain, _fitted("weights", spec, spec.features, evidence, validation.objective)]
    for name, terms in variants.items():
        tried.append(_fitted(name, spec, [*others, *terms], evidence, validation.objective))
    return tried, evidence


def _fitted(
    name: str, spec: Spec, terms: Sequence[Feature], evidence: Evidence, objective: Objective
) -> Candidate:
    stacked = np.stack([evidence[term] for term in terms])
    weights = objective.fit(stacked)
    charge = _OPTIMISM * int(np.count_nonzero(weights)) / len(objective.classes)

    active = [index for index, term in enumerate(terms) if term.parents and weights[index] > 0]
    if len(active) > _MOST_DEPENDENT:
        strongest = sorted(active, key=lambda index: -weights[index] * stacked[index].std())
        kept = set(strongest[:_MOST_DEPENDENT])
        terms = [term for index, term in enumerate(terms) if not term.parents or index in kept]
        stacked = np.stack([evidence[term] for term in terms])
        weights = objective.fit(stacked)

    # A column's first feature stays at weight 0, since it counts the column's levels for the rest.
    firsts = {term.columns: term for term in reversed(terms)}
    order = {column.name: index for index, column in enumerate(spec.inputs)}
    features = [
        replace(term, weight=float(weight))
        for term, weight in zip(terms, weights, strict=True)
        if weight > 0 or term == firsts[term.columns]
    ]
    features.sort(key=lambda feature: order[feature.columns[0]])
    score = round(objective.log_loss(stacked, weights) + charge, 6)
    return Candidate(name, replace(spec, features=tuple(features)), score)
