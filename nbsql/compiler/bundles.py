"""Which categories are counted together, so that a row visits few tables."""

from collections.abc import Mapping, Sequence

from nbsql.core.spec import Feature

Bundles = list[list[Feature]]

#: A hash table of this many groups still fits the processor's cache.
_MOST_COMBINATIONS = 2**12
#: Each bundle holds a table of its own.
_MOST_BUNDLES = 32


def bundles(features: Sequence[Feature], variety: Mapping[str, int], groups: int) -> Bundles:
    """Features in sets with few combinations of levels, in each of `groups` classes or strata.

    One of unknown size is alone. There are none if there would be too many.
    """

    def levels(feature: Feature) -> int:
        return max(2, variety.get(feature.columns[0], _MOST_COMBINATIONS))

    packed: Bundles = []
    combinations = _MOST_COMBINATIONS
    for feature in sorted(features, key=levels):
        if combinations * levels(feature) > _MOST_COMBINATIONS:
            packed.append([])
            combinations = groups
        packed[-1].append(feature)
        combinations *= levels(feature)
    return packed if len(packed) <= _MOST_BUNDLES else []
