"""Models in a database: the registry, each revision's counts, and the format's version.

A revision's counts are a table that never changes. The model's row in nbsql_models names that
table, so writing the row is what commits a revision, even where there are no transactions.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

from nbsql import score_views
from nbsql.dialects import Sql
from nbsql.engines import Engine, ObjectType
from nbsql.errors import InputError, UsageError, did_you_mean, listing
from nbsql.queries.constants import Constants, constants_select
from nbsql.queries.interface import public_macros, public_objects, public_views
from nbsql.relations import Column
from nbsql.spec import Spec

FORMAT_VERSION = 1

REGISTRY = "nbsql_models"
_REGISTRY_COLUMNS = (
    Column("name", "text"),
    Column("format_version", "integer"),
    Column("revision", "integer"),
    Column("rows", "integer"),
    Column("trained_at", "date"),
    Column("spec", "text"),
)
#: The columns of a revision's counts.
COUNTS_COLUMNS = (
    *(Column(name, "text") for name in ("kind", "feature", "parent_1", "parent_2")),
    *(Column(name, "text") for name in ("value_key", "value", "class_key")),
    Column("tally", "integer"),
    *(Column(name, "float") for name in ("n", "mean", "m2")),
)
#: PostgreSQL cuts names at 63 bytes, and a model's objects add their endings to its name.
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Storage:
    """Where a model is, and how it came to be."""

    #: The table or view that holds this revision's counts.
    table: str
    #: The views and macros that nbsql made for the model, and so may replace and drop.
    objects: Mapping[str, ObjectType] = field(default_factory=dict)
    #: One entry for each revision, oldest first.
    history: tuple[Mapping[str, Any], ...] = ()
    #: The revision before this one: its spec, and the fields that `_OF_COUNTS` names.
    previous: Mapping[str, Any] | None = None
    #: Users' views of scores, by quoted name, each with what is needed to write it again.
    score_views: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: For counts that are a view: the `source` that they follow, its `label`, and their `select`.
    live: Mapping[str, str] | None = None
    #: The fingerprint of each named batch, or None once it has been purged.
    batches: Mapping[str, Mapping[str, Any] | None] = field(default_factory=dict)
    #: By feature and class key, how far forgetting may have put n × mean and m2 off.
    rounding: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)


#: The fields of `Storage` that belong to one revision's counts, and so return with them.
_OF_COUNTS = ("table", "live", "batches", "rounding")


@dataclass(frozen=True)
class Stored:
    name: str
    revision: int
    rows: int
    trained_at: datetime
    spec: Spec
    storage: Storage

    def counts(self, engine: Engine) -> Sql:
        return engine.dialect.identifier(self.storage.table)

    @property
    def owned(self) -> dict[str, ObjectType]:
        """Every object that is the model's, those that read others first."""
        storage = self.storage
        owned = dict(reversed(list(storage.objects.items())))
        owned[storage.table] = "view" if storage.live else "table"
        # An earlier view is kept as text alone, so that it holds on to nobody's table.
        if storage.previous and not storage.previous["live"]:
            owned[storage.previous["table"]] = "table"
        return owned


def checked_name(name: str) -> str:
    """Names are kept in lower case, which is how every engine reads them unquoted."""
    name = name.strip().lower()
    if not name or len(name.encode()) > _LONGEST_NAME or not name.isprintable():
        raise UsageError(f"a model's name takes 1 to {_LONGEST_NAME} bytes; choose another")
    if name.startswith("nbsql"):
        raise UsageError("names that start with nbsql are reserved; choose another for the model")
    return name


def entries(engine: Engine) -> list[tuple[Any, ...]]:
    """The rows of the registry, by name."""
    if not engine.has_table(REGISTRY):
        return []
    quoted = engine.dialect.identifier
    columns = ", ".join(f"models.{quoted(column.name)}" for column in _REGISTRY_COLUMNS)
    return sorted(engine.rows(f"select {columns} from {quoted(REGISTRY)} as models"))


def stamp(engine: Engine, name: str) -> list[tuple[Any, ...]]:
    """A value that differs after any change to a model, and is quick to get."""
    registry, literal = engine.dialect.identifier(REGISTRY), engine.dialect.literal(name)
    return engine.rows(f"select revision, trained_at from {registry} where name = {literal}")


def find(engine: Engine, name: str) -> Stored | None:
    return next((opened(entry) for entry in entries(engine) if entry[0] == name), None)


def fetch(engine: Engine, name: str, *, recount: bool = True) -> Stored:
    """Without `recount`, a live model's rows are as last seen, and its table need not exist."""
    if stored := find(engine, name):
        if recount and stored.storage.live:
            return replace(stored, rows=counted_rows(engine, stored.counts(engine)))
        return stored
    hint = did_you_mean(name, (entry[0] for entry in entries(engine))) or "; train one first"
    raise InputError(f"{engine.label} has no model {name!r}{hint}")


def refuse_to_replace(engine: Engine, name: str, *, replace: bool) -> None:
    if find(engine, name) and not replace:
        raise InputError(
            f"{engine.label} already has a model {name!r}; "
            "replace it with --replace, or choose another name with --model"
        )


def opened(entry: tuple[Any, ...]) -> Stored:
    name, version, revision, rows, trained_at, text = entry
    if version > FORMAT_VERSION:
        raise InputError(
            f"model {name!r} has format {version}, and this nbsql reads up to {FORMAT_VERSION}; "
            "upgrade nbsql"
        )
    stored = json.loads(text)
    storage = Storage(**stored["storage"] | {"history": tuple(stored["storage"]["history"])})
    rows = storage.history[-1]["rows"] if rows is None else rows
    return Stored(name, revision, rows, moment(trained_at), Spec.from_json(stored), storage)


