"""A command's help as plain text, with its options under headings."""

from typing import Any

from typer.core import TyperCommand


class SectionedCommand(TyperCommand):
    """Typer's own layouts put a Python type beside each flag or argument."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        parameters: list[Any] = self.get_params(ctx)
        for each in parameters:
            term, meaning = each.get_help_record(ctx)
            if each.param_type_name == "argument":
                sections.setdefault("Arguments", []).append((each.metavar, meaning))
            else:
                sections.setdefault(each.rich_help_panel or "Options", []).append((term, meaning))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Unwrapped, so that the example can be pasted."""
        formatter.write(f"\n{self.epilog}\n")
