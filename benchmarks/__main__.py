"""Time nbsql against its peers. The exit status is 1 if a program fails or disagrees."""

import argparse
import json
import os
import sys
import time
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.harness import CACHE, HERE, Bench, Failure
from benchmarks.suites import PARTS

# Puts the libraries' files in memory, or the first program to use each would pay for that.
WARM_UP = "import duckdb, polars, pyarrow.parquet, pandas, sklearn.naive_bayes, nbsql.api.model"


def existing(typed: str) -> Path:
    if not Path(typed).exists():
        raise argparse.ArgumentTypeError(f"{typed} does not exist")
    return Path(typed).resolve()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=f"Parts: {', '.join(PARTS)}."
    )
    add = parser.add_argument
    add("suites", nargs="*", help="suites, parts of them, or all (table and corpus)")
    add("--scale", type=float, default=1, help="multiplies the size of the data (1)")
    add("--repeats", type=int, default=3, help="the most runs of each program (3)")
    add("--timeout", type=float, default=300, help="seconds before a program is stopped (300)")
    add("--sms", type=existing, metavar="FILE", help="the SMS Spam Collection, as the corpus")
    add("--splits", type=existing, metavar="FOLDER", help="NAME-train.csv and NAME-test.csv files")
    add("--featuretools", type=os.path.abspath, metavar="PYTHON", help="a Python that has it")
    add("--report", action="store_true", help="run nothing, and print the saved results")
    add("--write-docs", action="store_true", help="put the saved results in docs/benchmarks.md")
    given = parser.parse_args()

    given.saved = given.report or given.write_docs
    usual = ["all"] if given.saved else ["accuracy"] if given.splits else ["table", "corpus"]
    given.parts = {}
    for name in given.suites or usual:
        parts = [part for part in PARTS if name in ("all", part, part.partition(".")[0])]
        if not parts:
            parser.error(f"there is no suite or part {name!r}; --help lists them")
        given.parts |= dict.fromkeys(parts)
    if "accuracy" in given.parts and not (given.splits or given.saved):
        parser.error("the accuracy suite needs --splits FOLDER")
    if not (given.featuretools or given.saved):
        if "related.featuretools" in given.suites:
            parser.error("related.featuretools needs --featuretools PYTHON")
        given.parts.pop("related.featuretools", None)
    if given.repeats < 1 or given.scale <= 0:
        parser.error("--repeats and --scale must be above 0")
    if given.write_docs and given.scale != 1:
        parser.error("only results at full size belong in the docs")
    return given


def measure(part: str, given: argparse.Namespace, *, first: bool) -> report.Result:
    print(part, file=sys.stderr)
    start, failure = time.monotonic(), None
    with TemporaryDirectory(prefix="run-", dir=CACHE) as folder:
        settings = given.scale, given.repeats, given.timeout, given.sms, given.splits
        bench = Bench(Path(folder), *settings, given.featuretools)
        try:
            if first:
                bench.run([sys.executable, "-c", WARM_UP])
            PARTS[part](bench)
        except Failure as error:
            # A time proves nothing until the result has been checked.
            failure, bench.figures = str(error), []
    print(f"  {failure or 'done'} ({time.monotonic() - start:.0f} s)", file=sys.stderr)
    found = asdict(bench)
    for timing in found["timings"]:
        del timing["output"]
    kept = {key: found[key] for key in ("scale", "timings", "figures", "checks", "table")}
    return {"part": part, "machine": report.machine(), "failure": failure, **kept}


def main() -> int:
    given = arguments()
    folder = CACHE / "results" / f"scale-{given.scale:g}"
    folder.mkdir(parents=True, exist_ok=True)
    files = {part: folder / f"{part}.json" for part in given.parts}
    if given.saved:
        results = [json.loads(file.read_bytes()) for file in files.values() if file.exists()]
        if not results:
            sys.exit(f"no results are saved in {folder}")
        print(figures := report.markdown(results))
        if given.write_docs:
            report.paste(figures, HERE.parent / "docs" / "benchmarks.md")
    else:
        results = []
        for part, file in files.items():
            results.append(measure(part, given, first=not results))
            file.write_text(json.dumps(results[-1], indent=2) + "\n")
            print(report.markdown(results[-1:]), flush=True)
    return int(any(result["failure"] for result in results))


if __name__ == "__main__":
    sys.exit(main())