def moment(trained_at: object) -> datetime:
    """The registry's times are in UTC, and come from SQLite as text."""
    return datetime.fromisoformat(str(trained_at)).replace(tzinfo=UTC)


def constants(engine: Engine, spec: Spec, counts: str) -> Constants:
    with engine.nearby(counts) as (near, held):
        return Constants.from_rows(near.rows(constants_select(near.dialect, spec, held)))


def commit(
    engine: Engine,
    name: str,
    spec: Spec,
    counts: str,
    action: str,
    remarks: Mapping[str, Any] | None = None,
    **about_counts: Any,
) -> Stored:
    """Make the counts that a SELECT gives, with this spec, the model's next revision.

    `remarks` go into its history, and `about_counts` are fields of `Storage`.
    """
    with engine.transaction():
        old, taken = find(engine, name), _taken(engine)
        objects = public_objects(engine.dialect, name)
        if foreign := sorted(taken & set(objects) - set(old.owned if old else ())):
            raise InputError(
                f"{engine.label} has {listing(foreign)}, which nbsql did not make; "
                "choose another name with --model"
            )
        table = _free_name(name, old, taken)
        storage = Storage(table, objects, previous=_kept(old) if old else None, **about_counts)
        create = engine.replace_view if storage.live else engine.create_table
        create(engine.dialect.identifier(table), _uniform(engine, counts))
        return _publish(engine, name, old, spec, storage, {"action": action, **(remarks or {})})


def revise(engine: Engine, old: Stored, spec: Spec, action: str) -> Stored:
    """Make the next revision from the same counts. Fetch `old` in the same transaction."""
    storage = replace(old.storage, previous=_kept(old))
    return _publish(engine, old.name, old, spec, storage, {"action": action})


def restore(engine: Engine, old: Stored) -> Stored:
    """Make the next revision what the one before `old` was. Nothing is kept of `old`."""
    previous = old.storage.previous
    if not previous:
        raise InputError(
            f"model {old.name!r} has no earlier revision to go back to; "
            "only the last change can be undone, once, and not after a purge"
        )
    spec, about = Spec.from_json(previous["spec"]), {key: previous[key] for key in _OF_COUNTS}
    storage = replace(old.storage, previous=None, **about)
    if storage.live and storage.table != old.storage.table:
        table = _free_name(old.name, old, _taken(engine))
        select = _uniform(engine, storage.live["select"])
        engine.replace_view(engine.dialect.identifier(table), select)
        storage = replace(storage, table=table)
    return _publish(engine, old.name, old, spec, storage, {"action": "rollback"})


def strip(engine: Engine, old: Stored, **about_counts: Any) -> Stored:
    """Make the next revision the same model, with no earlier one kept."""
    storage = replace(old.storage, previous=None, **about_counts)
    return _publish(engine, old.name, old, old.spec, storage, {"action": "purge"})


def counted_rows(engine: Engine, counts: str) -> int:
    [(rows,)] = engine.rows(f"select sum(tally) from {counts} as counts where kind = 'class'")
    return int(rows or 0)


def _publish(
    engine: Engine,
    name: str,
    old: Stored | None,
    spec: Spec,
    storage: Storage,
    remarks: Mapping[str, Any],
) -> Stored:
    """Point the registry, the views and the macros at counts that are there already."""
    dialect, live = engine.dialect, bool(storage.live)
    counts = dialect.identifier(storage.table)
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
    for view, select in public_views(dialect, name, spec, counts, live=live).items():
        engine.replace_view(dialect.identifier(view), select)
    if dialect.has("macro"):
        known = constants(engine, spec, counts)
        for statement in public_macros(dialect, name, spec, counts, known, live=live):
            engine.execute(statement)
    score_views.refresh(engine, spec, counts, storage.score_views)
    if old:
        _drop(engine, {key: kind for key, kind in old.owned.items() if key not in new.owned})
    return new


def _uniform(engine: Engine, counts: str) -> str:
    """With one collation: PostgreSQL cannot change that of a view that users have built on."""
    columns = (
        f"{engine.dialect.say('binary', each.name)} as {each.name}"
        if each.family == "text"
        else each.name
        for each in COUNTS_COLUMNS
    )
    return f"select {', '.join(columns)} from (\n{counts}\n) as counts"


def _kept(old: Stored) -> dict[str, Any]:
    return {"spec": old.spec.to_json()} | {key: getattr(old.storage, key) for key in _OF_COUNTS}


def _taken(engine: Engine) -> set[str]:
    return {name.lower() for name in engine.objects()}


def _free_name(name: str, old: Stored | None, taken: set[str]) -> str:
    """For the next revision's counts. Users' tables may have taken the obvious one."""
    names = (f"{name}_counts_{number}" for number in count(old.revision + 1 if old else 1))
    return next(table for table in names if table not in taken)


def drop(engine: Engine, name: str) -> None:
    with engine.transaction():
        stored = fetch(engine, name, recount=False)
        score_views.drop(engine, stored.storage.score_views)
        _drop(engine, stored.owned)
        engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, name, None)


def register(engine: Engine, stored: Stored) -> None:
    text = json.dumps(stored.spec.to_json() | {"storage": asdict(stored.storage)})
    at = stored.trained_at.replace(tzinfo=None)
    rows = None if stored.storage.live else stored.rows  # A number would soon be wrong.
    row = (stored.name, FORMAT_VERSION, stored.revision, rows, at, text)
    engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, stored.name, row)


def _drop(engine: Engine, objects: Mapping[str, ObjectType]) -> None:
    for name, object_type in objects.items():
        engine.drop(engine.dialect.identifier(name), object_type)
