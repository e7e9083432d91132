"""What a dialect holds, and the one place where a name or a value becomes SQL."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from nbsql.errors import InputError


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
    #: them all. A template asks `has` before it uses one that is marked optional.
    phrases: Mapping[str, str]
    quote: str = '"'
    #: A string literal, and the replacements that keep its content text.
    string: str = "'{0}'"
    escapes: tuple[tuple[str, str], ...] = (("'", "''"),)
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
    #: Phrases that call a function which exists only on nbsql's own connection.
    registered: frozenset[str] = frozenset()
    #: The nearest that plain SQL comes to some of those, for views and exports.
    plain: Mapping[str, str] = field(default_factory=dict)
    #: Where plain "fold" knows only ASCII: one that also replaces each text of the JSON array {1}
    #: by that of {2}. They have {3} items.
    fold_letters: str = ""
    #: Other forms of phrases whose {0} takes only literals, for when a NUL makes one an expression.
    with_nul: Mapping[str, str] = field(default_factory=dict)

    def has(self, phrase: str) -> bool:
        return phrase in self.phrases

    def say(self, phrase: str, *arguments: str) -> Sql:
        """Fill a phrase with arguments that are SQL already."""
        nul = phrase in self.with_nul and dict(self.escapes)["\0"] in arguments[0]
        return Sql((self.with_nul if nul else self.phrases)[phrase].format(*arguments))

    def identifier(self, *parts: str) -> Sql:
        for part in parts:
            # A name has no escape for it, and engines cut the name or the statement short there.
            if "\0" in part:
                raise InputError(f"the name {part!r} holds a NUL character; rename it")
        quote = self.quote
        return Sql(".".join(quote + part.replace(quote, quote * 2) + quote for part in parts))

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
                for plain, escaped in self.escapes:
                    value = value.replace(plain, escaped)
                return Sql(self.string.format(value))
            case int():
                return _signed(str(value))
            case float() if math.isinf(value):
                return Sql(f"(-{self.say('infinity')})") if value < 0 else self.say("infinity")
            case float():
                # The exponent makes it a double: engines read a bare 0.5 as a decimal.
                digits = repr(float(value))
                return _signed(self.say("double", digits if "e" in digits else f"{digits}e0"))
            case list() | tuple():
                return Sql(", ".join(map(self.literal, value)))
        raise TypeError(f"no SQL literal for {value!r}")


def _signed(number: str) -> Sql:
    # Without parentheses, x - -1 could be written x--1, which starts a comment.
    return Sql(f"({number})" if number.startswith("-") else number)
