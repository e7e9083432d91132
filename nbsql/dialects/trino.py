"""The dialect of exports for Trino. A list is an array."""

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import SPACES

_SPACES = "".join(f"\\x{{{{{ord(space):x}}}}}" for space in SPACES)
#: A cast would write the double 2.5 as 2.5E0.
_JAVA = "if({0} is not null, format('%s', {0}))"
_DOUBLE = "try_cast(cast({0} as varchar) as double)"
_ZONED = "try_cast(cast({0} as varchar) as timestamp(6) with time zone)"
_IN_UTC = f"cast(cast(at_timezone({_ZONED}, 'UTC') as timestamp(6)) as varchar)"
_STAMP = "try_cast(replace({0}, 'T', ' ') as timestamp(6))"


DIALECT = Dialect(
    name="trino",
    types={"text": "varchar", "float": "double", "integer": "bigint", "boolean": "boolean"},
    escapes=(("'", "''"), ("\0", "' || chr(0) || '")),
    backreference="$",
    # A query may have 150 stages, and a join takes up to two.
    max_joins=60,
    own_exponents=True,
    max_length=1_000_000,
    phrases={
        "double": "{0}",
        "infinity": "infinity()",
        "greatest": "greatest({0})",
        "remainder": "({0} % {1})",
        # Java would also read 1d, 2f and 0x1p3.
        "try_number": "if(not regexp_like({0}, '[dDfFxX]'), try_cast({0} as double))",
        "concat": "({0} || {1})",
        "offset": "strpos({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": f"regexp_replace({{0}}, '\\A[{_SPACES}]+|[{_SPACES}]+\\z', '')",
        "compose": "normalize({0})",
        "fold": "replace(replace(lower({0}), 'ς', 'σ'), 'ß', 'ss')",
        "whole": r"regexp_replace({0}, '^(-?[0-9]+)[.]0+\z', '$1')",
        "unpadded": r"regexp_replace({0}, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1')",
        "unsigned": r"regexp_replace({0}, '^[+]([0-9][0-9.]*)\z', '$1')",
        "unzeroed": r"regexp_replace({0}, '^0+([0-9]+)\z', '$1')",
        # Java's $ would also match before a final line break.
        "matches": r"regexp_like({0}, regexp_replace({1}, '[$](?=[|)]|\z)', '\\z'))",
        "substitute": "regexp_replace({0}, {1}, {2})",
        "piece": "split_part({0}, '|', {1})",
        "binary": "{0}",
        # date_diff has no unit below a millisecond.
        "moment": (
            "(1000000 * date_diff('second', timestamp '1970-01-01',"
            f" date_trunc('second', {_STAMP}))"
            f" + cast(substr(cast({_STAMP} as varchar), -6) as bigint))"
        ),
        "iso_text": (
            f"case when typeof({{0}}) like 'timestamp% with time zone' then {_IN_UTC}"
            f" when typeof({{0}}) like 'timestamp%' then regexp_replace(cast({{0}} as varchar),"
            " '([.][0-9]{{6}})[0-9]+', '$1') else cast({0} as varchar) end"
        ),
        "month": "month(date_add('day', {0}, date '1970-01-01'))",
        "words": r"regexp_extract_all({0}, '[\p{{L}}\p{{M}}\p{{N}}]+')",
        "without": "filter({0}, nbsql_item -> nbsql_item not in ({1}))",
        "runs": (
            "if(cardinality({0}) >= {1},"
            " transform(ngrams({0}, {1}), nbsql_run -> array_join(nbsql_run, ' ')))"
        ),
        "spaced": "array_join({0}, ' ')",
        "slices": (
            "if(length({0}) >= {1}, transform(ngrams(regexp_extract_all({0}, '(?s).'), {1}),"
            " nbsql_run -> array_join(nbsql_run, '')))"
        ),
        "unique": "array_distinct({0})",
        "item": "nbsql_item",
        "items": "cross join unnest({0}) as nbsql_items (nbsql_item)",
        "hash": "crc32(to_utf8(json_format(cast(row({0}) as json)))) / 2",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "cast({0} as timestamp)",
        "fail": "fail({0})",
        "typed_number": "if(typeof({0}) not like '%char%', try_cast({0} as double))",
        "any_text": (
            "case when typeof({0}) like 'decimal%'"
            " then regexp_replace(cast({0} as varchar), '[.]0+$', '')"
            " when typeof({0}) like 'char%' then rtrim(cast({0} as varchar))"
            " when typeof({0}) like 'timestamp%'"
            " then regexp_replace(cast({0} as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1')"
            " when typeof({0}) not in ('double', 'real') then cast({0} as varchar)"
            f" when {_DOUBLE} % 1 = 0 and abs({_DOUBLE}) < 1e15"
            f" then cast(cast({_DOUBLE} as bigint) as varchar)"
            f" else nullif({_JAVA}, 'NaN') end"
        ),
        "is_decimal": "typeof({0}) like 'decimal%'",
        "utc": (
            "if(typeof({0}) like 'timestamp% with time zone',"
            f" regexp_replace({_IN_UTC}, '[.]?0*$', '') || '+00')"
        ),
        "mark": "json_format(cast(array[cast({0} as varchar)] as json))",
        "digest": "sha256(to_utf8({0}))",
        "materialized": "",
        "not_materialized": "",
        "optimization_fence": "",
        "broadcast": "",
    },
)
