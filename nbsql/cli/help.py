"""A command, with its help as plain text and its options under headings."""

from typing import Any

from typer.core import TyperCommand


class SectionedCommand(TyperCommand):
    """Typer's own layouts put a Python type beside each flag or argument."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of two values the parser would keep the last, and so drop a model without a word."""
        _, _, typed = self.make_parser(ctx).parse_args(args=list(args))
        if sum(each.name == "model" for each in typed) > 1:
            ctx.fail(f"{self.name} takes one --model, and compare takes several")
        return super().parse_args(ctx, args)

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
