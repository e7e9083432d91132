"""export and copy."""

from typing import Unpack

from nbsql.cli import console
from nbsql.cli.commands import DatabaseAddress, ModelOption
from nbsql.core.notices import note
from nbsql.core.options import CopyOptions, ExportOptions


def export(
    database: DatabaseAddress, *, model: ModelOption = "model", **options: Unpack[ExportOptions]
) -> None:
    """Print one SELECT that scores a table, with the weights inside."""
    if options.get("out") == "-":
        del options["out"]
    select = database.model(model).export(**options)
    if "out" in options:
        note(f"wrote {options['out']}")
    else:
        console.print_sql(select)


def copy(
    database: DatabaseAddress, *, model: ModelOption = "model", **options: Unpack[CopyOptions]
) -> None:
    """Copy a model to another database."""
    note(f"copied the model {database.model(model).copy(**options).name!r}")
