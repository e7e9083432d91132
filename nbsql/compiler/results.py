"""The columns that predict adds to a row, and their public names."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbsql.compiler.constants import Class


@dataclass(frozen=True)
class Extras:
    """What predict can add to its usual columns."""

    top: int = 0
    reasons: int = 0
    log_odds: bool = False

    @property
    def steps(self) -> list[str]:
        wanted = {"top": self.top, "odds": self.log_odds, "reasons": self.reasons}
        return [step for step, asked in wanted.items() if asked]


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
