"""What a query or a view reads, so that no result is put in its place.

The engines share no way to ask, so this follows the FROM clauses of the SQL's own text.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbsql.core.errors import InputError
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.io.read.folders import find

_PART = r'(?:"(?:[^"]|"")*"|`(?:[^`]|``)*`|\w[\w$]*)'
_TOKEN = re.compile(
    r"--[^\n]*|/\*.*?\*/"
    r"|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$(\w*)\$.*?\$\1\$"
    rf"|{_PART}(?:\.{_PART})*|\S",
    re.DOTALL,
)
_BEFORE_TABLES = {"from", "join", "table", "pivot", "unpivot"}
_AFTER_TABLES = {"select", "values", "where", "group", "having", "window", "qualify", "order"}
#: What is in these functions' parentheses is a value, even after FROM.
_OF_VALUES = {"extract", "overlay", "substring", "trim", "unnest"}


@dataclass
class _Group:
    """What a pair of brackets holds."""

    items: list["str | _Group"] = field(default_factory=list)
    text: str = ""


@dataclass
class Dependencies:
    #: Quoted names, of views too.
    tables: set[Sql] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)


def read_by(engine: Engine, select: str) -> Dependencies:
    """The tables and local files behind a SELECT, through any depth of views."""
    read, waiting = Dependencies(), [select]
    while waiting:
        for name in dict.fromkeys(_names(engine, _grouped(waiting.pop()), frozenset())):
            if not (table := engine.find_table(name)):
                read.files += _files(engine, name)
            elif table not in read.tables:
                read.tables.add(table)
                waiting.append(engine.definition(table))
    return read


def _files(engine: Engine, name: str) -> list[Path]:
    typed = {re.sub("^file:(//)?", "", each) for each in engine.file_patterns(name)}
    return [file.path for each in typed if each for file in find(each)]


def _grouped(sql: str) -> _Group:
    open_groups = [(_Group(), 0)]
    for match in _TOKEN.finditer(sql):
        token, (group, start) = match[0], open_groups[-1]
        if token in ("(", "[", "{"):
            group.items.append(inner := _Group())
            open_groups.append((inner, match.end()))
        elif token in (")", "]", "}") and len(open_groups) > 1:
            group.text = sql[start : match.start()]
            open_groups.pop()
        elif not token.startswith(("--", "/*")):
            group.items.append(token)
    return open_groups[0][0]


def _names(
    engine: Engine, group: _Group, common: frozenset[str], clause: str = ""
) -> Iterator[str]:
    """The names in tables' places, but for the `common` tables that WITH has defined."""
    due, previous, defining = bool(clause), "", ""
    for item, following in zip(group.items, [*group.items[1:], ""], strict=False):
        word = item.lower() if isinstance(item, str) else "()"
        if isinstance(item, _Group):
            if previous not in _OF_VALUES or any(map(_starts_a_query, [item, *item.items])):
                yield from _names(engine, item, common, "from" if due else "")
            if clause == "with" and previous in ("as", "materialized"):
                common |= {defining}
            due = False
        elif word in _BEFORE_TABLES and previous != "distinct":
            clause, due = "from", True
        elif word in _AFTER_TABLES or (word == "with" and previous in ("", "as")):
            clause, due = word, word == "with"
        elif word == ",":
            due = clause in ("from", "with")
        elif due and word not in ("lateral", "only", "recursive"):
            due = False
            if clause == "with":
                defining = word.strip('"`')
            elif isinstance(following, _Group):
                yield from _arguments(engine, word, following)
            elif word.strip('"`') not in common:
                yield _unquoted(item)
        previous = word


def _starts_a_query(item: "str | _Group") -> bool:
    first = item.items[0] if isinstance(item, _Group) and item.items else ""
    return isinstance(first, str) and first.lower() in ("select", "from", "with")


def _arguments(engine: Engine, function: str, group: _Group) -> Iterator[str]:
    """The names that one of DuckDB's table functions or macros is given, first in its brackets."""
    if not engine.functions_take_names or function in _OF_VALUES or not group.items:
        return
    first = group.items[0]
    names = [
        item for item in (first.items if isinstance(first, _Group) else [first]) if item != ","
    ]
    yield from (_unquoted(name) for name in names if isinstance(name, str) and name[0] in "'\"")
    if function.startswith("read_") or function.endswith("_scan"):
        # A name may be worked out, as from today's date. One in double quotes is no value.
        with suppress(InputError):
            [(given,)] = engine.rows(f"select {_first_argument(group.text)}\n")
            yield from map(str, given if isinstance(given, list) else [given])


def _first_argument(arguments: str) -> str:
    depth = 0
    for match in _TOKEN.finditer(arguments):
        depth += (match[0] in ("(", "[", "{")) - (match[0] in (")", "]", "}"))
        if match[0] == "," and not depth:
            return arguments[: match.start()]
    return arguments


def _unquoted(token: str) -> str:
    return token[1:-1].replace("''", "'") if token.startswith("'") else token
