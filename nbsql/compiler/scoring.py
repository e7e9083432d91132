"""Queries that score rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nbsql.compiler.constants import Constants
from nbsql.compiler.fields import find_columns
from nbsql.compiler.model import speaking
from nbsql.compiler.positive import positive_class
from nbsql.compiler.results import Extras, Stamp, result_columns
from nbsql.compiler.rows import Rows
from nbsql.compiler.templates import DEFINITION, Plan, Query
from nbsql.compiler.wide import Wide
from nbsql.core.errors import InputError, listing
from nbsql.core.spec import Feature
from nbsql.dialects import Sql
from nbsql.relations import name_key

#: This times the square of the largest number that is read is still a possible score.
_LARGEST_SAFE = 1e80
#: How many texts' words are compared with the vocabulary.
_DRIFT_TEXTS = 20_000


@dataclass(frozen=True)
class Scoring:
    """How to score one source with one model: by the definition, until the planner gives a plan.

    The step score/scored has a row for each of the source's: what is `carried`, then
    nbsql_prediction (a label as text), nbsql_probability, and an nbsql_p_... for each class.
    """

    rows: Rows
    #: What follows FROM for the model's counts.
    counts: str
    constants: Constants
    #: The source's columns to pass on. None is all of them, whatever they turn out to be.
    keep: Sequence[str] | None = ()
    prefix: str = ""
    extras: Extras = field(default_factory=Extras)
    stamp: Stamp | None = None
    #: Nobody looks for faults beforehand, so a number that cannot be read must fail the query.
    strict: bool = False
    #: Relations that stand in for steps, in every query.
    given: Mapping[str, str] | None = None
    plan: Plan = DEFINITION

    @property
    def wide(self) -> Wide | None:
        return self.plan.context.get("wide")

    @property
    def regroups(self) -> bool:
        """Rows are taken apart and joined again, so they are read more than once."""
        return not self.wide or any(f.kind == "words" for f in speaking(self.rows.spec))

    @cached_property
    def can_rule_out(self) -> bool:
        """Some row might get probability 0 in every class: by a count of 0, or by overflow."""
        spec = self.rows.spec
        unsmoothed = any(spec.alpha(feature) < 1 / _LARGEST_SAFE for feature in spec.features)
        return unsmoothed or self.constants.largest > _LARGEST_SAFE

    def query(
        self,
        given: Mapping[str, str] | None = None,
        carried: Mapping[str, str] | None = None,
        *,
        flagged: bool = False,
        **context: Any,
    ) -> Query:
        """If `flagged`, score/scored is sure to have nbsql_blank and nbsql_impossible."""
        dialect, rule, classes = self.rows.dialect, self.rows.spec.rule, self.constants.classes
        carried = carried or self._carried
        flags = ["nbsql_blank", "nbsql_impossible"] if flagged else []
        defaults: dict[str, Any] = {
            "plan": self.plan,
            "only": speaking(self.rows.spec),
            "groups": [Sql("nbsql_row")],
            "read_once": self.regroups,
            "strict": self.strict and dialect.supports("fail"),
            "classes": classes,
            "positive": positive_class(classes, rule),
            "reasons_for": next((c for c in classes if c.key == self.extras.reasons_for), None),
            "costs": self._costs,
            "extras": self.extras,
            "flagged": flagged,
            "passed_on": [Sql(name) for name in (*carried, *flags)],
            "can_rule_out": self.can_rule_out,
            "results": [Sql(column) for column, _ in self._results.values()],
            "label": self._label,
        }
        given = {**(self.given or {}), **(given or {})}
        return self.rows.query(carried, self.counts, given, **defaults | context)

    def scored(self) -> Sql:
        return self.query(flagged=True).select("score/scored")

    def predictions(self, scored: str | None = None) -> Sql:
        """`scored` is a table that holds what `self.scored()` selects, if one was made."""
        dialect = self.rows.dialect
        kept: list[tuple[str | None, str]] = [
            (dialect.identifier(name), f"nbsql_kept_{number}")
            for number, name in enumerate(self.keep or (), 1)
        ]
        if self.keep is None:
            kept = [(None, dialect.render("own_columns"))]
        return self.query({"score/scored": scored} if scored else None).select(
            "score/predictions",
            outputs=[*kept, *self.outputs],
            sorted=self.rows.source.ordered and self._numbered,
        )

    def row_by_row(self) -> Sql:
        """The predictions, by a subquery that is run for each row."""
        dialect, source = self.rows.dialect, self.rows.source

        def cells(names: Iterable[str]) -> list[str]:
            return [f"nbsql_source.{dialect.identifier(name)}" for name in names]

        read = {each.name: each for each in find_columns(source, self.rows.spec.columns).values()}
        row = replace(source, sql=f"(select {', '.join(cells(read))})", columns=(*read.values(),))
        scores = replace(self, rows=replace(self.rows, source=row), keep=()).predictions()
        query = Query(dialect, table=Sql(source.sql), kept=cells(self.keep or ()), scores=scores)
        return query.select("fast/row_by_row")

    def oddities(self, scored: str | None = None) -> Sql:
        given = {"score/scored": scored} if scored else None
        return self.query(given, flagged=True).select("score/oddities")

    def drift(self, features: Sequence[Feature], plan: Plan) -> Sql:
        """Of these features, and of the numbers' faults. `plan` is one for counting."""
        query = self.unnumbered(plan=plan, only=features, watched=self.rows.watched)
        return query.select("diagnostics/drift", drift_texts=_DRIFT_TEXTS)

    def unnumbered(self, **context: Any) -> Query:
        """For steps that sum the rows up, and so need not tell them apart."""
        return self.query(carried={"nbsql_row": "0"}, read_once=False, **context)

    def explaining(self, number: int | Sql | None = None) -> Query:
        """For the definition's steps. Rows are numbered from 1, unless `number` says how."""
        row = str(number) if number else self.rows.dialect.render("row_number")
        return self.query(carried={"nbsql_row": row}, read_once=True)

    @cached_property
    def result_names(self) -> list[str]:
        return [*self._results, *self._stamped]

    @property
    def outputs(self) -> list[tuple[Sql, Sql]]:
        """Each result's quoted name, and its expression over score/scored."""
        results = {
            name: self._label(column) if is_label else Sql(column)
            for name, (column, is_label) in self._results.items()
        }
        quoted = self.rows.dialect.identifier
        return [(quoted(name), each) for name, each in (results | self._stamped).items()]

    def refuse_clashes(self, kept: Sequence[str]) -> None:
        dialect = self.rows.dialect
        if long := [
            name for name in self.result_names if len(name.encode()) > dialect.longest_name
        ]:
            raise InputError(
                f"{long[0]!r} is longer than {dialect.name}'s {dialect.longest_name} bytes for a "
                "name; shorten the label or the --prefix, or predict with --top"
            )
        taken = {name_key(name) for name in self.result_names}
        if clashes := [name for name in kept if name_key(name) in taken]:
            raise InputError(
                f"{self.rows.source.label} already has {listing(clashes)}; "
                "name the results apart with --prefix, or choose columns with --keep"
            )

    @property
    def columns_unless_clashing(self) -> Sql:
        """`refuse_clashes` in SQL, for a source whose columns are not known yet."""
        literal = self.rows.dialect.literal
        taken = literal([name.lower() for name in self._results])
        message = literal("nbsql: a result would clash with the column ")
        return self.rows.dialect.render("columns_unless", taken, message)

    @cached_property
    def _results(self) -> dict[str, tuple[str, bool]]:
        return result_columns(self.constants.classes, self.extras, self.prefix)

    @property
    def _stamped(self) -> dict[str, Sql]:
        return self.stamp.columns(self.rows.dialect, self.prefix) if self.stamp else {}

    @property
    def _costs(self) -> dict[str, dict[str, float]]:
        """By predicted class, then true class. Scaled to at most 1, so that a tie is as small."""
        given, costs = self.rows.spec.rule.costs, dict[str, dict[str, float]]()
        scale = max((abs(cost) for _, _, cost in given), default=0) or 1
        for truth, chosen, cost in given:
            costs.setdefault(chosen, {})[truth] = cost / scale
        return costs

    @property
    def _carried(self) -> dict[str, str]:
        dialect = self.rows.dialect
        carried = {
            f"nbsql_kept_{number}": str(self.rows.column(name))
            for number, name in enumerate(self.keep or (), 1)
        }
        if self.keep is None:
            carried[dialect.render("own_columns")] = self.columns_unless_clashing
        if self._numbered:
            carried["nbsql_row"] = dialect.render("row_id")
        return carried

    @property
    def _numbered(self) -> bool:
        joins = self.rows.tables or (self.wide and self.wide.joins)
        return self.regroups or bool(self.rows.source.ordered and joins)

    def _label(self, text: str) -> Sql:
        """A label in the type that it had in training."""
        match self.rows.spec.label_type:
            case "text":
                return Sql(text)
            case "boolean":
                return Sql(f"(lower({text}) = 'true')")
            case number:
                return self.rows.dialect.cast(text, number)
