"""How wide a histogram's cells are, and which histograms are counted in one scan."""

from collections import defaultdict
from collections.abc import Sequence

from nbsql.core.spec import FINEST, Feature, Spec

#: Up to this many numbers are each counted alone, which spares taking every row apart.
_MOST_ALONE = 16


def cell_width(precision: int) -> int:
    """The difference between the keys of neighbouring cells."""
    return 1 << (FINEST - precision)


def coarse_histograms(spec: Spec) -> dict[int, list[str]]:
    """The numbers whose cells are not the finest, by their width."""
    names = defaultdict(list)
    for name, precision in spec.histograms.items():
        if precision < FINEST:
            names[cell_width(precision)].append(name)
    return names


def scans(spec: Spec, features: Sequence[Feature], *, few: bool) -> list[tuple[int, list[Feature]]]:
    """Each scan's precision and features. `few` says that there are few rows."""
    precisions, alike = spec.histograms, defaultdict(list)
    for feature in features:
        alike[precisions[feature.name]].append(feature)
    # Taking a row apart costs the square of its columns, and each scan has to be planned.
    size = 1 if len(features) <= _MOST_ALONE and not few else max(64, len(features) // 12 + 1)
    return [
        (precision, some[start : start + size])
        for precision, some in alike.items()
        for start in range(0, len(some), size)
    ]
