"""A file that a user's query reads is refused where DuckDB's guesses would change its rows."""

from dataclasses import replace
from functools import partial

from nbsql.compiler.fields import Respelt
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read import ReadOptions, is_local, read
from nbsql.relations import Relation, name_key


def checked(engine: Engine, query: Relation) -> Relation:
    """The query, with its columns marked where only the spelling of numbers has changed."""
    complaints: dict[str, str] = {}
    results = {name_key(column.name) for column in query.columns}
    for name, guess in engine.guessed_files(f"select * from {query.sql}").items():
        if not is_local(name):
            continue
        types = {column: of for column, of, *_ in engine.rows(f"describe select * from {guess}")}
        used = [c for c in types if name_key(c) in results or name_key(c) in name_key(query.sql)]
        options = ReadOptions(decimal=query.decimal)
        compare = partial(_compare, engine, guess, types, used)
        complaints |= read(name, options, engine.local(), compare, expected=used)
    columns = tuple(
        Respelt(column.name, column.family, complaint=complaints[name_key(column.name)])
        if column.family == "float" and name_key(column.name) in complaints
        else column
        for column in query.columns
    )
    return replace(query, columns=columns)


def _compare(
    engine: Engine, guess: str, types: dict[str, str], used: list[str], file: Relation
) -> dict[str, str]:
    """Refuse a change of meaning. A change of spelling gives a complaint, by its column's key."""

    def complaint(difference: str) -> str:
        return (
            f"in a query, DuckDB would {difference} of {file.label}; give the file in place of "
            "--query, or load it and query the table"
        )

    def taken(value: str, name: str) -> str:
        return complaint(f"take {value!r} for a {types[name]} in the column {name!r}")

    if len(types) != len(file.columns):
        raise InputError(complaint("find other columns than those"))
    texts = {
        name: Sql(f"trim(source.{engine.dialect.identifier(column.name)})")
        for name, column in zip(types, file.columns, strict=True)
        if column.family == "text"
    }
    select = Query(engine.dialect).select(
        "read/guesses", file=file, guess=Sql(guess), texts=texts, types=types, used=used
    )
    [(same_rows, *values)] = engine.rows(select)
    if not same_rows:
        raise InputError(complaint("find other rows than those"))
    complaints = {}
    names = (name for name in texts if name in used)
    for name, changed, respelt in zip(names, values[::2], values[1::2], strict=True):
        if changed:
            raise InputError(taken(changed, name))
        if respelt:
            complaints[name_key(name)] = taken(respelt, name)
    return complaints
