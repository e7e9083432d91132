"""A source's rows as one model reads them, and the queries that count them or find a fault."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nbsql.compiler.cells import Cells
from nbsql.compiler.derivation import CONSTANTS, Deriving
from nbsql.compiler.fields import Field, Respelt, find_cell, find_columns
from nbsql.compiler.model import model_query
from nbsql.compiler.numerals import Numerals
from nbsql.compiler.slugs import slugs
from nbsql.compiler.templates import DEFINITION, Plan, Query
from nbsql.core.errors import InputError
from nbsql.core.spec import DATE_TRANSFORMS, Feature, Input, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column, Relation

#: Steps that are cheaper to work out again than to hold.
_STREAMED = ("read/derived", "read/cells", "related/cells", "related/rows")


def derived_column(derived: Input) -> Column:
    return Column(derived.name, "float" if derived.role == "number" else "text")


@dataclass(frozen=True)
class Rows:
    dialect: Dialect
    spec: Spec
    source: Relation
    #: The decimal mark of each column that does not have the one it had in training.
    decimals: Mapping[str, str] = field(default_factory=dict)
    #: The rows are for training, so that their weights count.
    training: bool = False
    #: The SQL is for elsewhere, where a column may have any of the engine's types.
    exported: bool = False
    #: The related tables, by their links' names, unless the source has its derived inputs already.
    tables: Mapping[str, Relation] = field(default_factory=dict)

    @property
    def inputs(self) -> tuple[Input, ...]:
        weight = self.spec.reading.weight
        weights = [Input(weight, "number")] if weight and self.training else []
        return (*self.spec.inputs, *weights)

    @cached_property
    def derived(self) -> list[Input]:
        """The inputs to work out."""
        return [] if self.source.derived else [each for each in self.inputs if each.transform]

    @cached_property
    def fields(self) -> dict[str, Field]:
        cells, fields = Cells(self.dialect, self.spec.reading), {}
        for each, slug in zip(self.inputs, slugs([c.name for c in self.inputs]), strict=True):
            column = derived_column(each) if each in self.derived else self._columns[each.name]
            if each.role == "category" and isinstance(column, Respelt):
                raise InputError(column.complaint)
            cell = Sql(f"nbsql_input_{slug}") if self.derived else self._source_column(each)
            decimal = self.decimals.get(each.name, each.decimal)
            fields[each.name] = Field(each, column, slug, cell, decimal, cells, self.exported)
        return fields

    @property
    def unwatched(self) -> list[Field]:
        """Numbers whose only possible fault is not to be finite, which shows as a missing value.

        A fault takes a column, of which engines allow only so many. So these are looked for
        afterwards, in the numbers that turn out to have a value missing.
        """
        numbers = (self.fields[each.name] for each in self.spec.inputs if each.role == "number")
        return [f for f in numbers if f.family in ("integer", "float") and not self.source.costly]

    @property
    def watched(self) -> list[Field]:
        """The numbers whose faults are looked for in the first pass."""
        unwatched = {each.name for each in self.unwatched}
        return [f for f in self.fields.values() if f.numeric and f.name not in unwatched]

    def column(self, name: str) -> Sql:
        return Sql(f"source.{self.dialect.identifier(name)}")

    def counting(self, plan: Plan = DEFINITION, fold: str | None = None) -> Query:
        """For count/parts and what it reads. The source's column `fold` keeps counts apart."""
        label, family = find_cell(self.dialect, self.source, self.spec.target)
        carried = {"nbsql_class": label} | ({"nbsql_fold": self.column(fold)} if fold else {})
        number = Sql("nbsql_fold") if fold else 0
        return self.query(
            carried, plan=plan, label_family=family, fold=number, watched=self.watched
        )

    def faults(self, names: Collection[str]) -> Sql:
        watched = [each for name, each in self.fields.items() if name in names]
        return self.query({}, watched=watched).select("read/faults")

    def first_fault(self, column: str, fault: str) -> Sql:
        cell = self.column(self._columns[column].name)
        carried = {
            "nbsql_row": self.dialect.render("row_number"),
            "nbsql_text": self.dialect.cast(cell, "text"),
        }
        query = self.query(carried, watched=[self.fields[column]])
        return query.select("read/first_fault", column=column, wanted=fault)

    def query(
        self,
        carried: Mapping[str, str],
        counts: str | None = None,
        given: Mapping[str, str] | None = None,
        plan: Plan = DEFINITION,
        *,
        read_once: bool | None = None,
        **context: Any,
    ) -> Query:
        """`carried` names expressions over `source` that sql/read/ passes on with each row.

        Steps share one reading of the rows if `read_once`, which is usual for a costly source.
        """
        fields = self.fields
        weight = fields.get(self.spec.reading.weight or "") if self.training else None
        groups = context.pop("groups", None) or [Sql(name) for name in carried]
        if all(each.input.role == "category" for each in fields.values()):
            plan |= Plan({"read/rows": "read/cells"})  # There is nothing more to do to a cell.
        read_once = self.source.costly if read_once is None else read_once
        # A name without the prefix stands for columns that keep their own.
        passed = [(name if name.startswith("nbsql_") else None, e) for name, e in carried.items()]
        # After read/derived, what is carried has its name.
        to_cells = [(None, name) for name in carried] if self.derived else passed
        own = [f for f in fields.values() if self.derived and f.name in self._columns]
        passed += [(each.alias("input"), self._source_column(each.input)) for each in own]
        deriving = Deriving(
            self.dialect, self.spec, self.source, self.tables, passed, self._alias, self.exported
        )
        streamed = [*_STREAMED, *(f"derive/cells/{join.slug}" for join in deriving.joins.values())]
        defaults: dict[str, Any] = {
            **CONSTANTS,
            "materialized": dict.fromkeys(streamed, False) | {"read/rows": read_once},
            "source": replace(self.source, sql=Sql(self.source.sql)),
            "source_alias": self._alias,
            "derived": self.derived,
            "deriving": deriving,
            "cell_columns": to_cells + [c for each in fields.values() for c in each.cell_columns],
            "fields": fields,
            "fields_of": self._fields_of,
            "family": self._fields_of(*(f for f in self.spec.features if f.parents and f.weight)),
            "texts": lambda some: {n: f.level_text(f.level) for n, f in self._named(some)},
            "numbers": lambda some: {name: each.value for name, each in self._named(some)},
            "numerals": Numerals(Cells(self.dialect, self.spec.reading)),
            "carried": [Sql(name) for name in carried],
            "groups": groups,
            "groups_and_weight": groups + ([weight.value] if weight else []),
            "weight": weight,
            "row_weight": weight.value if weight else 1,
            "weighted_count": Sql(f"sum({weight.value})" if weight else "count(*)"),
            "training": self.training,
            "strict": False,
            "watched": (),
        }
        return model_query(self.dialect, self.spec, counts, given, plan, **defaults | context)

    @cached_property
    def _columns(self) -> dict[str, Column]:
        """The source's column that each input is, or that its transform takes as it is."""
        derived = {each.name: each for each in self.derived}
        names = {each.name: each.name for each in self.inputs if each.name not in derived}
        names |= {
            name: each.source
            for name, each in derived.items()
            if not each.related and each.transform not in DATE_TRANSFORMS
        }
        found = find_columns(self.source, names.values())
        return {name: found[column] for name, column in names.items()}

    @property
    def _alias(self) -> Sql:
        # An export passes a row on by this name, which must not be one of its columns'.
        return Sql("nbsql_table" if self.exported else "source")

    def _source_column(self, of: Input) -> Sql:
        return Sql(f"{self._alias}.{self.dialect.identifier(self._columns[of.name].name)}")

    def _fields_of(self, *features: Feature) -> list[Field]:
        names = (name for each in features for name in (*each.columns, *each.parents))
        return [self.fields[name] for name in dict.fromkeys(names)]

    def _named(self, items: Iterable[Feature | Field]) -> list[tuple[str, Field]]:
        return [(x.name, x if isinstance(x, Field) else self.fields[x.columns[0]]) for x in items]
