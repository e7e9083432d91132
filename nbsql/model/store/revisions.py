"""Making a model's next revision, with its views and macros, and dropping a model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from nbsql.compiler.interface import public_macros, public_objects, public_views, with_costs
from nbsql.compiler.row_functions import Function, row_functions
from nbsql.core import commits
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import purpose
from nbsql.core.spec import Spec
from nbsql.engines import Engine, ObjectType
from nbsql.model.counts import classes_of, constants_of
from nbsql.model.derive.tables import pointed, table_of
from nbsql.model.store import score_views
from nbsql.model.store.registry import (
    COUNTS_COLUMNS,
    Storage,
    Stored,
    counted_rows,
    fetch,
    find,
    register,
    unregister,
)

#: The fields of `Storage` that belong to one revision's counts, and so return with them.
_OF_COUNTS = ("table", "live", "batches", "ledger", "rounding")
_NAMING_CLASSES = ("positive", "priors", "costs")


@purpose("Store the counts")
def commit(
    engine: Engine,
    name: str,
    spec: Spec,
    counts: str,
    action: str,
    remarks: Mapping[str, Any] | None = None,
    *,
    undoable: bool = True,
    **about_counts: Any,
) -> Stored:
    """Make the counts that a SELECT gives, with this spec, the model's next revision.

    `remarks` go into its history, and `about_counts` are fields of `Storage`.
    """
    with engine.transaction():
        old, taken = find(engine, name), _taken(engine)
        objects = _objects(engine, name, spec, old, taken)
        table = _free_name(name, old, taken)
        previous = _kept(old) if old and undoable else None
        storage = Storage(table, objects, previous=previous, **about_counts)
        quoted = engine.dialect.identifier(table)
        create = engine.replace_view if storage.live else engine.create_table
        create(quoted, uniform(engine, counts))
        try:
            views = _score_views(engine, old, spec, storage)
        except InputError:
            engine.drop(quoted, "view" if storage.live else "table")  # There may be no rollback.
            raise
        remarks = {"action": action, **(remarks or {})}
        old = old if undoable else old and _without_labels(old)
        return _publish(engine, name, old, spec, storage, remarks, views)


def revise(
    engine: Engine, old: Stored, spec: Spec, action: str, remarks: Mapping[str, Any] | None = None
) -> Stored:
    """Make the next revision from the same counts. Fetch `old` in the same transaction."""
    storage = replace(old.storage, previous=_kept(old))
    return _publish(engine, old.name, old, spec, storage, {"action": action, **(remarks or {})})


def restore(engine: Engine, old: Stored) -> Stored:
    """Make the next revision what the one before `old` was. Nothing is kept of `old`."""
    previous = old.storage.previous
    if not previous:
        raise InputError(
            f"model {old.name!r} has no earlier revision to go back to; "
            "only the last change can be undone, once, and not after forget or purge; "
            "to bring forgotten rows back, use update"
        )
    spec, about = (
        Spec.from_json(previous["spec"]),
        {key: previous[key] for key in _OF_COUNTS if key in previous},
    )
    storage = Storage(**about, objects=_objects(engine, old.name, spec, old, _taken(engine)))
    if storage.live and storage.table != old.storage.table:
        table = _free_name(old.name, old, _taken(engine))
        select = uniform(engine, storage.live["select"])
        engine.replace_view(engine.dialect.identifier(table), select)
        storage = replace(storage, table=table)
    return _publish(engine, old.name, old, spec, storage, {"action": "rollback"})


def strip(engine: Engine, old: Stored, **about_counts: Any) -> Stored:
    """Make the next revision the same model, with no earlier one kept."""
    storage = replace(old.storage, previous=None, **about_counts)
    return _publish(engine, old.name, old, old.spec, storage, {"action": "purge"})


@purpose("Drop the model")
def drop(engine: Engine, name: str) -> None:
    with commits.final(engine.transaction()):
        stored = fetch(engine, name, recount=False)
        score_views.drop(engine, stored.storage.score_views)
        _drop(engine, stored.owned)
        unregister(engine, name)


@purpose("Publish the revision")
def _publish(
    engine: Engine,
    name: str,
    old: Stored | None,
    spec: Spec,
    storage: Storage,
    remarks: Mapping[str, Any],
    views: Sequence[score_views.Rewrite] | None = None,
) -> Stored:
    """Point the registry, the views and the macros at counts that are there already."""
    views = _score_views(engine, old, spec, storage) if views is None else views
    counts = engine.dialect.identifier(storage.table)
    if old and old.storage.table != storage.table:
        engine.inherit_access(counts, old.counts(engine))
    revision, rows = old.revision + 1 if old else 1, counted_rows(engine, counts)
    now = datetime.now(UTC)
    change = {
        "revision": revision,
        "at": now.isoformat(timespec="seconds"),
        "rows": rows,
        **remarks,
    }
    before = old.storage if old else storage
    storage = replace(storage, history=(*before.history, change), score_views=before.score_views)
    new = Stored(name, revision, rows, now, spec, storage)

    register(engine, new)
    if storage.objects:
        _write_interface(engine, new, old)
    score_views.refresh(engine, views)
    if old:
        _drop(engine, {key: kind for key, kind in old.owned.items() if key not in new.owned})
    return new


def _objects(
    engine: Engine, name: str, spec: Spec, old: Stored | None, taken: set[str]
) -> dict[str, ObjectType]:
    # Views and macros are half of a small training's time, and are for other clients.
    objects: dict[str, ObjectType] = {}
    objects |= {} if engine.private else public_objects(engine.dialect, name, spec)
    tables = {each for each, object_type in objects.items() if object_type != "function"}
    if foreign := sorted(taken & tables - set(old.owned if old else ())):
        raise _foreign(engine, foreign)
    return objects


def _score_views(
    engine: Engine, old: Stored | None, spec: Spec, storage: Storage
) -> list[score_views.Rewrite]:
    views = old.storage.score_views if old else {}
    return score_views.rewrites(engine, spec, engine.dialect.identifier(storage.table), views)


def _write_interface(engine: Engine, new: Stored, old: Stored | None) -> None:
    dialect, name, spec = engine.dialect, new.name, new.spec
    counts, live = new.counts(engine), bool(new.storage.live)
    owned = old.owned if old else {}
    for view, select in public_views(dialect, name, spec, counts, live=live).items():
        with purpose(f"Define the view {view}"):
            engine.replace_view(dialect.identifier(view), select)
    if dialect.supports("macro"):
        known = (classes_of if live else constants_of)(engine, spec, counts)
        for macro, body in public_macros(dialect, name, spec, counts, known, live=live).items():
            with purpose(f"Define the macro {macro}"), _unless_foreign(engine, macro):
                if macro in owned:
                    engine.drop(dialect.identifier(macro), "macro")
                engine.execute(dialect.render("macro", dialect.identifier(macro), body))
    if "function" in new.storage.objects.values():
        for function, (columns, select) in _row_functions(engine, new).items():
            with purpose(f"Define the function {function}"), _unless_foreign(engine, function):
                quoted = dialect.identifier(function)
                engine.replace_function(quoted, columns, select, counts, ours=function in owned)


def _row_functions(engine: Engine, new: Stored) -> dict[str, Function]:
    """Their text is read in a caller's search path, so the counts are named in full."""
    dialect, spec = engine.dialect, new.spec
    [(schema,)] = engine.rows("select current_schema()")
    names = {link.name: table_of(told) for link, told in pointed(spec, ())}
    related = {key: engine.quote_table(name) for key, name in names.items()}
    classes = classes_of(engine, spec, new.counts(engine))
    if new.storage.live:
        classes = with_costs(classes, spec)
    counts = dialect.identifier(schema, f"{new.name}_counts")
    return row_functions(dialect, new.name, spec, counts, classes, related)


