"""Scorecards: tables of points for columns and for pairs of them, all fitted together."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from nbsql.compiler.model import model_query
from nbsql.core.errors import InputError
from nbsql.core.learners import SCORECARD
from nbsql.core.notices import note, purpose
from nbsql.core.spec import Feature, Spec
from nbsql.model.fit.counting import Counted, count
from nbsql.model.schema.inference import SchemaInference
from nbsql.model.search import samples
from nbsql.model.search.scorecard.codes import encode
from nbsql.model.search.scorecard.fitting import Limits, fit
from nbsql.model.search.scorecard.points import stored
from nbsql.model.search.settings import SearchSettings

_MOST_ROWS, _LEAST_ROWS, _LEAST_A_CLASS, _SEARCHED_ROWS = 400_000, 2_000, 50, 40_000
#: The fit holds a score for each row of the sample in each class.
_MOST_CLASSES = 1_000
#: These bound the sample's rows × tables, and those × classes, which each step of the fit adds up.
_MOST_CELLS, _MOST_TERMS = 20_000_000, 100_000_000
#: Cells × classes: of the columns' tables together, of the texts', and of the pairs'.
_MOST_POINTS, _MOST_PAIR_POINTS = 1_000_000, 400_000
_BINS, _MOST_LEVELS = 64, 10_000
#: A pair is counted level by level, before its levels are put in bands.
_MOST_PAIRED_LEVELS = 1_000


@contextmanager
def learn(
    inference: SchemaInference, plain: Counted, settings: SearchSettings
) -> Iterator[Counted]:
    """Fit points to a sample, and put them beside the counts of all the rows."""
    engine, spec = inference.engine, _draft(plain.spec, settings)
    classes, texts = len(plain.labels), sum(each.kind == "words" for each in spec.features)
    if classes > _MOST_CLASSES:
        raise InputError(
            f"--scorecard takes up to {_MOST_CLASSES:,} classes, and {spec.target!r} has "
            f"{classes:,}; group them first, or train with --auto"
        )
    tables: float = len(spec.inputs) + settings.pairs * (len(spec.features) - texts > 1)
    tables += samples.words_a_row(inference, spec) * max(each.ngrams for each in spec.features)
    rows = min(_MOST_CELLS, _MOST_TERMS // (1 if classes == 2 else classes)) / tables
    rows = min(max(rows, _LEAST_ROWS, _LEAST_A_CLASS * classes), _MOST_ROWS)
    levels = _MOST_POINTS // classes // max(1, len(spec.features) - texts)
    limits = Limits(
        settings.bins if isinstance(settings.bins, int) else min(_BINS, levels),
        settings.pairs,
        _MOST_PAIR_POINTS // classes,
        frozenset(
            f.name for f in spec.features if plain.levels.get(f.name, 0) <= _MOST_PAIRED_LEVELS
        ),
        _SEARCHED_ROWS,
    )
    with (
        purpose("Draw a sample, and code its values"),
        samples.draw(inference, plain, settings.seed, rows) as sample,
    ):
        terms = _MOST_POINTS // classes // max(1, texts)
        coded = encode(sample, spec, min(levels, _MOST_LEVELS), terms)
    card, losses = fit(coded, limits, in_time=sample.in_time)
    spec, fitted = stored(card, replace(spec, candidates=tuple(losses.items())))
    if sample.size < plain.labelled:
        note(f"the points are fitted to a sample of {sample.size:,} of the {plain.labelled:,} rows")
    del card, coded  # Counting needs their memory.

    with ExitStack() as stack, purpose("Put the points beside the counts"):
        counted = stack.enter_context(count(engine, replace(plain.rows, spec=spec)))
        counts = stack.enter_context(engine.temporary(counted.counts()))
        name = stack.enter_context(engine.local().register(fitted))
        points = stack.enter_context(engine.borrow(engine.local(), f"select * from {name}"))
        select = model_query(engine.dialect, spec, counts).select("scorecard/stored", fitted=points)
        yield replace(
            counted, alike=plain.alike, summed=stack.enter_context(engine.temporary(select))
        )


def _draft(spec: Spec, settings: SearchSettings) -> Spec:
    """A category for each column but the texts. Absence is a level, and words come in pairs."""
    roles = {column.name: column.role for column in spec.inputs}
    features = []
    for feature in spec.features:
        name = feature.columns[0]
        if feature.kind != "words":
            features.append(Feature(name, "category", (name,)))
        elif roles[name] == "text" and not (feature.characters or "ngrams" in settings.fixed):
            features.append(replace(feature, weight=1.0, ngrams=2))
        else:
            features.append(replace(feature, weight=1.0))
    reading, smoothing = replace(spec.reading, missing="level"), spec.smoothing
    if "text" in roles.values():
        if "text_model" not in settings.fixed and "counts" not in roles.values():
            reading = replace(reading, text_model="bernoulli")
        if "min_count" not in settings.fixed:
            smoothing = replace(smoothing, min_count=2)
    unique = tuple(dict.fromkeys(features))
    return replace(spec, learner=SCORECARD, features=unique, reading=reading, smoothing=smoothing)
