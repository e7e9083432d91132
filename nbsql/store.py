"""Models in a database: the registry, each revision's counts, and the format's version.

A revision's counts are a table that never changes. The model's row in nbsql_models names that
table, so writing the row is what commits a revision, even where there are no transactions.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from typing import Any

from nbsql import score_views
from nbsql.dialects import Sql
from nbsql.engines import Engine, ObjectType
from nbsql.errors import InputError, UsageError, did_you_mean, listing
from nbsql.queries.constants import Constants, constants_select
from nbsql.queries.interface import public_macros, public_views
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
    #: The revision before this one, as its table, rows and spec.
    previous: Mapping[str, Any] | None = None
    #: Users' views of scores, by quoted name, each with what is needed to write it again.
    score_views: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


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
        tables = [self.storage.table, (self.storage.previous or {}).get("table")]
        owned = dict(reversed(list(self.storage.objects.items())))
        return owned | {table: "table" for table in tables if table and table not in owned}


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
    if REGISTRY not in {name.lower() for name in engine.objects()}:
        return []
    quoted = engine.dialect.identifier
    columns = ", ".join(f"models.{quoted(column.name)}" for column in _REGISTRY_COLUMNS)
    return sorted(engine.rows(f"select {columns} from {quoted(REGISTRY)} as models"))


def find(engine: Engine, name: str) -> Stored | None:
    return next((opened(entry) for entry in entries(engine) if entry[0] == name), None)


def fetch(engine: Engine, name: str) -> Stored:
    if stored := find(engine, name):
        return stored
    hint = did_you_mean(name, (entry[0] for entry in entries(engine))) or "; train one first"
    raise InputError(f"{engine.label} has no model {name!r}{hint}")


def opened(entry: tuple[Any, ...]) -> Stored:
    name, version, revision, rows, trained_at, text = entry
    if version > FORMAT_VERSION:
        raise InputError(
            f"model {name!r} has format {version}, and this nbsql reads up to {FORMAT_VERSION}; "
            "upgrade nbsql"
        )
    stored = json.loads(text)
    storage = Storage(**stored["storage"] | {"history": tuple(stored["storage"]["history"])})
    return Stored(name, revision, rows, moment(trained_at), Spec.from_json(stored), storage)


def moment(trained_at: object) -> datetime:
    """The registry's times are in UTC, and come from SQLite as text."""
    return datetime.fromisoformat(str(trained_at)).replace(tzinfo=UTC)


def constants(engine: Engine, spec: Spec, counts: str) -> Constants:
    return Constants.from_rows(engine.rows(constants_select(engine.dialect, spec, counts)))


def commit(engine: Engine, name: str, spec: Spec, counts: str, action: str) -> Stored:
    """Make the counts that a SELECT gives, with this spec, the model's next revision."""
    with engine.transaction():
        old, taken = find(engine, name), {name.lower() for name in engine.objects()}
        revision = old.revision + 1 if old else 1
        table = next(t for n in count(revision) if (t := f"{name}_counts_{n}") not in taken)
        quoted = engine.dialect.identifier(table)
        views = public_views(engine.dialect, name, spec, quoted)
        macros = [f"{name}_predict", f"{name}_explain"] if engine.dialect.has("macro") else []
        if foreign := sorted(taken & {*views, *macros} - set(old.owned if old else ())):
            raise InputError(
                f"{engine.label} has {listing(foreign)}, which nbsql did not make; "
                "choose another name with --model"
            )
        engine.create_table(quoted, counts)
        [(rows,)] = engine.rows(f"select sum(tally) from {quoted} where kind = 'class'")

        now = datetime.now(UTC).replace(microsecond=0)
        change = {"revision": revision, "at": now.isoformat(), "action": action, "rows": int(rows)}
        objects: dict[str, ObjectType] = dict.fromkeys(views, "view")
        objects |= dict.fromkeys(macros, "macro")
        storage = Storage(table, objects, (change,))
        if old:
            previous = {"table": old.storage.table, "rows": old.rows, "spec": old.spec.to_json()}
            history = (*old.storage.history, change)
            storage = Storage(table, objects, history, previous, old.storage.score_views)
        new = Stored(name, revision, int(rows), now, spec, storage)

        register(engine, new)
        for view, select in views.items():
            engine.replace_view(engine.dialect.identifier(view), select)
        if macros:
            known = constants(engine, spec, quoted)
            for statement in public_macros(engine.dialect, name, spec, quoted, known):
                engine.execute(statement)
        score_views.refresh(engine, spec, quoted, storage.score_views)
        if old:
            _drop(engine, {key: kind for key, kind in old.owned.items() if key not in new.owned})
        return new


def drop(engine: Engine, name: str) -> None:
    with engine.transaction():
        stored = fetch(engine, name)
        score_views.drop(engine, stored.storage.score_views)
        _drop(engine, stored.owned)
        engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, name, None)


def register(engine: Engine, stored: Stored) -> None:
    text = json.dumps(stored.spec.to_json() | {"storage": asdict(stored.storage)})
    at = stored.trained_at.replace(tzinfo=None)
    row = (stored.name, FORMAT_VERSION, stored.revision, stored.rows, at, text)
    engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, stored.name, row)


def _drop(engine: Engine, objects: Mapping[str, ObjectType]) -> None:
    for name, object_type in objects.items():
        engine.drop(engine.dialect.identifier(name), object_type)
