"""The columns that predict adds to a row, and their public names."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

from nbsql.compiler.constants import Class
from nbsql.dialects import Dialect, Sql


@dataclass(frozen=True)
class Extras:
    """What predict can add to its usual columns."""

    top: int = 0
    reasons: int = 0
    log_odds: bool = False
    #: The key of the class that reasons are for, if not the predicted one.
    reasons_for: str | None = None

    def to_json(self) -> dict[str, object]:
        """An older nbsql takes no field that it does not know."""
        return {key: value for key, value in asdict(self).items() if value is not None}

    @property
    def steps(self) -> list[str]:
        wanted = {"top": self.top, "odds": self.log_odds, "reasons": self.reasons}
        return [step for step, asked in wanted.items() if asked]


class Stamp(NamedTuple):
    """What made a score, and when, under the names of its columns."""

    model: str
    revision: int
    #: In UTC.
    scored_at: datetime

    def columns(self, dialect: Dialect, prefix: str) -> dict[str, Sql]:
        return {
            f"{prefix}model": dialect.cast(dialect.literal(self.model), "text"),
            f"{prefix}revision": dialect.cast(dialect.literal(self.revision), "integer"),
            f"{prefix}scored_at": dialect.render(
                "timestamp", dialect.literal(f"{self.scored_at:%Y-%m-%d %H:%M:%S}")
            ),
        }


def result_columns(
    classes: Sequence[Class], extras: Extras, prefix: str
) -> dict[str, tuple[str, bool]]:
    """For each public name, the scored column and whether it holds a label."""
    found = {"prediction": ("nbsql_prediction", True)}
    found["probability"] = ("nbsql_probability", False)
    if extras.log_odds:
        found["log_odds"] = ("nbsql_log_odds", False)
    for index in range(1, min(extras.top, len(classes)) + 1):
        found[f"top_{index}"] = (f"nbsql_top_{index}", True)
        found[f"top_{index}_probability"] = (f"nbsql_top_p_{index}", False)
    spellings: set[str] = set()
    for each in () if extras.top else classes:
        # Labels may hold a NUL, or differ in letter case alone. Columns' names can do neither.
        label = each.label.replace("\0", "\ufffd")
        name = f"p_{label}" + (f"_{each.number}" * (label.lower() in spellings))
        spellings.add(label.lower())
        found[name] = (each.alias("p"), False)
    for index in range(1, extras.reasons + 1):
        found[f"reason_{index}"] = (f"nbsql_reason_{index}", False)
        found[f"reason_{index}_strength"] = (f"nbsql_strength_{index}", False)
    return {prefix + name: column for name, column in found.items()}
