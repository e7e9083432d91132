"""A model's columns, found in a source."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nbsql.compiler.cells import Cells
from nbsql.compiler.numerals import Numerals
from nbsql.core.errors import InputError, did_you_mean, listing
from nbsql.core.spec import Input
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column, Family, Percentage, Relation, name_key


@dataclass(frozen=True)
class Respelt(Column):
    """Numbers that lost their spelling on the way, as 1.10 does, and so cannot serve as levels."""

    complaint: str = ""


def find_columns(source: Relation, names: Iterable[str]) -> dict[str, Column]:
    """The source's column for each name, whatever its letter case or surrounding spaces."""
    exact = {column.name: column for column in source.columns}
    loose = {name_key(column.name): column for column in source.columns}
    twins = {column.spelt: column for column in source.columns if name_key(column.spelt) in loose}
    found = {
        name: (exact.get(name) or twins.get(name) or loose.get(name_key(name))) for name in names
    }
    if absent := [name for name, column in found.items() if column is None]:
        unused = [column.name for column in source.columns if column not in found.values()]
        hint = did_you_mean(absent[0], unused or exact) if len(absent) == 1 else ""
        hint = hint or f"; it has {listing(exact)}"
        raise InputError(f"{source.label} has no column {listing(absent)}{hint}")
    return {name: column for name, column in found.items() if column}


def refuse_reserved(source: Relation, columns: Iterable[Column], option: str) -> None:
    """Folds and samples put nbsql's working columns beside the user's, which would hide them."""
    if taken := [column.name for column in columns if name_key(column.name).startswith("nbsql_")]:
        raise InputError(
            f"{source.label} has {listing(taken)}, and names that start with nbsql_ are reserved; "
            f"rename such a column, or leave it out with {option}"
        )


def kept_columns(source: Relation, keep: Sequence[str] | None) -> list[str]:
    """The columns to pass on, as the source spells them. None is all."""
    columns = source.columns if keep is None else find_columns(source, keep).values()
    return list(dict.fromkeys(column.name for column in columns))


def cell_of(dialect: Dialect, column: Column, cell: Sql | None = None) -> Sql:
    """A column of `source`, or its `cell`, rid of a collation that would merge different texts."""
    cell = cell or Sql(f"source.{dialect.identifier(column.name)}")
    collated = column.family == "text"
    return dialect.render("binary", dialect.cast(cell, "text")) if collated else cell


def _stored(cell: str, decimal: str) -> Sql:
    """A workbook's 10.65% as the 0.1065 that format 1 counted. Only DuckDB reads workbooks."""
    number = f"try_cast(replace(replace({cell}, ',', '.'), '%', 'e-2') as double)"
    text = f"replace(regexp_replace(cast({number} as text), '[.]0$', ''), '.', '{decimal}')"
    return Sql(f"coalesce(case when suffix({cell}, '%') then {text} end, {cell})")


def find_cell(dialect: Dialect, source: Relation, name: str) -> tuple[Sql, Family]:
    """A column that rows are grouped by, such as the label, and its family."""
    column = find_columns(source, [name])[name]
    return cell_of(dialect, column), column.family


@dataclass(frozen=True)
class Field:
    """One input, as the steps of sql/read/ present it."""

    input: Input
    column: Column
    slug: str
    #: Its column in what read/cells selects from.
    cell: Sql
    decimal: str
    cells: Cells
    #: As for `Rows`.
    exported: bool = False

    @property
    def name(self) -> str:
        return self.input.name

    @property
    def numeric(self) -> bool:
        return self.input.role in ("number", "counts")

    @property
    def family(self) -> Family:
        """Of its cell, once that has been read."""
        return "text" if self.exported and not self.numeric else self.column.family

    @property
    def written(self) -> bool:
        """A number that may be written as text, so that it can be unreadable."""
        return self.numeric and self.family not in ("integer", "float", "boolean")

    @property
    def cell_columns(self) -> list[tuple[Sql, Sql]]:
        """Its names and expressions in read/cells. A typed number needs no cell beside it."""
        raw = self._raw
        if not self.numeric:
            return [(self.value if self.input.role == "category" else self.alias("cell"), raw)]
        number = Numerals(self.cells).number(raw, self.family, self.decimal, self.input.unit)
        return [(self.alias("number"), number)] + [(self.alias("cell"), raw)] * self.written

    @property
    def text(self) -> Sql:
        """A number or a text of read/cells, as it was written."""
        if not self.numeric:
            return self.cells.text(self.alias("cell"), self.family)
        if self.written:
            return self.cells.dialect.cast(self.alias("cell"), "text")
        return self.cells.text(self.alias("number"), "float")

    def alias(self, what: str) -> Sql:
        return Sql(f"nbsql_{what}_{self.slug}")

    @property
    def value(self) -> Sql:
        """The column of read/rows that holds a finite number, a text, or a category as it came."""
        return self.alias("value")

    @property
    def level(self) -> Sql:
        """The field as a category, in whatever form is cheapest to group by."""
        return self.cells.bin(self.value, self.input.cuts) if self.numeric else self.value

    def level_text(self, level: str) -> Sql:
        if self.numeric or self.exported:
            return Sql(level)
        return self.cells.level_text(level, self.family, self.input)

    @property
    def _raw(self) -> Sql:
        dialect = self.cells.dialect
        cell = cell_of(dialect, self.column, self.cell)
        if self.exported and not self.numeric:
            return dialect.render("binary", self.cells.any_text(cell, self.input))
        if self.cells.reading.format_1_keys and Percentage in self.column.cell_types:
            return _stored(cell, self.decimal)
        return cell
