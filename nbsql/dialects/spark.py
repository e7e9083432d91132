"""Spark SQL's dialect. A list is an array."""

from string import ascii_lowercase, ascii_uppercase

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import VISIBLE_SPACES
from nbsql.dialects.letters import compositions


def _starts(count: str) -> str:
    # sequence(1, 0) would count down.
    return f"slice(sequence(1, greatest({count}, 1)), 1, greatest({count}, 0))"


def _with_text(expression: str) -> str:
    """A phrase that names its argument nbsql_text, since each copy of it would be planned anew."""
    return f"transform(array({{0}}), nbsql_text -> {expression})[0]"


def _compose() -> str:
    """Spark has no NFC, so join each accent to the letter before it by looking the pair up.

    Unlike NFC, this leaves Hangul's parts apart, and takes accents in the order that they come.
    """
    pairs = compositions()
    accents = "".join(sorted({pair[1] for pair in pairs}))
    table = "".join(f" {pair}{joined}" for pair, joined in pairs.items())
    # Where the pair is not in the table, this is the space that the table starts with.
    joined = (
        f"left(substring_index('{table}', ' ' || right(' ' || nbsql_done, 1) || nbsql_next, -1), 1)"
    )
    return _with_text(
        f"case when nbsql_text rlike '[{accents}]' then aggregate("
        f"regexp_extract_all(nbsql_text, '[{accents}]|[^{accents}]+', 0), '',"
        " (nbsql_done, nbsql_next) -> coalesce("
        f"left(nbsql_done, length(nbsql_done) - 1) || nullif({joined}, ' '),"
        " nbsql_done || nbsql_next)) else nbsql_text end"
    )


DIALECT = Dialect(
    name="spark",
    types={"text": "string", "float": "double", "integer": "bigint", "boolean": "boolean"},
    quote="`",
    # Unescaped, ${x} would be replaced by a setting before the statement is parsed.
    escapes=(("\\", "\\\\"), ("'", "\\'"), ("${", "$\\{"), ("\0", "\\u0000"), ("\n", "\\n")),
    control="\\u{code:04x}",
    with_controls="{0}",
    backreference="$",
    max_terms=2_000,
    phrases={
        "double": "{0}",
        "infinity": "cast('infinity' as double)",
        "greatest": "greatest({0})",
        "remainder": "({0} % {1})",
        # Java would also read 1d, 2f and 0x1p3.
        "try_number": "case when not {0} rlike '[dDfFxX]' then try_cast({0} as double) end",
        "variance": "var_pop({0})",
        "constant": "case when min({0}) = max({0}) then min({0}) end",
        "concat": "({0} || {1})",
        "offset": "instr({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": "btrim({0}, '" + VISIBLE_SPACES + "')",
        "compose": _compose(),
        # The first call of lower takes seconds to load Unicode's tables. Most levels need none.
        "fold": _with_text(
            "case when nbsql_text rlike '^[ -~]{{0,64}}$'"
            f" then translate(nbsql_text, '{ascii_uppercase}', '{ascii_lowercase}')"
            " else replace(replace(lower(replace(nbsql_text, 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss') end"
        ),
        "whole": r"regexp_replace({0}, r'^(-?[0-9]+)[.]0+\z', '$1')",
        "unpadded": r"regexp_replace({0}, r'^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1')",
        "unsigned": r"regexp_replace({0}, r'^[+]([0-9][0-9.]*)\z', '$1')",
        # Java's $ would also match before a final line break.
        "matches": r"regexp_like({0}, regexp_replace({1}, r'[$](?=[|)]|\z)', r'\\z'))",
        "unzeroed": r"regexp_replace({0}, r'^0+([0-9]+)\z', '$1')",
        "substitute": "regexp_replace({0}, {1}, {2})",
        "piece": "split_part({0}, '|', {1})",
        "moment": (
            "timestampdiff(microsecond, timestamp_ntz'1970-01-01', try_cast({0} as timestamp_ntz))"
        ),
        "month": "month(date_from_unix_date(cast({0} as int)))",
        "binary": "collate({0}, 'UTF8_BINARY')",
        "words": r"regexp_extract_all({0}, r'[\pL\pM\pN]+', 0)",
        "without": (
            "filter({0}, nbsql_item ->"
            " not array_contains(cast(array({1}) as array<string>), nbsql_item))"
        ),
        "runs": (
            "transform(" + _starts("size({0}) - {1} + 1") + ","
            " nbsql_at -> array_join(slice({0}, nbsql_at, {1}), ' '))"
        ),
        "spaced": "array_join({0}, ' ')",
        "slices": (
            "transform(" + _starts("length({0}) - {1} + 1") + ","
            " nbsql_at -> substr({0}, nbsql_at, {1}))"
        ),
        "unique": "array_distinct({0})",
        "item": "explode({0})",
        "items": "",
        "split": "split({0}, ' ')",
        "unpivot": "inline(arrays_zip(array({0}), array({1}))) as (feature, value)",
        "hash": "cast(hash({0}) as bigint)",
        "row_id": "monotonically_increasing_id()",
        "row_number": "row_number() over (order by monotonically_increasing_id())",
        "timestamp": "cast({0} as timestamp_ntz)",
        "typed_number": "case when typeof({0}) <> 'string' then try_cast({0} as double) end",
        # The double 1e7 casts to 1.0E7. By way of text, each cast is allowed whatever the type.
        "any_text": (
            "case when not typeof({0}) rlike '^(float|double|decimal)' then string({0})"
            " when double(string({0})) % 1 = 0 and abs(double(string({0}))) < 1e15"
            " then string(bigint(double(string({0})))) else nullif(string({0}), 'NaN') end"
        ),
        "is_decimal": "startswith(typeof({0}), 'decimal')",
        # Only to_json takes any type, and a zone to write it in.
        "utc": (
            "case when typeof({0}) = 'timestamp' then regexp_replace(get_json_object(to_json("
            "array({0}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')),"
            " '$[0]'), '[.]?0*$', '') || '+00' end"
        ),
        "pack": "struct({0}.*)",
        "unpack": "{0}.{1}",
        "member": "{0}[{1}]",
        "fail": "raise_error({0})",
        "position": (
            "try_element_at(map_from_arrays(array({0}), sequence(1, size(array({0})))),"
            " collate({1}, 'UTF8_BINARY'))"
        ),
        # element_at can give the last item for a null position.
        "at": "get(array({0}), cast({1} as int) - 1)",
        "each": "transform(array({0}), {1} -> {2})",
        "nth": "element_at({0}, {1})",
        "listed": "case when collate({1}, 'UTF8_BINARY') in ({0}) then 1 end",
        "materialized": "",
        "not_materialized": "",
        "optimization_fence": "",
        "broadcast": "/*+ broadcast({0}) */",
    },
)
