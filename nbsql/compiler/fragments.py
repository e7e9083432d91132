"""The functions that every file of sql/ can call. They write SQL, and know nothing of Bayes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.dialects import Dialect, Sql

#: Engines nest a chain of additions, and some take only a hundred arguments in a call.
_CHAIN = 32
#: Items that fit in this many characters share a line.
_WIDTH = 100


class Fragments(NamedTuple):
    dialect: Dialect

    def by_name(self) -> dict[str, Any]:
        dialect = self.dialect
        own = (self.case_of, self.greatest, self.hashed, self.values, self.constants)
        plain = (added, aliases, by_name, listing, numbered, series)
        functions = (dialect.render, dialect.supports, dialect.cast, *own, *plain)
        return {"dialect": dialect, "sql": Sql} | {each.__name__: each for each in functions}

    def case_of(self, column: str, results: Mapping[Any, Any], otherwise: Any = None) -> Sql:
        """The result for the column's value."""
        literal = self.dialect.literal
        cases = [f"when {literal(key)} then {literal(each)}" for key, each in results.items()]
        if not cases:
            return literal(otherwise)
        cases += [] if otherwise is None else [f"else {literal(otherwise)}"]
        return Sql(f"case {column} {' '.join(cases)} end")

    def greatest(self, expressions: Sequence[str]) -> Sql:
        return _balanced(expressions, lambda few: self.dialect.render("greatest", ", ".join(few)))

    def hashed(self, expressions: Sequence[str]) -> Sql:
        return _balanced(
            ["0", *expressions], lambda few: self.dialect.render("hash", ", ".join(few))
        )

    def values(self, rows: Iterable[Sequence[Any]], columns: Sequence[str] = ()) -> Sql:
        """The first row gives the columns their types, so the others' doubles need no casts."""
        dialect, (first, *others) = self.dialect, rows
        bare = replace(dialect, phrases={**dialect.phrases, "double": "{0}"})
        lines = [
            dialect.row.format(each)
            for each in (dialect.literal(first), *map(bare.literal, others))
        ]
        if dialect.first_row:
            # A single value in parentheses would be no row.
            for number, row in enumerate([first, *others] if len(first) == 1 else [first]):
                named = (
                    f"{dialect.literal(x)} as {name}" for x, name in zip(row, columns, strict=True)
                )
                lines[number] = dialect.first_row.format(", ".join(named))
        return Sql(dialect.rows.format(_joined(lines, ",", " ", "\n    ")))

    def heading(self, name: str, columns: Sequence[str]) -> str:
        """Of a common table that holds `values`."""
        return f"{name} ({', '.join(columns)})" if columns and not self.dialect.first_row else name

    def constants(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Sql:
        """A common table of constants, to follow WITH. Steps that are exported need this form."""
        return Sql(f"{self.heading(name, columns)} as ({self.values(rows, columns)})")


def series(name: str, count: int) -> list[Sql]:
    """The columns name_1 to name_count."""
    return [Sql(f"{name}_{number}") for number in range(1, count + 1)]


def added(items: Iterable[Any], caller: Callable[[Any], str] = str) -> Sql:
    """A sum of expressions or, in `{% call(item) added(items) %}`, of a block for each item."""
    terms = [str(caller(item)).strip() for item in items] or ["0"]

    def bracketed(few: Sequence[str]) -> str:
        gap = " " if sum(map(len, few)) < _WIDTH else "\n        "
        return "(" + f"{gap}+ ".join(few) + ")"

    return _balanced(terms, bracketed)


def aliases(items: Iterable[Any], what: str) -> list[Sql]:
    """The name of a column for each of some fields or classes."""
    return [item.alias(what) for item in items]


def by_name(items: Iterable[Any], expressions: Iterable[Sql]) -> dict[str, Sql]:
    return {item.name: each for item, each in zip(items, expressions, strict=True)}


def listing(columns: Iterable[tuple[str | None, str]]) -> Sql:
    """A select list, from each column's quoted name, if it needs one, and its expression."""
    lines: list[str] = []
    for name, expression in columns:
        item = f"{expression} as {name}" if name else expression
        if lines and len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return Sql(",\n    ".join(lines))


def numbered(items: Iterable[Any]) -> list[tuple[Any, int]]:
    return [(item, number) for number, item in enumerate(items, 1)]


def _joined(items: Sequence[str], mark: str, short_gap: str, long_gap: str) -> str:
    gap = short_gap if sum(map(len, items)) < _WIDTH else long_gap
    return gap + (mark + gap).join(items)


def _balanced(items: Sequence[str], combine: Callable[[Sequence[str]], str]) -> Sql:
    while len(items) > 1:
        groups = [items[start : start + _CHAIN] for start in range(0, len(items), _CHAIN)]
        items = [combine(group) if len(group) > 1 else group[0] for group in groups]
    return Sql(items[0])
