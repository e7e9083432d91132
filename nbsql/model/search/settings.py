"""What the user asked of the search, checked before any row is counted."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from nbsql.core.errors import UsageError
from nbsql.core.keywords import with_defaults
from nbsql.core.options import ModelOptions
from nbsql.model.options import refuse_for_scorecard


class SearchSettings(NamedTuple):
    auto: bool
    scorecard: bool
    bins: int | Literal["auto"] | None
    parents: int | None
    #: The most that a scorecard may have.
    pairs: int
    seed: int
    #: The options that were given, which --auto and --scorecard leave as they are.
    fixed: frozenset[str]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "SearchSettings":
        asked = with_defaults(options, ModelOptions)
        auto, scorecard = bool(asked["auto"]), bool(asked["scorecard"])
        if auto and asked["alpha"] == 0:
            raise UsageError("--auto compares log losses, which --alpha 0 makes infinite; raise it")
        if scorecard:
            refuse_for_scorecard(options)
        elif "pairs" in options:
            raise UsageError("--pairs is for --scorecard; Naive Bayes has --parents")
        bins = None if asked["bins"] == "none" else asked["bins"]
        pairs = 0 if asked["parents"] == 0 else asked["pairs"]
        return cls(
            auto, scorecard, bins, asked["parents"], pairs, asked["seed"], frozenset(options)
        )

    @property
    def reads_rows(self) -> bool:
        return bool(self.auto or self.scorecard or self.bins or self.parents)
