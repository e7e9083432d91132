"""One SELECT that scores a table which is not at hand, with a model that is not stored there."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nbsql.compiler.constants import Constants
from nbsql.compiler.interface import unseen_source
from nbsql.compiler.model import weight_steps
from nbsql.compiler.plain import plain
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import Query, common_table, table_name
from nbsql.core.spec import Spec
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Column

_SOURCE = "nbsql_export_source"


@dataclass(frozen=True)
class Values:
    """The rows of one of the model's own steps."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Export:
    dialect: Dialect
    spec: Spec
    constants: Constants
    #: What follows FROM for the table to score.
    table: Sql
    #: None passes all the table's columns on.
    keep: Sequence[str] | None
    prefix: str
    #: The same for each related table, by its link's name.
    related: Mapping[str, Sql]

    @cached_property
    def scoring(self) -> Scoring:
        if self.dialect.prefers_lists:
            return self._scoring(plain(self.dialect))
        # A table of weights reads better than a list for each class, where the joins are few.
        joined = self._scoring(plain(self.dialect, without=("position", "at", "weight_at")))
        return joined if joined.wide else self._scoring(plain(self.dialect))

    @property
    def steps(self) -> list[str]:
        """The model's own steps that scoring reads."""
        steps = weight_steps(self.spec)
        return [step for step in steps if re.search(rf" {table_name(step)}\b", self._body)]

    def select(self, values: Mapping[str, Values]) -> str:
        about = weight_steps(self.spec)
        tables = [
            common_table(table_name(step), self._listed(about[step], values[step]))
            for step in self.steps
        ]
        if self._rejoins:
            tables.append(common_table(_SOURCE, self._query.select("export/source")))
        ending = f"\n{self.dialect.ending}".rstrip()
        return "with " + ",\n\n".join([*tables, self._body.removeprefix("with ")]) + ending

    @property
    def _packs(self) -> bool:
        """A row travels whole, as one value."""
        return self.dialect.supports("pack")

    @property
    def _rejoins(self) -> bool:
        """Rows are found again by their fingerprints, since no pass can carry them along.

        Numbering them would not do: such an engine may read a common table again, in another order.
        """
        return not self._packs and (self.keep is None or self.scoring.regroups)

    def _scoring(self, dialect: Dialect) -> Scoring:
        bare = Scoring(Rows(dialect, self.spec, unseen_source(self.spec, "")), "", self.constants)
        bare = replace(bare, prefix=self.prefix, strict=True)
        table = self._checked_table(bare) if self._packs else self.table
        source = replace(bare.rows.source, sql=table, ordered=False)
        tables = {
            each.name: unseen_source(each, self.related[each.name]) for each in self.spec.links
        }
        rows = Rows(dialect, self.spec, source, exported=True, tables=tables)
        return plan_scoring(replace(bare, rows=rows))

    @cached_property
    def _query(self) -> Query:
        dialect, scoring = self.dialect, self.scoring
        if self._rejoins:
            source = replace(scoring.rows.source, sql=_SOURCE)
            scoring = replace(scoring, rows=replace(scoring.rows, source=source))
            row = "nbsql_table.nbsql_source"
            carried = {"nbsql_source": row} | ({"nbsql_row": row} if scoring.regroups else {})
        elif self._packs:
            carried = {"nbsql_source": dialect.render("pack", "nbsql_table")}
            carried |= {"nbsql_row": dialect.render("row_id")} if scoring.regroups else {}
        else:
            kept = enumerate(map(self._cell, self.keep or ()), 1)
            carried = {f"nbsql_kept_{number}": cell for number, cell in kept} or {"nbsql_row": "0"}
        return scoring.query(
            {step: table_name(step) for step in weight_steps(self.spec)},
            carried,
            packs=self._packs,
            table=self.table,
            fingerprint=self._fingerprint if self._rejoins else None,
        )

    @cached_property
    def _body(self) -> str:
        dialect, names = self.dialect, self.keep
        own: list[tuple[str | None, str]]
        if self._packs:
            fields = ["*"] if names is None else map(dialect.identifier, names)
            own = [(None, dialect.render("unpack", "nbsql_source", field)) for field in fields]
        elif names is None:
            own = [(None, "nbsql_table.*")]
        else:
            own = [
                (
                    dialect.identifier(name),
                    self._cell(name) if self._rejoins else f"nbsql_kept_{number}",
                )
                for number, name in enumerate(names, 1)
            ]
        return self._query.select("export/predictions", outputs=[*own, *self.scoring.outputs])

    def _checked_table(self, scoring: Scoring) -> Sql:
        """An engine that would rename a result whose name is taken gives an error instead."""
        if self.keep is not None or not self.dialect.supports("columns_unless"):
            return self.table
        return Sql(f"(select {scoring.columns_unless_clashing} from {self.table})")

    @property
    def _fingerprint(self) -> Sql:
        render = self.dialect.render
        marks = [render("mark", self._cell(name)) for name in self.spec.columns]
        while len(marks) > 1:
            # In pairs, since engines limit how deep an expression goes.
            pairs = [marks[start : start + 2] for start in range(0, len(marks), 2)]
            marks = [render("concat", *pair) if len(pair) == 2 else pair[0] for pair in pairs]
        return render("digest", marks[0])

    def _cell(self, name: str) -> Sql:
        return Sql(f"nbsql_table.{self.dialect.identifier(name)}")

    def _listed(self, about: str, values: Values) -> Sql:
        columns = [Sql(column.name) for column in values.columns]
        return Query(self.dialect).select(
            "export/values",
            about=about,
            columns=columns,
            texts={column.name for column in values.columns if column.family == "text"},
            rows=values.rows or [["" if c.family == "text" else 0 for c in values.columns]],
            empty=not values.rows,
        )
