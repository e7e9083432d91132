"""Counts that hold still for a reader, though a writer or a live model's table changes them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from nbsql.compiler.plain import plain
from nbsql.compiler.planner.counting import plan_counting
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.notices import purpose
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.engines.names import split_name
from nbsql.io.read.source import Source, within_reach
from nbsql.model import store
from nbsql.model.derive.flattening import flatten
from nbsql.model.fit import classes
from nbsql.model.fit.counting import Counted, check_classes
from nbsql.model.fit.recounting import recount
from nbsql.model.store import Stored, uniform
from nbsql.relations import Relation


def check_source(engine: Engine, source: Source) -> None:
    if source.local:
        raise UsageError(
            "--live follows a table or view in the database; copy the rows there first with load"
        )
    if source.related:
        raise UsageError("--live follows one table, and cannot follow related ones; leave one out")
    found = split_name(engine.find_table(source.rows) or "") if source.query is None else ()
    if len(found) == 1 and found[0] not in engine.objects():
        raise InputError(
            f"a live model would outlast {source.rows!r} if that is temporary; "
            "copy it into a lasting table or, if it is one, name it with its schema"
        )


def definition(engine: Engine, counted: Counted, source: Relation) -> dict[str, str]:
    """For `Storage.live`. Any client must be able to run the view, not nbsql alone."""
    name = engine.dialect.name
    rows = replace(counted.rows, dialect=plain(engine.dialect), source=source)
    try:
        select = rows.counting(plan_counting(rows)).select("count/merge")
    except InputError:
        raise InputError(
            f"a live model needs SQL that any client can run, and {name}'s cannot split text into "
            "words, or read numbers and dates stored as text; leave such columns out, or train "
            "without --live"
        ) from None
    if engine.dialect.plain:
        keys = engine.rows(rows.counting().select("classes/labels"))
        if odd := sorted({label for _, key, label in keys if key and key not in counted.labels}):
            raise InputError(
                f"a live view on {name} can fold only ASCII letters, so it would not match the "
                f"label {listing(odd)}; train with --exact-values, or without --live"
            )
    return {"source": source.sql, "label": source.label, "select": select}


@contextmanager
def snapshot(engine: Engine, stored: Stored) -> Iterator[Counted]:
    """A live model's table, counted and checked as training would at this moment."""
    assert stored.storage.live
    spec = stored.spec
    sql, label = Sql(stored.storage.live["source"]), stored.storage.live["label"]
    columns = (engine.upstream or engine).columns(f"select * from {sql} as source")
    with (
        within_reach(engine, Relation(sql, columns, label)) as source,
        flatten(engine, engine, spec, source, spec.counted_columns) as flat,
        # The view's cells cannot change, and SQL has to agree with this.
        recount(engine, spec, flat.relation, coarsen=False) as counted,
    ):
        check_classes(list(counted.labels.values()), stored.spec.target)
        classes.check_covered(stored.spec, counted.labels)
        yield counted


@contextmanager
def steady_counts(engine: Engine, stored: Stored, source_engine: Engine) -> Iterator[Sql]:
    """Any model's counts, for several statements that run in `source_engine` and must agree."""
    if stored.storage.live:
        with (
            snapshot(engine, stored) as counted,
            engine.temporary(uniform(engine, counted.counts())) as table,
            source_engine.borrow(engine, f"select * from {table}") as counts,
        ):
            yield counts
    elif source_engine is engine:
        yield stored.counts(engine)
    else:
        with source_engine.borrow(engine, f"select * from {stored.counts(engine)}") as counts:
            yield counts


@contextmanager
def revision(
    database: Database, name: str, *, write: bool = False
) -> Iterator[tuple[Engine, Stored]]:
    with (
        database.open(write=write) as home,
        revision_in(database, home, name, write=write) as found,
    ):
        yield found


@contextmanager
def revision_in(
    database: Database, home: Engine, name: str, *, write: bool = False
) -> Iterator[tuple[Engine, Stored]]:
    """One whole revision of a model, and the engine to use it in, whatever changes meanwhile.

    Its counts are a copy. A snapshot would not do: PostgreSQL's does not cover a dropped table,
    and SQLite's keeps writers waiting.
    """
    with ExitStack() as stack:
        engine = home if write else home.for_reading()
        if database.exclusive or not (engine.has_temporary_tables and engine.has_transactions):
            yield engine, store.fetch(engine, name)
            return
        stored = store.fetch(home, name, recount=False)
        while not (counts := _copied(home, stored, engine, stack)):
            stored = store.fetch(home, name, recount=False)
        rows = store.counted_rows(engine, counts) if stored.storage.live else stored.rows
        storage = replace(stored.storage, table=split_name(counts)[-1])
        yield engine, replace(stored, rows=rows, storage=storage)


@purpose("Copy the counts, which a writer might change")
def _copied(home: Engine, stored: Stored, engine: Engine, stack: ExitStack) -> Sql | None:
    """A revision's counts in `engine`, or None if a writer was quicker."""
    select = f"select * from {stored.counts(home)}"
    with ExitStack() as attempt:
        try:
            copy = engine.temporary(select) if engine is home else engine.borrow(home, select)
            counts = attempt.enter_context(copy)
        except InputError:
            if store.fetch(home, stored.name, recount=False).trained_at == stored.trained_at:
                raise
            return None
        # A model that is dropped and trained again has the same names for other counts.
        now = store.fetch(home, stored.name, recount=False)
        if now.revision <= stored.revision and now.trained_at != stored.trained_at:
            return None
        stack.push(attempt.pop_all())
        return counts
