"""update and forget: count some rows, and add them to a model or take them out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from nbsql import store
from nbsql.changes import batches
from nbsql.changes.combining import Incoming, combine
from nbsql.changes.differences import differences, renaming
from nbsql.changes.results import Change
from nbsql.database import Source
from nbsql.engines import Engine
from nbsql.errors import InputError, UsageError
from nbsql.learning.counting import class_labels
from nbsql.learning.labels import check_later_spellings
from nbsql.learning.recounting import recount
from nbsql.notices import note
from nbsql.relations import Relation
from nbsql.spec import Spec
from nbsql.store import Stored


def apply(
    engine: Engine,
    name: str,
    source: Source,
    action: Literal["update", "forget"],
    batch: str | None,
    na: Sequence[str],
) -> Change:
    """The rows are counted first, so that other writers wait only for the adding up."""
    if batch is not None and not batch.strip():
        raise UsageError("--batch is empty; give the batch a name, or leave the option out")
    stored = _fetch(engine, name, action)
    spec = stored.spec
    known = class_labels(engine, stored.counts(engine)) if action == "update" else {}

    def work(place: Engine, relation: Relation) -> Change:
        with recount(place, spec.with_na(na), relation) as counted:
            check_later_spellings(spec.target, known, counted.spellings)
            counts = counted.counts()
            mark = {batch: batches.fingerprint(place, spec, counts, action)} if batch else {}
            with engine.borrow(place, counts) as new:
                change = _commit(
                    engine, name, replace(spec, inputs=counted.spec.inputs), new, action, mark
                )
            counted.announce()
        return change

    weight = filter(None, [spec.reading.weight])
    return source.visit(engine, work, [*spec.labelled_columns, *weight])


def _commit(
    engine: Engine,
    name: str,
    counted_by: Spec,
    new: str,
    action: str,
    mark: dict[str, batches.Fingerprint],
) -> Change:
    rows = store.counted_rows(engine, new)
    with engine.transaction():
        old = _fetch(engine, name, action)
        if any(differences(old.spec, counted_by, (name, name))) or renaming(old.spec, counted_by):
            raise InputError(f"model {name!r} was replaced while the rows were read; try again")
        for batch, fingerprint in mark.items():
            if batches.is_repeat(old, batch, fingerprint):
                note(f"model {name!r} has had the batch {batch!r} already")
                return Change.of(old, action, changed=False)
        if not rows:
            note(f"there are no rows to {'add' if action == 'update' else action}")
            return Change.of(old, action, changed=False)
        incoming = Incoming(new, counted_by.histograms, sign=1 if action == "update" else -1)
        with combine(engine, old, old.counts(engine), incoming) as combined:
            remarks = {"batch": next(iter(mark))} if mark else None
            known = {**old.storage.batches, **mark}
            stored = combined.commit(engine, name, action, remarks=remarks, batches=known)
    return combined.announce(stored, action, rows)


def _fetch(engine: Engine, name: str, action: str) -> Stored:
    stored = store.fetch(engine, name, recount=False)
    if live := stored.storage.live:
        verb = "insert the rows into" if action == "update" else "delete the rows from"
        raise InputError(f"model {name!r} is live; {verb} {live['label']}, or freeze it first")
    return stored
