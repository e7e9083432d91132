"""Numbers that cannot be used, turned into messages that name the place."""

import re
from collections.abc import Collection, Mapping

from nbsql.compiler.cells import LARGEST
from nbsql.compiler.fields import find_columns
from nbsql.compiler.rows import Rows
from nbsql.core.errors import InputError
from nbsql.core.notices import plural, purpose
from nbsql.core.spec import Input
from nbsql.engines import Engine
from nbsql.model.schema.profiles import decimal_marks, profile
from nbsql.relations import Relation

#: How many rows have each fault of sql/read/rows.sql, by (column, fault).
Faults = Mapping[tuple[str, str], int]


@purpose("Find the first row with a fault")
def refuse(engine: Engine, rows: Rows, faults: Faults, *, roles_fixed: bool = True) -> None:
    """Raise an error for the first fault that leaves a row's meaning in doubt."""
    for (column, fault), tally in sorted(faults.items()):
        if fault not in ("unreadable", "negative", "weightless"):
            continue
        [(row, text)] = engine.rows(rows.first_fault(column, fault))
        what = "weight" if column == rows.spec.reading.weight else "count"
        if fault == "negative":
            problem = f"the {what} {text} in {column!r} is negative; a {what} is 0 or more"
        elif fault == "weightless":
            problem = (
                f"the weight in {column!r} is missing or infinite; "
                "give every row one, or 0 to skip it"
            )
        else:
            ways = _remedy(text.strip(), {each.name: each.unit for each in rows.inputs}[column])
            if not roles_fixed:
                ways += f", or use --category {column!r}"
            problem = f"{text!r} in {column!r} is not a number; mend it, {ways}"
        others = f" ({plural(tally, 'such row')})" if tally > 1 else ""
        raise InputError(f"{rows.source.label}, {rows.source.locate(row)}{others}: {problem}")


def _remedy(text: str, unit: str) -> str:
    if re.fullmatch("[-+]?[0-9., ]+", text):
        return "set the decimal mark with --decimal"
    if any(map(str.isdigit, text)):
        allowed = f"with no unit or symbol{f' but {unit!r}' * bool(unit)}"
        return f"so that it is a plain number, {allowed}"
    return f"name it as missing with --na {text!r}"


@purpose("Look for numbers that are not finite")
def not_finite(engine: Engine, rows: Rows, whole: Collection[str]) -> dict[tuple[str, str], int]:
    """The faults that a pass left unwatched. It found a value in every row of those in `whole`."""
    doubtful = {each.name for each in rows.unwatched if each.family == "float"} - set(whole)
    found = engine.rows(rows.faults(doubtful)) if doubtful else []
    return {(column, fault): int(tally) for column, fault, tally in found}


def skipped(faults: Faults) -> list[str]:
    return [
        f"skipped {plural(tally, 'value')} of {column!r}: NaN, infinite or as large as {LARGEST}"
        for (column, fault), tally in sorted(faults.items())
        if fault == "infinite"
    ]


def marks_in_doubt(source: Relation, faults: Faults) -> bool:
    """Whether the rows may have other decimal marks than they were read with."""
    return not source.decimal and any(fault in ("unreadable", "grouped") for _, fault in faults)


def given_decimals(engine: Engine, rows: Rows) -> dict[str, str]:
    """The marks to try first on new rows: the user's, or else those of training.

    1.250 is a number with either mark, so a file whose delimiter hints at the other gets a look.
    """
    source = rows.source
    if source.decimal:
        return {column.name: source.decimal for column in rows.inputs}
    if any(source.likely_decimal not in (None, column.decimal) for column in _numeric(rows)):
        return found_decimals(engine, rows, sampled=True)
    return {}


def _numeric(rows: Rows) -> list[Input]:
    return [c for c in rows.inputs if c.role in ("number", "counts") and not c.transform]


def found_decimals(engine: Engine, rows: Rows, *, sampled: bool = False) -> dict[str, str]:
    """The marks that new rows really have, for when those of training may not fit."""
    if not (numeric := _numeric(rows)):
        return {}
    columns = find_columns(rows.source, (column.name for column in numeric))
    profiles = profile(engine, rows.source, rows.spec.reading, [*columns.values()], sampled=sampled)
    usual = {columns[column.name].name: column.decimal for column in numeric}
    marks = decimal_marks(rows.source, list(profiles.values()), usual)
    return {name: marks[column.name] for name, column in columns.items()}
