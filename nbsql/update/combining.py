"""Add counts to a model's, or take them out: what update, forget and merge have in common."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from nbsql.compiler.model import model_query
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import note, plural, warn
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model import store
from nbsql.model.fit import classes, precision
from nbsql.model.fit.counting import check_classes, class_labels
from nbsql.model.store import Stored
from nbsql.update import rounding
from nbsql.update.results import Change

_EXAMPLES = 3
_SHORTFALLS = {
    "count": "they have {what} in class {label!r} more often than the model has",
    "weight": "they give {what} in class {label!r} more weight than the model has",
    "values": "class {label!r} would be left with more values of {what} than rows",
}


@dataclass(frozen=True)
class Incoming:
    #: What follows FROM for counts in the stored columns.
    counts: str
    #: The precision of each of their histograms.
    precisions: Mapping[str, int]
    #: 1 adds them, and -1 takes them out.
    sign: int = 1
    #: The model's name for each column or feature that these counts spell otherwise.
    renamed: Mapping[str, str] = field(default_factory=dict)
    errors: rounding.Errors = field(default_factory=dict)


@dataclass
class Combined:
    """A model and incoming counts, added up and checked, but not yet stored."""

    sign: int
    spec: Spec
    select: Sql
    errors: rounding.Errors
    warnings: list[str]
    #: The labels of the classes that come or go, by key.
    classes: dict[str, str]
    #: For each feature with levels that come or go: how many, and the first few.
    levels: dict[str, tuple[int, list[str]]]

    def commit(self, engine: Engine, name: str, action: str, **more: Any) -> Stored:
        """Rows that are taken out are gone: the revision that had them is not kept."""
        undoable = self.sign > 0
        more["rounding"] = self.errors if undoable else rounding.coarse(self.errors)
        return store.commit(engine, name, self.spec, self.select, action, undoable=undoable, **more)

    def announce(self, stored: Stored, action: str, counted: int) -> Change:
        """Call it after the transaction, so that a warning made an error undoes nothing."""
        how = "new in" if self.sign > 0 else "gone from"
        if labels := tuple(self.classes.values()):
            note(f"{how} {self.spec.target!r}, {plural(len(labels), 'class')}: {listing(labels)}")
        worded = {column.name for column in self.spec.inputs if column.role == "text"}
        for feature, (many, examples) in self.levels.items():
            what = plural(many, "word" if feature in worded else "level")
            note(f"{how} {feature!r}, {what}: {listing(examples)}{', ...' * (many > _EXAMPLES)}")
        for message in self.warnings:
            warn(message)
        levels = {feature: many for feature, (many, _) in self.levels.items()}
        return Change.of(stored, action, counted=counted, classes=labels, levels=levels)


@contextmanager
def combine(engine: Engine, base: Stored, counts: str, incoming: Incoming) -> Iterator[Combined]:
    """`counts` is what follows FROM for the counts of `base`."""
    spec, forgetting = base.spec, incoming.sign < 0

    def step(name: str, given: Mapping[str, str], **context: Any) -> Sql:
        return model_query(engine.dialect, spec, counts, given).select(name, **context)

    signed = step(
        "update/parts", {"new": incoming.counts}, sign=incoming.sign, renamed=incoming.renamed
    )
    parts = {"count/parts": f"({signed})"}
    if forgetting:
        for found in engine.rows(step("update/shortfall", parts)):
            raise _never_counted(spec, *found)
    else:
        spec = precision.no_finer(spec, incoming.precisions)
        spec = precision.fitted(engine, spec, parts["count/parts"])

    with engine.temporary(step("count/merge", parts)) as table:
        summed = {"summed": table}
        moved: dict[str, str] = {}
        levels: dict[str, tuple[int, list[str]]] = {}
        turnover = step("update/turnover", summed, examples=_EXAMPLES)
        for feature, key, value, many in engine.rows(turnover):
            if feature == spec.target:
                moved[key] = value
            else:
                levels.setdefault(feature, (many, []))[1].append(value)
        changed, warnings = _fitted(engine, spec, table, moved, forgetting) if moved else (spec, [])

        settled, known = rounding.Settled(), [base.storage.rounding, incoming.errors]
        if forgetting or any(known):
            settled = rounding.settle(engine.rows(step("update/moments", summed)), known)
        select = Sql(f"select * from {table} as summed")
        if settled.flat:
            select = step("update/settled", summed, flat=settled.flat)
        warnings += settled.warnings
        yield Combined(incoming.sign, changed, select, settled.errors, warnings, moved, levels)


def _fitted(
    engine: Engine, spec: Spec, counts: str, moved: Mapping[str, str], forgetting: bool
) -> tuple[Spec, list[str]]:
    """The spec for classes that have changed, and warnings of what that took."""
    labels = class_labels(engine, counts)
    if not forgetting:
        check_classes(list(labels.values()), spec.target)
        classes.check_covered(spec, moved)
    elif len(labels) < 2:
        left = f"only the class {listing(labels.values())}" if labels else "no rows"
        raise InputError(
            f"forgetting these rows would leave {left}, and a model needs two classes; "
            "add other rows first, or drop the model"
        )
    return classes.narrowed(spec, labels)


def _never_counted(spec: Spec, problem: str, feature: str, key: str, label: str) -> InputError:
    what = f"{feature!r} = {key!r}" if key else repr(feature)
    if key and feature in spec.histograms:
        what = f"a value of {feature!r}"
    cause = _SHORTFALLS[problem].format(what=what, label=label)
    if feature == spec.target:
        cause = cause.replace(f"{what} in class", "the class")
    return InputError(
        f"cannot forget these rows: {cause}; give the rows as they were when they were counted"
    )
