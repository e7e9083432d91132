"""The class that a model looks for."""

import math
from collections.abc import Sequence

from nbsql.compiler.constants import Class
from nbsql.core.spec import Rule

YES = frozenset({"yes", "y", "true", "t", "1", "+1", "positive", "pos"})
_NO = frozenset({"no", "n", "false", "f", "0", "-1", "negative", "neg"})


def positive_class(classes: Sequence[Class], rule: Rule) -> Class | None:
    """The rule's. Or else, of two classes: yes beside no, the rarer, or the one that sorts last."""
    if rule.positive is not None or len(classes) != 2:
        return next((each for each in classes if each.key == rule.positive), None)
    first, last = classes
    for yes, no in ((first, last), (last, first)):
        if yes.key.strip().lower() in YES and no.key.strip().lower() in _NO:
            return yes
    # Sums of weights differ in their last digits from one engine to the next.
    return first if first.n < last.n and not math.isclose(first.n, last.n) else last
