"""Validate: score each fold with a model of the other folds, and measure all the scores as one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.evaluation import FOLD, NUMBER, Split, scored_select
from nbsql.compiler.fields import find_columns
from nbsql.compiler.planner.evaluating import can_stack
from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.notices import note, plural, purpose, warn
from nbsql.core.spec import Rule
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.evaluate.folds import Folds, assign_folds
from nbsql.evaluate.held_out import quietly, scoring_of
from nbsql.evaluate.measuring import measure
from nbsql.evaluate.results import Evaluation
from nbsql.evaluate.rules import with_terms
from nbsql.evaluate.scored import Scored, read_labels
from nbsql.evaluate.stacking import stacked_select
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model import search
from nbsql.model.derive.choosing import Proposal
from nbsql.model.derive.proposing import propose
from nbsql.model.fit.counting import Counted, count_inferred
from nbsql.model.fit.leakage import warn_of_leakage
from nbsql.model.schema.inference import SchemaInference, expected_columns
from nbsql.relations import Relation, name_key


@purpose("Score each fold by the others")
def validate(
    engine: Engine, source: Source, target: str, split: Split, options: Mapping[str, Any]
) -> Evaluation:
    if split.group:
        options = _without_group(split.group, target, options)

    def work(source_engine: Engine, relation: Relation) -> Evaluation:
        inference = SchemaInference(source_engine, relation, target, options)
        dates = [*inference.dates, *inference.unused_dates]
        with propose(engine, inference, options) as proposal, proposal.applied(inference):
            learner = proposal if search.learns_from_rows(options) or proposal.optional else None
            names = _needed(inference, split, everything=bool(learner))
            with (
                assign_folds(
                    source_engine, inference.source, inference.spec, split, names
                ) as folds,
                _count(inference, folds) as counted,
                scoring_of(
                    source_engine, counted, counted.counts(counted.parts), folds.numbered
                ) as whole,
            ):
                terms = with_terms(source_engine, counted.spec, whole.counts, Rule(), options)
                with _score_folds(source_engine, folds, counted, whole, learner) as scored:
                    _announce(counted, scored, split, dates)
                    if counted.spec.links:  # Nobody has seen these features' values.
                        warn_of_leakage(source_engine, counted.spec, whole.counts)
                    return measure(scored, terms)

    return source.visit(engine, work, expected_columns(target, options))


def _announce(counted: Counted, scored: Scored, split: Split, dates: Sequence[str]) -> None:
    replace(counted, unlabelled=scored.labels.missing).announce()
    if counted.spec.reading.weight:
        note("weights count in training; in the figures each row counts once")
    if split.in_time:
        source = scored.scoring.rows.source
        [(timeless,)] = scored.engine.rows(
            f"select count(*) - count(nbsql_group) from {source.sql} as source"
        )
        if timeless:
            warn(f"skipped {plural(timeless, 'row')} with no --time")
        note(f"each of {plural(scored.rows, 'later row')} was tested by a model of earlier ones")
    elif dates:
        note(
            f"these folds are random, though there are dates in {listing(dates)}; a model of the "
            "past often does worse on the future, which --time COL would measure"
        )


def _without_group(group: str, target: str, options: Mapping[str, Any]) -> Mapping[str, Any]:
    ignored = given.names(options.get("ignore"))
    others = expected_columns(target, {**options, "ignore": None, "related": ()})
    if name_key(group) in map(name_key, others):
        raise UsageError(f"{group!r} is the --group, so it cannot have another role")
    return {**options, "ignore": (*ignored, group)}


def _needed(inference: SchemaInference, split: Split, *, everything: bool) -> set[str]:
    if everything:
        return {column.name for column in inference.source.columns}
    spec = inference.spec
    names = [spec.target, spec.reading.weight, split.group, *(each.name for each in spec.inputs)]
    return {column.name for column in find_columns(inference.source, filter(None, names)).values()}


@contextmanager
def _count(inference: SchemaInference, folds: Folds) -> Iterator[Counted]:
    """The one counting pass, with each fold's counts apart."""
    inference.source = folds.source
    with ExitStack() as stack:
        try:
            counted = stack.enter_context(count_inferred(inference, FOLD))
        except InputError:
            # Folds have lost the rows' order, which the error needs to name the place of a fault.
            inference.source = folds.numbered
            with count_inferred(inference):
                raise
        yield counted


