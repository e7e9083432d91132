"""A stored model, described."""

from dataclasses import asdict, dataclass
from typing import Any

from nbsql.engines import Engine
from nbsql.queries.model import model_query
from nbsql.store import Stored


@dataclass(frozen=True)
class ClassSummary:
    label: str
    #: Its rows, each counted by its weight.
    n: float
    prior: float


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    #: category, number, text, counts or ignored.
    role: str
    reason: str
    #: A category's levels, a number's bins or a text's terms.
    levels: int | None = None
    missing: int | None = None


@dataclass(frozen=True)
class Summary:
    name: str
    revision: int
    trained_at: str
    rows: int
    target: str
    classes: tuple[ClassSummary, ...]
    columns: tuple[ColumnSummary, ...]
    settings: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def summarise(engine: Engine, stored: Stored) -> Summary:
    spec = stored.spec
    query = model_query(engine.dialect, spec, stored.counts(engine))
    priors = f"select class, n, probability from ({query.select('classes/priors')}) as priors"
    classes = tuple(ClassSummary(*row) for row in engine.rows(f"{priors} order by class_number"))
    seen = {name: rest for name, *rest in engine.rows(query.select("model/features"))}
    # The first feature to read a column is the plainest one.
    readers = {name: feature for feature in reversed(spec.features) for name in feature.columns}
    columns = []
    for column in spec.inputs:
        levels, present = seen.get(readers[column.name].name, (0, 0))
        levels = None if column.role == "counts" else levels or None
        missing = stored.rows - int(present)
        columns.append(ColumnSummary(column.name, column.role, column.reason, levels, missing))
    columns += [ColumnSummary(name, "ignored", reason) for name, reason in spec.ignored.items()]
    return Summary(
        stored.name,
        stored.revision,
        stored.trained_at.isoformat(),
        stored.rows,
        spec.target,
        classes,
        tuple(columns),
        asdict(spec.smoothing) | asdict(spec.reading) | asdict(spec.rule),
    )
