"""SQLite's dialect. A list is a JSON array."""

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import SPACES

# A cast keeps 15 digits and writes 1.0e-05. Others take as many as it needs to read back the same.
_FRACTION = (
    "replace(case when cast(printf('%!.15g', {0}) as real) = {0} then printf('%!.15g', {0})"
    " when cast(printf('%!.16g', {0}) as real) = {0} then printf('%!.16g', {0})"
    " else printf('%!.17g', {0}) end, '.0e', 'e')"
)

DIALECT = Dialect(
    name="sqlite",
    types={"text": "text", "float": "real", "integer": "integer", "boolean": "integer"},
    escapes=(("'", "''"), ("\0", "' || char(0) || '")),
    control="' || char({code}) || '",
    max_joins=60,
    max_columns=2000,
    phrases={
        "double": "{0}",
        "infinity": "9e999",
        "greatest": "max({0})",
        "remainder": "({0} % {1})",
        # A cast reads any prefix, but a comparison converts only text that is a number throughout.
        "try_number": "case when cast({0} as numeric) = {0} then cast({0} as real) end",
        "fraction": _FRACTION,
        "concat": "({0} || {1})",
        "offset": "instr({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": "trim({0}, char(" + ", ".join(str(ord(space)) for space in SPACES) + "))",
        "compose": "nbsql_compose({0})",
        "fold": "nbsql_fold({0})",
        "whole": (
            "case when {0} glob '[-0-9]*.*0' and rtrim({0}, '0') glob '*[0-9].'"
            " and rtrim({0}, '0') not glob '?*[^0-9]?*' then rtrim(rtrim({0}, '0'), '.')"
            " else {0} end"
        ),
        "unpadded": (
            "rtrim({0}, case when {0} glob '[-+0-9]*.*[1-9]*0' and {0} not glob '[-+].*'"
            " and {0} not glob '?*[^0-9.]*' and {0} not glob '*.*.*' then '0' else '' end)"
        ),
        "unsigned": (
            "ltrim({0}, case when {0} glob '+[0-9]*' and {0} not glob '?*[^0-9.]*'"
            " then '+' else '' end)"
        ),
        "unzeroed": (
            "case when {0} not glob '0[0-9]*' or {0} glob '*[^0-9]*' then {0}"
            " when {0} glob '*[1-9]*' then ltrim({0}, '0') else rtrim({0}, '0') || '0' end"
        ),
        "matches": "nbsql_matches({0}, {1})",
        "substitute": "nbsql_substitute({0}, {1}, {2})",
        "piece": "nbsql_piece({0}, {1})",
        # It also reads a zone such as +02:00. strftime would round the fraction.
        "moment": (
            "case when date(substr({0}, 1, 10), '+0 days') = substr({0}, 1, 10) then"
            " strftime('%s', substr({0}, 1, 19) || ltrim(substr({0}, 20), '.0123456789')) * 1000000"
            " + case when substr({0}, 20, 1) = '.'"
            " then cast(round(cast(substr({0}, 20) as real) * 1000000) as integer) else 0 end end"
        ),
        "month": "cast(strftime('%m', {0} * 86400, 'unixepoch') as integer)",
        "binary": "({0} collate binary)",
        "words": "nbsql_words({0})",
        "without": "(select json_group_array(atom) from json_each({0}) where atom not in ({1}))",
        "runs": (
            "(select json_group_array(nbsql_run) from ("
            "select key as nbsql_at,"
            " group_concat(atom, ' ') over (order by key rows {1} - 1 preceding) as nbsql_run"
            " from json_each({0})) where nbsql_at >= {1} - 1)"
        ),
        "spaced": "(select coalesce(group_concat(atom, ' '), '') from json_each({0}))",
        "slices": (
            "(with recursive nbsql_starts(nbsql_at) as ("
            "select 1 where length({0}) >= {1} union all"
            " select nbsql_at + 1 from nbsql_starts where nbsql_at + {1} <= length({0}))"
            " select json_group_array(substr({0}, nbsql_at, {1})) from nbsql_starts)"
        ),
        "unique": "(select json_group_array(distinct atom) from json_each({0}))",
        "item": "nbsql_items.atom",
        "items": "cross join json_each({0}) as nbsql_items",
        "hash": "nbsql_hash({0})",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "{0}",
        # The error for a bad path quotes it.
        "fail": "json_extract('0', {0})",
        "typed_number": "case when typeof({0}) in ('integer', 'real') then cast({0} as real) end",
        "any_text": (
            "cast(case when typeof({0}) <> 'real' then {0}"
            " when {0} = cast({0} as integer) and abs({0}) < 1e16 then cast({0} as integer)"
            f" else {_FRACTION} end as text)"
        ),
        "mark": "quote({0}) || ','",
        "digest": "{0}",
        "materialized": "materialized",
        "not_materialized": "not materialized",
        "optimization_fence": "limit -1 offset 0",
        "broadcast": "",
    },
    registered=frozenset({"compose", "fold", "hash", "matches", "piece", "substitute", "words"}),
    plain={"compose": "{0}", "fold": "lower({0})"},
    # Nested calls of replace would soon overflow the parser's stack.
    fold_letters=(
        "(with recursive nbsql_folds(nbsql_at, nbsql_text) as (select 0, lower({0}) union all"
        " select nbsql_at + 1, replace(nbsql_text, json_extract({1}, '$[' || nbsql_at || ']'),"
        " json_extract({2}, '$[' || nbsql_at || ']')) from nbsql_folds"
        " where nbsql_at < {3} and nbsql_text glob '*[^ -~]*')"
        " select nbsql_text from nbsql_folds order by nbsql_at desc limit 1)"
    ),
)
