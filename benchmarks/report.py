"""Saved results as Markdown."""

import os
import platform
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

Result = dict[str, Any]

_SECTION = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)
_PACKAGES = ("nbsql", "duckdb", "scikit-learn", "polars", "pandas", "pyarrow")


def machine() -> str:
    processor = platform.machine()
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            processor = named[1]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return (
        f"{os.cpu_count()} cores ({processor}), {memory:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, {packages}"
    )


def markdown(results: list[Result]) -> str:
    """A section for each suite, whose parts share their tables."""
    blocks = [f"Measured on {each}." for each in dict.fromkeys(r["machine"] for r in results)]
    for scale in {result["scale"] for result in results} - {1}:
        blocks.append(f"**The data is {scale:g} of full size, so the targets do not apply.**")
    suites: dict[str, list[Result]] = {}
    for result in results:
        suites.setdefault(result["part"].partition(".")[0], []).append(result)
    for suite, parts in suites.items():
        figures = [_figure(each, part["scale"]) for part in parts for each in part["figures"]]
        timings = [_timing(each) for part in parts for each in part["timings"]]
        checks = [f"- {check}" for part in parts for check in part["checks"]]
        blocks += [
            f"### Suite `{suite}`",
            *(f"**{part['part']} failed:** {part['failure']}" for part in parts if part["failure"]),
            _table([["figure", "measured", "target", "aim", "target met"], *figures]),
            *(_table(part["table"]) for part in parts),
            _table([["work", "program", "seconds", "peak MB", "runs"], *timings]),
            "\n".join(["Checked:", "", *checks]) if checks else "",
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def paste(figures: str, page: Path) -> None:
    text, found = _SECTION.subn(lambda _: f"\n{figures}\n", page.read_text(encoding="utf-8"))
    if not found:
        raise SystemExit(f"{page} has no marked section for the figures")
    page.write_text(text, encoding="utf-8")


def _figure(figure: Result, scale: float) -> list[str]:
    show, value = figure["form"].format, figure["value"]
    target, met = "", ""
    if (least := figure["at_least"]) is not None:
        target, met = f"at least {show(least)}", "yes" if value >= least else "**no**"
    if (most := figure["at_most"]) is not None:
        target, met = f"at most {show(most)}", "yes" if value <= most else "**no**"
    aim = "" if figure["aim"] is None else show(figure["aim"])
    return [figure["name"], show(value), target, aim, met if scale == 1 else ""]


def _timing(timing: Result) -> list[str]:
    seconds, peak = median(timing["runs"]), timing["megabytes"]
    shown = f"{seconds:.2f}" if seconds >= 0.1 else f"{seconds:.2g}"
    memory = f"{peak:,.0f}" if peak else ""
    return [timing["work"], timing["program"], shown, memory, str(len(timing["runs"]))]


def _table(rows: list[list[str]]) -> str:
    if len(rows) < 2:
        return ""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
