"""export and copy."""

import typer

commands = typer.Typer()
