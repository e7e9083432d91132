"""How wide a histogram's cells are."""

import math
from collections import defaultdict

from nbsql.core.spec import FINEST, Spec


def cell_width(precision: int) -> int:
    """The difference between the keys of neighbouring cells."""
    return 1 << (FINEST - precision)


def cell_end(key: int) -> float:
    """The highest value in a cell."""
    octave, fraction = divmod(abs(key), 1 << (FINEST - 1))
    return (
        math.copysign(math.ldexp(1 + fraction / 2 ** (FINEST - 1), octave - 1024), key)
        if key
        else 0.0
    )


def splitter_for(precision: int) -> float:
    """Veltkamp's constant, by which a double is rounded to so many significant bits."""
    return 2.0 ** (53 - precision) + 1


def coarse_histograms(spec: Spec) -> dict[int, list[str]]:
    """The numbers whose cells are not the finest, by their width."""
    names = defaultdict(list)
    for name, precision in spec.histograms.items():
        if precision < FINEST:
            names[cell_width(precision)].append(name)
    return names
