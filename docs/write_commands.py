"""Write the generated part of commands.md from the help texts: python docs/write_commands.py"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from nbsql.cli import application

PAGE = Path(__file__).with_name("commands.md")
MARK = "<!-- What follows is written by docs/write_commands.py. Edit the help texts instead. -->"


def page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + "\n\n".join([MARK, *_blocks()]) + "\n"


def _blocks() -> Iterator[str]:
    # The declarations are read, since the layout of the help differs between versions of Typer.
    commands = typer.main.get_command(application()).commands
    shared: dict[str, str] = {}
    yield "## Commands"
    for name, command in commands.items():
        arguments = [each.metavar for each in command.params if not _is_option(each)]
        panels: dict[str | None, list[Any]] = {}
        for each in command.params:
            panels.setdefault(each.rich_help_panel, []).append(each)
        own, links = panels.pop(None, []), []
        for panel, parameters in panels.items():
            if shared.setdefault(panel, _table(parameters)) == _table(parameters):
                links.append(f"[{panel}](#{panel.lower().replace(' ', '-')})")
            else:
                own += parameters
        yield f"### {' '.join([name, *arguments])}"
        yield command.help
        yield f"```sh\n{command.epilog.removeprefix('Example: ')}\n```"
        if own:
            yield _table(own)
        if links:
            yield f"Option groups: {', '.join(links)}."
    yield "## Option groups"
    for panel, table in shared.items():
        yield f"### {panel}"
        yield table


def _is_option(parameter: Any) -> bool:
    return parameter.param_type_name == "option"


def _table(parameters: Iterable[Any]) -> str:
    return "\n".join(["| option | meaning |", "|---|---|", *map(_row, parameters)])


def _row(parameter: Any) -> str:
    typed = [*(parameter.opts if _is_option(parameter) else ()), parameter.metavar]
    said = [
        parameter.help,
        parameter.required and "Required.",
        parameter.multiple and "May be repeated.",
        parameter.envvar and f"Also read from `{parameter.envvar}`.",
        parameter.show_default and parameter.default and f"Default: `{parameter.default}`.",
    ]
    cells = [f"`{' '.join(filter(None, typed))}`", " ".join(filter(None, said))]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
