"""What a change did."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from nbsql.model.store import Stored


@dataclass(frozen=True)
class Change:
    model: str
    action: str
    #: The model's revision and rows, now.
    revision: int
    rows: int
    #: False if there was nothing to do, so that the revision is the same.
    changed: bool = True
    #: The rows that update or merge added, or that forget took out.
    counted: int = 0
    #: The classes that came or went with those rows, and how many levels or words of each feature.
    classes: tuple[str, ...] = ()
    levels: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: Stored, action: str, **more: Any) -> "Change":
        return cls(stored.name, action, stored.revision, stored.rows, **more)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
