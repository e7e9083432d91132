"""The dialect of exports for Oracle's MySQL: MariaDB's, but for where the two have parted."""

from dataclasses import replace

from nbsql.dialects import mariadb

_IN_MYSQL = {
    "utf8mb4_nopad_bin": "utf8mb4_0900_bin",
    "utf8mb4_unicode_520_ci": "utf8mb4_0900_as_cs",
    r"'\\1'": "'$1'",
    # A time that has passed through a subquery has a character set, but is still no text.
    "charset({0}) = 'binary'": "coercibility({0}) = 5",
}


def _as_in_mysql(phrase: str) -> str:
    for theirs, ours in _IN_MYSQL.items():
        phrase = phrase.replace(theirs, ours)
    return phrase


def _items_of(array: str, alias: str) -> str:
    """JSON_TABLE takes no subquery, but it takes a column of the table before it."""
    items = mariadb.items_of(f"{alias}_in.{alias}_list", alias)
    return f"lateral (select {array} as {alias}_list) as {alias}_in cross join {items}"


_PHRASES = {
    **mariadb.DIALECT.phrases,
    **mariadb.list_phrases(_items_of),
    # Only over a window does JSON_ARRAYAGG keep an order.
    "without": (
        "(select json_arrayagg(nbsql_item)"
        " over (order by nbsql_at rows between unbounded preceding and unbounded following)"
        f" from {_items_of('{0}', 'nbsql_kept')} where nbsql_item not in ({{1}}) limit 1)"
    ),
    "unique": (
        "(select json_arrayagg(nbsql_item) from"
        f" (select distinct nbsql_item from {_items_of('{0}', 'nbsql_all')}) as nbsql_once)"
    ),
}

DIALECT = replace(
    mariadb.DIALECT,
    name="mysql",
    backreference="$",
    row="row({0})",
    max_length=64 << 20,
    phrases={name: _as_in_mysql(phrase) for name, phrase in _PHRASES.items()},
)
