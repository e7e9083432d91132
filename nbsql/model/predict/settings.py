"""What the user asks of predict, besides the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nbsql.compiler.results import Extras
from nbsql.core.errors import UsageError
from nbsql.engines import Engine
from nbsql.model import options as given
from nbsql.model.destinations import Output
from nbsql.model.fit.counting import class_keys
from nbsql.model.predict.drift import Limits
from nbsql.model.store import Stored

#: How many reasons --reasons-for gives by itself.
_REASONS = 3


@dataclass(frozen=True)
class PredictSettings:
    keep: Sequence[str] | None
    prefix: str
    #: Its class for reasons is still as the user typed it.
    extras: Extras
    stamp: bool
    na: Sequence[str]
    limits: Limits
    #: Whether to look for shifts, and whether there will be a run report to give them in.
    drift: bool
    reported: bool
    out: Output | None
    into: str | None
    replace: bool
    append: bool
    key: Sequence[str]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "PredictSettings":
        out, into, keep = options.get("out"), options.get("into"), options.get("keep")
        replace, append = options.get("replace", False), options.get("append", False)
        if out is not None and into is not None:
            raise UsageError("scores go to one place; give --out or --into, not both")
        if append and (into is None or replace):
            raise UsageError("--append adds to a table; give it with --into, and without --replace")
        if "key" in options and not (append and given.names(options["key"])):
            raise UsageError("--key names the columns by which --append knows a row; give both")
        if "max_drift" in options and not options.get("drift", True):
            raise UsageError("--max-drift needs what --no-drift leaves out; give one of them")
        towards = given.label_text(options["reasons_for"]) if "reasons_for" in options else None
        reasons = options.get("reasons", 0 if towards is None else _REASONS)
        return cls(
            keep=None if keep is None else given.names(keep),
            prefix=options.get("prefix") or "",
            extras=Extras(options.get("top", 0), reasons, options.get("log_odds", False), towards),
            stamp=options.get("stamp", False),
            na=given.names(options.get("na")),
            limits=Limits(options.get("max_unseen"), options.get("max_drift")),
            drift=options.get("drift", True),
            reported="run_report" in options,
            out=None if out is None else Output(out, replace, options.get("verbatim", False)),
            into=into,
            replace=replace,
            append=append,
            key=given.names(options.get("key")),
        )

    def extras_for(self, engine: Engine, stored: Stored) -> Extras:
        if (label := self.extras.reasons_for) is None:
            return self.extras
        keys = class_keys(engine, stored.spec, stored.counts(engine), [label])
        return replace(self.extras, reasons_for=keys[label])
