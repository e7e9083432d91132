"""Explain: each feature's part in a row's score, as rows or as Bayes' theorem worked by hand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from nbsql.compiler.model import speaking
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError
from nbsql.core.notices import plural, purpose, warn
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io import html
from nbsql.io.read.source import Source
from nbsql.model import destinations
from nbsql.model.derive.tables import with_related
from nbsql.model.destinations import Output
from nbsql.model.predict.preparing import Prepared, prepare
from nbsql.model.predict.slices import sliced
from nbsql.model.store import Stored
from nbsql.relations import Relation

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_COLUMNS = ("row", "class", "feature", "value", "log_likelihood")


@dataclass(frozen=True)
class Term:
    """One factor of a class's product: (numerator / denominator) ^ (times × weight)."""

    feature: str
    value: str | None
    log_likelihood: float
    #: None for a factor that is no fraction of counts, such as a density.
    numerator: float | None
    denominator: float | None
    times: float
    weight: float
    parents: tuple[str, ...] = ()

    def described(self, label: str) -> str:
        if self.value is None:
            return f"P({label})"
        if self.parents:
            child, _, parents = self.feature.rpartition(" | ")
            level, _, levels = self.value.partition(" | ")
            return f"P({child} = {level} | {parents} = {levels}; {label})"
        return f"P({self.feature} = {self.value} | {label})"

    @property
    def scored(self) -> str:
        """As a line of a scorecard."""
        times = f" × {self.times:g}" * (self.times != 1)
        return "ln prior" if self.value is None else f"{self.feature}: {self.value}{times}"

    @property
    def fraction(self) -> str:
        shown = ""
        if self.numerator is not None and self.denominator is not None:
            shown = f"{self.numerator:.10g}/{self.denominator:.10g}"
        power = self.times * self.weight
        return shown if power == 1 else f"{f'({shown})' if shown else ''}^{power:.4g}"


@dataclass(frozen=True)
class WorkedClass:
    label: str
    #: The prior comes first.
    terms: tuple[Term, ...]
    #: The logarithm of the terms' product.
    score: float
    probability: float


@dataclass(frozen=True)
class Worked:
    """Bayes' theorem for one row."""

    row: int
    classes: tuple[WorkedClass, ...]
    #: None if the decision rule leaves the row undecided.
    prediction: str | None
    #: The features that said nothing, being missing, unseen or constant.
    silent: tuple[str, ...]
    #: It is a scorecard's: the terms are points, which are added, and no likelihoods.
    in_points: bool = False

    def lines(self, of: WorkedClass) -> list[tuple[str, str, str]]:
        """A class's working: what each line is, how it comes about, and its value."""
        product = magnitude(of.score)
        if self.in_points:
            lines = [(term.scored, "", f"{term.log_likelihood:+.4f}") for term in of.terms]
            lines += [("sum", "", f"{of.score:+.4f}"), ("product", "exp(sum)", product)]
        else:
            lines = [
                (t.described(of.label), t.fraction, magnitude(t.log_likelihood)) for t in of.terms
            ]
            lines += [("product", "", product)]
        division = "the prior" if self.ruled_out else f"{product} / {magnitude(self.log_total)}"
        return [*lines, (f"P({of.label} | row)", division, f"{of.probability:.7f}")]

    @property
    def log_total(self) -> float:
        """The logarithm of P(B): the sum of the products, by which each is divided."""
        best = max(self.classes, key=lambda each: each.probability)
        return best.score - math.log(best.probability)

    @property
    def ruled_out(self) -> bool:
        """Every product is 0, so the probabilities are the priors."""
        return self.log_total == -math.inf

    def _repr_html_(self) -> str:
        return html.display("worked", self, magnitude=magnitude)


def magnitude(logarithm: float) -> str:
    """The number that has this logarithm, written out even if no float could hold it."""
    if logarithm == -math.inf or abs(logarithm) < 700:
        return f"{math.exp(logarithm):.5g}"
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return f"{10**fraction:.5g}e{exponent:.0f}"


def explain(
    engine: Engine,
    stored: Stored,
    source: Source,
    row: int | None,
    na: Sequence[str],
    out: Output | None,
) -> "pd.DataFrame | None":
    if out:
        out.check(
            engine, with_related(source, stored.spec), lambda names, _: tuple(names) == _COLUMNS
        )

    def work(prepared: Prepared, query: Query) -> "pd.DataFrame | None":
        select = query.select("score/explanation", worked=False)
        if out is None:
            return destinations.frame(prepared.engine, select)
        with sliced(prepared, select) as terms:
            out.write(prepared.engine, terms)
        return None

    return _visit(engine, stored, source, row, na, work)


def work_out(engine: Engine, stored: Stored, source: Source, row: int, na: Sequence[str]) -> Worked:
    def work(prepared: Prepared, query: Query) -> Worked:
        return _worked(prepared.engine, query, stored.spec, row)

    return _visit(engine, stored, source, row, na, work)


def of_row(scoring: Scoring, row: int) -> Query:
    """For the definition's steps, on one of the rows that have been prepared together."""
    rows = replace(scoring.rows, source=_one_row(scoring.rows.source, row))
    return replace(scoring, rows=rows).explaining(row)


def check_row(source: Relation, row: int, rows: int) -> None:
    if row > rows:
        raise InputError(f"{source.label} has {plural(rows, 'row')}, so no row {row}")


def _worked(engine: Engine, query: Query, spec: Spec, row: int) -> Worked:
    weights = {feature.name: feature.weight for feature in speaking(spec)}
    parents = {feature.name: feature.parents for feature in spec.features}
    terms: dict[str, list[Term]] = {}
    select = query.select("score/explanation", worked=True, label=Sql)
    for _, label, feature, value, log, above, below, times in engine.rows(select):
        weight, given = weights.get(feature, 1.0), parents.get(feature, ())
        term = Term(feature, value, log, above, below, times, weight, given)
        terms.setdefault(label, []).append(term)
    verdicts = engine.rows(query.select("score/worked"))
    classes = tuple(
        WorkedClass(label, tuple(terms[label]), score, probability)
        for label, score, probability, _ in verdicts
    )
    prediction = next((label for label, _, _, chosen in verdicts if chosen), None)
    heard = {term.feature for term in classes[0].terms}
    silent = tuple(name for name in weights if name not in heard)
    return Worked(row, classes, prediction, silent, spec.is_scorecard)


@purpose("Work out each feature's part in the scores")
def _visit(
    engine: Engine,
    stored: Stored,
    source: Source,
    row: int | None,
    na: Sequence[str],
    work: Callable[[Prepared, Query], T],
) -> T:
    def visit(source_engine: Engine, relation: Relation) -> T:
        chosen = _one_row(relation, row) if row else relation
        with prepare(engine, stored, source_engine, chosen, na=na, wide=False) as prepared:
            if row and not prepared.drift.rows:
                [(rows,)] = source_engine.rows(f"select count(*) from {relation.sql} as source")
                check_row(relation, row, rows)
            result = work(prepared, prepared.scoring.explaining(row))
        for message in prepared.drift.warnings():
            warn(message)
        return result

    return source.visit(engine, visit, stored.spec.columns)


def _one_row(source: Relation, row: int) -> Relation:
    sql = f"(select * from {source.sql} as source limit 1 offset {row - 1})"
    return replace(source, sql=sql, costly=True, numbered=None, locate=lambda _: source.locate(row))
