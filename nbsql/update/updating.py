"""update and forget: count some rows, and add them to a model or take them out."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Literal

from nbsql.core import commits
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.learners import require_additive
from nbsql.core.notices import note, plural, purpose
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.io.read.source import Source
from nbsql.model import store
from nbsql.model.counts import at_hand
from nbsql.model.derive import checksums
from nbsql.model.derive.flattening import flatten
from nbsql.model.fit.counting import class_labels
from nbsql.model.fit.labels import check_later_spellings
from nbsql.model.fit.recounting import recount
from nbsql.model.provenance import provenance
from nbsql.model.store import Stored
from nbsql.relations import Relation
from nbsql.update import batches, repeats
from nbsql.update.combining import Incoming, combine
from nbsql.update.differences import differences, renaming
from nbsql.update.results import Change
from nbsql.update.revisions import erase


@purpose("Add the rows' counts to the model's, or take them out")
def apply(
    engine: Engine,
    name: str,
    source: Source,
    action: Literal["update", "forget"],
    batch: str | None,
    na: Sequence[str],
    options: Mapping[str, Any] | None = None,
    *,
    may_repeat: bool = False,
) -> Change:
    """The rows are counted first, so that other writers wait only for the adding up."""
    if batch is not None and not batch.strip():
        raise UsageError("--batch is empty; give the batch a name, or leave the option out")
    with engine.transaction():  # Another change could drop the counts in between.
        stored = _fetch(engine, name, action)
        known = class_labels(engine, stored.counts(engine)) if action == "update" else {}
    spec = stored.spec
    # Even a file's name may say who was forgotten.
    told = provenance(engine, source, options or {}) if action == "update" else {}

    def work(source_engine: Engine, relation: Relation) -> Change:
        read_by = spec.with_na(na)
        with (
            flatten(engine, source_engine, read_by, relation, spec.counted_columns) as flat,
            recount(source_engine, read_by, flat.relation) as counted,
        ):
            related = checksums.compare(source_engine, flat, renew=action == "update")
            check_later_spellings(spec.target, known, counted.spellings)
            with source_engine.temporary(counted.counts()) as counts, ExitStack() as stack:
                with at_hand(source_engine, counts) as (near, held):
                    named = {batch: batches.fingerprint(near, spec, held, action)} if batch else {}
                    entry = [] if may_repeat else repeats.entry(near, spec, held, action)
                new = stack.enter_context(engine.borrow(source_engine, f"select * from {counts}"))
                counted_by = replace(spec, inputs=counted.spec.inputs)
                change = _commit(engine, name, counted_by, new, action, named, entry, related, told)
            counted.announce()
        return change

    change = source.visit(engine, work, spec.counted_columns)
    if action == "forget":  # Even if nothing changed, for a first try may have been killed here.
        erase(engine)
    return change


def _commit(
    engine: Engine,
    name: str,
    counted_by: Spec,
    new: str,
    action: str,
    named: dict[str, batches.Fingerprint],
    entry: list[batches.Fingerprint],
    related: checksums.Comparison,
    told: Mapping[str, Any],
) -> Change:
    rows, adding = store.counted_rows(engine, new), action == "update"
    with commits.final(engine.transaction()):
        old = _fetch(engine, name, action)
        if any(differences(old.spec, counted_by, (name, name))) or renaming(old.spec, counted_by):
            raise InputError(f"model {name!r} was replaced while the rows were read; try again")
        for batch, fingerprint in named.items():
            if batches.is_repeat(old, batch, fingerprint):
                note(f"model {name!r} has had the batch {batch!r} already")
                return Change.of(old, action, changed=False)
        if not rows:
            note(f"there are no rows to {'add' if adding else action}")
            return Change.of(old, action, changed=False)
        ledger = repeats.ledger(engine, old, old.counts(engine))
        if not named and repeats.repeats(ledger, entry):
            raise InputError(
                f"model {name!r} has {'counted' if adding else 'forgotten'} these "
                f"{plural(rows, 'row')} already; if they are meant twice, name them with --batch"
            )
        # A batch whose counts are known to have been added can always be taken out again.
        added = repeats.repeats(ledger, [{**each, "action": "update"} for each in entry])
        if related.changed and not (adding or added):
            raise InputError(
                f"cannot forget these rows: the related table {listing(related.changed)} has "
                "changed since they were counted, so their features may have too; point to it as "
                "it was with --related, or train again"
            )
        if adding:
            old = replace(old, spec=related.after_update(old.spec))
        incoming = Incoming(new, counted_by.histograms, sign=1 if adding else -1)
        with combine(engine, old, old.counts(engine), incoming) as combined:
            stored = combined.commit(
                engine,
                name,
                action,
                remarks={**told, "batch": next(iter(named), None)},
                batches={**old.storage.batches, **named},
                ledger=repeats.extended(ledger, entry),
            )
    return combined.announce(stored, action, rows)


def _fetch(engine: Engine, name: str, action: str) -> Stored:
    stored = store.fetch(engine, name, recount=False)
    require_additive(stored.spec.learner, action)
    if live := stored.storage.live:
        verb = "insert the rows into" if action == "update" else "delete the rows from"
        raise InputError(f"model {name!r} is live; {verb} {live['label']}, or freeze it first")
    return stored
