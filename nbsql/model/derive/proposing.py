"""What could be derived for training rows. Nothing here depends on which rows have which label."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from nbsql.compiler.fields import find_columns
from nbsql.core.errors import InputError, UsageError
from nbsql.core.notices import note, purpose
from nbsql.core.related import Related, named
from nbsql.core.spec import Derivation, Input, Link, Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read.source import read_once
from nbsql.model.derive import candidates, columns, cutoffs, dates, keys
from nbsql.model.derive.choosing import Proposal, Sample, sample_of
from nbsql.model.derive.flattening import crowding, with_numbers_checked
from nbsql.model.derive.tables import Table, join_of, keyed, opened
from nbsql.model.options import searches
from nbsql.model.schema.inference import SchemaInference
from nbsql.relations import Relation, name_key

#: Each takes a column or two while they are compared, and PostgreSQL allows 1,600.
MOST_CANDIDATES = 1_000
_MOST_DATES_TRIED = 20


@contextmanager
def propose(
    home: Engine, inference: SchemaInference, options: Mapping[str, Any]
) -> Iterator[Proposal]:
    """`home` has the user's tables."""
    source, time = inference.source, inference.time
    related = named(source.related)
    tried = inference.unused_dates[:_MOST_DATES_TRIED] if searches(options) else []
    _check(related, time, options)
    with ExitStack() as stack:
        if source.costly and (related or time or tried or inference.dates):
            with purpose("Read the rows once"):
                everything = (column.name for column in source.columns)
                inference.source = stack.enter_context(
                    read_once(inference.engine, source, everything)
                )
        builder = _Builder(home, inference, options, stack)
        yield builder.proposal(related, tried)


def _check(related: list[Related], time: str, options: Mapping[str, Any]) -> None:
    timed = [each.called for each in related if each.at and not each.timeless]
    if timed and not time:
        raise UsageError(
            f"rows of {timed[0]!r} count only before a row's own time; name its column with --time"
        )
    if options.get("window") and not timed:
        raise UsageError('--window is for a related table with times, as in "orders on id at day"')
    if options.get("date_format") and not (
        related or options.keys() & {"date", "time", "auto", "scorecard"}
    ):
        raise UsageError("--date-format is for the columns of --date, --time and --related")


