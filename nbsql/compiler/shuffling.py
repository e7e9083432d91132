"""A seed, as the numbers that sql/shuffle.sql stirs in."""

import random
from typing import Any

#: A prime whose square fits a 64-bit integer.
_MODULUS = 2**31 - 1


def shuffling(seed: int) -> dict[str, Any]:
    # Of its methods, only random() promises the same numbers in every version of Python.
    draw = random.Random(seed).random
    return {"modulus": _MODULUS, "salts": [1 + int(draw() * (_MODULUS - 1)) for _ in range(4)]}
