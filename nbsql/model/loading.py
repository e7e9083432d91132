"""Copy a file or a frame into the database."""

from collections.abc import Sequence

from nbsql.compiler.cells import Cells
from nbsql.compiler.numerals import Numerals
from nbsql.core import commits
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.core.spec import Reading
from nbsql.engines import Engine
from nbsql.io.read.source import Source
from nbsql.model.destinations import new_table
from nbsql.model.schema.names import named_like_a_code, named_like_a_key
from nbsql.model.schema.profiles import NUMBERS, Profile, decimal_marks, profile
from nbsql.model.schema.roles import in_one_unit
from nbsql.relations import Relation

#: A double holds every whole number below this exactly.
_EXACT = 2**53


@purpose("Copy the rows into a table")
def load(engine: Engine, source: Source, table: str, na: Sequence[str], *, replace: bool) -> int:
    name = new_table(engine, table, source, replace=replace)

    def work(source_engine: Engine, relation: Relation) -> int:
        select = (
            f"select {', '.join(_typed(source_engine, relation, na))} from {relation.sql} as source"
        )
        with engine.borrow(source_engine, select) as rows, commits.final(engine.transaction()):
            engine.create_table(name, f"select * from {rows} as loaded", replace=replace)
        return int(engine.rows(f"select count(*) from {name}")[0][0])

    return source.visit(engine, work)


def _typed(engine: Engine, source: Relation, na: Sequence[str]) -> list[str]:
    """Each column, as numbers if its format has no types and every value in it is one."""
    if not source.columns:
        raise InputError(f"{source.label} is empty, so it has no columns to make a table of")
    dialect, reading = engine.dialect, Reading(na=tuple(na))
    cells = Cells(dialect, reading)
    untyped = [column for column in source.columns if source.untyped and column.family == "text"]
    profiles = profile(engine, source, reading, untyped, sampled=False) if untyped else {}
    marks = decimal_marks(source, [seen for seen in profiles.values() if _numbers(seen)], {})
    typed = []
    for column in source.columns:
        quoted = dialect.identifier(column.name)
        value = f"source.{quoted}"
        if column.name in marks:
            seen = profiles[column.name]
            value = Numerals(cells).number(value, "text", marks[column.name], seen.unit)
            seen = seen.magnitudes or seen
            if seen.tally("integer", "compact_date", "spaced") == seen.tally():
                value = dialect.cast(cells.finite(value), "integer")
        elif na and column.family == "text":
            value = f"case when {cells.key(value)} is not null then {value} end"
        typed.append(f"{value} as {quoted}")
    return typed


def _numbers(seen: Profile) -> bool:
    """Whether a column is numbers, and would lose nothing by being stored as such."""
    if seen.magnitudes:
        return in_one_unit(seen) and _numbers(seen.magnitudes)
    all_numbers = 0 < seen.tally() == seen.tally(*NUMBERS) and not seen.tally("padded")
    one_mark = not (seen.tally("comma") and seen.tally("point", "whole_point", "grouped"))
    exact = max(map(abs, seen.span)) < _EXACT
    # The keys 1.10 and 1.1 differ, although the numbers do not.
    named = named_like_a_key(seen.column.name) or named_like_a_code(seen.column.name)
    spelling_matters = named and seen.tally("integer") < seen.tally()
    return all_numbers and one_mark and exact and not spelling_matters
