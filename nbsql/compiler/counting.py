"""Queries that read a source's rows to count them or to find a fault in them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from nbsql.compiler.bundles import Bundles, bundles
from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import bind, find_cell, find_columns
from nbsql.compiler.histograms import cell_width, scans
from nbsql.compiler.model import model_query
from nbsql.compiler.numerals import Numerals
from nbsql.compiler.templates import Query
from nbsql.core.spec import Feature, Input, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Relation


class Apart(NamedTuple):
    """How to keep the counts of folds apart."""

    #: The source's column that has a row's fold, and how many folds there are.
    fold: str
    folds: int = 1
    #: What sql/evaluate/strata.sql gives, if the source has a row's stratum too.
    strata: Sql | None = None


@dataclass(frozen=True)
class Rows:
    """A source, as one model reads it."""

    dialect: Dialect
    spec: Spec
    source: Relation
    #: The decimal mark of each column that does not have the one it had in training.
    decimals: Mapping[str, str] = field(default_factory=dict)
    #: The rows are for training, so that their weights count.
    training: bool = False
    #: About how many different values some columns have. It affects only speed.
    variety: Mapping[str, int] = field(default_factory=dict)
    #: Features that were seen to have a known value in every row, so that no row needs a test.
    complete: frozenset[str] = frozenset()

    @property
    def inputs(self) -> tuple[Input, ...]:
        weight = self.spec.reading.weight
        weights = [Input(weight, "number")] if weight and self.training else []
        return (*self.spec.inputs, *weights)

    @property
    def unwatched(self) -> list[str]:
        """Numbers whose only possible fault is not to be finite, which shows as a missing value.

        Looking for that costs a scan, so it waits until some value has turned out to be missing.
        """
        names = [column.name for column in self.spec.inputs if column.role == "number"]
        found = find_columns(self.source, () if self.source.costly else names)
        return [name for name, column in found.items() if column.family in ("integer", "float")]

    def faults(self, names: Collection[str]) -> Sql:
        query = self.query({})
        watched = [each for name, each in query.context["fields"].items() if name in names]
        return query.select("read/faults", watched=watched)

    def column(self, name: str) -> Sql:
        return Sql(f"source.{self.dialect.identifier(name)}")

    def query(
        self,
        carried: Mapping[str, str],
        counts: str | None = None,
        given: Mapping[str, str] | None = None,
        **context: Any,
    ) -> Query:
        """`carried` names expressions over `source` that sql/read/ passes on with each row."""
        cells = Cells(self.dialect, self.spec.reading)
        fields = bind(self.inputs, self.source, cells, self.decimals)
        unwatched = set(self.unwatched)
        defaults = {
            "source": replace(self.source, sql=Sql(self.source.sql)),
            "fields": fields,
            "numerals": Numerals(cells),
            "carried": {Sql(name): Sql(expression) for name, expression in carried.items()},
            "groups": [Sql(name) for name in carried],
            "weight": fields.get(self.spec.reading.weight or "") if self.training else None,
            "counting": self.training,
            "shared": self.source.costly,
            "strict": False,
            "complete": self.complete,
            "bundled": self.bundled,
            "scans": partial(scans, self.spec, few=self.source.few),
            "cell_width": cell_width,
            "watched": [f for f in fields.values() if f.numeric and f.name not in unwatched],
        }
        return model_query(self.dialect, self.spec, counts, given, **defaults | context)

    def bundled(self, features: Sequence[Feature], apart: Apart | None = None) -> Bundles:
        classes = self.variety.get(self.spec.target) or 1
        groups = classes * (apart.folds if apart else 1)
        return bundles(features, self.variety, groups)

    def counting(self, apart: Apart | None = None) -> Query:
        """For count/parts and what it reads."""
        label, family = find_cell(self.dialect, self.source, self.spec.target)
        carried, strata = {"nbsql_class": label}, apart and apart.strata
        if strata:
            carried = {"nbsql_stratum": self.column("nbsql_stratum")}
        elif apart:
            carried["nbsql_fold"] = self.column(apart.fold)
        bundled = partial(self.bundled, apart=apart)
        return self.query(
            carried, label_family=family, folded=bool(apart), strata=strata, bundled=bundled
        )

    def first_fault(self, column: str, fault: str) -> Sql:
        cell = self.column(find_columns(self.source, [column])[column].name)
        carried = {
            "nbsql_row": self.dialect.render("row_number"),
            "nbsql_text": self.dialect.cast(cell, "text"),
        }
        return self.query(carried).select("read/first_fault", column=column, fault=fault)
