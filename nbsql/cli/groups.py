"""Options that several commands share, declared once.

A group is a function whose parameters are options. A command names the groups that it takes, and
gets each one's result: the API's keywords for the options that were given.
"""

import csv
import functools
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from nbsql.cli import console
from nbsql.cli.parsing import QuickCommand
from nbsql.core.errors import UsageError

if TYPE_CHECKING:
    from nbsql import Model
    from nbsql.engines.database import Database

Keywords = dict[str, Any]
Command = Callable[..., None]


def option(text: str, *flags: str, value: str | None = None, panel: str = "", **more: Any) -> Any:
    more.setdefault("show_default", False)
    return typer.Option(*flags, help=text, metavar=value, rich_help_panel=panel or None, **more)


SourceArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="SOURCE",
        help="A file, a glob, - for standard input, or a table or view in --db.",
        show_default=False,
    ),
]
ModelOption = Annotated[
    str,
    option("The model's name.", "--model", value="NAME", envvar="NBSQL_MODEL", show_default=True),
]
JsonOption = Annotated[bool, option("Print JSON.", "--json")]


def command(
    commands: typer.Typer, example: str, name: str | None = None, **groups: Callable[..., Any]
) -> Callable[[Command], Command]:
    """Register a command. Each of `groups` is named after the parameter that gets its result."""

    def register(function: Command) -> Command:
        parameters = inspect.signature(function).parameters
        own = [parameter for key, parameter in parameters.items() if key not in groups]
        shared = {key: inspect.signature(group).parameters for key, group in groups.items()}

        @functools.wraps(function)
        def expanded(**given: Any) -> None:
            for key, group in groups.items():
                given[key] = group(**{option: given.pop(option) for option in shared[key]})
            # A reader that has had enough is no failure, although Typer would exit with 1.
            with suppress(BrokenPipeError):
                function(**given)
                sys.stdout.flush()

        every = [*own, *(parameter for each in shared.values() for parameter in each.values())]
        every = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in every]
        expanded.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
        expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
        epilog = f"Example: nbsql {example}"
        commands.command(name or function.__name__, cls=QuickCommand, epilog=epilog)(expanded)
        return function

    return register


def given(options: Keywords) -> Keywords:
    """Without those that the user left out, so that the API's defaults hold."""
    return {
        key: value for key, value in options.items() if value is not None and value is not False
    }


def listed(values: list[str] | None) -> list[str] | None:
    """An option that is repeated or comma-separated. A name with a comma goes in double quotes."""
    if not values:
        return None
    return [name.strip() for row in csv.reader(values) for name in row if name.strip()]


def pairs(values: list[str], flag: str) -> dict[str, str]:
    found = {}
    for typed in values:
        name, equals, value = typed.partition("=")
        if not equals or name in found:
            raise UsageError(f"{flag} takes NAME=VALUE, once for each name, not {typed!r}")
        found[name] = value
    return found


class Place(NamedTuple):
    db: str
    resources: Keywords

    @property
    def keywords(self) -> Keywords:
        return {"db": self.db, **self.resources}

    def model(self, name: str) -> "Model":
        """The model's first method looks for it, so the database is opened only once."""
        from nbsql import Model

        return Model(self.database(), name)

    def database(self) -> "Database":
        from nbsql.model import options

        return options.database(self.db, self.resources)


_database = functools.partial(option, panel="Database")


def place(
    db: Annotated[
        str,
        _database(
            "A DuckDB file, or a postgresql://, sqlite:///, spark:// or sc:// URL.",
            "--db",
            value="DB",
            envvar="NBSQL_DB",
            show_default=True,
        ),
    ] = "nbsql.duckdb",
    threads: Annotated[int | None, _database("Threads for DuckDB.", value="N")] = None,
    memory_limit: Annotated[
        str | None, _database("Memory for DuckDB, such as 1GB. The rest spills.", value="SIZE")
    ] = None,
    show_sql: Annotated[
        bool, _database("Print each statement to standard error.", "--show-sql")
    ] = False,
) -> Place:
    if show_sql:
        console.show_sql()
    progress = console.progress if sys.stderr.isatty() else None
    return Place(
        db, given({"threads": threads, "memory_limit": memory_limit, "progress": progress})
    )


_reading = functools.partial(option, panel="Reading")


def reading(
    query: Annotated[str | None, _reading("A SELECT, in place of SOURCE.", value="SQL")] = None,
    names: Annotated[
        str | None, _reading("The columns of a file that has no header.", value="A,B,C")
    ] = None,
    no_header: Annotated[
        bool, _reading("The file has no header: its columns are c1, c2, ...", "--no-header")
    ] = False,
    delimiter: Annotated[str | None, _reading("What separates the fields.", value="CHAR")] = None,
    encoding: Annotated[str | None, _reading("The encoding, if not UTF-8.", value="NAME")] = None,
    skip: Annotated[int | None, _reading("Lines to skip before the header.", value="N")] = None,
    decimal: Annotated[str | None, _reading("The decimal mark: . or ,", value="MARK")] = None,
    sheet: Annotated[str | None, _reading("The workbook's sheet.", value="NAME")] = None,
    na: Annotated[list[str] | None, _reading("Values that mean missing.", value="A,B")] = None,
) -> Keywords:
    options = given(
        {
            "query": query,
            "names": listed([names] if names else None),
            "delimiter": delimiter,
            "encoding": encoding,
            "skip": skip,
            "decimal": decimal,
            "sheet": sheet,
            "na": listed(na),
        }
    )
    return options | ({"header": False} if no_header else {})
