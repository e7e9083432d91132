"""The table nbsql_models, which has a row for each model."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from nbsql.core.errors import InputError, UsageError, did_you_mean
from nbsql.core.notices import purpose
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine, ObjectType
from nbsql.model.store.formats import FORMAT_VERSION, from_format_1, to_format_1, version_needed
from nbsql.relations import Column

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
    #: The revision before this one: its spec, table, live, batches, ledger and rounding.
    previous: Mapping[str, Any] | None = None
    #: Users' views of scores, by quoted name, each with what is needed to write it again.
    score_views: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: For counts that are a view: the `source` that they follow, its `label`, and their `select`.
    live: Mapping[str, str] | None = None
    #: The fingerprint of each named batch, or None once it has been purged.
    batches: Mapping[str, Mapping[str, Any] | None] = field(default_factory=dict)
    #: The fingerprints of rows that came or went, each with its `action`. None before any change.
    ledger: Sequence[Mapping[str, Any]] | None = None
    #: By feature and class key, how far forgetting may have put n × mean and m2 off.
    rounding: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)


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
    if not isinstance(name, str):
        raise UsageError(f"a model's name must be a string, not {type(name).__name__}")
    name = name.strip().lower()
    if not name or len(name.encode()) > _LONGEST_NAME or not name.isprintable():
        raise UsageError(f"a model's name takes 1 to {_LONGEST_NAME} bytes; choose another")
    if name.startswith("nbsql"):
        raise UsageError("names that start with nbsql are reserved; choose another for the model")
    return name


@purpose("Look the model up")
def entries(engine: Engine) -> list[tuple[Any, ...]]:
    """The rows of the registry, by name."""
    if not engine.has_table(REGISTRY):
        return []
    quoted = engine.dialect.identifier
    columns = ", ".join(f"models.{quoted(column.name)}" for column in _REGISTRY_COLUMNS)
    return sorted(engine.rows(f"select {columns} from {quoted(REGISTRY)} as models"))


@purpose("See whether the model has changed")
def stamp(engine: Engine, name: str) -> list[tuple[Any, ...]]:
    """A value that differs after any change to a model, and is quick to get."""
    registry, literal = engine.dialect.identifier(REGISTRY), engine.dialect.literal(name)
    return engine.poll(f"select revision, trained_at from {registry} where name = {literal}")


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


def refuse_to_replace(engine: Engine, name: str, *, replace: bool, option: str = "--model") -> None:
    if find(engine, name) and not replace:
        raise InputError(
            f"{engine.label} already has a model {name!r}; "
            f"replace it with --replace, or choose another name with {option}"
        )


def opened(entry: tuple[Any, ...]) -> Stored:
    name, version, revision, rows, trained_at, text = entry
    if version > FORMAT_VERSION:
        raise InputError(
            f"model {name!r} has format {version}, and this nbsql reads up to {FORMAT_VERSION}; "
            "upgrade nbsql"
        )
    stored = json.loads(text)
    from_format_1(stored)
    storage = Storage(**stored["storage"] | {"history": tuple(stored["storage"]["history"])})
    rows = storage.history[-1]["rows"] if rows is None else rows
    return Stored(name, revision, rows, moment(trained_at), Spec.from_json(stored), storage)


def moment(trained_at: object) -> datetime:
    """The registry's times are in UTC, and come from SQLite as text."""
    return datetime.fromisoformat(str(trained_at)).replace(tzinfo=UTC)


@purpose("Count the model's rows")
def counted_rows(engine: Engine, counts: str) -> int:
    [(rows,)] = engine.rows(f"select sum(tally) from {counts} as counts where kind = 'class'")
    return int(rows or 0)


@purpose("Record the model")
def register(engine: Engine, stored: Stored) -> None:
    storage = stored.storage
    version = version_needed(engine, stored.spec, storage.table, live=bool(storage.live))
    if previous := storage.previous:  # Whoever opens the model can roll it back.
        spec, live = Spec.from_json(previous["spec"]), bool(previous["live"])
        version = max(version, version_needed(engine, spec, previous["table"], live=live))
        storage = replace(storage, previous={**previous, "spec": spec.to_json()})
    document = stored.spec.to_json() | {"storage": asdict(storage)}
    if version == 1:
        to_format_1(document)
    at = stored.trained_at.replace(tzinfo=None)
    rows = None if storage.live else stored.rows  # A number would soon be wrong.
    row = (stored.name, version, stored.revision, rows, at, json.dumps(document))
    engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, stored.name, row)


def unregister(engine: Engine, name: str) -> None:
    engine.replace_row(engine.dialect.identifier(REGISTRY), _REGISTRY_COLUMNS, name, None)
