"""Scoring and explaining rows."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from nbsql.api.handle import Handle
from nbsql.model import options as given
from nbsql.model.options import Names, Out, SourceOptions

if TYPE_CHECKING:
    import pandas as pd

    from nbsql.model.predict.explaining import Worked
    from nbsql.model.predict.prepared_scorer import Warm
    from nbsql.model.predict.runs import Run


class PredictOptions(SourceOptions, total=False):
    keep: Names | None
    prefix: str
    top: int | None
    reasons: int | None
    log_odds: bool
    max_unseen: float | None
    run_report: str | PathLike[str] | None
    replace: bool
    verbatim: bool


class ScoringMethods(Handle):
    @overload
    def predict(
        self,
        source: Any = ...,
        *,
        out: None = ...,
        into: None = ...,
        view: None = ...,
        **_: Unpack[PredictOptions],
    ) -> "pd.DataFrame": ...
    @overload
    def predict(
        self,
        source: Any = ...,
        *,
        out: Out | None = ...,
        into: str | None = ...,
        view: str | None = ...,
        **_: Unpack[PredictOptions],
    ) -> "Run": ...
    def predict(
        self,
        source: Any = None,
        *,
        out: Out | None = None,
        into: str | None = None,
        view: str | None = None,
        **options: Unpack[PredictOptions],
    ) -> "pd.DataFrame | Run":
        """Score rows. With `out`, `into` or `view` the scores go there, and a Run is returned."""
        from nbsql.model import destinations
        from nbsql.model.predict import predicting
        from nbsql.model.predict.runs import Run, RunReport, reported

        given.refuse_unknown(options, PredictOptions)
        plain = out is None and into is None and view is None and not options
        if plain and (scores := predicting.at_once(self._warm, source)) is not None:
            return scores
        given.check_types(out=out, into=into, view=view)
        run, report = Run(self.name), None
        if path := options.get("run_report"):
            named = (source, self._database.db, out)
            report = RunReport(Path(path), named, replace=options.get("replace", False))
        with reported(run, report):
            request = predicting.Request.of(options, out, into)
            rows = given.source(source, options)
            with self._revision(write=into is not None or view is not None) as (engine, stored):
                if report:
                    report.spare(destinations.inputs(engine, rows))
                run.revision = stored.revision
                if view is not None:
                    from nbsql.export import views

                    views.create(engine, self.name, rows, view, request, run)
                    return run
                scores = predicting.predict(engine, stored, rows, request, run)
        return run if scores is None else scores

    @cached_property
    def _warm(self) -> "Warm":
        from nbsql.model.predict.prepared_scorer import Warm

        return Warm(self._database, self.name)

    def explain(
        self,
        source: Any = None,
        *,
        row: int | None = None,
        out: Out | None = None,
        replace: bool = False,
        verbatim: bool = False,
        **options: Unpack[SourceOptions],
    ) -> "pd.DataFrame | None":
        """Each feature's part in each row's score for each class. Rows count from 1."""
        from nbsql.model.destinations import Output
        from nbsql.model.predict import explaining

        given.check_types(row=row, out=out, replace=replace, verbatim=verbatim)
        output = None if out is None else Output(out, replace, verbatim)
        given.refuse_unknown(options, SourceOptions)
        rows, na = given.source(source, options), given.names(options.get("na"))
        with self._revision() as (engine, stored):
            return explaining.explain(engine, stored, rows, row, na, output)

    def work_out(
        self, source: Any = None, *, row: int = 1, **options: Unpack[SourceOptions]
    ) -> "Worked":
        """Bayes' theorem for one row, with each likelihood as a fraction of its counts."""
        from nbsql.model.predict import explaining

        given.check_types(row=row)
        given.refuse_unknown(options, SourceOptions)
        rows, na = given.source(source, options), given.names(options.get("na"))
        with self._revision() as (engine, stored):
            return explaining.work_out(engine, stored, rows, row, na)
