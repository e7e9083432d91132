"""Users' views of scores, which follow both their table and their model."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from nbsql.compiler import plain
from nbsql.compiler.fields import find_columns, kept_columns
from nbsql.compiler.planner.scoring import plan_scoring, view_select
from nbsql.compiler.results import Extras
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import InputError
from nbsql.core.notices import purpose
from nbsql.core.related import Related
from nbsql.core.spec import Link, Order, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.engines import Engine
from nbsql.io.read import is_table
from nbsql.model.counts import classes_of, constants_of
from nbsql.model.derive.tables import pointed
from nbsql.relations import Relation


@dataclass(frozen=True)
class ScoreView:
    """What it takes to write a view again. The model's Storage holds it as JSON."""

    #: What follows FROM for the rows: a table's quoted name, or a query in parentheses.
    rows: str
    keep: Sequence[str] | None
    prefix: str
    extras: Mapping[str, Any]
    na: Sequence[str]
    decimals: Mapping[str, str]
    #: The orders of day and month in its tables, and the --date-format that was given for them.
    orders: Sequence[tuple[str, Order]] = ()
    date_format: str = ""
    #: The related tables that it was pointed to, each as the fields of a `Related`.
    related: Sequence[Sequence[Any]] = ()
    #: An alias inside the view. It tells the view from any that takes its name later.
    mark: str = field(default_factory=lambda: f"nbsql_scores_{os.urandom(6).hex()}")

    def to_json(self) -> dict[str, Any]:
        """An older nbsql takes no field that it does not know."""
        later = ("orders", "date_format", "related")
        return {key: value for key, value in asdict(self).items() if value or key not in later}

    def scoring(self, engine: Engine, spec: Spec, counts: str, *, live: bool) -> Scoring:
        columns = engine.columns(f"select * from {self.rows} as source")
        source = Relation(self.rows, columns, "its table")
        keep, spec = kept_columns(source, self.keep), self._as_it_reads(spec)
        pairs = pointed(spec, [Related(*each) for each in self.related])
        spec = spec.with_links(link for link, _ in pairs)
        tables = {link.name: _table(engine, link, told) for link, told in pairs}
        dialect = folding(engine, engine.dialect, spec, counts)
        if live and dialect is not engine.dialect and not spec.reading.exact_values:
            # A live model's own keys are folded by plain SQL, and must agree with the view's.
            counts = plain.refolded(plain.plain(dialect), spec, counts)
        given = aliased(engine, engine.dialect, spec, counts) if engine.dialect.registered else {}
        scoring = Scoring(
            Rows(plain.plain(dialect), spec, source, self.decimals, tables=tables),
            counts,
            classes_of(engine, spec, counts) if live else constants_of(engine, spec, counts, given),
            keep=keep,
            prefix=self.prefix,
            extras=Extras(**self.extras),
            strict=True,
            given=given,
        )
        scoring.refuse_clashes(keep)
        # Weights that are written in would not follow counts that change.
        return plan_scoring(scoring, wide=not live)

    def select(self, scoring: Scoring, columns: str = "*") -> str:
        return f"select {columns} from (\n{view_select(scoring)}\n) as {self.mark}"

    def _as_it_reads(self, spec: Spec) -> Spec:
        trained = spec.derivation
        orders = tuple((dict(trained.orders) | dict(self.orders)).items())
        own = replace(trained, orders=orders, date_format=self.date_format or trained.date_format)
        return replace(spec.with_na(self.na), derivation=own)


def _table(engine: Engine, link: Link, told: Related) -> Relation:
    if not (is_table(told.source) and (table := engine.find_table(told.source))):
        raise InputError(
            f"a view can follow only tables, and {link.name!r} is none in {engine.label}; load it, "
            "and point to it with --related"
        )
    found = Relation(
        table, engine.columns(f"select * from {table} as source"), f"table {told.source}"
    )
    return replace(found, columns=tuple(dict.fromkeys(find_columns(found, link.columns).values())))


def aliased(engine: Engine, target: Dialect, spec: Spec, counts: str) -> dict[str, str]:
    """The steps to give a query in `engine`, so that its keys suit plain SQL in `target`."""
    if not plain.needs_aliases(target):
        return {}
    matches = plain.matches_select(engine.dialect, spec, counts)
    known = engine.rows(f"select feature, match_key, value from ({matches}) as matches")
    aliases = plain.aliases(target, spec, known)
    if not aliases:
        return {}
    return {"category/matches": f"({plain.matches_select(engine.dialect, spec, counts, aliases)})"}


def folding(engine: Engine, target: Dialect, spec: Spec, counts: str) -> Dialect:
    """`target`, taught the case of the letters in the model's levels if it knows only ASCII's."""
    if not target.fold_letters:
        return target
    levels = engine.rows(f"select distinct value from {counts} as counts where kind = 'category'")
    return plain.folding(target, [*(level for (level,) in levels), *spec.reading.na])


def is_live(engine: Engine, counts: str) -> bool:
    """A live model's counts are a view."""
    return bool(engine.definition(counts))


class Rewrite(NamedTuple):
    name: Sql
    view: ScoreView
    scoring: Scoring
    select: str


def rewrites(
    engine: Engine, spec: Spec, counts: str, views: Mapping[str, Mapping[str, Any]]
) -> list[Rewrite]:
    """Each view as it will be for a new revision, which is refused if one cannot follow."""
    found = []
    for name, view in standing(engine, views).items():
        try:
            with engine.transaction():
                scoring = view.scoring(engine, spec, counts, live=is_live(engine, counts))
                found.append(Rewrite(name, view, scoring, view.select(scoring)))
        except InputError as error:
            raise InputError(
                f"the view {name} could not follow this change: {error}; "
                "mend its table, or drop the view first"
            ) from error
    return found


@purpose("Write a view of scores again")
def refresh(engine: Engine, views: Sequence[Rewrite]) -> None:
    for name, view, scoring, select in views:
        try:
            engine.replace_view(name, select)
        except InputError:
            # PostgreSQL lets a view that others are built on gain columns only at its end.
            engine.replace_view(name, view.select(scoring, _as_they_stand(engine, name, scoring)))


def drop(engine: Engine, views: Mapping[str, Mapping[str, Any]]) -> None:
    """Remove the views of a model that is being dropped."""
    for name in reversed(standing(engine, views)):
        engine.drop(name, "view")


def standing(engine: Engine, views: Mapping[str, Mapping[str, Any]]) -> dict[Sql, ScoreView]:
    """Those that the user has neither dropped nor replaced."""
    return {
        Sql(name): ScoreView(**view)
        for name, view in views.items()
        if view["mark"] in engine.definition(name)
    }


def _as_they_stand(engine: Engine, view: str, scoring: Scoring) -> str:
    """The view's columns, then the new ones. A class that is gone has probability 0."""
    dialect = engine.dialect
    old = [column.name for column in engine.columns(f"select * from {view}")]
    new = [*(scoring.keep or ()), *scoring.result_names]
    return ", ".join(
        f"{'' if name in new else f'{dialect.literal(0.0)} as '}{dialect.identifier(name)}"
        for name in dict.fromkeys([*old, *new])
    )
