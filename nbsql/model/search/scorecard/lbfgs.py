"""L-BFGS, in single precision. SciPy's own steps take as long as a scorecard's gradients do."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]

_REMEMBERED, _MOST_TRIES = 6, 10


def minimum(
    function: Callable[[Singles], tuple[float, Singles]], x: Singles, tolerance: float, steps: int
) -> Singles:
    """Of a convex function, which gives its gradient too, and whose curvatures are about 1.

    It stops once two steps together gain no more than `tolerance` of the value.
    """
    value, gradient = function(x)
    history: deque[tuple[Singles, Singles, float]] = deque(maxlen=_REMEMBERED)
    earlier = np.inf
    for _ in range(steps):
        step = _direction(gradient, history)
        for _ in range(_MOST_TRIES):
            new_value, new_gradient = function(x + step)
            if new_value <= value + 1e-4 * _dot(gradient, step):
                break
            step /= 4
        else:
            break  # Rounding hides whatever is left to gain.
        change = new_gradient - gradient
        if (curvature := _dot(step, change)) > 0:
            history.append((step, change, curvature))
        x = x + step
        if earlier - new_value <= tolerance * new_value:
            break
        earlier, value, gradient = value, new_value, new_gradient
    return x


def _direction(gradient: Singles, history: deque[tuple[Singles, Singles, float]]) -> Singles:
    """Nocedal's two loops: −gradient, times the inverse Hessian that the last steps suggest."""
    direction, shares = -gradient, []
    for step, change, curvature in reversed(history):
        shares.append(_dot(step, direction) / curvature)
        direction -= shares[-1] * change
    if history:
        _, change, curvature = history[-1]
        direction *= curvature / _dot(change, change)
    for (step, change, curvature), share in zip(history, reversed(shares), strict=True):
        direction += (share - _dot(change, direction) / curvature) * step
    return direction


def _dot(one: Singles, other: Singles) -> float:
    # einsum starts no threads, whose number would change the last digits.
    return float(np.einsum("ij,ij->", one, other))
