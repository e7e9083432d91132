"""What the steps of sql/derive/, sql/related/ and sql/transforms/ need to know of a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.dates import ISO, MONTHS, Date, Format
from nbsql.compiler.fields import Field, cell_of, find_columns
from nbsql.compiler.slugs import slugs
from nbsql.core.related import DAY, HOUR, SECOND, span
from nbsql.core.spec import DATE_TRANSFORMS, Input, Link, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column, Relation

#: The column of each row's moment, in a table of derived inputs. Its relation does not list it.
TIME = "nbsql_time"
#: What every step that handles moments may use.
CONSTANTS: dict[str, Any] = {
    "iso": ISO,
    "months": MONTHS,
    "second": SECOND,
    "hour": HOUR,
    "day": DAY,
}

#: The statistics that each aggregate is made of. sql/related/macros.sql defines them.
_STATISTICS = {
    "count": ("rows",),
    "days_since_last": ("latest",),
    "last": ("latest",),
    "mean": ("sum", "size", "values"),
    "sum": ("sum", "size"),
    "min": ("min",),
    "max": ("max",),
    "share": ("level", "rows"),
}


class Statistic(NamedTuple):
    """A sum, least or greatest value of related rows, so that parts of them can be put together."""

    kind: str
    column: str
    level: str
    window: str

    @classmethod
    def of(cls, kind: str, derived: Input) -> "Statistic":
        column = "" if kind in ("rows", "latest") else derived.source
        return cls(kind, column, derived.level if kind == "level" else "", derived.window)

    @property
    def combine(self) -> Sql:
        return Sql({"min": "min", "max": "max", "latest": "max"}.get(self.kind, "sum"))

    @property
    def span(self) -> int:
        """0 is all earlier time."""
        return span(self.window) if self.window else 0


@dataclass(frozen=True)
class Side:
    """The source or a related table, with a column for each of its keys and moments."""

    #: Ends the names of its steps. The source's is empty.
    slug: str
    relation: Relation
    alias: Sql
    #: What it passes on, and its keys that are no dates.
    columns: list[tuple[str | None, str]]
    dates: Mapping[str, Date]
    #: `relation` has those columns already.
    held: bool = False

    @property
    def written(self) -> list[Date]:
        return [date for date in self.dates.values() if not date.typed]

    @property
    def spelt(self) -> bool:
        """Whether more than ISO 8601 is read. If it has to be, a dialect that cannot says so."""
        return any(
            d.order or d.format or d.cells.dialect.supports("substitute") for d in self.written
        )

    @property
    def cell_columns(self) -> list[tuple[str | None, str]]:
        return [*self.columns, *(date.cell_column for date in self.dates.values())]

    def moment(self, column: str) -> Sql:
        return self.dates[column].alias("moment")


@dataclass(frozen=True)
class Join:
    """A related table, and what is wanted of it."""

    link: Link
    side: Side
    #: The columns that must be equal: of the source's side, and of this one.
    own_keys: list[Sql]
    its_keys: list[Sql]
    #: The moment before which rows count, if any. It reads the source's side as `own`.
    cutoff: Sql | None
    fields: Mapping[str, Field]
    inputs: list[Input] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return self.side.slug

    @property
    def keys(self) -> list[Sql]:
        """What both are called in sql/related/."""
        return [Sql(f"nbsql_key_{number}") for number, _ in enumerate(self.own_keys, 1)]

    @property
    def groups(self) -> list[Sql]:
        """Rows of the source that agree in these have the same aggregates."""
        return self.keys + [Sql("nbsql_cutoff")] * bool(self.cutoff)

    @cached_property
    def statistics(self) -> dict[Statistic, Sql]:
        """Each with its column in related/totals."""
        wanted = {
            Statistic.of(kind, each): None
            for each in self.inputs
            for kind in _STATISTICS.get(each.transform, ())
        }
        names = slugs([" ".join(each) for each in wanted])
        return {each: Sql(f"nbsql_{name}") for each, name in zip(wanted, names, strict=True)}

    @property
    def measured(self) -> list[Sql]:
        """The columns of related/rows that the statistics are of."""
        fields = ((self.fields[each.column], each) for each in self.statistics if each.column)
        return list(dict.fromkeys(f.alias("level") if s.level else f.value for f, s in fields))

    @property
    def latest(self) -> Sql:
        return self.statistics[Statistic("latest", "", "", "")]

    @property
    def copied(self) -> list[Sql]:
        """The columns of related/rows that are taken from a single row, as they are."""
        taken = [each for each in self.inputs if each.transform in ("joined", "last")]
        return list(
            dict.fromkeys([*(self.fields[each.source].value for each in taken), *self.dates])
        )

    @property
    def dates(self) -> list[Sql]:
        """The moments that date parts are taken of."""
        dated = (each.source for each in self.inputs if each.transform in DATE_TRANSFORMS)
        return list(dict.fromkeys(map(self.side.moment, dated)))

    @property
    def shared(self) -> list[Field]:
        """The categories whose levels are told apart."""
        names = (each.source for each in self.inputs if each.transform == "share")
        return [self.fields[name] for name in dict.fromkeys(names)]

    def alias(self, step: Literal["totals", "last"]) -> Sql:
        return Sql(f"{step}_{self.slug}")

    def total(self, kind: str, derived: Input) -> Sql:
        return Sql(f"{self.alias('totals')}.{self.statistics[Statistic.of(kind, derived)]}")

    def value(self, derived: Input) -> Sql:
        return Sql(f"{self.alias('last')}.{self.fields[derived.source].value}")


@dataclass(frozen=True)
class Deriving:
    """How a source's rows get a model's derived inputs."""

    dialect: Dialect
    spec: Spec
    source: Relation
    #: By their links' names. A link that has none here is not joined.
    tables: Mapping[str, Relation]
    #: What the source passes on, as names and expressions over `alias`.
    passed: Sequence[tuple[str | None, str]] = ()
    alias: Sql = Sql("source")  # noqa: RUF009
    exported: bool = False

    @cached_property
    def side(self) -> Side:
        keys = [
            (name, self._key(self.source, own, self.tables[link.name], its))
            for link in self._links
            for name, (own, its) in zip(self._key_names(link), link.keys, strict=True)
            if own not in link.dated
        ]
        dates = self._dates(self.source, self._own_dates)
        return Side("", self.source, self.alias, [*self.passed, *keys], dates)

    @cached_property
    def joins(self) -> dict[str, Join]:
        return {link.name: self._join(link) for link in self._links}

    @property
    def time(self) -> Sql:
        return Sql(f"own.{self.side.moment(self.spec.derivation.time)}")

    def moment(self, derived: Input) -> Sql:
        """Of the column that an input is derived from."""
        if join := self.joins.get(derived.related):
            return Sql(f"{join.alias('last')}.{join.side.moment(derived.source)}")
        return Sql(f"own.{self.side.moment(derived.source)}")

    def date(self, relation: Relation, column: str, link: Link | None = None) -> Side:
        """One column of dates by itself."""
        return Side("", relation, self.alias, [], self._dates(relation, [column], link))

    @property
    def _links(self) -> list[Link]:
        return [link for link in self.spec.derivation.links if link.name in self.tables]

    @cached_property
    def _slugs(self) -> dict[str, str]:
        names = [link.name for link in self.spec.derivation.links]
        return dict(zip(names, slugs(names), strict=True))

    @property
    def _own_dates(self) -> list[str]:
        return self.spec.dates(self._links)

    def _key_names(self, link: Link) -> list[Sql]:
        slug = self._slugs[link.name]
        return [Sql(f"nbsql_key_{number}_{slug}") for number, _ in enumerate(link.keys, 1)]

    def _join(self, link: Link) -> Join:
        table, names = self.tables[link.name], self._key_names(link)
        inputs = [each for each in self.spec.inputs if each.related == link.name]
        dates = self._dates(table, link.dates, link)
        columns: list[tuple[str | None, str]] = [
            (self.dialect.identifier(each.name), self._cell(each)) for each in table.columns
        ]
        own_keys, its_keys = [], []
        for name, (own, its) in zip(names, link.keys, strict=True):
            dated = own in link.dated
            own_keys.append(self.side.moment(own) if dated else name)
            its_keys.append(dates[its].alias("moment") if dated else name)
            columns += [] if dated else [(name, self._key(table, its, self.source, own))]
        side = Side(self._slugs[link.name], table, self.alias, columns, dates, table.derived)
        cutoff = self._cutoff(link) if link.at else None
        return Join(link, side, own_keys, its_keys, cutoff, self._fields(link, inputs), inputs)

    def _cutoff(self, link: Link) -> Sql:
        moment = Sql(f"own.{self.side.moment(self.spec.derivation.time)}")
        if not link.by_day:
            return moment
        # Before 1970 a remainder is negative.
        signed = self.dialect.render("remainder", moment, str(DAY))
        return Sql(
            f"({moment} - {self.dialect.render('remainder', f'({signed} + {DAY})', str(DAY))})"
        )

    def _fields(self, link: Link, derived: Sequence[Input]) -> dict[str, Field]:
        used = [each for each in link.inputs if any(one.source == each.name for one in derived)]
        names, cells = [each.name for each in used], Cells(self.dialect, self.spec.reading)
        columns = find_columns(self.tables[link.name], names).values()
        return {
            each.name: Field(each, c, slug, self._cell(c), each.decimal, cells, self.exported)
            for each, c, slug in zip(used, columns, slugs(names), strict=True)
        }

    def _dates(
        self, relation: Relation, names: Iterable[str], link: Link | None = None
    ) -> dict[str, Date]:
        derivation, cells = self.spec.derivation, Cells(self.dialect, self.spec.reading)
        given = Format.of(derivation.date_format) if derivation.date_format else None
        columns, dates = find_columns(relation, list(names)), {}
        for (name, column), slug in zip(columns.items(), slugs(list(columns)), strict=True):
            called = link.qualified(name) if link else name
            order = dict(derivation.orders).get(called)
            dates[name] = Date(called, slug, self._cell(column), column.family, cells, order, given)
        return dates

    def _key(self, relation: Relation, name: str, other: Relation, partner: str) -> Sql:
        """A level's key, so that 7, '007' and 7.0 are equal. Two integers are so already."""
        column = find_columns(relation, [name])[name]
        if column.family == find_columns(other, [partner])[partner].family == "integer":
            return self._cell(column)
        cells = Cells(self.dialect, self.spec.reading)
        cell = cell_of(self.dialect, column, self._cell(column))
        plain = Input(name, "category")
        text = cells.any_text(cell, plain) if self.exported else cells.text(cell, column.family)
        if not self.spec.reading.exact_values and column.family not in ("integer", "float"):
            text = self.dialect.render("unzeroed", self.dialect.render("trim", text))
        return cells.key(text)

    def _cell(self, column: Column) -> Sql:
        return Sql(f"{self.alias}.{self.dialect.identifier(column.name)}")