@contextmanager
def _unless_foreign(engine: Engine, name: str) -> Iterator[None]:
    """A user's macro shows by the failure, since listing macros takes longer than making them."""
    try:
        yield
    except InputError as error:
        if "already exists" in str(error):
            raise _foreign(engine, [name]) from error
        raise


def _foreign(engine: Engine, names: Sequence[str]) -> InputError:
    return InputError(
        f"{engine.label} has {listing(names)}, which nbsql did not make; "
        "choose another name with --model"
    )


def _without_labels(old: Stored) -> Stored:
    """Its history without the options that name classes, since one may just have been forgotten."""
    history = tuple(
        {**each, "options": {k: v for k, v in each["options"].items() if k not in _NAMING_CLASSES}}
        if "options" in each
        else each
        for each in old.storage.history
    )
    return replace(old, storage=replace(old.storage, history=history))


def _kept(old: Stored) -> dict[str, Any]:
    return {"spec": old.spec.to_json()} | {key: getattr(old.storage, key) for key in _OF_COUNTS}


def _taken(engine: Engine) -> set[str]:
    return {name.lower() for name in engine.objects()}


def _free_name(name: str, old: Stored | None, taken: set[str]) -> str:
    """For the next revision's counts. Users' tables may have taken the obvious one."""
    names = (f"{name}_counts_{number}" for number in count(old.revision + 1 if old else 1))
    return next(table for table in names if table not in taken)


def uniform(engine: Engine, counts: str) -> str:
    """With one collation, or none: PostgreSQL cannot change that of a view that has dependants."""
    plain = "uncollated" if engine.dialect.supports("uncollated") else "binary"
    columns = (
        f"{engine.dialect.render(plain, each.name)} as {each.name}"
        if each.family == "text"
        else each.name
        for each in COUNTS_COLUMNS
    )
    return f"select {', '.join(columns)} from (\n{counts}\n) as counts"


@purpose("Drop what the model no longer has")
def _drop(engine: Engine, objects: Mapping[str, ObjectType]) -> None:
    for name, object_type in objects.items():
        engine.drop(engine.dialect.identifier(name), object_type)
