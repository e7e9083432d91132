"""Runs whole processes in turn, and notes what they took."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
CACHE = HERE / ".cache"
#: A program is not run again once its runs add up to this many seconds.
PATIENCE = 30

Command = list[str]


class Failure(Exception):
    """A program failed, ran out of time, or disagreed with its peer."""


def nbsql(*arguments: object) -> Command:
    return [str(Path(sys.executable).with_name("nbsql")), *map(str, arguments)]


def peer(name: str, *arguments: object) -> Command:
    return [sys.executable, str(HERE / "peers" / f"{name}.py"), *map(str, arguments)]


@dataclass
class Timing:
    work: str
    program: str
    runs: list[float] = field(default_factory=list)
    megabytes: float | None = None
    #: The last run's standard output.
    output: str = ""

    @property
    def seconds(self) -> float:
        return median(self.runs)

    @property
    def answer(self) -> Any:
        return json.loads(self.output)


@dataclass
class Figure:
    name: str
    value: float
    #: A format for the value and its targets.
    form: str = "{:.2f}×"
    at_least: float | None = None
    at_most: float | None = None
    aim: float | None = None


@dataclass
class Bench:
    """One part of a suite: its settings, an empty folder to work in, and what it found."""

    folder: Path
    scale: float
    repeats: int
    timeout: float
    sms: Path | None
    splits: Path | None
    #: A Python that has featuretools, which needs an older pandas than the other peers.
    featuretools: Path | None

    timings: list[Timing] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    #: A table of the part's own, heading first.
    table: list[list[str]] = field(default_factory=list)

    def size(self, full: int, least: int = 1000) -> int:
        return max(least, round(full * self.scale))

    def run(self, command: Command, timing: Timing | None = None) -> Timing:
        """Run a command once, without listing it in the results."""
        timing, reading = timing or Timing("a step", Path(command[1]).stem), self.folder / "reading"
        settings = {key: value for key, value in os.environ.items() if "NBSQL_" not in key}
        with subprocess.Popen(
            [sys.executable, "-IS", HERE / "stopwatch.py", reading, *command],
            cwd=self.folder,
            env=settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        ) as process:
            try:
                timing.output, errors = process.communicate(timeout=self.timeout)
            except subprocess.TimeoutExpired:
                errors = f"stopped after {self.timeout:g} s"
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            print(" ".join(command), errors[-3000:], sep="\n", file=sys.stderr)
            raise Failure(f"{timing.work}, {timing.program}: {_last(errors)}")
        seconds, peak = map(float, reading.read_text().split())
        timing.runs.append(seconds)
        timing.megabytes = max(timing.megabytes or 0, peak / 1e6)
        return timing

    def race(
        self, work: str, programs: dict[str, Command], before: Callable[[str], object] | None = None
    ) -> list[Timing]:
        """Time programs turn about, so that a change in the machine's load falls on all of them."""
        timings = [Timing(work, program) for program in programs]
        written: dict[str, set[Path]] = {}
        for turn in range(self.repeats):
            for timing in timings:
                if sum(timing.runs) >= PATIENCE:
                    continue
                # Otherwise a repeat would also pay for freeing what the run before it wrote.
                for file in written.get(timing.program, ()):
                    file.unlink(missing_ok=True)
                if before:
                    before(timing.program)
                found = self._files()
                self.run(programs[timing.program], timing)
                written[timing.program] = self._files() - found
                print(f"  {work}, {timing.program}: {timing.runs[-1]:.2f} s", file=sys.stderr)
                if turn == 0:
                    self.timings.append(timing)
        return timings

    def _files(self) -> set[Path]:
        return {path for path in self.folder.iterdir() if path.is_file()}

    def record(self, work: str, program: str, seconds: float) -> Timing:
        """List a time that a program took of itself."""
        self.timings.append(Timing(work, program, [seconds]))
        return self.timings[-1]

    def figure(self, name: str, value: float, form: str = "{:.2f}×", **targets: float) -> None:
        self.figures.append(Figure(name, value, form, **targets))

    def speed(self, ours: Timing, theirs: Timing, **targets: float) -> None:
        name = f"{ours.work}: speed over {theirs.program}"
        self.figure(name, theirs.seconds / ours.seconds, **targets)

    def cost(self, ours: Timing, theirs: Timing, **targets: float) -> None:
        name = f"{ours.work}: time of {ours.program} over {theirs.program}"
        self.figure(name, ours.seconds / theirs.seconds, **targets)

    def memory(self, ours: Timing, **targets: float) -> None:
        name = f"{ours.work}: peak memory of {ours.program}"
        self.figure(name, ours.megabytes or 0, "{:,.0f} MB", **targets)

    def growth(self, large: Timing, small: Timing, **targets: float) -> None:
        name = f"{large.work}: memory of {large.program} over {small.program}"
        self.figure(name, (large.megabytes or 0) / (small.megabytes or 1), **targets)

    def agree(self, what: str, gap: float, tolerance: float = 1e-7) -> None:
        if not gap <= tolerance:  # NaN fails too.
            raise Failure(f"{what} differ by {gap:.1e}, and {tolerance:.1e} is allowed")
        self.checks.append(f"{what} " + (f"agree to {gap:.0e}" if gap else "are equal"))


def _last(errors: str) -> str:
    return "; ".join(errors.strip().splitlines()[-2:])[-300:]
