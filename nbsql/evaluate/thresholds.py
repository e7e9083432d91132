"""Learn a threshold from rows: the best by some measure, or one that meets an aim."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.compiler.evaluation import figures_query
from nbsql.core.errors import InputError, UsageError
from nbsql.core.notices import note, plural, purpose
from nbsql.core.spec import Rule
from nbsql.engines import Engine
from nbsql.evaluate.held_out import cross_validated
from nbsql.evaluate.measuring import score_histogram
from nbsql.evaluate.overlap import REMARKS, overlap
from nbsql.evaluate.scored import Scored, has_labels, scored_rows
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model.fit.counting import class_labels
from nbsql.model.store import Stored
from nbsql.relations import Column, Relation, name_key

#: A cut-off is put only between probabilities that differ by this share, which is well above what
#: scoring takes for a tie.
_GAP = 1e-9
_AIMS = ("flag", "recall", "precision")


class Goal(NamedTuple):
    #: The option that asks for it.
    option: str
    #: A measure for --best, and otherwise the option's name.
    name: str
    #: The share that an aim is for.
    level: float = 0.0

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Goal | None":
        named = [key for key in ("best", *_AIMS, "threshold") if options.get(key) is not None]
        if len(named) > 1:
            first, second, *_ = named
            raise UsageError(
                f"--{first} finds the threshold; give --{first} or --{second}, not both"
            )
        if not named or named == ["threshold"]:
            return None
        [key] = named
        return cls(key, options[key]) if key == "best" else cls(key, key, options[key])


@purpose("Find the cut-off")
def learn(
    engine: Engine,
    stored: Stored,
    source: Source,
    rule: Rule,
    goal: Goal | None,
    options: Mapping[str, Any],
) -> Rule:
    """`rule`, with the cut-off for the goal, or else the one that costs least."""
    plain = replace(stored, spec=replace(stored.spec, rule=Rule()))
    label = class_labels(engine, stored.counts(engine))[rule.positive or ""]
    na, flagging = given.names(options.get("na")), bool(goal and goal.name == "flag")

    def work(source_engine: Engine, relation: Relation) -> Rule:
        labelled = not flagging or has_labels(source_engine, stored.spec.with_na(na), relation)
        rows = relation if labelled else _all_of(source_engine, relation, stored.spec.target, label)
        with (
            scored_rows(engine, plain, source_engine, rows, na=na) as seen,
            _fair(seen, labelled=labelled) as scored,
        ):
            positive = next(each for each in scored.classes if each.key == rule.positive)
            if not flagging and (
                positive.number not in scored.labels.rows or len(scored.labels.rows) < 2
            ):
                raise InputError(
                    f"a cut-off is learnt from rows of {label!r} and of another class, "
                    f"and {relation.label} has only one of the two"
                )
            other = next(each for each in scored.classes if each is not positive)
            prices = {} if goal else _prices(rule, positive.key, other.key)
            with score_histogram(scored, [positive.number]) as histogram:
                query = figures_query(
                    source_engine.dialect, scored.classes, {"evaluate/histogram": histogram}
                )
                found = source_engine.rows(
                    query.select("evaluate/cutoff", goal=goal, prices=prices, gap=_GAP)
                )
        counted = plural(sum(seen.labels.rows.values()), "row")
        if not found:
            assert goal
            raise InputError(_out_of_reach(goal, label, counted))
        [(taken, passed, utility, flagged, precision, recall)] = found
        if goal and goal.name in _AIMS:
            figures = (
                f", with precision {precision:.1%} and recall {recall:.1%}"
                if labelled and recall is not None
                else ""
            )
            note(f"the cut-off for {label!r} flags {flagged:.2%} of these {counted}{figures}")
        else:
            result = f"{goal.name} {utility:.4f}" if goal else f"a mean cost of {-utility + 0:.4g}"
            note(f"the best cut-off for {label!r} has {result} on these {counted}")
        return replace(rule, threshold=_between(passed, taken))

    return source.visit(
        engine, work, stored.spec.columns if flagging else stored.spec.labelled_columns
    )


@contextmanager
def _fair(scored: Scored, *, labelled: bool) -> Iterator[Scored]:
    with ExitStack() as stack:
        if labelled and (found := overlap(scored)):
            note(f"{REMARKS[found].lower()}, so the cut-off comes from cross-validated scores")
            scored = stack.enter_context(cross_validated(scored))
        yield scored


def _all_of(engine: Engine, source: Relation, target: str, label: str) -> Relation:
    """The rows with one label for all, since only labelled rows are ranked."""
    dialect = engine.dialect
    own = [column for column in source.columns if name_key(column.name) != name_key(target)]
    names = ", ".join(f"source.{dialect.identifier(column.name)}" for column in own)
    labels = f"{dialect.cast(dialect.literal(label), 'text')} as {dialect.identifier(target)}"
    sql = f"(select {names}, {labels} from {source.sql} as source)"
    return replace(source, sql=sql, columns=(*own, Column(target, "text")), numbered=None)


def _out_of_reach(goal: Goal, label: str, rows: str) -> str:
    if goal.name == "precision":
        return f"no cut-off for {label!r} has a precision of {goal.level:g} on {rows}; lower it"
    return (
        f"no cut-off for {label!r} flags so few of these {rows}, whose highest probabilities are "
        "tied; raise --flag, or train with --auto or --scorecard, which tie less"
    )


def _prices(rule: Rule, positive: str, other: str) -> dict[str, float]:
    costs = {(true, said): cost for true, said, cost in rule.costs}
    return {
        "found": costs[positive, positive],
        "missed": costs[positive, other],
        "false_alarms": costs[other, positive],
        "cleared": costs[other, other],
    }


def _between(passed: float | None, taken: float | None) -> float:
    """A short number near the middle of the gap between the rows that a cut-off parts."""
    if passed is None or taken is None:
        return 0.0 if passed is None else 1.0
    middle, slack = (passed + taken) / 2, (taken - passed) / 4
    shortened = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(cut for cut in shortened if abs(cut - middle) <= slack)
