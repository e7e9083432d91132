"""What a scoring job did, for its caller and for the scheduler that ran it."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from nbsql.core.errors import INTERRUPTED, Error
from nbsql.io.read.folders import find
from nbsql.io.write import atomic, check_overwrite, check_writable
from nbsql.model.predict.drift import ClassDrift, Drift, FeatureDrift, Limits

_REPORT_START = re.compile(rb'\{\s*"status": "(ok|failed)",\s*"exit_status": \d+,\s*"error": ')


@dataclass
class Run:
    """A figure is None if the job ended before it was known."""

    model: str
    revision: int | None = None
    rows: int | None = None
    rows_without_evidence: int | None = None
    rows_ruled_out: int | None = None
    #: With --append: the rows that the table had already, and those that were added.
    rows_skipped: int | None = None
    rows_added: int | None = None
    features: dict[str, FeatureDrift] = field(default_factory=dict)
    classes: dict[str, ClassDrift] = field(default_factory=dict)
    classes_psi: float | None = None
    warnings: list[str] = field(default_factory=list)

    def record(self, drift: Drift, limits: Limits) -> None:
        """Note how the rows differ from those of training, and only then refuse them for it."""
        self.rows, self.features = drift.rows, drift.features
        self.classes, self.classes_psi = drift.classes, drift.classes_psi
        self.warnings = list(drift.warnings()) if drift.rows or not self.rows_skipped else []
        drift.enforce(limits)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class RunReport:
    """The file for a run. It is written whatever fails, unless it might be one of the inputs."""

    def __init__(self, path: Path, named: Iterable[object], *, replace: bool) -> None:
        """`named` are the job's source, database and output, as they were given."""
        typed = [str(each) for each in named if isinstance(each, str | PathLike)]
        paths = [Path(each.removeprefix("sqlite:///")) for each in typed]
        paths += [file.path for each in typed for file in find(each)]
        check_overwrite(path, paths, replace=replace, earlier=_is_report)
        self._path = path.expanduser()
        self._safe = not replace or not self._path.exists() or _is_report(self._path)

    def spare(self, inputs: Iterable[Path]) -> None:
        """What a query or a view reads is known only once the database is open."""
        self._safe = False
        check_writable(self._path, inputs)
        self._safe = True

    def write(self, fields: dict[str, Any]) -> None:
        if self._safe:
            with atomic(self._path, final=False) as temporary:
                text = json.dumps(fields, indent=2, ensure_ascii=False)
                temporary.write_text(text + "\n", encoding="utf-8")


def _is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(_REPORT_START.match(file.read(200)))
    return False


@contextmanager
def reported(run: Run, report: RunReport | None) -> Iterator[None]:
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
        if report:
            seconds = round(time.monotonic() - started, 3)
            report.write(outcome | run.to_json() | {"seconds": seconds})
