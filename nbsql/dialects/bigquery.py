"""The dialect of exports for BigQuery, which is GoogleSQL. A list is an array."""

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import VISIBLE_SPACES

_BACKSLASH = (("\\", "\\\\"), ("\0", "\\x00"), ("\n", "\\n"), ("\r", "\\r"))
_TEXT = "cast({0} as string)"
#: By way of text, each cast is allowed whatever the type is.
_IN_UTC = f"format_timestamp('%F %H:%M:%E*S', safe_cast({_TEXT} as timestamp), 'UTC')"

DIALECT = Dialect(
    name="bigquery",
    types={"text": "string", "float": "float64", "integer": "int64", "boolean": "bool"},
    quote="`",
    name_escapes=(*_BACKSLASH, ("`", "\\`")),
    escapes=(*_BACKSLASH, ("'", "\\'")),
    control="\\u{code:04x}",
    with_controls="{0}",
    rows="select * from unnest([{0}])",
    row="({0})",
    first_row="struct({0})",
    max_columns=10_000,
    own_exponents=True,
    max_length=1_000_000,
    longest_name=300,
    # Everything else that is printable, and is no letter, mark, digit or space.
    not_in_names='!"$()*,./;?@[\\]^`{}~',
    max_terms=2_000,
    phrases={
        "double": "{0}",
        "infinity": "cast('inf' as float64)",
        "greatest": "greatest({0})",
        "remainder": "mod({0}, {1})",
        "try_number": "if(regexp_contains({0}, '[xX]'), null, safe_cast({0} as float64))",
        "concat": "concat({0}, {1})",
        "offset": "strpos({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": f"trim({{0}}, '{VISIBLE_SPACES}')",
        "compose": "normalize({0})",
        "fold": "replace(replace(lower(replace({0}, 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss')",
        "whole": r"regexp_replace({0}, r'^(-?[0-9]+)[.]0+$', r'\1')",
        "unpadded": r"regexp_replace({0}, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+$', r'\1')",
        "unsigned": r"regexp_replace({0}, r'^[+]([0-9][0-9.]*)$', r'\1')",
        "unzeroed": r"regexp_replace({0}, r'^0+([0-9]+)$', r'\1')",
        "matches": "regexp_contains({0}, {1})",
        "substitute": "regexp_replace({0}, {1}, {2})",
        "piece": "split({0}, '|')[safe_ordinal({1})]",
        # Values become text by "any_text", which leaves a column's collation behind.
        "binary": "{0}",
        "moment": "unix_micros(timestamp(safe_cast({0} as datetime), 'UTC'))",
        "iso_text": f"if(typeof({{0}}) = 'TIMESTAMP', {_IN_UTC}, {_TEXT})",
        "month": "extract(month from date_from_unix_date({0}))",
        "words": r"regexp_extract_all({0}, r'[\pL\pM\pN]+')",
        "without": (
            "array(select nbsql_item from unnest({0}) as nbsql_item with offset as nbsql_at"
            " where nbsql_item not in ({1}) order by nbsql_at)"
        ),
        "runs": (
            "array(select array_to_string(array(select {0}[offset(nbsql_at)]"
            " from unnest(generate_array(nbsql_from, nbsql_from + {1} - 1)) as nbsql_at"
            " order by nbsql_at), ' ')"
            " from unnest(generate_array(0, array_length({0}) - {1})) as nbsql_from)"
        ),
        "spaced": "array_to_string({0}, ' ')",
        "slices": (
            "array(select substr({0}, nbsql_at, {1})"
            " from unnest(generate_array(1, length({0}) - {1} + 1)) as nbsql_at)"
        ),
        "unique": "array(select distinct nbsql_once from unnest({0}) as nbsql_once)",
        "item": "nbsql_each",
        "items": "cross join unnest({0}) as nbsql_each",
        "hash": "div(farm_fingerprint(to_json_string(struct({0}))), 1 << 33)",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "cast({0} as datetime)",
        "fail": "error({0})",
        "position": (
            "(select nbsql_at + 1 from unnest([{0}]) as nbsql_item with offset as nbsql_at"
            " where nbsql_item = {1})"
        ),
        "at": "[{0}][safe_ordinal({1})]",
        "typed_number": (
            f"case typeof({{0}}) when 'STRING' then null"
            f" when 'BOOL' then case {_TEXT} when 'true' then 1 when 'false' then 0 end"
            f" else safe_cast({_TEXT} as float64) end"
        ),
        "any_text": (
            f"case typeof({{0}}) when 'FLOAT64' then nullif({_TEXT}, 'nan')"
            f" when 'TIMESTAMP' then concat({_IN_UTC}, '+00')"
            f" when 'DATETIME' then regexp_replace({_TEXT}, r'([.][0-9]*[1-9])0+$', r'\\1')"
            f" else cast(cast({_TEXT} as bytes) as string) end"
        ),
        "mark": "to_json_string(struct({0}))",
        "digest": "sha256({0})",
        "materialized": "",
        "not_materialized": "",
        "optimization_fence": "",
        "broadcast": "",
    },
)
