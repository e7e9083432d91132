"""The small part of a model that is fetched once, and then written into statements."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbsql.compiler.slugs import slugs
from nbsql.dialects import Sql

#: For a feature, and an item such as a level: a number for each class.
ByItem = Mapping[str, Mapping[str, Sequence[float]]]


@dataclass(frozen=True)
class Class:
    #: From 1, in the order that labels sort.
    number: int
    key: str
    label: str
    log_prior: float
    #: Its rows in training, by weight.
    n: float
    slug: str

    def alias(self, what: str) -> Sql:
        return Sql(f"nbsql_{what}_{self.slug}")


@dataclass(frozen=True)
class Constants:
    """The definition needs only the classes. The rest is for the wide plan."""

    classes: tuple[Class, ...]
    #: Of a category's keys, a number's bins, and the entries of a feature with parents.
    weights: ByItem = field(default_factory=dict)
    #: A number's mean, log_norm and steepness, and any low and high end of their range.
    gaussians: ByItem = field(default_factory=dict)
    #: The upper end of each bin but the last.
    cuts: ByItem = field(default_factory=dict)
    #: For a column that has or is a parent: the number of each key's level, and its levels in all.
    level_numbers: ByItem = field(default_factory=dict)
    levels: Mapping[str, int] = field(default_factory=dict)
    #: The key of each spelling that is not a key itself.
    spellings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: The size of the largest weight or parameter.
    largest: float = 0.0
    #: The level that each key of a category stands for, as it is shown.
    shown: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: The same by each level's number, for a column that has or is a parent.
    numbered: Mapping[str, Mapping[int, str]] = field(default_factory=dict)


def classes_from(rows: Sequence[tuple[Any, ...]]) -> tuple[Class, ...]:
    """From the rows of sql/model/classes.sql."""
    names = slugs([label for _, _, label, _, _ in rows])
    return tuple(Class(*row, slug) for row, slug in zip(rows, names, strict=True))  # type: ignore[call-arg]


def constants_from(classes: tuple[Class, ...], rows: Iterable[tuple[Any, ...]]) -> Constants:
    """From the rows of sql/fast/wide/constants.sql."""
    parts: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(lambda: defaultdict(dict))
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    shown: dict[str, dict[str, str]] = defaultdict(dict)
    numbered: dict[str, dict[int, str]] = defaultdict(dict)
    levels, largest = {}, 0.0
    indexes = {each.key: each.number - 1 for each in classes}
    in_order = sorted(rows, key=lambda row: (row[4], row[2]))
    for part, feature, item, spelling, _, level_count, class_key, number, level in in_order:
        items = parts[part][feature]
        if item not in items:
            items[item] = [0.0] * len(classes)
        items[item][indexes[class_key]] = number
        if spelling not in (None, item):
            spellings[feature][spelling] = item
        if part == "level_number":
            levels[feature], numbered[feature][int(number)] = level_count, level
        elif level is not None:
            shown[feature][item] = level
        largest = max(largest, abs(number))
    weights, gaussians, cuts, numbers = (
        dict(parts[part]) for part in ("weight", "gaussian", "cut", "level_number")
    )
    return Constants(
        classes,
        weights,
        gaussians,
        cuts,
        numbers,
        levels,
        dict(spellings),
        largest,
        dict(shown),
        dict(numbered),
    )
