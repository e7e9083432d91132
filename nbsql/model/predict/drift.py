"""How rows that are to be scored differ from those of training."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nbsql.compiler.planner import exact_match_candidates, plan_counting
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import exists
from nbsql.core.errors import LimitError
from nbsql.core.notices import plural, purpose
from nbsql.engines import Engine
from nbsql.model.counts import ask
from nbsql.model.schema import faults

#: A missing rate is reported when it moves by this much, and by more than chance would move it.
_MISSING_SHIFT = 0.05
_STANDARD_ERRORS = 3
#: Any text has some new words, so only a larger share is worth a warning.
_USUAL_NEW_WORDS = 0.3


@dataclass(frozen=True)
class FeatureDrift:
    missing: int
    missing_share: float
    missing_share_in_training: float
    #: Values, or for a text words, that training never saw.
    unseen: int
    unseen_share: float
    unseen_example: str | None


@dataclass
class Drift:
    rows: int = 0
    features: dict[str, FeatureDrift] = field(default_factory=dict)
    faults: dict[tuple[str, str], int] = field(default_factory=dict)
    #: The features whose unseen values are words.
    texts: frozenset[str] = frozenset()
    #: The features that were seen to need no normalising.
    exact_match: frozenset[str] = frozenset()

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
        for name, seen in self.features.items():
            if seen.unseen_share > (_USUAL_NEW_WORDS if name in self.texts else 0):
                yield f"{self._unseen(name)}; they give no evidence"
            now, before = seen.missing_share, seen.missing_share_in_training
            chance = _STANDARD_ERRORS * math.sqrt(before * (1 - before) / self.rows)
            if self.rows > 1 and abs(now - before) > max(_MISSING_SHIFT, chance):
                yield f"{name!r} is missing in {now:.1%} of rows, against {before:.1%} in training"

    def enforce(self, max_unseen: float | None) -> None:
        for name, seen in self.features.items():
            if max_unseen is not None and seen.unseen_share > max_unseen:
                raise LimitError(
                    f"{self._unseen(name)}, which is above --max-unseen {max_unseen:g}; "
                    "nothing was written"
                )

    def _unseen(self, name: str) -> str:
        seen = self.features[name]
        count = plural(seen.unseen, "word" if name in self.texts else "value")
        return (
            f"{name!r} has {count} ({seen.unseen_share:.1%}) unseen in training, "
            f"such as {seen.unseen_example!r}"
        )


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
