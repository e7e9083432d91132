"""Models beyond the textbook's: bins, parents, weights, and choosing among them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nbsql.learning.counting import Counted, count_draft
from nbsql.learning.drafts import Draft


def learns_from_rows(options: Mapping[str, Any]) -> bool:
    """Whether the spec itself depends on the rows, so that each fold must learn its own."""
    return any(options.get(key) for key in ("auto", "bins", "parents"))


@contextmanager
def learn(draft: Draft, options: Mapping[str, Any]) -> Iterator[Counted]:
    """Count a draft's rows, by the spec that the options ask for."""
    with count_draft(draft) as counted:
        yield counted
