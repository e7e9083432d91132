"""DuckDB's dialect, which lists every phrase and says what it means."""

from nbsql.dialects.base import Dialect

#: What is trimmed from a value: ASCII's spaces, and the no-break and ideographic ones.
SPACES = " \t\r\n\u00a0\u202f\u3000"
#: The same with escapes, since an editor or a template would change a line break in an export.
VISIBLE_SPACES = SPACES.replace("\t\r\n", r"\t\r\n")

_BINARY = '({0} collate "binary")'
_BINARY_TEXT = _BINARY.format("{1}")
_POSITION = f"list_position([{{0}}], {_BINARY_TEXT})"

DIALECT = Dialect(
    name="duckdb",
    types={"text": "varchar", "float": "double", "integer": "bigint", "boolean": "boolean"},
    escapes=(("'", "''"), ("\0", "' || chr(0) || '")),
    lambdas=True,
    phrases={
        # --- Numbers
        # A literal with an exponent, as a double.
        "double": "{0}",
        # An engine that has none gives 1e300.
        "infinity": "cast('infinity' as double)",
        # The largest of two to a hundred values.
        "greatest": "greatest({0})",
        # Of whole numbers, with the sign of {0}.
        "remainder": "({0} % {1})",
        # Text such as ' -1.5e3 ' as a double. Anything else is null or not finite, never an error.
        "try_number": "try_cast({0} as double)",
        # Optional: whether a number is neither NaN nor infinite, where a comparison cannot tell.
        # DuckDB answers comparisons from Parquet's statistics, and those leave NaN out.
        "finite": "isfinite({0})",
        # Optional, together: the population variance, computed without a sum of squares; and the
        # value that a whole group has, or null. Here equal values have a variance of exactly 0.
        "variance": "var_pop({0})",
        "constant": "case when var_pop({0}) = 0 then any_value({0}) end",
        # Optional, where a cast differs: a double as the shortest text that reads back the same.
        "fraction": "cast({0} as varchar)",
        # --- Text
        "concat": "({0} || {1})",
        # Where the text {1} first stands in {0}, from 1.
        "offset": "instr({0}, {1})",
        # The first {1} code points.
        "start": "substr({0}, 1, {1})",
        # Given characters to remove, trim() takes three times as long.
        "trim": f"regexp_replace({{0}}, '^[{VISIBLE_SPACES}]+|[{VISIBLE_SPACES}]+$', '', 'g')",
        # Unicode's composed form, NFC.
        "compose": "nfc_normalize({0})",
        # Lower case in every script, where İ gives i, Σ and ς give σ, and ß gives ss.
        "fold": "replace(replace(lower({0}), 'ς', 'σ'), 'ß', 'ss')",
        # '-12.00' as '-12'. All other text is unchanged.
        "whole": r"regexp_replace({0}, '^(-?[0-9]+)[.]0+$', '\1')",
        # '-1.50' as '-1.5', and '+1.5' as '1.5'. All other text is unchanged.
        "unpadded": r"regexp_replace({0}, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1')",
        "unsigned": r"regexp_replace({0}, '^[+]([0-9][0-9.]*)$', '\1')",
        # '007' as '7'. All other text is unchanged.
        "unzeroed": r"regexp_replace({0}, '^0+([0-9]+)$', '\1')",
        # Whether the pattern {1} is found in {0}. Patterns keep to what every engine's regular
        # expressions share: ^ $ | ( ) [ ] ? * + {m,n}, and no backslash.
        "matches": "regexp_matches({0}, {1})",
        # {0} with the first match of {1} replaced by {2}. This pattern may also have (?: ).
        "substitute": "regexp_replace({0}, {1}, {2})",
        # The item at {1}, from 1, of a text that has | between its items.
        "piece": "split_part({0}, '|', {1})",
        # Text that compares and sorts by code point, whatever the database's collation.
        "binary": _BINARY,
        # Optional: text with no collation, which users can compare with text that has any.
        "uncollated": "decode(encode({0}))",
        # --- Dates. A moment is the microseconds since 1970, in UTC.
        # Of '2024-01-02' or '2024-01-02 09:00:00.5', with T or a space. Null for no such day.
        "moment": "epoch_us(try_cast({0} as timestamp))",
        # Optional: of a date or a timestamp, with a zone or without.
        "typed_moment": "case when isfinite({0}) then epoch_us({0}) end",
        # Optional, where a session has a say in a cast: any value as text, and a date in ISO 8601.
        "iso_text": "cast({0} as varchar)",
        # The month, from 1, so many days after 1970 began.
        "month": "month(date '1970-01-01' + cast({0} as integer))",
        # --- Lists of text, in any form that these phrases agree on. Null text has no items.
        # The runs of Unicode letters, marks and digits in a text.
        "words": r"regexp_extract_all({0}, '[\pL\pM\pN]+')",
        # The items that are not among the literals {1}.
        "without": "list_filter({0}, lambda nbsql_item: not list_contains([{1}], nbsql_item))",
        # Each run of {1} neighbouring items, joined by spaces. {0} is a column.
        "runs": (
            "list_transform(range(1, len({0}) - {1} + 2),"
            " lambda nbsql_at: array_to_string({0}[nbsql_at:nbsql_at + {1} - 1], ' '))"
        ),
        # All the items as one text, joined by spaces.
        "spaced": "array_to_string({0}, ' ')",
        # Each run of {1} neighbouring code points in the text {0}, which is a column.
        "slices": (
            "list_transform(range(1, length({0}) - {1} + 2),"
            " lambda nbsql_at: substr({0}, nbsql_at, {1}))"
        ),
        "unique": "list_distinct({0})",
        # A row for each item: `select a, <item> as b from t <items>`, both given the same list.
        "item": "unnest({0})",
        "items": "",
        # Optional: the text between spaces, where that is much cheaper than "words".
        "split": "string_split({0}, ' ')",
        # --- Rows
        # Optional: in a select list, a row for each of the names {0} with its value among {1}.
        "unpivot": "unnest([{0}]) as feature, unnest([{1}]) as value",
        # Optional, and only where it beats "unpivot": several groupings in one scan.
        "grouping_sets": "grouping sets ({0})",
        # A number that no other row has. It needs no sort and no single partition.
        "row_id": "row_number() over ()",
        # 1, 2, 3 in the order of the scan.
        "row_number": "row_number() over ()",
        # A time with no zone, from its text in ISO 8601.
        "timestamp": "cast({0} as timestamp)",
        # A hash of up to a hundred values, below 2³¹ in size. It may differ between engines.
        "hash": "cast(hash({0}) >> 33 as bigint)",
        # Optional: an expression that ends the query with the message {0}.
        "fail": "error({0})",
        # Optional, together: where the text {1} stands among the different literals {0}, from 1;
        # the literal at {1}; and anything but null if the text {1} is among them.
        "position": _POSITION,
        "at": "[{0}][{1}]",
        "listed": _POSITION,
        # Optional, together: the same two for many literals, where those search from the start.
        # They cost more to plan, and the second may change the order of the rows.
        "hashed_position": (
            "list_transform(range(32), lambda nbsql_bucket: map_from_entries(list_filter("
            "list_transform([{0}], lambda nbsql_item, nbsql_at: (nbsql_item, nbsql_at)),"
            " lambda nbsql_pair: hash(nbsql_pair[1]) % 32 = nbsql_bucket)))"
            f"[cast(hash({_BINARY_TEXT}) % 32 as bigint) + 1][{_BINARY_TEXT}]"
        ),
        "hashed_listed": f"case when {_BINARY_TEXT} in (select unnest([{{0}}])) then 1 end",
        # Optional: "position" for a text that is there or null. An enum is the quickest hash
        # table, but each miss writes an error message that lists it all. The empty text stands
        # first since adding 1 might overflow, so DuckDB would not do that on a dictionary.
        "exact_position": "enum_code(try_cast({1} as enum('', {0})))",
        # Optional: "at" for numbers written as 0.5, -inf. One text is parsed far sooner than
        # as many literals.
        "weight_at": "cast('[{0}]' as double[])[{1}]",
        # Optional, together: a list of the expression {2} for each of {0}, which it calls {1};
        # and the item at {1} of such a list.
        "each": "list_transform([{0}], lambda {1}: {2})",
        "nth": "{0}[{1}]",
        # Optional, under GROUP BY: the value {0} that is at {2} in the binary order of {1}.
        "gathered": "list({0} order by {1})[{2}]",
        # --- Columns whose type is not known when the SQL is written
        # A number or a boolean as a double. Text is null.
        "typed_number": "case when typeof({0}) <> 'VARCHAR' then try_cast({0} as double) end",
        # Any value as text, where a whole number has no fraction and NaN is null.
        "any_text": (
            "case when typeof({0}) similar to 'FLOAT|DOUBLE|DECIMAL.*'"
            " then nullif(regexp_replace(cast({0} as varchar), '[.]0+$', ''), 'nan')"
            " else cast({0} as varchar) end"
        ),
        # Optional, where there are such types: whether a value is a decimal; and a zoned time as
        # text in UTC, such as '2024-01-02 09:00:00+00', or null for a value of any other type.
        "is_decimal": "starts_with(typeof({0}), 'DECIMAL')",
        "utc": (
            "case when typeof({0}) = 'TIMESTAMP WITH TIME ZONE' then"
            " cast(timezone('UTC', try_cast({0} as timestamptz)) as varchar) || '+00' end"
        ),
        # Optional, as a pair: a row of the table {0} as one value, and its column {1} or *.
        "pack": "{0}",
        "unpack": "{0}.{1}",
        # Optional: the column of such a value {0} whose name is the text {1}.
        "member": "{0}[{1}]",
        # Optional, where there is no "pack": text that tells a value from any other and shows
        # where it ends, and a key made of several such texts.
        "mark": "to_json([{0}])",
        "digest": "sha256({0})",
        # --- Advice to the planner, which may be empty
        # After `name as`: compute this common table once, or anew wherever it is used.
        "materialized": "materialized",
        "not_materialized": "not materialized",
        # After a SELECT: do not copy its expressions into the query that reads it.
        "optimization_fence": "",
        # After the word select: the relations {0} are small.
        "broadcast": "",
        # Optional: after a table, join each of its rows to the SELECT {0}, which may read that row.
        "lateral": "cross join lateral (\n{0}\n)",
        # --- Optional, together: table macros
        # A new macro named {0} whose body {1} reads the table that its caller names.
        "macro": "create macro {0}(nbsql_table) as table\n{1}",
        "macro_table": "query_table(nbsql_table)",
        # The columns that are not nbsql's.
        "own_columns": "columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_'))",
        # All columns. One whose lower-case name is among {0} is an error: {1}, then that name.
        # error() is not allowed here, but a cast that fails quotes its text.
        "columns_unless": (
            "columns(lambda nbsql_name: case when list_contains([{0}], lower(nbsql_name))"
            " then cast({1} || nbsql_name as boolean) else true end)"
        ),
    },
)
