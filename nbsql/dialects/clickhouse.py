"""The dialect of exports for ClickHouse. A list is an array, which cannot be null."""

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import VISIBLE_SPACES

_BACKSLASH = (("\\", "\\\\"), ("\0", "\\0"), ("\n", "\\n"))
_TYPE = "toTypeName({0})"
#: A time is zoned if its type names a zone. Any other reads as the server shows it.
_ZONED = f"match({_TYPE}, 'DateTime.*\\x27')"
_IN_UTC = "toString(toDateTime64({0}, 6, 'UTC'))"
_FEWEST_PLACES = r"'[.]0+$|([.][0-9]*[1-9])0+$', '\\1'"

DIALECT = Dialect(
    name="clickhouse",
    types={
        "text": "Nullable(String)",
        "float": "Nullable(Float64)",
        "integer": "Nullable(Int64)",
        "boolean": "Nullable(Bool)",
    },
    quote="`",
    name_escapes=(*_BACKSLASH, ("`", "\\`")),
    escapes=(*_BACKSLASH, ("'", "\\'")),
    control="', unhex('{utf8}'), '",
    with_controls="concat({0})",
    rows="select * from values({0})",
    row="tuple({0})",
    own_exponents=True,
    max_length=262_144,
    max_terms=2_000,
    prefers_lists=True,
    # Otherwise a LEFT JOIN fills in 0, and an alias hides the column that it is named after.
    ending=(
        "settings join_use_nulls = 1, prefer_column_name_to_alias = 1, precise_float_parsing = 1,"
        " short_circuit_function_evaluation = 'enable', max_ast_elements = 500000"
    ),
    phrases={
        "double": "{0}",
        "infinity": "inf",
        "greatest": "greatest({0})",
        "remainder": "({0} % {1})",
        "try_number": r"toFloat64OrNull(trimBoth({0}, ' \t\r\n'))",
        "concat": "concat({0}, {1})",
        "offset": "positionUTF8({0}, {1})",
        "start": "leftUTF8({0}, {1})",
        "trim": f"replaceRegexpAll({{0}}, '^[{VISIBLE_SPACES}]+|[{VISIBLE_SPACES}]+$', '')",
        "compose": "normalizeUTF8NFC({0})",
        "fold": "replace(replace(lowerUTF8(replace({0}, 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss')",
        "whole": r"replaceRegexpOne({0}, '^(-?[0-9]+)[.]0+$', '\\1')",
        "unpadded": r"replaceRegexpOne({0}, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\\1')",
        "unsigned": r"replaceRegexpOne({0}, '^[+]([0-9][0-9.]*)$', '\\1')",
        "unzeroed": r"replaceRegexpOne({0}, '^0+([0-9]+)$', '\\1')",
        "matches": "match({0}, {1})",
        "substitute": "replaceRegexpOne({0}, {1}, {2})",
        "piece": "if({0} is null, null, splitByChar('|', ifNull({0}, ''))[{1}])",
        "binary": "{0}",
        "moment": "toUnixTimestamp64Micro(toDateTime64OrNull({0}, 6, 'UTC'))",
        "month": "toMonth(toDate32('1970-01-01') + toInt32({0}))",
        "words": r"extractAll(ifNull({0}, ''), '[\\pL\\pM\\pN]+')",
        "without": "arrayFilter(nbsql_item -> not has([{1}], nbsql_item), {0})",
        "runs": (
            "arrayMap(nbsql_at -> arrayStringConcat(arraySlice({0}, nbsql_at, {1}), ' '),"
            " range(1, greatest(toInt64(length({0})) - {1} + 2, 1)))"
        ),
        "spaced": "arrayStringConcat({0}, ' ')",
        "slices": "ngrams(ifNull({0}, ''), {1})",
        "unique": "arrayDistinct({0})",
        "item": "arrayJoin({0})",
        "items": "",
        "hash": "toInt64(bitShiftRight(cityHash64(toString(tuple({0}))), 33))",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "toDateTime({0}, 'UTC')",
        # throwIf takes only a constant message, and a conversion that fails quotes its text.
        "fail": "toInt8(ifNull({0}, ''))",
        "position": "nullIf(transform({1}, [{0}], arrayEnumerate([{0}]), 0), 0)",
        "at": "[{0}][{1}]",
        "typed_number": (
            f"if(match({_TYPE}, 'String|Enum'), null, accurateCastOrNull({{0}}, 'Float64'))"
        ),
        "iso_text": (
            f"if({_ZONED}, {_IN_UTC},"
            " replaceRegexpOne(toString({0}), '(:[0-9]+[.][0-9]{{6}})[0-9]+$', '\\\\1'))"
        ),
        "any_text": (
            f"multiIf(match({_TYPE}, 'Float'), nullIf(toString({{0}}), 'nan'),"
            f" {_ZONED}, concat(replaceRegexpOne({_IN_UTC}, {_FEWEST_PLACES}), '+00'),"
            f" match({_TYPE}, 'DateTime'), replaceRegexpOne(toString({{0}}), {_FEWEST_PLACES}),"
            " toString({0}))"
        ),
        "mark": "toJSONString([toString({0})])",
        "digest": "sipHash128({0})",
        "materialized": "",
        "not_materialized": "",
        "optimization_fence": "",
        "broadcast": "",
    },
)
