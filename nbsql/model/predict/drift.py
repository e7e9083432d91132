"""How rows that are to be scored differ from those of training."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from nbsql.compiler.planner.counting import plan_counting
from nbsql.compiler.planner.scoring import exact_match_candidates
from nbsql.compiler.results import Extras
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import exists
from nbsql.core.errors import LimitError, listing
from nbsql.core.notices import plural, purpose
from nbsql.core.spec import DATE_TRANSFORMS
from nbsql.engines import Engine
from nbsql.model.counts import ask
from nbsql.model.predict import stability
from nbsql.model.predict.shifts import LEAST_ROWS, Shift, sampled, shifts
from nbsql.model.schema import faults

#: A missing rate is reported when it moves by this much, and by more than chance would move it.
_MISSING_SHIFT = 0.05
#: By convention, an index above the first is a moderate shift and one above the second a large one.
_MODERATE, _LARGE = 0.1, 0.25
#: With more classes, their shares are not compared.
_MOST_CLASSES = 200
#: Any text has some new words, so only a larger share is worth a warning.
_USUAL_NEW_WORDS = 0.3
#: Further features that have drifted share one warning.
_MOST_NAMED = 5


@dataclass(frozen=True)
class FeatureDrift:
    missing: int
    missing_share: float
    missing_share_in_training: float
    #: Values, or for a text words, that training never saw.
    unseen: int
    unseen_share: float
    unseen_example: str | None
    #: The population stability index, where the counts and the number of rows allow one.
    psi: float | None = None
    #: What moved from what to what, if the move is real and large enough to matter.
    shift: str | None = None


@dataclass(frozen=True)
class ClassDrift:
    share_in_training: float
    predicted_share: float
    mean_probability: float


class Limits(NamedTuple):
    max_unseen: float | None = None
    max_drift: float | None = None


@dataclass
class Drift:
    rows: int = 0
    features: dict[str, FeatureDrift] = field(default_factory=dict)
    faults: dict[tuple[str, str], int] = field(default_factory=dict)
    #: The features whose unseen values are words.
    texts: frozenset[str] = frozenset()
    #: The features that were seen to need no normalising.
    exact_match: frozenset[str] = frozenset()
    #: Each feature's distribution beside training's, once they have been compared.
    shifts: dict[str, Shift] = field(default_factory=dict)
    #: The features whose shifts chance does not explain, the largest first.
    real: Sequence[str] = ()
    #: These never count: one night's rows have one weekday, and are later than all of training's.
    dated: frozenset[str] = frozenset()
    classes: dict[str, ClassDrift] = field(default_factory=dict)

    @classmethod
    @purpose("Compare the rows with those of training")
    def measure(cls, engine: Engine, scoring: Scoring) -> "Drift":
        spec = scoring.rows.spec
        matched = _exact_matches(engine, scoring)
        # A feature that gives no evidence still reports on its column, which others may read.
        others = [f for f in spec.features if not f.parents and f.name not in matched]
        remarks = engine.rows(scoring.drift(others, plan_counting(scoring.rows, others)))
        remarks += [("seen", name, present, present, 0, None) for name, present in matched.items()]
        found: dict[tuple[Any, ...], tuple[Any, ...]] = {
            (remark, feature, example if remark == "fault" else None): (*map(int, counts), example)
            for remark, feature, *counts, example in remarks
        }
        texts = {column.name for column in spec.inputs if column.role == "text"}
        drift = cls(
            rows=found["rows", None, None][0],
            faults={(key[1], key[2]): row[0] for key, row in found.items() if key[0] == "fault"},
            texts=frozenset(f.name for f in spec.features if f.columns[0] in texts),
            exact_match=frozenset(matched),
        )
        trained, nothing = _present_in_training(engine, scoring), (0, 0, 0, None)
        # Features that read the same columns would all say the same.
        firsts = {feature.columns: feature for feature in reversed(spec.features)}
        for feature in spec.features:
            covered = exists(f"diagnostics/drift/{feature.kind}")
            if feature is not firsts[feature.columns] or not (covered and drift.rows):
                continue
            present, observed, unseen, example = found.get(("seen", feature.name, None), nothing)
            drift.features[feature.name] = FeatureDrift(
                drift.rows - present,
                1 - present / drift.rows,
                1 - trained.get(feature.name, 0) / trained[spec.target],
                unseen,
                unseen / observed if observed else 0.0,
                example,
            )
        drift.faults |= faults.not_finite(engine, scoring.rows, drift.filled)
        return drift

    def compare(self, engine: Engine, scoring: Scoring, *, with_classes: bool) -> None:
        """Add the shifts. The classes take more scoring, so they wait for a reason or a wish."""
        if self.rows < LEAST_ROWS:
            return
        inputs = scoring.rows.spec.inputs
        self.dated = frozenset(each.name for each in inputs if each.transform in DATE_TRANSFORMS)
        with sampled(engine, scoring, self.rows) as sample:
            found = self.shifts = shifts(engine, sample)
            real = (n for n in found if stability.beyond_chance(found[n].surprise, len(found)))
            self.real = sorted(set(real) - self.dated, key=lambda name: (-found[name].psi, name))
            if (with_classes or self.real) and len(scoring.constants.classes) <= _MOST_CLASSES:
                self.classes = _predicted(engine, sample)
        for name, shift in found.items():
            described = shift.described if name in self.moved else None
            self.features[name] = replace(self.features[name], psi=shift.psi, shift=described)

    @property
    def moved(self) -> list[str]:
        return [name for name in self.real if self.shifts[name].psi > _MODERATE]

    @property
    def classes_psi(self) -> float | None:
        return self._classes_index("predicted_share") if self.classes else None

    @property
    def filled(self) -> frozenset[str]:
        """The features that have a value in every row."""
        return frozenset(name for name, seen in self.features.items() if not seen.missing)

    @property
    def not_null(self) -> frozenset[str]:
        """The features whose value in every row is one that the model knows."""
        return frozenset(
            name for name in self.filled - self.texts if not self.features[name].unseen
        )

    def warnings(self) -> Iterator[str]:
        if not self.rows:
            yield "the input has no rows"
        yield from faults.skipped(self.faults)
        said = set()
        for name, seen in self.features.items():
            if seen.unseen_share > (_USUAL_NEW_WORDS if name in self.texts else 0):
                said.add((name, "unseen"))
                yield f"{self._unseen(name)}; they give no evidence"
            now, before = seen.missing_share, seen.missing_share_in_training
            surprise = stability.surprise_of_share(before, now, self.rows)
            real = stability.beyond_chance(surprise, len(self.features))
            if self.rows > 1 and abs(now - before) > _MISSING_SHIFT and real:
                said.add((name, "missing"))
                yield f"{name!r} is missing in {now:.1%} of rows, against {before:.1%} in training"
        moved = [name for name in self.moved if (name, self.shifts[name].cause) not in said]
        yield from map(self._drifted, moved[:_MOST_NAMED])
        if others := moved[_MOST_NAMED:]:
            yield f"{plural(len(others), 'more feature')} drifted: {listing(others)}"
        yield from self._of_classes()

    def enforce(self, limits: Limits) -> None:
        for name, seen in self.features.items():
            if limits.max_unseen is not None and seen.unseen_share > limits.max_unseen:
                raise LimitError(
                    f"{self._unseen(name)}, which is above --max-unseen {limits.max_unseen:g}; "
                    "nothing was written"
                )
        for name in self.real:
            if limits.max_drift is not None and self.shifts[name].psi > limits.max_drift:
                raise LimitError(
                    f"{self._drifted(name)}; that is above --max-drift {limits.max_drift:g}, so "
                    "nothing was written"
                )

    def _drifted(self, name: str) -> str:
        shift = self.shifts[name]
        return f"{name!r} has drifted (PSI {shift.psi:.2f}): it {shift.described}"

    def _of_classes(self) -> Iterator[str]:
        """Even in training, predictions are seldom shared as labels are. So a feature must move."""
        if not (self.real and self.classes):
            return
        psi = self._classes_index("predicted_share")
        if min(psi, self._classes_index("mean_probability")) > _LARGE:
            label, most = max(
                self.classes.items(),
                key=lambda each: each[1].predicted_share - each[1].share_in_training,
            )
            yield (
                f"the predictions have drifted (PSI {psi:.2f}): {most.predicted_share:.1%} are "
                f"{label!r}, against {most.share_in_training:.1%} of training's labels"
            )

    def _classes_index(self, figure: str) -> float:
        old = [each.share_in_training * self.rows for each in self.classes.values()]
        new = [getattr(each, figure) * self.rows for each in self.classes.values()]
        return stability.index(old, new) if any(new) else 0.0

    def _unseen(self, name: str) -> str:
        seen = self.features[name]
        count = plural(seen.unseen, "word" if name in self.texts else "value")
        return (
            f"{name!r} has {count} ({seen.unseen_share:.1%}) unseen in training, "
            f"such as {seen.unseen_example!r}"
        )


@purpose("Compare the predictions with training's labels")
def _predicted(engine: Engine, sample: Scoring) -> dict[str, ClassDrift]:
    classes = sample.constants.classes
    query = replace(sample, keep=(), extras=Extras()).query()
    found = engine.rows(query.select("diagnostics/shift/classes"))
    predicted, trained = {label: n for label, n, *_ in found}, sum(each.n for each in classes)
    rows = sum(predicted.values())
    return {
        each.label: ClassDrift(
            each.n / trained,
            predicted.get(each.label, 0) / rows,
            math.fsum(row[1 + each.number] for row in found) / rows,
        )
        for each in classes
    }


def _exact_matches(engine: Engine, scoring: Scoring) -> dict[str, int]:
    """The categories whose values are all spelt as the model has them, each with how many."""
    if not (lookups := exact_match_candidates(scoring)):
        return {}
    [tallies] = engine.rows(scoring.unnumbered().select("fast/exact_matches", lookups=lookups))
    found = zip(lookups, tallies, strict=True)
    return {lookup.feature.name: int(tally) for lookup, tally in found if tally is not None}


def _present_in_training(engine: Engine, scoring: Scoring) -> dict[str, int]:
    found = ask(engine, scoring.rows.spec, scoring.counts, "model/features")
    return {feature: int(present) for feature, _, present in found}
