"""What comes before and after a job's scoring: its checks, its revision and its run report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbsql.core.keywords import checked
from nbsql.core.options import PredictOptions
from nbsql.core.related import Related
from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.io.read.source import Source
from nbsql.model import destinations
from nbsql.model import options as given
from nbsql.model.derive.tables import with_related
from nbsql.model.live import revision
from nbsql.model.predict.runs import Run, RunReport, reported
from nbsql.model.predict.settings import PredictSettings
from nbsql.model.store import Stored


@contextmanager
def started(
    database: Database,
    name: str,
    source: Any,
    options: Mapping[str, Any],
    frames: Sequence[Related],
) -> Iterator[tuple[Engine, Stored, Source, PredictSettings, Run]]:
    run, report = Run(name), None
    # The report tells of a mistake in any other option too.
    early = checked({key: options.get(key) for key in ("run_report", "replace")}, PredictOptions)
    if path := early.get("run_report"):
        named = (source, database.db, options.get("out"))
        report = RunReport(Path(path), named, replace=early.get("replace", False))
    with reported(run, report):
        asked = checked(options, PredictOptions)
        settings, rows = PredictSettings.of(asked), given.source(source, asked, frames)
        with revision(database, name, write="into" in asked or "view" in asked) as (engine, stored):
            rows = with_related(rows, stored.spec)
            if report:
                report.spare(destinations.inputs(engine, rows))
            run.revision = stored.revision
            yield engine, stored, rows, settings, run
