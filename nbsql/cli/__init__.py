"""The command line: parse, call the API, print. No other code prints."""

import sys
import threading
from contextlib import suppress
from typing import Annotated, Any

import typer

import nbsql
from nbsql.cli import console, parameters
from nbsql.cli.commands import (
    changing,
    database_address,
    describing,
    evaluating,
    exporting,
    scoring,
    training,
)
from nbsql.cli.help import SectionedCommand
from nbsql.core import commits
from nbsql.core.errors import INTERRUPTED

#: Each command's function and the arguments of its example, in the order of the help.
_COMMANDS: dict[str, tuple[parameters.Function, str]] = {
    "train": (training.train, "data/car.csv --target class --model car"),
    "load": (training.load, "data/car.csv --table cars"),
    "predict": (scoring.predict, "new.parquet --model car --keep id --out scores.parquet"),
    "explain": (scoring.explain, "--model car --set safety=high --set persons=4"),
    "evaluate": (evaluating.evaluate, "data/car.csv --model car"),
    "compare": (evaluating.compare, "last_month.csv --model churn --model challenger"),
    "validate": (evaluating.validate, "data/car.csv --target class --folds 10"),
    "show": (describing.show, "--model car"),
    "report": (describing.report, "data/car.csv --model car --out report.html"),
    "list": (describing.list_models, "--db models.duckdb"),
    "update": (changing.update, "monday.csv --model churn --batch monday"),
    "forget": (changing.forget, "leavers.csv --model churn"),
    "merge": (changing.merge, "north south --model everywhere"),
    "tune": (changing.tune, "--model churn --alpha 0.5 --positive yes --threshold 0.3"),
    "history": (changing.history, "--model churn"),
    "rollback": (changing.rollback, "--model churn"),
    "purge": (changing.purge, "--model churn"),
    "freeze": (changing.freeze, "--model churn"),
    "drop": (changing.drop, "--model car"),
    "export": (exporting.export, "--model car --dialect postgresql --table sales.cars"),
    "copy": (exporting.copy, "--model car --to postgresql://analyst@warehouse/sales"),
    "install": (training.install, "--db postgresql://analyst@warehouse/sales"),
    "adopt": (training.adopt, "churn --model churn"),
}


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
        rich_markup_mode=None,
        callback=_top,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        function, example = _COMMANDS[name]
        register = app.command(
            name,
            cls=SectionedCommand,
            help=function.__doc__,
            epilog=f"Example: nbsql {name} {example}",
        )
        register(parameters.record_type(name, function, database_address))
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
            parsed = app(arguments or ["--help"], prog_name="nbsql", standalone_mode=False)
            # Typer gives a status if it has done all that was asked, as with --help.
            if isinstance(parsed, int):
                return parsed if arguments else nbsql.UsageError.exit_status, ""
            _call(type(parsed).__name__, vars(parsed))
            return 0, ""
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


def _call(name: str, typed: dict[str, Any]) -> None:
    function, _ = _COMMANDS[name]
    database = database_address(**parameters.arguments_for(database_address, typed))
    # A reader that has had enough is no failure.
    with suppress(BrokenPipeError):
        function(database, **parameters.arguments_for(function, typed))
        sys.stdout.flush()
