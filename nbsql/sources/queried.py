"""A file that a user's query reads is refused where DuckDB's guesses would change its rows."""

from collections.abc import Collection
from functools import partial

from nbsql import sources
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.engines.duckdb_guesses import guessed_files
from nbsql.errors import InputError
from nbsql.queries.templates import Query
from nbsql.relations import Relation, name_key


def refuse_misread(engine: Engine, query: Relation) -> None:
    for name, guess in guessed_files(engine, f"select * from {query.sql}").items():
        if not sources.is_local(name):
            continue
        described = engine.rows(f"describe select * from {guess}")
        types = {column: of for column, of, *_ in described}
        results = {name_key(column.name) for column in query.columns}
        used = [c for c in types if name_key(c) in results or name_key(c) in name_key(query.sql)]
        options = sources.ReadOptions(decimal=query.decimal)
        compare = partial(_difference, engine, guess, types, used)
        if difference := sources.read(name, options, engine.local(), compare, expected=used):
            raise InputError(
                f"in a query, DuckDB would {difference} of {name}; give the file in place of "
                "--query, or load it and query the table"
            )


def _difference(
    engine: Engine, guess: str, types: dict[str, str], used: Collection[str], file: Relation
) -> str | None:
    if len(types) != len(file.columns):
        return "find other columns than those"
    texts = {
        name: Sql(f"trim(source.{engine.dialect.identifier(column.name)})")
        for name, column in zip(types, file.columns, strict=True)
        if column.family == "text"
    }
    select = Query(engine.dialect).select(
        "read/guesses", file=file, guess=Sql(guess), texts=texts, types=types, used=used
    )
    [(same_rows, *changed)] = engine.rows(select)
    if not same_rows:
        return "find other rows than those"
    for name, value in zip((name for name in texts if name in used), changed, strict=True):
        if value is not None:
            return f"take {value!r} for a {types[name]} in the column {name!r}"
    return None
