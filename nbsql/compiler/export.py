"""One SELECT that scores a table which is not at hand, with a model that is not stored there."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nbsql.compiler.cells import Cells
from nbsql.compiler.constants import Constants
from nbsql.compiler.counting import Rows
from nbsql.compiler.interface import unseen_source
from nbsql.compiler.model import model_steps
from nbsql.compiler.plain import plain
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import Query, common_table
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

    @cached_property
    def scoring(self) -> Scoring:
        # A table of weights reads better than a list for each class, where the joins are few.
        joined = self._scoring(plain(self.dialect, without=("position", "at")))
        return joined if joined.plan == "wide" else self._scoring(plain(self.dialect))

    @property
    def steps(self) -> list[str]:
        """The model's own steps that scoring reads."""
        return [
            step for step in model_steps(self.spec) if re.search(rf" {_name(step)}\b", self._body)
        ]

    def select(self, values: Mapping[str, Values]) -> str:
        tables = [
            common_table(_name(step), "", self._listed(model_steps(self.spec)[step], values[step]))
            for step in self.steps
        ]
        source = self._query.select("export/source", table=self._checked_table)
        tables.append(common_table(_SOURCE, "", source))
        return "with " + ",\n\n".join([*tables, self._body.removeprefix("with ")])

    def _scoring(self, dialect: Dialect) -> Scoring:
        source = replace(unseen_source(self.spec, _SOURCE), ordered=False)
        categories = {each.name for each in self.spec.inputs if each.role in ("category", "text")}
        columns = tuple(
            Column(each.name, "text") if each.name in categories else each
            for each in source.columns
        )
        rows = Rows(dialect, self.spec, replace(source, columns=columns))
        return Scoring(rows, "", self.constants, prefix=self.prefix, strict=True)

    @cached_property
    def _query(self) -> Query:
        scoring, dialect = self.scoring, self.dialect
        packs = dialect.supports("pack")
        carried = {"nbsql_source": "source.nbsql_source"}
        if scoring.regroups:
            carried["nbsql_row"] = dialect.render("row_id") if packs else "source.nbsql_source"
        cells = Cells(dialect, self.spec.reading)
        values = {
            each.name: cell if each.family == "unknown" else cells.any_text(cell, column)
            for each, column in zip(scoring.rows.source.columns, self.spec.inputs, strict=True)
            for cell in [self._cell(each.name)]
        }
        return scoring.query(
            {step: _name(step) for step in model_steps(self.spec)},
            carried=carried,
            packs=packs,
            table=self.table,
            values=values,
            fingerprint=None if packs else self._fingerprint,
        )

    @cached_property
    def _body(self) -> str:
        dialect, names = self.dialect, self.keep
        if dialect.supports("pack"):
            fields = ["*"] if names is None else map(dialect.identifier, names)
            own = [dialect.render("unpack", "nbsql_source", field) for field in fields]
        else:
            own = [Sql("nbsql_table.*")] if names is None else list(map(self._cell, names))
        # PostgreSQL's parser cannot follow a row with no named type through a nested WITH.
        anchored = dialect.name == "postgresql"
        outputs = self.scoring.outputs
        return self._query.select("export/predictions", own=own, outputs=outputs, anchored=anchored)

    @property
    def _checked_table(self) -> Sql:
        """An engine that would rename a result whose name is taken gives an error instead."""
        if self.keep is not None or not self.dialect.supports("columns_unless"):
            return self.table
        return Sql(f"(select {self.scoring.columns_unless_clashing} from {self.table})")

    @property
    def _fingerprint(self) -> Sql:
        render = self.dialect.render
        marks = [render("mark", self._cell(each.name)) for each in self.spec.inputs]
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


def _name(step: str) -> str:
    return "nbsql_" + step.replace("/", "_")
