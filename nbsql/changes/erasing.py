"""Overwrite what dropped tables leave in a database's file, as far as SQL can."""

from nbsql.engines import Engine
from nbsql.engines.base import unique_name
from nbsql.errors import Error
from nbsql.notices import warn


def erase_free_space(engine: Engine) -> None:
    """Fill the free space with a table, and drop it. Servers' files are out of reach."""
    erase = {"duckdb": _duckdb, "sqlite": _sqlite}.get(engine.dialect.name)
    if erase and engine.path:
        try:
            erase(engine, engine.dialect.identifier(unique_name()))
        except Error as error:
            warn(f"old counts may remain in the file's free space ({error}); purge again later")


def _duckdb(engine: Engine, filler: str) -> None:
    engine.execute("checkpoint")
    [(free,)] = engine.rows(
        "select (free_blocks + 1) * block_size from pragma_database_size()"
        " where database_name = current_database()"
    )
    # Hashes do not compress, so each takes its eight bytes.
    engine.create_table(filler, f"select hash(range) as noise from range({free // 8})")
    try:
        engine.execute("checkpoint")
    finally:
        engine.drop(filler, "table")
    engine.execute("checkpoint")


def _sqlite(engine: Engine, filler: str) -> None:
    # VACUUM would rewrite users' tables too, and may renumber their rows.
    with engine.transaction():
        [(free,)] = engine.rows("select freelist_count from pragma_freelist_count")
        engine.create_table(
            filler,
            f"with recursive pages (page) as (select 0 union all select page + 1 from pages"
            f" where page < {free}) select zeroblob(page_size) from pages, pragma_page_size",
        )
        engine.drop(filler, "table")
    engine.execute("pragma main.wal_checkpoint(truncate)")
