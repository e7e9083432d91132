"""Queries that score rows, by whichever plan suits the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from nbsql.compiler.constants import Constants, class_weights, records, speaking, worth_hashing
from nbsql.compiler.counting import Rows
from nbsql.compiler.planner import Fast, allowed
from nbsql.compiler.positive import positive_class
from nbsql.compiler.results import Extras, result_columns
from nbsql.compiler.templates import Query, exists
from nbsql.core.errors import InputError, listing
from nbsql.core.kinds import KINDS, Kind
from nbsql.core.spec import Feature
from nbsql.dialects import Sql
from nbsql.relations import name_key

Plan = Literal["wide", "long"]

#: The wide plan has a term for each feature and class. Past this, planning it costs more than it
#: saves. An engine with constant lists may plan far more: its dialect says how many.
_MOST_TERMS_JOINED = 2_000
#: This times the square of the largest number that is read is still a possible score.
_LARGEST_SAFE = 1e80
#: Few rows lack a value in all of this many features, and testing more would gain nothing.
_WITNESSES = 8
#: How many texts' words are compared with the vocabulary.
DRIFT_TEXTS = 20_000


@dataclass(frozen=True)
class Scoring:
    """How to score one source with one model.

    The step score/scored has a row for each of the source's: what is `carried`, then
    nbsql_prediction (a label as text), nbsql_probability, and nbsql_p_1, nbsql_p_2, ... by class.
    """

    rows: Rows
    #: What follows FROM for the model's counts.
    counts: str
    constants: Constants
    #: The source's columns to pass on. None is all of them, whatever they turn out to be.
    keep: Sequence[str] | None = ()
    prefix: str = ""
    extras: Extras = field(default_factory=Extras)
    #: None chooses. The long plan alone follows counts that change, as a live model's do.
    forced: Plan | None = None
    #: Nobody looks for faults beforehand, so a number that cannot be read must fail the query.
    strict: bool = False
    #: Relations that stand in for steps, in every query.
    given: Mapping[str, str] | None = None
    #: Features whose values in these rows are all spelt as the model has them.
    familiar: frozenset[str] = frozenset()
    #: The results go to a file, which stores a label as text whatever its type here.
    filed: bool = False

    @cached_property
    def plan(self) -> Plan:
        if self.forced or self.extras.steps:
            return self.forced or "long"
        dialect, classes = self.rows.dialect, len(self.constants.classes)
        most = dialect.max_terms if dialect.supports("position") else _MOST_TERMS_JOINED
        columns = classes * (len(self._kinds) + 5) + 4 * len(self.rows.source.columns)
        fits = (
            allowed(Fast.WIDE)
            and all(exists(f"{kind.name}/wide") for kind in self._kinds)
            and classes * len(speaking(self.rows.spec)) <= most
            and self._joins < dialect.max_joins
            and columns < dialect.max_columns
        )
        return "wide" if fits else "long"

    @property
    def regroups(self) -> bool:
        """Rows are taken apart and joined again, so they are read more than once."""
        return self.plan == "long" or any(kind.regroups for kind in self._kinds)

    @cached_property
    def can_rule_out(self) -> bool:
        """Some row might get probability 0 in every class: by a count of 0, or by overflow."""
        spec = self.rows.spec
        unsmoothed = any(spec.alpha(feature) < 1 / _LARGEST_SAFE for feature in spec.features)
        return unsmoothed or self.constants.largest > _LARGEST_SAFE

    @cached_property
    def can_be_blank(self) -> bool:
        """Some row might have no evidence. A feature that speaks in every row shows otherwise."""
        return not any(feature.name in self.rows.complete for feature in self._telling)

    def query(self, given: Mapping[str, str] | None = None, **context: Any) -> Query:
        dialect, rule, classes = self.rows.dialect, self.rows.spec.rule, self.constants.classes
        # Costs are scaled to at most 1, so that a tie means the same as between probabilities.
        scale = max((abs(cost) for _, _, cost in rule.costs), default=0) or 1
        can_be_blank = context.get("can_be_blank", self.can_be_blank)
        defaults = {
            "features": speaking(self.rows.spec),
            "groups": [Sql("nbsql_row")],
            "shared": self.regroups,
            "strict": self.strict and dialect.supports("fail"),
            # Faults would take a column each, and an engine allows only so many.
            "checked": True,
            "plan": self.plan,
            "classes": classes,
            "positive": positive_class(classes, rule),
            "constants": self.constants.features,
            "bins": self.constants.bins,
            "costs": {(truth, chosen): cost / scale for truth, chosen, cost in rule.costs},
            "extras": self.extras,
            "familiar": self.familiar,
            "coded": self.filed and dialect.supports("coded"),
            "can_be_blank": can_be_blank,
            "can_rule_out": self.can_rule_out,
            # Weights as differences: one that is 0 would pass for no evidence, and -∞ has none.
            "relative": not (can_be_blank or self.can_rule_out),
            "class_weights": class_weights,
            "records": records,
            "worth_hashing": worth_hashing
            if dialect.supports("hashed_position")
            else lambda *_: [],
            "results": [Sql(column) for column, _ in self._results.values()],
            "per_class": lambda stem: [Sql(f"{stem}_{each.number}") for each in classes],
            "label": self._label,
        }
        carried = context.pop("carried", None) or self._carried
        given = {**(self.given or {}), **(given or {})}
        return self.rows.query(carried, self.counts, given, **defaults | context)

    def scored(self) -> Sql:
        return self.query().select("score/scored")

    def predictions(self, scored: str | None = None) -> Sql:
        """`scored` is a table that holds what `self.scored()` selects, if one was made."""
        outputs: list[tuple[str | None, Sql]] = [
            (name, Sql(f"nbsql_kept_{index}")) for index, name in enumerate(self.keep or (), 1)
        ]
        if self.keep is None:
            outputs = [(None, self.rows.dialect.render("own_columns"))]
        outputs += self.outputs
        # The results do not say which rows are blank, so those need not be told apart.
        return self.query({"score/scored": scored} if scored else None, can_be_blank=False).select(
            "score/predictions",
            outputs=outputs,
            sorted=self.rows.source.ordered and self._numbered,
        )

    def oddities(self, scored: str | None = None) -> Sql:
        """Without a table of `scored` rows, it scores only those that could be odd."""
        given = {"score/scored": scored} if scored else {}
        numbers = {c.name for c in self.rows.inputs if c.role == "number" and not c.cuts}
        witnesses = [f for f in self._telling if f.name in self.familiar | numbers]
        if witnesses and not (scored or self.can_rule_out):
            suspects = self.query().select("score/suspects", witnesses=witnesses[:_WITNESSES])
            given = {"read/rows": f"({suspects})"}
        return self.query(given).select("score/oddities")

    @cached_property
    def hopeful(self) -> list[Feature]:
        """The features whose values are first checked against the model's own spellings."""
        spec = self.rows.spec
        # A spelling of the model's may be among those that now count as missing.
        if not self.rows.dialect.supports("listed") or spec.reading.na:
            return []
        listed = self.constants.features
        return [f for f in spec.features if f.kind == "category" and f.name in listed]

    def drift(self, doubtful: Sequence[Feature] = ()) -> Sql:
        """It leaves out hopeful features that have other spellings; ask again with those."""
        if doubtful:
            return self._drift(doubtful, hopeful=[], watched=[])
        # A feature that gives no evidence still reports on its column, which others may read.
        hopeful = set(self.hopeful)
        others = [f for f in self.rows.spec.features if not f.parents and f not in hopeful]
        return self._drift(others, hopeful=self.hopeful)

    def _drift(self, features: Sequence[Feature], **context: Any) -> Sql:
        query = self.query(carried={"nbsql_row": "0"}, groups=[], shared=False, features=features)
        return query.select("diagnostics/drift", checked=False, drift_texts=DRIFT_TEXTS, **context)

    def explaining(self, number: int | None = None) -> Query:
        """For the long plan's steps, with rows numbered from 1, or a single one as `number`."""
        row = str(number) if number else self.rows.dialect.render("row_number")
        return self.query(carried={"nbsql_row": row}, shared=True)

    @cached_property
    def result_names(self) -> list[str]:
        return list(self._results)

    @property
    def outputs(self) -> list[tuple[str, Sql]]:
        """Each result's public name, and its expression over score/scored."""
        return [
            (name, self._label(column) if is_label else Sql(column))
            for name, (column, is_label) in self._results.items()
        ]

    def refuse_clashes(self, kept: Sequence[str]) -> None:
        dialect = self.rows.dialect
        if long := [name for name in self._results if len(name.encode()) > dialect.longest_name]:
            raise InputError(
                f"{long[0]!r} is longer than {dialect.name}'s {dialect.longest_name} bytes for a "
                "name; shorten the label or the --prefix, or predict with --top"
            )
        taken = {name_key(name) for name in self._results}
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
    def _telling(self) -> list[Feature]:
        """The features whose known values give evidence. Those of a constant column give none."""
        binned = {name: bins.weights for name, bins in self.constants.bins.items()}
        listed = {**self.constants.features, **binned}
        return [
            f
            for f in speaking(self.rows.spec)
            if (
                any(map(any, listed[f.name].values()))
                if f.name in listed
                else exists(f"{f.kind}/lookup")
            )
        ]

    @cached_property
    def _results(self) -> dict[str, tuple[str, bool]]:
        return result_columns(self.constants.classes, self.extras, self.prefix)

    @property
    def _carried(self) -> dict[str, str]:
        dialect = self.rows.dialect
        carried = {
            f"nbsql_kept_{index}": str(self.rows.column(name))
            for index, name in enumerate(self.keep or (), 1)
        }
        if self.keep is None:
            carried[dialect.render("own_columns")] = self.columns_unless_clashing
        if self._numbered:
            carried["nbsql_row"] = dialect.render("row_id")
        return carried

    @property
    def _numbered(self) -> bool:
        return self.regroups or (self.rows.source.ordered and self._joins > 0)

    @cached_property
    def _kinds(self) -> list[Kind]:
        used = {feature.kind for feature in speaking(self.rows.spec)}
        return [kind for kind in KINDS if kind.name in used]

    @cached_property
    def _joins(self) -> int:
        """How many features the wide plan looks up by a join, which may reorder rows."""
        listed = self.constants.features if self.rows.dialect.supports("position") else {}
        features = speaking(self.rows.spec)
        return sum(exists(f"{f.kind}/lookup") and f.name not in listed for f in features)

    def _label(self, text: str) -> Sql:
        """A label in the type that it had in training."""
        match self.rows.spec.label_type:
            case "text":
                return Sql(text)
            case "boolean":
                return Sql(f"(lower({text}) = 'true')")
            case number:
                return self.rows.dialect.cast(text, number)