class _Builder:
    def __init__(
        self, home: Engine, inference: SchemaInference, options: Mapping[str, Any], stack: ExitStack
    ) -> None:
        self.home, self.inference, self.options, self.stack = home, inference, options, stack
        self.engine, self.source, self.time = inference.engine, inference.source, inference.time
        derivation = Derivation(self.time, self.source.date_format or "")
        self.spec = Spec(inference.target, (), (), reading=inference.reading, derivation=derivation)
        self.tables: dict[str, Table] = {}
        self.certain: list[Input] = []
        self.optional: list[Input] = []
        self.ignored: dict[str, str] = {}

    def proposal(self, related: list[Related], tried: list[str]) -> Proposal:
        self._settle(self.source, [*filter(None, [self.time]), *self.inference.dates])
        for name in self.inference.dates:
            self._add_parts(self.source, name)
        for name in tried:
            self._try_parts(name)
        found = [self._link(each) for each in related]
        sample = None
        if found or self.optional:
            rows = self.stack.enter_context(sample_of(self.inference, self.spec, self.options))
            counted = {
                link.name: self._add_table(link, told, matches, rows)
                for (link, matches), told in zip(found, related, strict=True)
            }
            sample = Sample(rows, counted)
        if len(self.optional) > MOST_CANDIDATES:
            raise InputError(
                f"the related tables give {len(self.optional):,} aggregates, and up to "
                f"{MOST_CANDIDATES:,} can be compared; give fewer spans to --window, or leave "
                "columns out with --ignore TABLE.COL"
            )
        inputs = candidates.distinctly_named([*self.certain, *self.optional])
        spec = replace(self.spec, inputs=tuple(inputs), ignored=self.ignored)
        optional = inputs[len(self.certain) :]
        return Proposal(self.inference, self.options, spec, self.tables, optional, sample)

    def _settle(self, relation: Relation, names: list[str], link: Link | None = None) -> None:
        self.spec = dates.settled(self.engine, self.spec, relation, dict.fromkeys(names), link)

    def _add_parts(self, relation: Relation, name: str, link: Link | None = None) -> None:
        seen = dates.look(self.engine, self.spec, relation, name, link)
        if seen.counts:
            raise InputError(
                f"{relation.label}: {seen.name!r} holds numbers such as {seen.smallest:.15g}, "
                "which are no dates; say how they are spelt with --date-format, or use --number"
            )
        parts = list(candidates.date_parts(name, seen, self.time, link))
        self.certain += parts
        if not parts:
            self.ignored[seen.name] = "dates that span too little to learn from"

    def _try_parts(self, name: str) -> None:
        try:
            self._settle(self.source, [name])
        except InputError as error:
            note(f"left out the dates in {name!r}: {error}")
            return
        if not (seen := dates.look(self.engine, self.spec, self.source, name)).counts:
            self.optional += candidates.date_parts(name, seen, self.time)

    def _link(self, told: Related) -> tuple[Link, keys.Matches]:
        engine, source, at = self.engine, self.source, "" if told.timeless else told.at or ""
        expected = [*(its for _, its in told.keys), *filter(None, [at])]
        own = find_columns(source, [name for name, _ in told.keys])
        if any(column.name == self.spec.target for column in own.values()):
            raise UsageError(f"the target cannot be the key of {told.called!r}")
        table = self.stack.enter_context(opened(self.home, engine, told, expected, whole=True))
        relation = replace(table.relation, date_format=source.date_format)
        its = find_columns(relation, expected)
        pairs = tuple((own[one].name, its[other].name) for one, other in told.keys)
        link = Link(told.called, table.address, pairs, at and its[at].name)
        asked = columns.asked_of(link, relation, self.options)
        link = replace(
            link,
            dated=keys.dated_keys(engine, self.spec, source, link, relation),
            date_inputs=tuple(name for name, option in asked.items() if option == "date"),
        )
        self._settle(source, list(link.dated))
        self._settle(relation, link.dates, link)
        _, join = join_of(engine, self.spec, source, link, relation)
        relation = self.stack.enter_context(keyed(engine, join))
        found = keys.match(engine, self.spec, source, link, relation)
        keys.check_for_training(engine, self.spec, source, link, relation, found)
        link = crowding(link, found)
        self.tables[link.name] = replace(table, relation=relation)
        self.spec = self.spec.with_links([link])
        return link, found

    def _add_table(
        self, link: Link, told: Related, found: keys.Matches, sample: Relation
    ) -> Relation:
        """Gives its rows that count for the sample."""
        table, many = self.tables[link.name].relation, bool(link.at) or found.most_rows > 1
        if many and link.date_inputs:
            raise UsageError(
                f"--date is for a table of one row a key, and {link.name!r} is aggregated"
            )
        asked = columns.asked_of(link, table, self.options)
        itself = name_key(self.spec.target) in (name_key(each.name) for each in table.columns)
        if itself and not link.at:
            # A row is then among its own related rows, with what is not known of it beforehand.
            asked = dict.fromkeys(self.inference.withheld, "ignore") | asked
        counted = self._counted(link, sample, once=True)
        if link.at and cutoffs.has_only_days(self.engine, self.spec, sample, link, counted):
            link = replace(link, by_day=True)
            counted = self._counted(link, sample, once=True)
        # A table that is only joined gets the roles that its columns would have in the source.
        seen = counted if many else self._counted(link, sample, once=False)
        inferred = columns.infer(self.engine, self.spec, link, seen, asked, many=many)
        if many and told.at is None:
            columns.refuse_untimed(table, inferred.dates)
        link = with_numbers_checked(self.spec, inferred.link, self.tables[link.name])
        self.spec, self.ignored = self.spec.with_links([link]), self.ignored | inferred.ignored
        if link.at:
            cutoffs.compare_times(self.engine, self.spec, sample, link, counted)
            if itself:
                cutoffs.check_self_join(self.engine, self.spec, self.source, link)
        elif self.time and told.at is None:
            cutoffs.check_joined(self.engine, self.spec, sample, link, counted, inferred.dates)
        if many:
            levels = columns.commonest_levels(self.engine, self.spec, sample, link, counted)
            self.optional += candidates.aggregates(link, levels, self.options.get("window", ()))
        else:
            self.certain += candidates.joined(link)
        for name in link.date_inputs:
            del self.ignored[link.qualified(name)]
            self._add_parts(counted, name, link)
        return counted

    def _counted(self, link: Link, sample: Relation, *, once: bool) -> Relation:
        table = self.tables[link.name].relation
        query, join = join_of(self.engine, self.spec, sample, link, table)
        passed = [name for name, _ in join.side.columns]
        passed += [date.alias("moment") for date in join.side.dates.values()]
        select = query.select(
            "related/counted", columns=[Sql(f"source.{c}") for c in passed], once=once
        )
        with purpose(f"Find the rows of {link.name} that count for the sample"):
            held = self.stack.enter_context(self.engine.temporary(select))
        return replace(table.copied(held), derived=True)
