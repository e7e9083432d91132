"""What the user asked of the search, checked before any row is counted."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from nbsql.core.errors import UsageError
from nbsql.core.keywords import with_defaults
from nbsql.core.options import ModelOptions


class SearchSettings(NamedTuple):
    auto: bool
    bins: int | Literal["auto"] | None
    parents: int | None
    seed: int
    #: The options that were given, which --auto leaves as they are.
    fixed: frozenset[str]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "SearchSettings":
        asked = with_defaults(options, ModelOptions)
        auto = bool(asked["auto"])
        if auto and asked["alpha"] == 0:
            raise UsageError("--auto compares log losses, which --alpha 0 makes infinite; raise it")
        bins = None if asked["bins"] == "none" else asked["bins"]
        return cls(auto, bins, asked["parents"], asked["seed"], frozenset(options))

    @property
    def reads_rows(self) -> bool:
        return bool(self.auto or self.bins or self.parents)
