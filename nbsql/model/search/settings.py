"""What the user asked of the search, checked before any row is counted."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from nbsql.core.errors import UsageError
from nbsql.model.options import whole

MOST_BINS = 256


class SearchSettings(NamedTuple):
    auto: bool
    bins: int | Literal["auto"] | None
    parents: int | None
    seed: int
    #: The options that were given, which --auto leaves as they are.
    fixed: frozenset[str]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "SearchSettings":
        given = {key: value for key, value in options.items() if value is not None}
        auto = bool(given.get("auto"))
        if auto and given.get("alpha") == 0:
            raise UsageError("--auto compares log losses, which --alpha 0 makes infinite; raise it")
        return cls(
            auto,
            _bins(given["bins"]) if "bins" in given else None,
            whole(0, "parents", given["parents"], 2) if "parents" in given else None,
            whole(0, "seed", given.get("seed", 0)),
            frozenset(given),
        )

    @property
    def reads_rows(self) -> bool:
        return bool(self.auto or self.bins or self.parents)


def _bins(given: object) -> int | Literal["auto"] | None:
    if not isinstance(given, str):
        return whole(2, "bins", given, MOST_BINS)
    if given.lower() not in ("auto", "none"):
        raise UsageError(f"--bins is auto, none or a number from 2 to {MOST_BINS}, not {given!r}")
    return "auto" if given.lower() == "auto" else None
