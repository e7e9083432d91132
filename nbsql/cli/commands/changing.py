"""The commands that change a stored model."""

from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from nbsql.cli import console
from nbsql.cli.commands import DatabaseAddress, JsonOption, ModelOption, SourceArgument
from nbsql.core.keywords import as_typed
from nbsql.core.notices import plural
from nbsql.core.options import MergeOptions, TuneOptions, UpdateOptions

if TYPE_CHECKING:
    from nbsql.update.results import Change

_DONE = {
    "update": "Added {rows}",
    "forget": "Forgot {rows}",
    "merge": "Merged",
    "tune": "Tuned",
    "rollback": "Undid the last change",
    "purge": "Purged earlier revisions",
    "freeze": "Stored the counts",
}


def update(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[UpdateOptions],
) -> None:
    """Add labelled rows, with any new classes, levels and words."""
    _report(database.model(model).update(source, **options), as_json)


def forget(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[UpdateOptions],
) -> None:
    """Take rows out of a model, for good. The way back is update."""
    _report(database.model(model).forget(source, **options), as_json)


def merge(
    database: DatabaseAddress,
    *,
    first: Annotated[
        str, typer.Argument(metavar="A", help="A model. Its smoothing and decision rule are kept.")
    ],
    second: Annotated[str, typer.Argument(metavar="B", help="A model with the same features.")],
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[MergeOptions],
) -> None:
    """Add two models' counts together, and store them as --model."""
    from nbsql.model import store
    from nbsql.update import merging

    db, replace = database.resolve(), options.get("replace", False)
    pair = [(db, store.checked_name(each)) for each in (first, second)]
    _report(merging.merge(db, pair, store.checked_name(model), replace=replace), as_json)


def tune(
    database: DatabaseAddress,
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    **options: Unpack[TuneOptions],
) -> None:
    """Change the smoothing, priors or decision rule.

    What is left out stays as it is. SOURCE is only for learning a rule, as --best and --flag do.
    """
    _report(database.model(model).tune(source, **options), as_json)


def history(
    database: DatabaseAddress, *, model: ModelOption = "model", as_json: JsonOption = False
) -> None:
    """List a model's revisions."""
    revisions = database.model(model).history()
    if as_json:
        console.print_json(revisions)
        return
    header = ("revision", "at", "action", "rows", "batch", "source", "options")
    rows = [
        [
            *(f"{r[key]:,}" if key == "rows" else r[key] for key in header[:-1]),
            as_typed(r["options"] or {}),
        ]
        for r in revisions
    ]
    console.print_table(header, rows, left=(1, 2, 4, 5, 6))


def rollback(
    database: DatabaseAddress, *, model: ModelOption = "model", as_json: JsonOption = False
) -> None:
    """Undo a model's last change."""
    _report(database.model(model).rollback(), as_json)


def purge(
    database: DatabaseAddress, *, model: ModelOption = "model", as_json: JsonOption = False
) -> None:
    """Remove the revision that is kept for rollback. The batches' fingerprints go too."""
    _report(database.model(model).purge(), as_json)


def freeze(
    database: DatabaseAddress, *, model: ModelOption = "model", as_json: JsonOption = False
) -> None:
    """Store a live model's counts. They then stop following its table."""
    _report(database.model(model).freeze(), as_json)


def drop(database: DatabaseAddress, *, model: ModelOption = "model") -> None:
    """Remove a model, with its counts, views and macros."""
    database.model(model).drop()
    console.say(f"Dropped model {model}.")


def _report(change: "Change", as_json: bool) -> None:
    if as_json:
        console.print_json(change.to_json())
        return
    done = _DONE[change.action] if change.changed else "Nothing changed"
    console.say(
        f"{done.format(rows=plural(change.counted, 'row'))}. "
        f"Model {change.model} is at revision {change.revision}, with {plural(change.rows, 'row')}."
    )
