"""What a dialect holds, and the one place where a name or a value becomes SQL."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from nbsql.core.errors import InputError
from nbsql.dialects.terminal import CODES


class Sql(str):
    """Text that is SQL already. Any other value that reaches a template becomes a literal."""

    def __html__(self) -> str:
        # Jinja's own mark for text that needs no escaping.
        return self


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    #: Type names for CAST: text, float, integer and boolean.
    types: Mapping[str, str]
    #: Expressions that differ between engines, with {0}, {1} for their arguments. DUCKDB lists
    #: them all. A template asks `supports` before it uses one that is marked optional.
    phrases: Mapping[str, str]
    quote: str = '"'
    #: The replacements that keep a name inside its quotes, where doubling those does not.
    name_escapes: tuple[tuple[str, str], ...] = ()
    #: The characters that a result's name cannot have.
    not_in_names: str = ""
    #: A string literal, and the replacements that keep its content text.
    string: str = "'{0}'"
    escapes: tuple[tuple[str, str], ...] = (("'", "''"),)
    #: Control characters are spelt out in literals, and in names where there is a way to.
    printable: bool = False
    #: One of them inside a literal, from its {code} or its {utf8} in hexadecimal; and that literal.
    control: str = "' || chr({code}) || '"
    with_controls: str = "({0})"
    #: Names can be written as the standard's U&"...".
    unicode_names: bool = False
    #: What stands before a group's number in the new text of "substitute".
    backreference: str = "\\"
    #: A table of constants, and one of its rows.
    rows: str = "values{0}"
    row: str = "({0})"
    #: Where a common table's columns cannot be listed after its name: a row that names them.
    first_row: str = ""
    #: What ends a statement, such as the settings that it relies on.
    ending: str = ""
    #: An export finds weights in lists, which this engine does much sooner than it joins them.
    prefers_lists: bool = False
    #: Whether it writes a double such as 1e-05 or 1e+20 otherwise than DuckDB does.
    own_exponents: bool = False
    #: The bytes of a statement, as the engine is set by default.
    max_length: float = math.inf
    max_joins: int = 200
    max_columns: int = 100_000
    #: How many look-ups in constant lists it can plan in one statement.
    max_terms: int = 40_000
    #: In bytes. A longer name would be cut short.
    longest_name: int = 1_000_000
    #: A name that is typed without quotes means its lower case.
    folds_names: bool = False
    #: A product too small for a double is an error, not 0.
    underflow_fails: bool = False
    #: Its parser cannot follow a row that has no named type through a nested WITH.
    loses_row_types: bool = False
    #: It has DuckDB's lists, structs and lambdas, in which sql/fast/matrix/ is written.
    lambdas: bool = False
    #: A function can take a row of any table.
    row_functions: bool = False
    #: Phrases that call a function which exists only on nbsql's own connection.
    registered: frozenset[str] = frozenset()
    #: The nearest that plain SQL comes to some of those, for views and exports.
    plain: Mapping[str, str] = field(default_factory=dict)
    #: Where plain "fold" knows only ASCII: one that also replaces each text of the JSON array {1}
    #: by that of {2}. They have {3} items.
    fold_letters: str = ""

    def supports(self, phrase: str) -> bool:
        return phrase in self.phrases

    def render(self, phrase: str, *arguments: str) -> Sql:
        """Fill a phrase with arguments that are SQL already."""
        return Sql(self.phrases[phrase].format(*arguments))

    def identifier(self, *parts: str) -> Sql:
        for part in parts:
            # A name has no escape for it, and engines cut the name or the statement short there.
            if "\0" in part:
                raise InputError(f"the name {part!r} holds a NUL character; rename it")
        return Sql(".".join(map(self._name, parts)))

    def cast(self, expression: str, family: str) -> Sql:
        return Sql(f"cast({expression} as {self.types[family]})")

    def literal(self, value: object) -> Sql:
        """A list gives its items, with commas between."""
        match value:
            case Sql():
                return value
            case None:
                return Sql("null")
            case bool():
                return Sql(str(value).lower())
            case _ if hasattr(value, "__html__"):
                return Sql(value)
            case str():
                return Sql(self._string(value))
            case int():
                return _signed(str(value))
            case float() if math.isinf(value):
                return (
                    Sql(f"(-{self.render('infinity')})") if value < 0 else self.render("infinity")
                )
            case float():
                # The exponent makes it a double: engines read a bare 0.5 as a decimal.
                digits = repr(float(value))
                return _signed(self.render("double", digits if "e" in digits else f"{digits}e0"))
            case list() | tuple():
                return Sql(", ".join(map(self.literal, value)))
        raise TypeError(f"no SQL literal for {value!r}")

    def _name(self, name: str) -> str:
        quoted = name
        for plain, escaped in self.name_escapes or [(self.quote, self.quote * 2)]:
            quoted = quoted.replace(plain, escaped)
        quoted = self.quote + quoted + self.quote
        if self.printable and self.unicode_names and CODES.search(name):
            doubled = quoted.replace("\\", "\\\\")
            return "U&" + CODES.sub(lambda code: f"\\{ord(code[0]):04x}", doubled)
        return quoted

    def _string(self, text: str) -> str:
        def spelt(code: re.Match[str]) -> str:
            return self.control.format(code=ord(code[0]), utf8=code[0].encode().hex())

        for plain, escaped in self.escapes:
            text = text.replace(plain, escaped)
        if self.printable and CODES.search(text):
            return self.with_controls.format(self.string.format(CODES.sub(spelt, text)))
        return self.string.format(text)


def _signed(number: str) -> Sql:
    # Without parentheses, x - -1 could be written x--1, which starts a comment.
    return Sql(f"({number})" if number.startswith("-") else number)
