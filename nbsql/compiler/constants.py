"""The small part of a model that is fetched once and then written into the wide plan."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from nbsql.compiler.model import model_query
from nbsql.core.spec import Feature, Spec
from nbsql.dialects import Dialect, Sql

#: Past this many levels, a hash join is faster than a look-up in a list.
_MOST_LEVELS = 1_000
#: A list longer than the first is quicker to hash than to search. Each takes memory and slows the
#: planning of the others, so a step hashes no more than the second.
_MOST_SEARCHED, _MOST_HASHED = 64, 16
#: Planning slows with the length of a statement: these bound its weights, by feature and in all.
_MOST_WEIGHTS = 4_000
_MOST_WEIGHTS_IN_ALL = 200_000


@dataclass(frozen=True)
class Class:
    #: From 1, in the order that labels sort.
    number: int
    key: str
    label: str
    log_prior: float
    #: Its rows in training, by weight.
    n: float


class Bins(NamedTuple):
    cuts: Sequence[float]
    #: For each bin, from low to high: a number for each class.
    weights: Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Constants:
    classes: tuple[Class, ...]
    #: For a feature, and an item such as a level: a number for each class.
    features: Mapping[str, Mapping[str, Sequence[float]]]
    #: The size of the largest of those numbers.
    largest: float = 0.0

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[Any, ...]]) -> "Constants":
        classes, largest = [], 0.0
        numbers: dict[str, dict[str, dict[str, float]]] = {}
        for feature, item, index, key, number, n in sorted(rows, key=lambda row: (row[2], row[1])):
            if feature is None:
                classes.append(Class(index, key, item, number, n))
            else:
                numbers.setdefault(feature, {}).setdefault(item, {})[key] = number
                largest = max(largest, abs(number))
        features = {
            feature: {item: [row[c.key] for c in classes] for item, row in items.items()}
            for feature, items in numbers.items()
        }
        return cls(tuple(classes), features, largest)

    @cached_property
    def bins(self) -> dict[str, Bins]:
        """Of each number that has any, as sql/histogram/constants.sql names them."""
        return {
            name: Bins(
                [row[0] for row in self.features.get(f"(cuts) {name}", {}).values()], weights
            )
            for key, weights in self.features.items()
            if (name := key.removeprefix("(bins) ")) != key
        }


def class_weights(weights: Mapping[str, Sequence[float]], of: Class, relative: bool) -> list[float]:
    """Each item's weight in one class, less the first class's if `relative`, and then a 0."""
    index = of.number - 1
    return [row[index] - row[0] if relative else row[index] for row in weights.values()] + [0.0]


def records(weights: Mapping[str, Sequence[float]], of: Sequence[Class], relative: bool) -> Sql:
    """`class_weights` for several classes, as text with a tuple for each item."""
    rows = zip(*(class_weights(weights, each, relative) for each in of), strict=True)
    return Sql(",".join(f"({','.join(map(repr, row))})" for row in rows))


def worth_hashing(lists: Mapping[str, Sized], names: Iterable[str]) -> list[str]:
    long = [name for name in names if len(lists.get(name, ())) > _MOST_SEARCHED]
    return sorted(long, key=lambda name: -len(lists[name]))[:_MOST_HASHED]


def speaking(spec: Spec) -> list[Feature]:
    """The features that give evidence."""
    return [feature for feature in spec.features if feature.weight > 0]


def constants_select(
    dialect: Dialect, spec: Spec, counts: str, given: Mapping[str, str] | None = None
) -> Sql:
    most = min(_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL // max(1, len(spec.features)))
    query = model_query(dialect, spec, counts, given, features=speaking(spec))
    return query.select("model/constants", most_levels=_MOST_LEVELS, most_weights=most)
