"""PostgreSQL's dialect, for a UTF-8 database on a server built with ICU. A list is an array."""

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import VISIBLE_SPACES
from nbsql.dialects.letters import WORD_CHARACTERS

#: The days that there are. A cast raises an error for any other.
_CALENDAR = (
    "^(?!0000)([0-9]{{4}}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)"
    "|(0[13578]|1[02])-31)|([0-9]{{2}}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)"
    "-02-29)"
)


def _is_number(digits: int, exponent_digits: int) -> str:
    blank = r"[ \t\r\n]*"
    exponent = "([eE][-+]?0*[0-9]{{1," + str(exponent_digits) + "}})?"
    pattern = f"^{blank}[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+){exponent}{blank}$"
    return f"octet_length({{0}}) < {digits} and {{0}} ~ '{pattern}'"


DIALECT = Dialect(
    name="postgresql",
    types={"text": "text", "float": "double precision", "integer": "bigint", "boolean": "boolean"},
    # PostgreSQL's text cannot hold NUL, which would also cut the statement short.
    escapes=(("'", "''"), ("\0", "\ufffd")),
    unicode_names=True,
    max_columns=1600,
    longest_name=63,
    folds_names=True,
    underflow_fails=True,
    loses_row_types=True,
    row_functions=True,
    phrases={
        "double": "cast({0} as float8)",
        "infinity": "cast('infinity' as float8)",
        "greatest": "greatest({0})",
        "remainder": "({0} % {1})",
        # A cast raises on overflow and on underflow, so extremes are first read as decimals.
        "try_number": (
            "case when " + _is_number(200, 2) + " then cast({0} as float8)"
            " when " + _is_number(5000, 4) + " then case"
            " when abs(cast({0} as numeric)) < 2.5e-324 then 0"
            " when abs(cast({0} as numeric)) <= 1.7976931348623158e308 then cast({0} as float8)"
            " end end"
        ),
        "variance": "var_pop({0})",
        "constant": "case when min({0}) = max({0}) then min({0}) end",
        "concat": "({0} || {1})",
        "offset": "strpos({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": "btrim({0}, e'" + VISIBLE_SPACES + "')",
        "compose": "normalize({0}, nfc)",
        # The database's own collation may know the case of ASCII letters only.
        "fold": (
            "(replace(replace(lower(replace({0}, 'İ', 'i') collate \"und-x-icu\") collate \"C\","
            " 'ς', 'σ'), 'ß', 'ss'))"
        ),
        "whole": r"regexp_replace({0}, '^(-?[0-9]+)[.]0+$', '\1')",
        "unpadded": r"regexp_replace({0}, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1')",
        "unsigned": r"regexp_replace({0}, '^[+]([0-9][0-9.]*)$', '\1')",
        "unzeroed": r"regexp_replace({0}, '^0+([0-9]+)$', '\1')",
        "matches": "({0} ~ {1})",
        "substitute": "regexp_replace({0}, {1}, {2})",
        "piece": "split_part({0}, '|', {1})",
        "moment": (
            f"case when {{0}} ~ '{_CALENDAR}'"
            " then cast(extract(epoch from cast({0} as timestamp)) * 1000000 as bigint) end"
        ),
        "typed_moment": (
            "case when isfinite({0}) then cast(extract(epoch from {0}) * 1000000 as bigint) end"
        ),
        "iso_text": "(to_json({0}) #>> '{{}}')",
        "month": "extract(month from date '1970-01-01' + cast({0} as integer))",
        "binary": '({0} collate "C")',
        "words": "array_remove(regexp_split_to_array({0}, '[^" + WORD_CHARACTERS + "]+'), '')",
        "without": (
            "array(select nbsql_item from unnest({0}) as nbsql_item"
            " where nbsql_item <> all (cast(array[{1}] as text[])))"
        ),
        "runs": (
            "array(select array_to_string({0}[nbsql_at:nbsql_at + {1} - 1], ' ')"
            " from generate_series(1, cardinality({0}) - {1} + 1) as nbsql_at)"
        ),
        "spaced": "array_to_string({0}, ' ')",
        "slices": (
            "array(select substr({0}, nbsql_at, {1})"
            " from generate_series(1, length({0}) - {1} + 1) as nbsql_at)"
        ),
        "unique": "array(select distinct unnest({0}))",
        "item": "unnest({0})",
        "items": "",
        "split": "string_to_array({0}, ' ')",
        "unpivot": "unnest(array[{0}]) as feature, unnest(array[{1}]) as value",
        "grouping_sets": "grouping sets ({0})",
        "hash": "hashtext(cast(row({0}) as text))",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "cast({0} as timestamp)",
        # A cast that fails quotes its text. concat keeps the planner from trying it beforehand.
        "fail": "cast(concat({0}) as integer)",
        # Each cast must be allowed whatever the type is, so they go by way of text.
        "typed_number": (
            "case when pg_typeof({0}) = any ('{{float8,numeric,int2,int4,int8}}'::regtype[])"
            " then {0}::text::float8 when pg_typeof({0}) = 'real'::regtype then {0}::text::real"
            " when pg_typeof({0}) = 'boolean'::regtype then {0}::text::boolean::integer end"
        ),
        "any_text": (
            "case when pg_typeof({0}) = any ('{{float4,float8,numeric}}'::regtype[])"
            " then nullif(regexp_replace({0}::text, '[.]0+$', ''), 'NaN') else {0}::text end"
        ),
        "is_decimal": "pg_typeof({0}) = 'numeric'::regtype",
        "utc": (
            "case when pg_typeof({0}) = 'timestamptz'::regtype"
            " then timezone('UTC', {0}::text::timestamptz)::text || '+00' end"
        ),
        "pack": "{0}",
        "unpack": "({0}).{1}",
        # The planner builds the object once, and a binary search in it beats array_position.
        "position": (
            "cast(jsonb_object(array[{0}], cast(array_positions("
            "array_fill(0, array[cardinality(array[{0}])]), 0) as text[])) ->> {1} as integer)"
        ),
        "at": "(array[{0}])[{1}]",
        "weight_at": "(cast('{{{0}}}' as float8[]))[{1}]",
        "listed": 'case when ({1} collate "C") in ({0}) then 1 end',
        "lateral": "cross join lateral (\n{0}\n)",
        "materialized": "materialized",
        "not_materialized": "not materialized",
        # A bare 0 is cast to bigint too late for the planner, which then shares out no work.
        "optimization_fence": "offset '0'",
        "broadcast": "",
    },
)
