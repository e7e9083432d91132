"""A stored model, as Python programs use it. A method imports what only it needs."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack, overload

from nbsql.core.errors import Error, UsageError
from nbsql.core.keywords import checked, flag
from nbsql.core.options import (
    CopyOptions,
    EvaluateOptions,
    ExplainOptions,
    ExportOptions,
    PredictOptions,
    ReportOptions,
    RowOptions,
    ScoreOptions,
    TuneOptions,
    UpdateOptions,
)
from nbsql.core.related import Related
from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model import store
from nbsql.model.live import revision
from nbsql.model.store import Stored

if TYPE_CHECKING:
    import pandas as pd

    from nbsql.evaluate.results import Evaluation
    from nbsql.model.predict.explaining import Worked
    from nbsql.model.predict.prepared_scorer import PreparedScorer
    from nbsql.model.predict.runs import Run
    from nbsql.report.summaries import Summary
    from nbsql.update.results import Change


class Model:
    """A name in a database. Each call reads the revision that is stored at that moment.

    Get one from `nbsql.train` or `nbsql.load_model`. A `source` is a file, a glob, a table's name,
    a data frame, or one row as a mapping; `query=` stands in for it.
    """

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self.name = store.checked_name(name)
        #: The related tables that were data frames in training. The stored model cannot name them.
        self._frames: tuple[Related, ...] = ()

    @overload
    def predict(
        self,
        source: Any = ...,
        *,
        out: None = ...,
        into: None = ...,
        view: None = ...,
        **options: Unpack[ScoreOptions],
    ) -> "pd.DataFrame": ...
    @overload
    def predict(self, source: Any = ..., **options: Unpack[PredictOptions]) -> "Run": ...
    def predict(self, source: Any = None, **options: Any) -> "pd.DataFrame | Run":
        """Score rows. With `out`, `into` or `view` the scores go there, and a Run is returned."""
        from nbsql.model.predict import jobs, predicting

        scores = None if options else predicting.at_once(self._prepared_scorer, source)
        if scores is not None:
            return scores
        with jobs.started(self._database, self.name, source, options, self._frames) as job:
            engine, stored, rows, settings, run = job
            if (view := options.get("view")) is not None:
                from nbsql.export import views

                views.create(engine, self.name, rows, view, settings, run)
                return run
            scores = predicting.predict(engine, stored, rows, settings, run)
        return run if scores is None else scores

    def explain(
        self, source: Any = None, **options: Unpack[ExplainOptions]
    ) -> "pd.DataFrame | None":
        """Each feature's part in each row's score for each class. Rows count from 1."""
        from nbsql.model.destinations import Output
        from nbsql.model.predict import explaining

        asked = checked(options, ExplainOptions)
        replace, verbatim = asked.get("replace", False), asked.get("verbatim", False)
        output = Output(asked["out"], replace, verbatim) if "out" in asked else None
        rows, na = self._source(source, asked), given.names(asked.get("na"))
        with self._revision() as (engine, stored):
            return explaining.explain(engine, stored, rows, asked.get("row"), na, output)

    def work_out(self, source: Any = None, **options: Unpack[RowOptions]) -> "Worked":
        """Bayes' theorem for `row`, or the first, with each likelihood as a fraction of counts."""
        from nbsql.model.predict import explaining

        asked = checked(options, RowOptions)
        rows, na = self._source(source, asked), given.names(asked.get("na"))
        with self._revision() as (engine, stored):
            return explaining.work_out(engine, stored, rows, asked.get("row", 1), na)

    def evaluate(self, source: Any = None, **options: Unpack[EvaluateOptions]) -> "Evaluation":
        """Measure the model, under its decision rule, against labelled rows."""
        from nbsql.evaluate import evaluating

        asked = checked(options, EvaluateOptions)
        rows = self._source(source, asked)
        with self._revision() as (engine, stored):
            return evaluating.evaluate(engine, stored, rows, asked)

    def show(self, *, brief: bool = False) -> "Summary":
        """The classes, columns, settings and, unless `brief`, what each feature tells."""
        from nbsql.report import summaries

        with self._revision() as (engine, stored):
            return summaries.summarise(engine, stored, brief=brief)

    def report(self, source: Any = None, **options: Unpack[ReportOptions]) -> None:
        """Draw the model in the HTML file `out`, with the drift and results of any rows.

        `row` is the one whose prediction is explained, from 1. Only with `show_rows` does the file
        hold rows' cells, and what fewer than 5 rows have.
        """
        from nbsql.report.writing import write_report

        asked = checked(options, ReportOptions)
        out = Path(asked.pop("out"))
        flags = {key: asked.pop(key, False) for key in ("show_rows", "replace")}
        rows, na = self._optional_source(source, asked), given.names(asked.get("na"))
        if asked and not rows:
            raise UsageError(f"{flag(next(iter(asked)))} is for rows; give some")
        with self._revision() as (engine, stored):
            write_report(engine, stored, rows, out, asked.get("row", 1), na, **flags)

    def update(self, source: Any = None, **options: Unpack[UpdateOptions]) -> "Change":
        """Add labelled rows. A `batch` that the model has had already changes nothing."""
        return self._count("update", source, options)

    def forget(self, source: Any = None, **options: Unpack[UpdateOptions]) -> "Change":
        """Take out rows that were counted, for good. The way back is `update`."""
        return self._count("forget", source, options)

    def tune(self, source: Any = None, **options: Unpack[TuneOptions]) -> "Change":
        """Change the smoothing, priors or decision rule. Only a learnt rule needs rows."""
        from nbsql.update import tuning

        asked = checked(options, TuneOptions)
        rows = self._optional_source(source, asked)
        with self._database.open(write=True) as engine:
            return tuning.tune(engine, self.name, rows, asked)

    def history(self) -> list[dict[str, Any]]:
        """Each revision, oldest first: its revision, at, action, rows, batch, source, options."""
        from nbsql.update import revisions

        with self._database.open() as engine:
            return revisions.history(engine, self.name)

    def rollback(self) -> "Change":
        """Undo the last change, as a new revision."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.rollback(engine, self.name)

    def purge(self) -> "Change":
        """Remove the revision that is kept for rollback, and the batches' fingerprints."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.purge(engine, self.name)

    def freeze(self) -> "Change":
        """Store a live model's counts as they are now, so that it no longer follows its table."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.freeze(engine, self.name)

    def drop(self) -> None:
        """Remove the model, with its counts, views and macros."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            revisions.drop(engine, self.name)

    def export(self, **options: Unpack[ExportOptions]) -> str:
        """One SELECT that scores `table`, with the weights inside. It holds values from training.

        With `dbt` it is a dbt model, and `table` is a model's name or SOURCE.TABLE.
        Words that were seen only once need `rare_words`. It is also written to `out`, if given.
        """
        from nbsql.export.writing import write_export

        return write_export(self._database, self.name, checked(options, ExportOptions))

    def copy(self, to: Any, name: str | None = None, replace: bool = False) -> Self:
        """Store this revision in the database `to`, which is anything that `db` can be."""
        from nbsql.export.copying import copy

        checked({"to": to, "name": name, "replace": replace}, CopyOptions)
        copied = type(self)(given.database(to, {}), self.name if name is None else name)
        copy(self._database, self.name, copied._database, copied.name, replace=replace)
        copied._frames = self._frames
        return copied

    def __repr__(self) -> str:
        return f"<nbsql.Model {self.name!r}>"

    def _repr_html_(self) -> str | None:
        try:
            return self.show()._repr_html_()
        except Error:
            # The model is gone or out of reach, and a notebook then shows the plain repr.
            return None

    def _source(self, rows: Any, options: Mapping[str, Any]) -> Source:
        return given.source(rows, options, self._frames)

    def _optional_source(self, rows: Any, options: Mapping[str, Any]) -> Source | None:
        return None if rows is None and "query" not in options else self._source(rows, options)

    def _revision(self) -> AbstractContextManager[tuple[Engine, Stored]]:
        return revision(self._database, self.name)

    @cached_property
    def _prepared_scorer(self) -> "PreparedScorer":
        from nbsql.model.predict.prepared_scorer import PreparedScorer

        return PreparedScorer(self._database, self.name)

    def _count(
        self, action: Literal["update", "forget"], source: Any, options: UpdateOptions
    ) -> "Change":
        from nbsql.update import updating

        asked = checked(options, UpdateOptions)
        rows, na = self._source(source, asked), given.names(asked.get("na"))
        with self._database.open(write=True) as engine:
            return updating.apply(
                engine, self.name, rows, action, asked.pop("batch", None), na, asked
            )
