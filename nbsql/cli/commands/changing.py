"""The commands that change a stored model."""

import functools
from typing import TYPE_CHECKING, Annotated

import typer

from nbsql.cli import console, groups, model_options
from nbsql.cli.groups import JsonOption, Keywords, ModelOption, Place, SourceArgument, option
from nbsql.core.notices import plural

if TYPE_CHECKING:
    from nbsql.update.results import Change

commands = typer.Typer()

BatchOption = Annotated[
    str | None,
    option("Name these rows, so that sending them again changes nothing.", "--batch", value="NAME"),
]

_DONE = {
    "update": "Added {rows}",
    "forget": "Forgot {rows}",
    "merge": "Merged",
    "tune": "Tuned",
    "rollback": "Undid the last change",
    "purge": "Purged earlier revisions",
    "freeze": "Stored the counts",
}

_rule = functools.partial(option, panel="Decision rule")


def rule(
    positive: Annotated[str | None, _rule("The class that is looked for.", value="LABEL")] = None,
    threshold: Annotated[
        float | None, _rule("Predict the positive class from this probability up.", value="P")
    ] = None,
    best: Annotated[
        str | None,
        _rule("Seek f1, accuracy or balanced-accuracy.", value="MEASURE"),
    ] = None,
    costs: Annotated[
        str | None,
        _rule("Like yes:no=5,no:yes=1 (true:predicted=cost), or a CSV file.", value="TEXT|FILE"),
    ] = None,
    min_probability: Annotated[
        float | None, _rule("Leave a row undecided below this probability.", value="P")
    ] = None,
    reset_rule: Annotated[
        bool, _rule("Predict the likeliest class again.", "--reset-rule")
    ] = False,
) -> Keywords:
    return groups.given(locals())


@groups.command(
    commands,
    "update monday.csv --model churn --batch monday",
    reading=groups.reading,
    place=groups.place,
)
def update(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    batch: BatchOption = None,
    as_json: JsonOption = False,
    reading: Keywords,
    place: Place,
) -> None:
    """Add labelled rows to a model, with any new classes, levels and words."""
    _report(place.model(model).update(source, batch=batch, **reading), as_json)


@groups.command(
    commands, "forget leavers.csv --model churn", reading=groups.reading, place=groups.place
)
def forget(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    batch: BatchOption = None,
    as_json: JsonOption = False,
    reading: Keywords,
    place: Place,
) -> None:
    """Take rows out of a model, for good. The way back is update."""
    _report(place.model(model).forget(source, batch=batch, **reading), as_json)


@groups.command(commands, "merge north south --model everywhere", place=groups.place)
def merge(
    *,
    first: Annotated[str, typer.Argument(metavar="A", help="Its smoothing and rule are kept.")],
    second: Annotated[str, typer.Argument(metavar="B", help="A model with the same features.")],
    model: ModelOption = "model",
    replace: Annotated[bool, option("Replace a model of that name.", "--replace")] = False,
    as_json: JsonOption = False,
    place: Place,
) -> None:
    """Add two models' counts together, and store them as --model."""
    from nbsql.model import store
    from nbsql.update import merging

    database = place.database()
    pair = [(database, store.checked_name(each)) for each in (first, second)]
    _report(merging.merge(database, pair, store.checked_name(model), replace=replace), as_json)


@groups.command(
    commands,
    "tune --model churn --alpha 0.5 --positive yes --threshold 0.3",
    smoothing=model_options.smoothing,
    rule=rule,
    reading=groups.reading,
    place=groups.place,
)
def tune(
    *,
    source: SourceArgument = None,
    model: ModelOption = "model",
    as_json: JsonOption = False,
    smoothing: Keywords,
    rule: Keywords,
    reading: Keywords,
    place: Place,
) -> None:
    """Change the smoothing, priors or decision rule. SOURCE is only for learning a rule."""
    _report(place.model(model).tune(source, **smoothing, **rule, **reading), as_json)


@groups.command(commands, "history --model churn", place=groups.place)
def history(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """List a model's revisions."""
    revisions = place.model(model).history()
    if as_json:
        console.print_json(revisions)
        return
    rows = [(r["revision"], r["at"], r["action"], f"{r['rows']:,}", r["batch"]) for r in revisions]
    console.print_table(("revision", "at", "action", "rows", "batch"), rows, left=(1, 2, 4))


@groups.command(commands, "rollback --model churn", place=groups.place)
def rollback(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """Undo a model's last change."""
    _report(place.model(model).rollback(), as_json)


@groups.command(commands, "purge --model churn", place=groups.place)
def purge(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """Remove the revision that is kept for rollback, and the batches' fingerprints."""
    _report(place.model(model).purge(), as_json)


@groups.command(commands, "freeze --model churn", place=groups.place)
def freeze(*, model: ModelOption = "model", as_json: JsonOption = False, place: Place) -> None:
    """Store a live model's counts, so that it no longer follows its table."""
    _report(place.model(model).freeze(), as_json)


@groups.command(commands, "drop --model car", place=groups.place)
def drop(*, model: ModelOption = "model", place: Place) -> None:
    """Remove a model, with its counts, views and macros."""
    place.model(model).drop()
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
