"""The command line: parse, call the API, print. No other code prints."""

import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

import nbsql
from nbsql.cli import console
from nbsql.cli.parsing import QuickGroup
from nbsql.core import commits
from nbsql.core.errors import INTERRUPTED

#: The modules of nbsql.cli.commands, in the order of the help.
_TOPICS = ("training", "scoring", "evaluating", "describing", "changing", "exporting")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"nbsql {nbsql.__version__}")
        raise typer.Exit


def _top(
    _: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def application(wanted: str | None = None) -> typer.Typer:
    """Typer takes long to prepare all the options, so a command that is named is built alone."""
    app = typer.Typer(
        name="nbsql",
        help="Naive Bayes that lives in the database.",
        epilog="Example: nbsql train data/car.csv --target class --model car",
        cls=QuickGroup,
        callback=_top,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for topic in _TOPICS:
        found = import_module(f"nbsql.cli.commands.{topic}").commands.registered_commands
        if named := [command for command in found if command.name == wanted]:
            app.registered_commands = named
            break
        app.registered_commands += found
    return app


def run(arguments: list[str] | None = None) -> int:
    """Do what the arguments ask, and give the exit status. Only an internal fault is raised."""
    committed = threading.Event()
    commits.AFTER.append(committed.set)
    try:
        status, message = _attempt(sys.argv[1:] if arguments is None else arguments)
    finally:
        commits.AFTER.remove(committed.set)
    # A failure has to mean that nothing changed, or else a retry would make the change twice.
    with suppress(OSError):
        if message and committed.is_set():
            console.tell("warning", f"the change is made, but then: {message}")
        elif message:
            console.tell("error", message)
    return 0 if committed.is_set() else status


def _attempt(arguments: list[str]) -> tuple[int, str]:
    """The exit status, and what went wrong."""
    app = application(arguments[0] if arguments else None)
    try:
        with console.notices():
            return app(arguments, prog_name="nbsql", standalone_mode=False) or 0, ""
    except nbsql.Error as error:
        return error.exit_status, str(error)
    except OSError as error:
        message = f"{error.filename or 'cannot write'}: {error.strerror or error}"
        return nbsql.StorageError.exit_status, message
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED, ""
    except Exception as error:
        # Typer keeps the base class of its usage errors to itself.
        if not hasattr(error, "format_message"):
            raise
        if (message := error.format_message().strip()) and message[-1] != "?":
            message = f"{message.rstrip('.')}; see --help"
        return nbsql.UsageError.exit_status, message
