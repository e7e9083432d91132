"""evaluate and validate."""

import typer

commands = typer.Typer()
