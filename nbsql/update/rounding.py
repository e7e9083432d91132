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
class _Gaussian:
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
    columns: dict[str, list[_Gaussian]] = {}
    for feature, key, *figures in sorted(moments, key=lambda row: (row[0], row[1])):
        inherited = [errors.get(feature, {}).get(key, (0, 0)) for errors in known]
        sum_error, m2_error = (math.hypot(*each) for each in zip(*inherited, strict=True))
        gaussian, old = (
            _Gaussian(key, Moments(*figures[:4]), sum_error, m2_error),
            Moments(*figures[4:]),
        )
        if old.tally and gaussian.now.tally < old.tally:
            _subtracted(feature, gaussian, old)
        else:
            gaussian.flat = gaussian.now.m2 <= gaussian.sum_error * gaussian.mean_error
        columns.setdefault(feature, []).append(gaussian)

    settled = Settled()
    for feature, gaussians in columns.items():
        if errors_now := {g.key: (g.sum_error, g.m2_error) for g in gaussians if g.sum_error}:
            settled.errors[feature] = dict(errors_now)
            values = _single_values(gaussians)
            settled.flat += [(feature, key, value) for key, value in values.items()]
            settled.warnings += _imprecise(feature, gaussians, values)[:1]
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


def _subtracted(feature: str, gaussian: _Gaussian, old: Moments) -> None:
    now, deviation = gaussian.now, math.sqrt(old.m2 / old.n)
    # The roundings of a long sum partly cancel, so they grow as the root of its length.
    unit = _EPSILON * (8 + math.sqrt(old.tally))
    size = abs(old.mean) + abs(now.mean) + deviation
    gaussian.sum_error = math.hypot(gaussian.sum_error, unit * old.n * size)
    gaussian.m2_error = math.hypot(
        gaussian.m2_error,
        unit * old.m2,
        2 * _EPSILON * old.n * size * deviation,
        gaussian.sum_error * (2 * abs(now.mean - old.mean) + gaussian.mean_error),
    )
    impossible = abs(now.m2) if now.tally == 1 else -now.m2
    if impossible > 8 * gaussian.m2_error + _PRECISE * old.m2:
        raise InputError(
            f"cannot forget these rows: the model never counted such values of {feature!r} "
            f"in class {gaussian.key!r}; give the rows as they were when they were counted"
        )
    gaussian.flat = now.tally == 1 or now.m2 <= gaussian.m2_error
    gaussian.shrunk = old.m2 > 100 * now.m2


def _single_values(gaussians: Sequence[_Gaussian]) -> dict[str, float]:
    """For the flat classes. Where all may have one value, they get the best known of theirs."""
    values = {
        g.key: g.now.mean if abs(g.now.mean) > g.mean_error else 0.0 for g in gaussians if g.flat
    }
    best = min(gaussians, key=lambda gaussian: gaussian.mean_error)
    if all(g.flat and abs(g.now.mean - best.now.mean) <= 2 * g.mean_error for g in gaussians):
        rounded = (float(f"{values[best.key]:.{digits}g}") for digits in range(1, 18))
        shortest = next(x for x in rounded if abs(x - values[best.key]) <= best.mean_error / 2)
        return dict.fromkeys(values, shortest)
    return values


def _imprecise(
    feature: str, gaussians: Sequence[_Gaussian], values: Mapping[str, float]
) -> list[str]:
    # A flat class has no variance to compare its error with, so the column stands in.
    means = [values.get(gaussian.key, gaussian.now.mean) for gaussian in gaussians]
    variances = [gaussian.now.m2 / gaussian.now.n for gaussian in gaussians if not gaussian.flat]
    column = max([*variances, (max(means) - min(means)) ** 2]) or means[0] ** 2
    warnings = []
    for gaussian in gaussians:
        error = gaussian.m2_error / gaussian.now.n
        variance = column if gaussian.flat else gaussian.now.m2 / gaussian.now.n
        if not (gaussian.shrunk and variance):
            continue
        if error > _RUINED * variance:
            raise InputError(
                f"cannot forget these rows: taking an outlier out of {feature!r} would leave class "
                f"{gaussian.key!r} with a variance that is only rounding; train again without them"
            )
        if error > _PRECISE * variance:
            now = 0 if gaussian.flat else variance
            warnings.append(
                f"forgetting an outlier has cost {feature!r} its precision: in class "
                f"{gaussian.key!r} the variance is {now:.6g}, give or take {error:.1g}; "
                "train again to be exact"
            )
    return warnings
