"""Part labelled rows into folds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from nbsql.compiler.evaluation import FOLD, Split, split_query
from nbsql.compiler.fields import refuse_reserved
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.core.errors import InputError, UsageError
from nbsql.core.keywords import with_defaults
from nbsql.core.notices import note, plural, purpose
from nbsql.core.options import ValidateOptions
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.relations import Relation

#: Rows this far apart share a bucket. Both are primes, so that neither is a period of the data's. A
#: large source has the smaller, whose buckets fit the processor's cache.
_PERIOD, _LARGE_PERIOD, _LARGE = 20_011, 2_003, 1_000_000


@dataclass(frozen=True)
class Folds:
    #: The rows, in the source's order.
    numbered: Relation
    #: The labelled rows, in no order. Their number and fold are there too, unlisted in `columns`.
    source: Relation
    #: Each fold that is tested. Fold 0 only ever trains.
    tested: Sequence[int]
    in_time: bool

    def only(self, fold: int) -> Relation:
        return self._where(f"= {fold}")

    def without(self, fold: int) -> Relation:
        return self._where(self.training(fold))

    def training(self, fold: int) -> str:
        """The condition on the numbers of the folds that train for this one."""
        return f"{'<' if self.in_time else '<>'} {fold}"

    def _where(self, condition: str) -> Relation:
        select = f"select * from {self.source.sql} as source where {FOLD} {condition}"
        return replace(self.source, sql=f"({select})")


def checked_split(options: Mapping[str, Any]) -> Split:
    if "folds" in options and "holdout" in options:
        raise UsageError("give --folds or --holdout, not both")
    if "group" in options and "time" in options:
        raise UsageError("folds follow --time or --group, not both; leave one out")
    asked = with_defaults(options, ValidateOptions)
    return Split(asked["folds"], asked["holdout"], asked["seed"], asked["group"], "time" in options)


@contextmanager
def assign_folds(
    engine: Engine, source: Relation, spec: Spec, split: Split, names: set[str]
) -> Iterator[Folds]:
    """The named columns of the source, each row with its fold."""
    columns = tuple(column for column in source.columns if column.name in names)
    refuse_reserved(source, columns, "--query")
    query = split_query(engine.dialect, source, columns, spec.target, spec.reading, split)
    # Rows are copied unless every scan is sure to number them alike, and to bucket them cheaply.
    in_place = source.numbered and not split.group and allowed(Fast.FOLDS_IN_PLACE)
    with ExitStack() as stack:

        def hold(step: str) -> Sql:
            query.given[step] = table = stack.enter_context(engine.temporary(query.select(step)))
            return table

        step = "evaluate/numbered"
        numbered = Sql(f"({query.select(step)})") if in_place else hold(step)
        [(size,)] = engine.rows(f"select count(*) from {numbered} as numbered")
        query.context["period"] = _LARGE_PERIOD if size > _LARGE else _PERIOD
        with purpose("Assign the rows to folds"):
            buckets = hold("evaluate/periods" if split.in_time else "evaluate/buckets")
        by_fold = f"select fold, count(*) from {buckets} as buckets group by fold"
        sizes: dict[int, int] = dict(engine.rows(by_fold))
        _check(source, split, sizes)
        rows = replace(source, sql=numbered, numbered=None) if in_place else source.copied(numbered)
        rows = replace(rows, columns=columns)
        folded = replace(rows, sql=f"({query.select('evaluate/folded')})", ordered=False)
        yield Folds(rows, folded, sorted(filter(None, sizes)), split.in_time)


def _check(source: Relation, split: Split, buckets: dict[int, int]) -> None:
    if split.in_time:
        if len(buckets) < 2:
            raise InputError(
                f"{source.label} has labelled rows of one --time at most, so no later ones"
            )
        if not split.holdout and len(buckets) <= split.folds:
            note(f"rows of one time stay together, which leaves {plural(len(buckets) - 1, 'fold')}")
        return
    unit = f"{split.group!r} group" if split.group else "labelled row"
    has = f"{source.label} has {plural(sum(buckets.values()), unit)}"
    if split.holdout and len(buckets) == 1:
        side = "train on" if 1 in buckets else "test"
        raise InputError(f"{has}, so --holdout {split.holdout:g} leaves none to {side}")
    if not split.holdout and 0 < len(buckets) < split.folds:
        raise InputError(f"{has}, too few for {split.folds} folds; lower --folds")
