"""Which columns a column should depend on."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from nbsql.compiler.search import counts_select, information_select, parts_select
from nbsql.core.spec import Feature, Spec
from nbsql.model.search.samples import Sample

_MOST_LEVELS = 64
#: Of the columns that say most about the class, these may have parents, and these may be parents.
_MOST_CHILDREN = 64
_MOST_PARENTS = 16
#: A feature's table has a weight for each class, level and parents' levels.
_MOST_WEIGHTS = 150_000
#: Each table that is being counted holds some memory, however few the rows.
_AT_ONCE = 100
#: The classic model's strength, for --parents without --auto.
_CLASSIC_BACK_OFF = 3.0


@dataclass(frozen=True)
class ParentSearch:
    spec: Spec
    #: For a column, those that say more about the class, by how much they say about it.
    pools: Mapping[str, Sequence[str]]
    levels: Mapping[str, int]
    classes: int

    @classmethod
    def measure(cls, sample: Sample, spec: Spec, classes: int) -> "ParentSearch":
        plain = [f for f in spec.features if f.kind == "category" and f.columns == (f.name,)]
        extra = spec.reading.missing == "level"
        sizes = {
            column.name: len(column.cuts) + 1
            if column.role == "number"
            else sample.levels.get(column.name, 0)
            for column in spec.inputs
        }
        usable = [f for f in plain if 2 - extra <= sizes[f.name] <= _MOST_LEVELS]
        about_class = _information(sample, spec, usable)
        ranked = [f.name for f in _best_first(usable, about_class)][:_MOST_CHILDREN]
        pairs = [
            Feature(f"{rank} {index}", "dependent", (child,), (parent,))
            for rank, child in enumerate(ranked)
            for index, parent in enumerate(ranked[: min(rank, _MOST_PARENTS)])
        ]
        pools: dict[str, list[str]] = {column.name: [] for column in spec.inputs}
        for pair in _best_first(pairs, _information(sample, spec, pairs)):
            pools[pair.columns[0]].append(pair.parents[0])
        return cls(spec, pools, {name: size + extra for name, size in sizes.items()}, classes)

    def classic(self, parents: int) -> Spec:
        """The k-dependence classifier: each column is one term, given its best parents."""
        terms: dict[str, Feature] = {}
        weights = {feature.name: feature.weight for feature in self.spec.features}
        for child, pool in self.pools.items():
            chosen: tuple[str, ...] = ()
            for parent in pool:
                if len(chosen) < parents and self._fits(child, (*chosen, parent)):
                    chosen += (parent,)
            if chosen:
                terms[child] = replace(self._term(child, chosen), weight=weights[child])
        plain = [replace(f, weight=0.0) if f.name in terms else f for f in self.spec.features]
        smoothing = replace(self.spec.smoothing, back_off=_CLASSIC_BACK_OFF)
        return replace(self.spec, features=(*plain, *terms.values()), smoothing=smoothing)

    def alternatives(self, parents: int, choices: int) -> Iterator[Feature]:
        """Each column given any `parents` of its few best, for weights to choose among."""
        for child, pool in self.pools.items():
            for chosen in combinations(pool[:choices], min(parents, len(pool))):
                if chosen and self._fits(child, chosen):
                    yield self._term(child, chosen)

    def _fits(self, child: str, parents: Sequence[str]) -> bool:
        contexts = math.prod(self.levels[parent] + 1 for parent in parents)
        return self.classes * self.levels[child] * contexts <= _MOST_WEIGHTS

    def _term(self, child: str, parents: tuple[str, ...]) -> Feature:
        # Quotes keep the parents "a, b" apart from "a" and "b".
        shown = [repr(name) if set(name) & set(",|'\"") else name for name in (child, *parents)]
        name = unused_name(f"{shown[0]} | {', '.join(shown[1:])}", self.spec)
        return Feature(name, "dependent", (child,), parents)


def unused_name(name: str, spec: Spec) -> str:
    """A name for a new feature that no column has taken."""
    taken = {spec.target, *(feature.name for feature in spec.features)}
    while name in taken:
        name += "*"
    return name


def _information(sample: Sample, spec: Spec, features: Sequence[Feature]) -> dict[str, float]:
    engine, dialect = sample.engine, sample.engine.dialect
    found: dict[str, float] = {}
    for start in range(0, len(features), _AT_ONCE):
        rows = sample.rows(replace(spec, features=tuple(features[start : start + _AT_ONCE])))
        with (
            engine.temporary(parts_select(rows)) as parts,
            engine.temporary(counts_select(dialect, spec, parts)) as counts,
        ):
            found.update(dict(engine.rows(information_select(dialect, spec, counts, sample.scale))))
    return found


def _best_first(features: Iterable[Feature], information: Mapping[str, float]) -> list[Feature]:
    # Rounding lets a tie keep its order, whatever order the engine added in.
    known = (feature for feature in features if feature.name in information)
    return sorted(known, key=lambda feature: -round(information[feature.name], 6))