@contextmanager
def _score_folds(
    engine: Engine, folds: Folds, counted: Counted, whole: Scoring, learner: Proposal | None
) -> Iterator[Scored]:
    """With a `learner`, the spec itself depends on the rows, and each fold learns its own."""
    with read_labels(engine, whole) as labels, ExitStack() as stack:
        _check_classes(engine, folds, counted, whole)
        # Each fold's model could have its own spelling of a label, and so its own order for ties.
        alike = not (learner or folds.in_time) and counted.spec.target not in counted.merged
        # A row of weight 0 is scored, and may hold what counting never saw.
        all_counted = counted.labelled == sum(labels.rows.values())
        together = None
        if alike and all_counted and len(folds.tested) > 1 and can_stack(whole):
            rows = replace(whole.rows, source=folds.source)
            stacked = stacked_select(
                engine, replace(whole, rows=rows), counted.parts, folds.tested, labels.table
            )
            together = stack.enter_context(stacked)
        if together:
            selects = [together]
        else:
            models = (_model_without(engine, k, folds, counted, learner) for k in folds.tested)
            selects = [
                scored_select(stack.enter_context(model), labels.table, whole.constants.classes)
                for model in models
            ]
        tables = [stack.enter_context(engine.temporary(select)) for select in selects]
        union = " union all ".join(f"select * from {table}" for table in tables)
        yield Scored(engine, Sql(f"({union})"), labels, whole)


def _check_classes(engine: Engine, folds: Folds, counted: Counted, whole: Scoring) -> None:
    found = engine.rows(
        f"select class_key, min(fold), max(fold) from {counted.parts} as parts"
        " where kind = 'class' and class_key is not null group by class_key"
    )
    if folds.in_time:
        _check_first_rows(counted, whole, folds, {key: first for key, first, _ in found})
        return
    lone = {key: first for key, first, last in found if first == last and first in folds.tested}
    if len(lone) == len(found) and len(set(lone.values())) == 1:
        raise InputError("one fold has all the weight, so the others train nothing; change --seed")
    if rare := [each.label for each in whole.constants.classes if each.key in lone]:
        warn(
            f"every row of {listing(rare)} is in one fold, whose model then has no such class; "
            "those rows count as wrong"
        )


def _check_first_rows(
    counted: Counted, whole: Scoring, folds: Folds, firsts: Mapping[str, int]
) -> None:
    """`firsts` has the first fold of each class, by its key."""
    if sum(first < folds.tested[0] for first in firsts.values()) < 2:
        raise InputError(
            f"the earliest rows have fewer than two classes of {counted.spec.target!r} to learn "
            "from; give fewer --folds, or a smaller --holdout"
        )
    if late := [each.label for each in whole.constants.classes if firsts.get(each.key)]:
        warn(f"the earliest rows have no {listing(late)}, whose first rows then count as wrong")


@contextmanager
def _model_without(
    engine: Engine, fold: int, folds: Folds, counted: Counted, learner: Proposal | None
) -> Iterator[Scoring]:
    """How to score a fold by the other folds."""
    if not learner:
        others = f"(select * from {counted.parts} as parts where fold {folds.training(fold)})"
        with scoring_of(engine, counted, counted.counts(others), folds.only(fold)) as scoring:
            yield scoring
        return
    rest, options = learner.underived(folds.without(fold)), learner.options
    in_order = f"select * from {rest.sql} as source order by {NUMBER}"
    with ExitStack() as model:
        with engine.temporary(in_order) as table, quietly():
            rest = replace(rest.copied(table), ordered=True)
            inference = SchemaInference(engine, rest, counted.spec.target, options)
            with learner.applied(inference), search.learn(inference, options) as own:
                tested = learner.flattened(own.spec, learner.underived(folds.only(fold)))
                scoring = model.enter_context(
                    scoring_of(engine, own, own.counts(), model.enter_context(tested))
                )
        yield scoring
