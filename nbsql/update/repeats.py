"""Rows that a model has had already, as it does when a job is run again.

A model keeps a fingerprint of each batch of rows, and whether it last came or went.
"""

from collections.abc import Sequence

from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.model import store
from nbsql.model.store import Stored
from nbsql.update.batches import Fingerprint, fingerprint, same

#: Fewer rows may well be alike by chance.
_FEWEST_ROWS = 20
#: Of a large model, its commonest counts tell enough.
_MOST_COUNTS = 20_000


def entry(engine: Engine, spec: Spec, counts: str, action: str) -> list[Fingerprint]:
    """What to remember of the counts that follow FROM as `counts`: nothing, if they are few."""
    if store.counted_rows(engine, counts) < _FEWEST_ROWS:
        return []
    return [{**fingerprint(engine, spec, counts, most=_MOST_COUNTS), "action": action}]


def ledger(engine: Engine, stored: Stored, counts: str) -> Sequence[Fingerprint]:
    """Until its first change, a model's counts are themselves those of its training rows."""
    if stored.storage.ledger is None:
        return entry(engine, stored.spec, counts, "update")
    return stored.storage.ledger


def repeats(known: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> bool:
    return any(
        same(one, other) and one["action"] == other["action"] for one in known for other in new
    )


def extended(known: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> list[Fingerprint]:
    return [*(one for one in known if not any(same(one, other) for other in new)), *new]
