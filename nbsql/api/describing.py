"""Describing a model."""

from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from nbsql.api.handle import Handle
from nbsql.core.errors import Error, UsageError
from nbsql.model import options as given
from nbsql.model.options import SourceOptions
from nbsql.report import summaries
from nbsql.report.summaries import Summary


class DescribingMethods(Handle):
    def show(self, *, brief: bool = False) -> Summary:
        """The classes, columns, settings and, unless `brief`, what each feature tells."""
        with self._revision() as (engine, stored):
            return summaries.summarise(engine, stored, brief=brief)

    def report(
        self,
        source: Any = None,
        *,
        out: str | PathLike[str],
        row: int | None = None,
        show_rows: bool = False,
        replace: bool = False,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Draw the model in one HTML file, with its results if labelled rows are given.

        `row` is the one whose prediction is explained, from 1. Only with `show_rows` does the file
        hold rows' cells, and what fewer than 5 rows have.
        """
        from nbsql.report.writing import write_report

        given.refuse_unknown(options, SourceOptions)
        given.check_types(show_rows=show_rows, replace=replace)
        if not isinstance(out, str | PathLike):
            raise UsageError(f"out must be a path, not {type(out).__name__}")
        asked = [key for key, value in {"row": row, **options}.items() if value is not None]
        rows = given.source(source, options) if source is not None or "query" in asked else None
        if asked and not rows:
            raise UsageError(f"{given.flag(asked[0])} is for labelled rows; give some")
        row, na = given.whole(1, "row", 1 if row is None else row), given.names(options.get("na"))
        with self._revision() as (engine, stored):
            write_report(
                engine, stored, rows, Path(out), row, na, show_rows=show_rows, replace=replace
            )

    def _repr_html_(self) -> str | None:
        try:
            return self.show()._repr_html_()
        except Error:
            # The model is gone or out of reach, and a notebook then shows the plain repr.
            return None
