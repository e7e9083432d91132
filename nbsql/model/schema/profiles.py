"""What a column's values look like, summed up in SQL by their shape."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import cell_of
from nbsql.compiler.numerals import Numerals, number_pattern
from nbsql.compiler.templates import Query
from nbsql.compiler.units import AMOUNT, groups_by_commas, is_currency, unit_of
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.core.spec import Reading
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model.counts import at_hand
from nbsql.relations import Column, Relation

_MONTH = (
    "(jan|ene|gen|feb|fev|fév|mar|mär|apr|abr|avr|may|mai|mag|jun|juin|giu|jul|juil|lug|aug|ago"
    "|aoû|sep|set|oct|okt|out|ott|nov|dec|dez|déc|dic)[a-zçéûä]*[.]?"
)
_DAY = "[0-3]?[0-9](st|nd|rd|th|[.])?"
_GAP = "[-/., ]+(de |of )?"
_DATES = (
    "[0-9]{4}[-/.][01]?[0-9][-/.][0-3]?[0-9]",
    "[0-3]?[0-9][-/.][0-3]?[0-9][-/.]([0-9]{4}|[0-9]{2})",
    "(19|20)[0-9]{2}[-/][01][0-9]|[01]?[0-9]/(19|20)[0-9]{2}",
    f"({_DAY}({_GAP})?)?{_MONTH}({_GAP})?([0-9]{{4}}|[0-9]{{2}})",
    f"{_MONTH}{_GAP}{_DAY}{_GAP}[0-9]{{2,4}}",
    f"[0-9]{{4}}{_GAP}{_MONTH}{_GAP}{_DAY}",
    "[0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日",
)
_TIME = "([t, ]+(at )?[0-9]{1,2}[:h.][0-9]{2}.{0,24})?"

#: Shapes of text that SQL can read as a number. The first that fits counts; the rest are "point".
_NUMBER_SHAPES = (
    ("either_point", "^[-+]?[1-9][0-9]{0,2}[.][0-9]{3}$"),
    ("padded", "^0[0-9]+$"),
    ("compact_date", "^(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$"),
    ("integer", "^[-+]?[0-9]+$"),
    ("whole_point", "^[-+]?[0-9]+[.]0*$"),
)
#: Shapes of other text. The rest are "word".
_TEXT_SHAPES = (
    ("either_comma", "^[-+−]?[1-9][0-9]{0,2},[0-9]{3}$"),
    ("spaced", "^[-+−]?[1-9][0-9]{0,2}([ \u00a0\u202f'’][0-9]{3})*$"),
    ("grouped", number_pattern(".")),
    ("comma", number_pattern(",")),
    ("date", f"^([a-zçáä-]{{3,}}[.]?,? )?({'|'.join(_DATES)}){_TIME}$"),
    ("amount", AMOUNT),
    ("unspaced", "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{4}"),
)
WHOLE = ("integer", "compact_date", "whole_point", "spaced")
NUMBERS = (*WHOLE, "padded", "point", "grouped", "comma", "either_point", "either_comma")

#: A first look is at this many rows, or fewer if there would be too many cells.
_SAMPLE_ROWS = 2_048
_SAMPLE_CELLS = 100_000


class Shape(NamedTuple):
    tally: int
    different: int
    words: int
    lowest: float | None
    highest: float | None
    #: In lower case.
    example: str
    #: An example in its own case.
    written: str


class Profile(NamedTuple):
    column: Column
    shapes: Mapping[str, Shape]
    #: It covers every row, not only the first.
    complete: bool
    #: Where it is mostly amounts: the unit of one, and the column with that unit taken off.
    unit: str = ""
    magnitudes: "Profile | None" = None

    def of(self, *names: str) -> list[Shape]:
        """The named shapes, or with no name all that hold a value."""
        names = names or tuple(name for name in self.shapes if name not in ("blank", "marker"))
        return [self.shapes[name] for name in names if name in self.shapes]

    def tally(self, *names: str) -> int:
        return sum(shape.tally for shape in self.of(*names))

    def different(self, *names: str) -> int:
        return sum(shape.different for shape in self.of(*names))

    @property
    def rows(self) -> int:
        return self.tally(*self.shapes)

    @property
    def variety(self) -> int:
        """Its different values, with blanks and markers among them."""
        return self.different(*self.shapes)

    @property
    def span(self) -> tuple[float, float]:
        ends = [end for s in self.of() for end in (s.lowest, s.highest) if end is not None]
        return min(ends, default=0), max(ends, default=0)

    @property
    def decimal(self) -> str | None:
        """The decimal mark that more of its values need, if any needs one."""
        if self.column.family in ("integer", "float"):
            return None
        if self.magnitudes:
            english = groups_by_commas(self.shapes["amount"].example)
            grouped = english and self.magnitudes.tally("either_comma")
            return self.magnitudes.decimal or ("." if grouped else None)
        points, commas = self.tally("point", "whole_point", "grouped"), self.tally("comma")
        return None if points == commas == 0 else "," if commas > points else "."


def spellings_select(
    engine: Engine, source: Relation, reading: Reading, columns: Sequence[Column], rows: int | None
) -> Sql:
    """sql/read/spellings.sql, for the first `rows` or for all."""
    dialect, cells = engine.dialect, Cells(engine.dialect, reading)
    quoted = {column: dialect.identifier(column.name) for column in columns}
    return Query(dialect).select(
        "read/spellings",
        source=Sql(source.sql),
        sample_columns=[(name, cell_of(dialect, column)) for column, name in quoted.items()],
        cell_texts={
            c.name: cells.text(f"unpivoted.{name}", c.family) for c, name in quoted.items()
        },
        limit=rows,
    )


@purpose("Look at the shapes of the columns' values")
def profile(
    engine: Engine, source: Relation, reading: Reading, columns: Sequence[Column], *, sampled: bool
) -> dict[str, Profile]:
    sample = max(256, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(columns))) if sampled else None
    found = _shapes(engine, source, reading, columns, sample, {})
    rows = sum(shape.tally for shape in found[columns[0].name].values())
    complete = sample is None or rows < sample
    profiles = {column.name: Profile(column, found[column.name], complete) for column in columns}
    units = {
        name: unit_of(seen.shapes["amount"].written)
        for name, seen in profiles.items()
        if seen.tally("amount") and 2 * seen.tally("amount", *NUMBERS) >= seen.tally()
    }
    if units:
        amounts = [profiles[name].column for name in units]
        for name, shapes in _shapes(engine, source, reading, amounts, sample, units).items():
            magnitudes = profiles[name]._replace(shapes=shapes)
            profiles[name] = profiles[name]._replace(unit=units[name], magnitudes=magnitudes)
    return profiles


def _shapes(
    engine: Engine,
    source: Relation,
    reading: Reading,
    columns: Sequence[Column],
    sample: int | None,
    units: Mapping[str, str],
) -> dict[str, dict[str, Shape]]:
    counted = Sql(f"(\n{spellings_select(engine, source, reading, columns, sample)}\n)")
    with at_hand(engine, counted) if sample else nullcontext((engine, counted)) as (near, held):
        cells = Cells(near.dialect, reading)
        select = Query(near.dialect, {"read/spellings": held}).select(
            "read/shapes",
            cells=cells,
            numerals=Numerals(cells),
            number_shapes=_NUMBER_SHAPES,
            text_shapes=_TEXT_SHAPES,
            units=units,
        )
        found = near.rows(select)
    shapes: dict[str, dict[str, Shape]] = {column.name: {} for column in columns}
    for name, shape, tally, different, words, *rest in found:
        shapes[name][shape] = Shape(int(tally), different, int(words or 0), *rest)
    return shapes


def decimal_marks(
    source: Relation, numbers: Sequence[Profile], usual: Mapping[str, str]
) -> dict[str, str]:
    """The mark of each column of numbers: by its own values, its neighbours', or what is usual."""
    if source.decimal:
        return {number.column.name: source.decimal for number in numbers}
    settled = {number.decimal for number in numbers} - {None}
    shared = settled.pop() if len(settled) == 1 else None
    marks = {}
    for number in numbers:
        name = number.column.name
        mark = number.decimal or shared
        if mark is None and (doubtful := _doubtful(source, number, usual.get(name))):
            example = doubtful[0].example
            raise InputError(
                f"{source.label}: in {name!r}, {example} may have a decimal "
                f"{'comma' if ',' in example else 'point'} or a thousands separator; "
                "settle it with --decimal , or --decimal ."
            )
        marks[name] = mark or usual.get(name, ".")
    return marks


def _doubtful(source: Relation, number: Profile, habit: str | None) -> list[Shape]:
    """The values like 1.234 that neither the delimiter nor the mark of training settles."""
    if number.column.family in ("integer", "float"):
        return []
    digits, likely = number.magnitudes or number, source.likely_decimal
    commas, points = digits.of("either_comma"), digits.of("either_point")
    if habit and likely:
        return [] if likely == habit else commas + points
    if habit:
        # Only the mark that training had is sure to be a decimal one.
        return commas if habit == "." else points
    # Whoever writes three decimals writes 950.000, not 950.
    uneven = bool(digits.tally("integer"))
    if likely == ".":
        return commas + points * (uneven and is_currency(number.unit))
    return commas + points * (uneven or source.untyped)
