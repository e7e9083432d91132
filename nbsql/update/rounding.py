"""How much of a number's moments is rounding, once rows have been taken out.

Taking out an outlier subtracts two huge sums of squares, and their last digits are all that is
left. So each class keeps an estimate of its error. A spread within that is no spread: left alone,
it would make a constant column look like overwhelming evidence.
"""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbsql.core.errors import InputError

#: By feature and class key: the errors in n × mean and in m2.
Errors = Mapping[str, Mapping[str, Sequence[float]]]

_EPSILON = sys.float_info.epsilon
#: A variance that may be off by a larger share than this deserves a warning, and past the second
#: it is ruined.
_PRECISE, _RUINED = 1e-6, 1e-3


class Moments(NamedTuple):
    tally: int
    n: float
    mean: float
    m2: float


@dataclass
class _Bell:
    key: str
    now: Moments
    sum_error: float
    m2_error: float
    #: It has a single value, as far as can be told.
    flat: bool = False
    #: This change took most of its spread away.
    shrunk: bool = False

    @property
    def mean_error(self) -> float:
        return self.sum_error / self.now.n


@dataclass
class Settled:
    errors: dict[str, dict[str, Sequence[float]]] = field(default_factory=dict)
    #: (feature, class key, its single value).
    flat: list[tuple[str, str, float]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def settle(moments: Iterable[Sequence[Any]], known: Sequence[Errors]) -> Settled:
    """Judge the rows of sql/update/moments.sql, given the errors that their parts came with."""
    columns: dict[str, list[_Bell]] = {}
    for feature, key, *figures in sorted(moments, key=lambda row: (row[0], row[1])):
        inherited = [errors.get(feature, {}).get(key, (0, 0)) for errors in known]
        sum_error, m2_error = (math.hypot(*each) for each in zip(*inherited, strict=True))
        bell, old = _Bell(key, Moments(*figures[:4]), sum_error, m2_error), Moments(*figures[4:])
        if old.tally and bell.now.tally < old.tally:
            _subtracted(feature, bell, old)
        else:
            bell.flat = bell.now.m2 <= bell.sum_error * bell.mean_error
        columns.setdefault(feature, []).append(bell)

    settled = Settled()
    for feature, bells in columns.items():
        if errors_now := {b.key: (b.sum_error, b.m2_error) for b in bells if b.sum_error}:
            settled.errors[feature] = dict(errors_now)
            values = _single_values(bells)
            settled.flat += [(feature, key, value) for key, value in values.items()]
            settled.warnings += _imprecise(feature, bells, values)[:1]
    return settled


def coarse(errors: Errors) -> Errors:
    """As powers of ten, since an error's digits would give away the values that caused it."""
    return {
        feature: {
            key: [each and 10.0 ** math.ceil(math.log10(each)) for each in pair]
            for key, pair in classes.items()
        }
        for feature, classes in errors.items()
    }


def _subtracted(feature: str, bell: _Bell, old: Moments) -> None:
    now, deviation = bell.now, math.sqrt(old.m2 / old.n)
    # The roundings of a long sum partly cancel, so they grow as the root of its length.
    unit = _EPSILON * (8 + math.sqrt(old.tally))
    size = abs(old.mean) + abs(now.mean) + deviation
    bell.sum_error = math.hypot(bell.sum_error, unit * old.n * size)
    bell.m2_error = math.hypot(
        bell.m2_error,
        unit * old.m2,
        2 * _EPSILON * old.n * size * deviation,
        bell.sum_error * (2 * abs(now.mean - old.mean) + bell.mean_error),
    )
    impossible = abs(now.m2) if now.tally == 1 else -now.m2
    if impossible > 8 * bell.m2_error + _PRECISE * old.m2:
        raise InputError(
            f"cannot forget these rows: the model never counted such values of {feature!r} "
            f"in class {bell.key!r}; give the rows as they were when they were counted"
        )
    bell.flat = now.tally == 1 or now.m2 <= bell.m2_error
    bell.shrunk = old.m2 > 100 * now.m2


def _single_values(bells: Sequence[_Bell]) -> dict[str, float]:
    """For the flat classes. Where all may have one value, they get the best known of theirs."""
    values = {b.key: b.now.mean if abs(b.now.mean) > b.mean_error else 0.0 for b in bells if b.flat}
    best = min(bells, key=lambda bell: bell.mean_error)
    if all(b.flat and abs(b.now.mean - best.now.mean) <= 2 * b.mean_error for b in bells):
        rounded = (float(f"{values[best.key]:.{digits}g}") for digits in range(1, 18))
        shortest = next(x for x in rounded if abs(x - values[best.key]) <= best.mean_error / 2)
        return dict.fromkeys(values, shortest)
    return values


def _imprecise(feature: str, bells: Sequence[_Bell], values: Mapping[str, float]) -> list[str]:
    # A flat class has no variance to compare its error with, so the column stands in.
    means = [values.get(bell.key, bell.now.mean) for bell in bells]
    variances = [bell.now.m2 / bell.now.n for bell in bells if not bell.flat]
    column = max([*variances, (max(means) - min(means)) ** 2]) or means[0] ** 2
    warnings = []
    for bell in bells:
        error = bell.m2_error / bell.now.n
        variance = column if bell.flat else bell.now.m2 / bell.now.n
        if not (bell.shrunk and variance):
            continue
        if error > _RUINED * variance:
            raise InputError(
                f"cannot forget these rows: taking an outlier out of {feature!r} would leave class "
                f"{bell.key!r} with a variance that is only rounding; train again without them"
            )
        if error > _PRECISE * variance:
            now = 0 if bell.flat else variance
            warnings.append(
                f"forgetting an outlier has cost {feature!r} its precision: in class {bell.key!r} "
                f"the variance is {now:.6g}, give or take {error:.1g}; train again to be exact"
            )
    return warnings
