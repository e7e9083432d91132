"""history, rollback, purge, drop and freeze: the changes that bring no rows."""

from typing import Any

from nbsql.core import commits
from nbsql.core.errors import Error, InputError, listing
from nbsql.core.notices import purpose, warn
from nbsql.engines import Engine
from nbsql.model import live, store
from nbsql.model.fit import classes
from nbsql.update.results import Change
from nbsql.update.rounding import coarse


def history(engine: Engine, name: str) -> list[dict[str, Any]]:
    keys = ("revision", "at", "action", "rows", "batch", "source", "options")
    entries = store.fetch(engine, name, recount=False).storage.history
    return [{key: entry.get(key) for key in keys} for entry in entries]


@purpose("Go back to the earlier revision")
def rollback(engine: Engine, name: str) -> Change:
    with commits.final(engine.transaction()):
        old = store.fetch(engine, name, recount=False)
        return Change.of(store.restore(engine, old), "rollback")


@purpose("Purge the earlier revision")
def purge(engine: Engine, name: str) -> Change:
    with commits.final(engine.transaction()):
        old = store.fetch(engine, name, recount=False)
        # Batches keep their names, or else sending one again would count it twice.
        names = dict.fromkeys(old.storage.batches)
        stored = store.strip(engine, old, batches=names, rounding=coarse(old.storage.rounding))
    erase(engine)
    if cut := [column.name for column in stored.spec.inputs if column.cuts]:
        warn(f"the cut points of {listing(cut)} stay as trained, forgotten rows included")
    return Change.of(stored, "purge")


def drop(engine: Engine, name: str) -> None:
    store.drop(engine, name)
    erase(engine)


@purpose("Erase what was dropped")
def erase(engine: Engine) -> None:
    """Overwrite what a change has left of old counts. It is committed, so this cannot fail it."""
    try:
        engine.erase_free_space()
    except Error as error:
        warn(f"old counts may remain in the file's free space ({error}); purge again later")


@purpose("Freeze the counts")
def freeze(engine: Engine, name: str) -> Change:
    with commits.final(engine.transaction()):
        old = store.fetch(engine, name, recount=False)
        if not old.storage.live:
            raise InputError(f"model {name!r} is not live, so its counts are stored already")
        with live.snapshot(engine, old) as counted:
            spec, warnings = classes.narrowed(old.spec, counted.labels)
            stored = store.commit(engine, name, spec, counted.counts(), "freeze")
    counted.announce()
    for message in warnings:
        warn(message)
    return Change.of(stored, "freeze")
