"""The dialect of exports for MariaDB. A list is a JSON array."""

from collections.abc import Callable

from nbsql.dialects.base import Dialect
from nbsql.dialects.duckdb import VISIBLE_SPACES

# The usual collations ignore case, accents and final spaces.
_EXACT = "(convert({0} using utf8mb4) collate utf8mb4_nopad_bin)"
_ITEM = "longtext character set utf8mb4 collate utf8mb4_nopad_bin path '$'"
# GROUP_CONCAT would cut a long text short. Inside an item, a quote has a backslash before it.
_SPACED = (
    r"""json_unquote(regexp_replace(regexp_replace(nullif({0}, '[]'), '^.|.\\z', ''),"""
    r""" '(?<!\\\\)", ?"', ' '))"""
)
_ANY_TEXT = _EXACT.format(
    "if(charset({0}) = 'binary', regexp_replace(cast({0} as char),"
    r" '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '\\1'), {0})"
)
# The error for an overflow quotes the expression.
_FAIL = "exp(1000 + length({0}))"
_NOT_UTC = "'nbsql: times are read in UTC; set time_zone to +00:00'"


def items_of(array: str, alias: str) -> str:
    columns = f"nbsql_at for ordinality, nbsql_item {_ITEM}"
    return f"json_table({array}, '$[*]' columns ({columns})) as {alias}"


def list_phrases(items: Callable[[str, str], str]) -> dict[str, str]:
    """The phrases that read a list as a table, which `items` makes of an array and an alias."""
    return {
        "without": (
            f"(select json_arrayagg(nbsql_item order by nbsql_at) from {items('{0}', 'nbsql_kept')}"
            " where not json_contains(json_array({1}), json_quote(nbsql_item)))"
        ),
        "runs": (
            f"(select json_arrayagg(substring_index(substring_index({_SPACED}, ' ', nbsql_at),"
            f" ' ', -{{1}})) from {items('{0}', 'nbsql_ends')} where nbsql_at >= {{1}})"
        ),
        "slices": (
            "(select json_arrayagg(substr({0}, nbsql_at, {1})) from "
            + items("concat('[0', repeat(',0', char_length({0})), ']')", "nbsql_starts")
            + " where nbsql_at + {1} - 1 <= char_length({0}))"
        ),
        "unique": f"(select json_arrayagg(distinct nbsql_item) from {items('{0}', 'nbsql_all')})",
        "item": "nbsql_items.nbsql_item",
        "items": f"cross join {items('{0}', 'nbsql_items')}",
    }


DIALECT = Dialect(
    name="mariadb",
    types={"text": "char", "float": "double", "integer": "signed", "boolean": "signed"},
    quote="`",
    escapes=(("\\", "\\\\"), ("'", "''"), ("\0", "\\0")),
    # The cast gives it the collation of the literals around it.
    control="', cast(_utf8mb4 x'{utf8}' as char), '",
    with_controls="concat({0})",
    max_joins=60,
    max_columns=1000,
    own_exponents=True,
    max_length=16 << 20,
    longest_name=256,
    phrases={
        "double": "{0}",
        "infinity": "1e300",
        "greatest": "greatest({0})",
        "remainder": "({0} % {1})",
        # A cast reads any prefix, and turns an overflow into the largest double.
        "try_number": (
            r"case when {0} regexp '^[ \t\r\n]*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)"
            r"([eE][-+]?[0-9]+)?[ \t\r\n]*$' and abs(cast({0} as double)) < 1.7976931348623157e308"
            " then cast({0} as double) end"
        ),
        "variance": "var_pop({0})",
        "constant": "case when min({0}) = max({0}) then min({0}) end",
        "concat": "concat({0}, {1})",
        "offset": "instr({0}, {1})",
        "start": "substr({0}, 1, {1})",
        "trim": f"regexp_replace({_EXACT}, '^[{VISIBLE_SPACES}]+|[{VISIBLE_SPACES}]+$', '')",
        # There is no function for it, so a letter followed by a separate accent stays so.
        "compose": "{0}",
        "fold": (
            "replace(replace(lower(convert({0} using utf8mb4) collate utf8mb4_unicode_520_ci)"
            " collate utf8mb4_nopad_bin, 'ς', 'σ'), 'ß', 'ss')"
        ),
        "whole": (
            r"case when {0} regexp '^-?[0-9]+[.]0+\\z' then substring_index({0}, '.', 1)"
            " else {0} end"
        ),
        "unpadded": r"regexp_replace({0}, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\\z', '\\1')",
        "unsigned": r"regexp_replace({0}, '^[+]([0-9][0-9.]*)\\z', '\\1')",
        "matches": (f"({_EXACT} regexp " r"regexp_replace({1}, '[$](?=[|)]|\\z)', '(?![^a]|a)'))"),
        "unzeroed": r"regexp_replace({0}, '^0+([0-9]+)\\z', '\\1')",
        "substitute": f"regexp_replace({_EXACT}, {{1}}, {{2}})",
        "piece": "substring_index(substring_index({0}, '|', {1}), '|', -1)",
        "moment": "timestampdiff(microsecond, '1970-01-01', cast({0} as datetime(6)))",
        "month": "month(date '1970-01-01' + interval {0} day)",
        "binary": _EXACT,
        "words": (
            """replace(concat('["', replace(trim(regexp_replace("""
            + _EXACT
            + r""", '[^\\p{{L}}\\p{{M}}\\p{{N}}]+', ' ')), ' ', '","'), '"]'), '""', '')"""
        ),
        "spaced": f"coalesce({_SPACED}, '')",
        **list_phrases(items_of),
        "hash": "crc32(json_array({0})) div 2",
        "row_id": "row_number() over ()",
        "row_number": "row_number() over ()",
        "timestamp": "cast({0} as datetime)",
        "fail": _FAIL,
        # Only text has a character set.
        "typed_number": "case when charset({0}) = 'binary' then cast({0} as double) end",
        "any_text": _ANY_TEXT,
        # A TIMESTAMP is shown in the session's zone, and nothing tells it from a DATETIME. The two
        # days are for a zone that has UTC's time in only one season.
        "iso_text": (
            "case when charset({0}) = 'binary' and instr(cast({0} as char), ':') > 0"
            " and (unix_timestamp('2020-01-01'), unix_timestamp('2020-07-01'))"
            " <> (1577836800, 1593561600)"
            f" then cast({_FAIL.format(_NOT_UTC)} as char) else {_ANY_TEXT} end"
        ),
        # Other numbers pass too, and have no zeros to lose.
        "is_decimal": "charset({0}) = 'binary'",
        # As text, a FLOAT has only six digits.
        "mark": (
            "cast(quote(if(charset({0}) = 'binary', concat({0}, ' ', {0} + 0e0), {0})) as binary)"
        ),
        "digest": "sha2({0}, 256)",
        "materialized": "",
        "not_materialized": "",
        "optimization_fence": "limit 18446744073709551615",
        "broadcast": "",
    },
)
