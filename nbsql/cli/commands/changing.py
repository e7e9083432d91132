"""The commands that change a stored model."""

import typer

from nbsql.cli import console, groups
from nbsql.cli.groups import ModelOption, Place

commands = typer.Typer()


@groups.command(commands, "drop --model car", place=groups.place)
def drop(*, model: ModelOption = "model", place: Place) -> None:
    """Remove a model, with its counts, views and macros."""
    place.model(model).drop()
    console.say(f"Dropped model {model}.")
