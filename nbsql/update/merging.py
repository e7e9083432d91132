"""merge: one model from the counts of two."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from nbsql.core import commits
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.learners import require_additive
from nbsql.core.notices import note, purpose, warn
from nbsql.core.spec import Spec
from nbsql.engines import Engine, Row
from nbsql.engines.database import Database
from nbsql.model import live, store
from nbsql.model.derive import checksums
from nbsql.model.fit.retraining import with_rule_of
from nbsql.model.store import Stored
from nbsql.update import batches, repeats
from nbsql.update.combining import Incoming, combine
from nbsql.update.differences import differences, renaming
from nbsql.update.results import Change

_Carried = tuple[Stored, list[Row]]


@purpose("Add two models' counts up")
def merge(
    database: Database, models: Sequence[tuple[Database, str]], name: str, *, replace: bool
) -> Change:
    """Store the sum of two models. It has the first one's spellings, smoothing and rule."""
    (here, one), (there, other) = models
    if one == other and here.same_as(there):
        raise UsageError(f"merging {one!r} with itself would count its rows twice")
    # Each other database is closed before this one opens, since it may be the same file.
    carried = [None if home.same_as(database) else _carried(home, each) for home, each in models]
    with database.open(write=True, create=all(carried)) as engine, ExitStack() as stack:
        stack.enter_context(commits.final(engine.transaction()))
        store.refuse_to_replace(engine, name, replace=replace)
        (first, ours), (second, theirs) = (
            stack.enter_context(_with_counts(engine, each, brought))
            for each, brought in zip((one, other), carried, strict=True)
        )
        for each in (first, second):
            require_additive(each.spec.learner, "merge")
        if found := list(differences(first.spec, second.spec, (one, other))):
            more = f"; and {len(found) - 3} more" if found[3:] else ""
            raise InputError(
                f"cannot merge {one!r} and {other!r}: {'; '.join(found[:3])}{more}; "
                "train both alike, or update one with the other's rows"
            )
        known = repeats.ledger(engine, first, ours)
        arriving = [e for e in repeats.ledger(engine, second, theirs) if e["action"] == "update"]
        if repeats.repeats(known, arriving):
            raise InputError(
                f"{one!r} and {other!r} have both counted the same rows, which would count twice; "
                "forget them from one first or, if that is meant, update with a --batch"
            )
        added = store.counted_rows(engine, theirs)
        renamed = renaming(first.spec, second.spec)
        errors = {renamed.get(key, key): each for key, each in second.storage.rounding.items()}
        precisions = {renamed.get(key, key): each for key, each in second.spec.histograms.items()}
        incoming = Incoming(theirs, precisions, 1, renamed, errors)
        with combine(engine, first, ours, incoming) as combined:
            had = {**second.storage.batches, **first.storage.batches}
            old, counts = store.find(engine, name), f"({combined.select})"
            spec = checksums.merged(combined.spec, second.spec)
            combined.spec = with_rule_of(engine, old, spec, counts, "tune --reset-rule first")
            ledger = repeats.extended(known, arriving)
            stored = combined.commit(
                engine,
                name,
                "merge",
                remarks={"source": f"models {one} and {other}"},
                batches=had,
                ledger=ledger,
            )

    twice = [
        batch
        for batch, mark in first.storage.batches.items()
        if mark and (twin := second.storage.batches.get(batch)) and batches.same(mark, twin)
    ]
    if twice:
        warn(f"both models have had the batch {listing(twice)}, so its rows now count twice")
    if _settings(first.spec) != _settings(second.spec):
        note(f"kept the smoothing and the rule of {one!r}, the first; those of {other!r} differ")
    return combined.announce(stored, "merge", added)


def _carried(database: Database, name: str) -> _Carried:
    columns = ", ".join(column.name for column in store.COUNTS_COLUMNS)
    with (
        live.revision(database, name) as (engine, stored),
        live.steady_counts(engine, stored, engine) as counts,
    ):
        return stored, engine.rows(f"select {columns} from {counts} as counts")


@contextmanager
def _with_counts(
    engine: Engine, name: str, carried: _Carried | None
) -> Iterator[tuple[Stored, str]]:
    """A model, and what follows FROM for its counts."""
    stored = carried[0] if carried else store.fetch(engine, name, recount=False)
    with (
        engine.receive(store.COUNTS_COLUMNS, [carried[1]])
        if carried
        else live.steady_counts(engine, stored, engine)
    ) as counts:
        yield stored, counts


def _settings(spec: Spec) -> object:
    own = sorted((feature.weight, spec.alpha(feature)) for feature in spec.features)
    return spec.smoothing, spec.rule, own
