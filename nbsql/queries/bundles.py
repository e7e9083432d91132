"""Which categories are counted together, so that a row visits few tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized

from nbsql.spec import Feature

Bundles = list[list[Feature]]

#: A hash table of this many groups still fits the processor's cache. Up to as many, DuckDB needs
#: no hashing for columns of codes, and uses their bits as an index.
_MOST_COMBINATIONS = 2**12
#: Each bundle holds a table of its own.
_MOST_BUNDLES = 32


def bundles(
    features: Sequence[Feature],
    variety: Mapping[str, int],
    expected: Mapping[str, Sized],
    groups: int,
) -> Bundles:
    """Features in sets with few combinations of levels, in each of `groups` classes or strata.

    One of unknown size is alone. There are none if there would be too many.
    """

    def codes(feature: Feature) -> int:
        return _slots(len(expected[feature.columns[0]]))

    def levels(feature: Feature) -> int:
        return max(2, variety.get(feature.columns[0], _MOST_COMBINATIONS))

    found = [
        *_packed((f for f in features if f.columns[0] in expected), codes, _slots(groups)),
        *_packed((f for f in features if f.columns[0] not in expected), levels, groups),
    ]
    return found if len(found) <= _MOST_BUNDLES else []


def _slots(levels: int) -> int:
    """A whole number of bits, with room for a gap and for null."""
    return 1 << (levels + 2).bit_length()


def _packed(features: Iterable[Feature], size: Callable[[Feature], int], groups: int) -> Bundles:
    packed: Bundles = []
    combinations = _MOST_COMBINATIONS
    for feature in sorted(features, key=size):
        if combinations * size(feature) > _MOST_COMBINATIONS:
            packed.append([])
            combinations = groups
        packed[-1].append(feature)
        combinations *= size(feature)
    return packed
