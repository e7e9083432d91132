"""What a scoring job did, for its caller and for the scheduler that ran it."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from nbsql import outputs
from nbsql.errors import INTERRUPTED, Error
from nbsql.options import Out
from nbsql.scoring.coverage import Coverage, FeatureCoverage
from nbsql.sources.folders import find


@dataclass
class Run:
    """A figure is None if the job ended before it was known."""

    model: str
    revision: int | None = None
    rows: int | None = None
    rows_without_evidence: int | None = None
    rows_ruled_out: int | None = None
    features: dict[str, FeatureCoverage] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def record(self, coverage: Coverage, max_unseen: float | None) -> None:
        """Note how the rows differ from those of training, and only then refuse them for it."""
        self.rows, self.features = coverage.rows, coverage.features
        self.warnings = list(coverage.warnings())
        coverage.enforce(max_unseen)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def check_report(report: Path, source: object, db: object, out: Out | None) -> None:
    """A run's report is written whatever fails, so this goes by names and opens nothing."""
    typed = [str(each) for each in (source, db, out) if isinstance(each, str | PathLike)]
    paths = [Path(each.removeprefix("sqlite:///")) for each in typed]
    outputs.check_writable(report, [*paths, *(file.path for each in typed for file in find(each))])


@contextmanager
def reported(run: Run, path: Path | None) -> Iterator[None]:
    """Write the run to a JSON file when the block ends, whether it fails or not."""
    started = time.monotonic()
    outcome: dict[str, Any] = {"status": "ok", "exit_status": 0, "error": None}
    try:
        yield
    except BaseException as error:
        status = error.exit_status if isinstance(error, Error) else 1
        status = INTERRUPTED if isinstance(error, KeyboardInterrupt) else status
        outcome = {"status": "failed", "exit_status": status, "error": str(error) or "interrupted"}
        raise
    finally:
        if path:
            report = outcome | run.to_json() | {"seconds": round(time.monotonic() - started, 3)}
            with outputs.atomic(path) as temporary:
                text = json.dumps(report, indent=2, ensure_ascii=False)
                temporary.write_text(text + "\n", encoding="utf-8")
