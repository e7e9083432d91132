"""Adding scores to a table, so that a job can be run again and each key is still there once."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from nbsql.compiler.fields import find_columns
from nbsql.core import commits
from nbsql.core.errors import InputError, listing
from nbsql.core.notices import plural, purpose
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.relations import Relation

_NUMBER = "nbsql_key_number"


@contextmanager
def lacking(
    engine: Engine, table: Sql, source_engine: Engine, source: Relation, key: Sequence[str]
) -> Iterator[tuple[Relation, int]]:
    """The rows whose keys the table lacks, and how many others there are.

    The keys go to the table, which may be far larger, and come back as numbers, since another
    engine may change their type.
    """
    dialect, key = source_engine.dialect, key_columns(source, key)
    names = [dialect.identifier(name) for name in key]
    listed = ", ".join(names)
    grouped = (
        f"select {listed}, count(*) as nbsql_rows from {source.sql} as source group by {listed}"
    )
    numbered = f"select keys.*, {dialect.render('row_id')} as {_NUMBER} from ({grouped}) as keys"
    with ExitStack() as stack:
        with purpose("Find the keys that the table has already"):
            keys = stack.enter_context(source_engine.temporary(numbered))
            _check_keys(source_engine, source, keys, key)
            found = 0
            if engine.find_table(table):
                sent = stack.enter_context(_staged(engine, source_engine, f"select * from {keys}"))
                holding = engine.user_table(table).holding(sent, key, _NUMBER)
                held = stack.enter_context(_staged(source_engine, engine, holding))
                [(found,)] = source_engine.rows(f"select count(*) from {held} as held")
        if found:
            equal = " and ".join(f"keys.{name} = source.{name}" for name in names)
            old = f"select * from {keys} as keys join {held} as held using ({_NUMBER})"
            rows = (
                f"(select source.* from {source.sql} as source left join ({old}) as keys"
                f" on {equal} where keys.{_NUMBER} is null)"
            )
            place = f"one of the rows that {table} lacks"
            source = replace(source, sql=rows, costly=True, numbered=None, locate=lambda _: place)
        yield source, int(found)


@purpose("Add the scores to the table")
def append(
    engine: Engine, table: Sql, source_engine: Engine, select: str, key: Sequence[str]
) -> int:
    """The rows that were added. Another job may have made the table, or added some, meanwhile."""
    with _staged(engine, source_engine, select) as staged, commits.final(engine.transaction()):
        if engine.find_table(table):
            return engine.user_table(table).append(staged, key)
        engine.create_table(table, f"select * from {staged} as staged")
        return int(engine.rows(f"select count(*) from {staged} as staged")[0][0])


def key_columns(source: Relation, key: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(column.name for column in find_columns(source, key).values()))


@contextmanager
def _staged(engine: Engine, origin: Engine, select: str) -> Iterator[Sql]:
    with engine.temporary(select) if origin is engine else engine.borrow(origin, select) as table:
        yield table


def _check_keys(engine: Engine, source: Relation, keys: str, key: Sequence[str]) -> None:
    names = [engine.dialect.identifier(name) for name in key]
    absent = " or ".join(f"{name} is null" for name in names)
    select = f"select nbsql_rows, {', '.join(names)} from {keys} as keys"
    for rows, *values in engine.rows(f"{select} where nbsql_rows > 1 or {absent} limit 1"):
        if None in values:
            raise InputError(
                f"{source.label} has rows with no {listing(key)}, which a second run would add "
                "again; leave them out with --query, or choose another --key"
            )
        raise InputError(
            f"{source.label} has {plural(rows, 'row')} whose {listing(key)} is "
            f"{listing(map(str, values))}; give a --key that tells all its rows apart"
        )
