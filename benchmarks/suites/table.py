"""A table of categories and numbers."""

from pathlib import Path

import polars as pl

from benchmarks import workloads
from benchmarks.agreement import counts_gap, files_gap, scores_gap, stored_counts
from benchmarks.harness import Bench, nbsql, peer
from benchmarks.suites.commands import score, textbook, train

TUNED, USUAL, TEXTBOOK = "tuned scikit-learn", "usual scikit-learn", "nbsql --bins none"


def the_table(bench: Bench) -> tuple[Path, int]:
    rows = bench.size(workloads.TABLE_ROWS)
    return workloads.table(rows), rows


def parquet(bench: Bench) -> None:
    (source, rows), here = the_table(bench), bench.folder
    db, tuned_model, usual_model = here / "m.duckdb", here / "tuned.pickle", here / "usual.pickle"
    ours, plain, tuned, usual, polars, scan = bench.race(
        "train",
        {
            "nbsql": train(source, db),
            TEXTBOOK: textbook(source, here / "textbook.duckdb"),
            TUNED: peer("sklearn_tuned", "train", source, tuned_model),
            USUAL: peer("sklearn_usual", "train", source, usual_model),
            "Polars counts": peer("polars_counts", "counts.parquet", source),
            "the bare scan": peer("duckdb_scan", source),
        },
    )
    counts = pl.read_parquet(here / "counts.parquet")
    bench.agree("nbsql's and Polars' counts", counts_gap(stored_counts(db), counts))
    bench.agree("The rows scanned and the table's rows", abs(scan.answer - rows), 0)
    bench.cost(ours, plain, at_most=1.5)
    bench.speed(ours, tuned, aim=15)
    name = f"train, --bins none: speed over {TUNED}"
    bench.figure(name, tuned.seconds / plain.seconds, at_least=6, aim=15)
    bench.speed(ours, usual)
    bench.speed(ours, polars)
    bench.cost(ours, scan)
    bench.memory(ours, at_most=600)

    ours, unwatched, plain, tuned, usual = bench.race(
        "score",
        {
            "nbsql": score(source, db, "ours.parquet"),
            "nbsql --no-drift": score(source, db, "unwatched.parquet", "--no-drift"),
            TEXTBOOK: score(source, here / "textbook.duckdb", "textbook.parquet"),
            TUNED: peer("sklearn_tuned", "score", source, tuned_model, "tuned.parquet"),
            USUAL: peer("sklearn_usual", "score", source, usual_model, "usual.parquet"),
        },
    )
    for name, file in {TUNED: "tuned.parquet", USUAL: "usual.parquet"}.items():
        gap = files_gap(here / "ours.parquet", here / file)
        bench.agree(f"nbsql's and {name}'s probabilities", gap)
    gap = files_gap(here / "textbook.parquet", here / "tuned.parquet")
    bench.agree(f"The probabilities of {TEXTBOOK} and {TUNED}", gap)
    bench.speed(ours, tuned, aim=6)
    bench.cost(ours, unwatched, at_most=1.1)
    name = f"score, --bins none: speed over {TUNED}"
    bench.figure(name, tuned.seconds / plain.seconds, at_least=2.5, aim=6)
    bench.speed(ours, usual)
    bench.memory(ours, at_most=600)


def from_duckdb(bench: Bench) -> None:
    """How a Parquet file is laid out depends on its writer, and so does the time to read it."""
    here, source = bench.folder, workloads.by_duckdb(the_table(bench)[0])
    training = bench.race(
        "train, DuckDB's file",
        {
            "nbsql": train(source, "m.duckdb"),
            TUNED: peer("sklearn_tuned", "train", source, "m.pickle"),
        },
    )
    scoring = bench.race(
        "score, DuckDB's file",
        {
            "nbsql": score(source, "m.duckdb", "ours.parquet"),
            TUNED: peer("sklearn_tuned", "score", source, "m.pickle", "tuned.parquet"),
        },
    )
    gap = files_gap(here / "ours.parquet", here / "tuned.parquet")
    bench.agree("The probabilities on DuckDB's file", gap)
    bench.speed(*training)
    bench.speed(*scoring)


def untidy(bench: Bench) -> None:
    """What gaps, new levels and other spellings cost, through nbsql and through the macro."""
    (source, _), here = the_table(bench), bench.folder
    other = workloads.untidy(source)
    bench.run(train(source, "m.duckdb"))
    clean, *others = bench.race(
        "score, other ways",
        {
            "nbsql on clean rows": score(source, "m.duckdb", "1.parquet"),
            "nbsql on untidy rows": score(other, "m.duckdb", "2.parquet"),
            "the macro on clean rows": peer("duckdb_macro", "m.duckdb", source, "3.parquet"),
            "the macro on untidy rows": peer("duckdb_macro", "m.duckdb", other, "4.parquet"),
        },
    )
    scores = [pl.read_parquet(here / f"{number}.parquet") for number in range(1, 5)]
    bench.agree("nbsql's and the macro's probabilities", scores_gap(scores[0], scores[2]))
    bench.agree("Their probabilities on untidy rows", scores_gap(scores[1], scores[3]))
    whole = (each.filter(pl.col("id") % 100 > 1) for each in scores[:2])
    bench.agree("The probabilities of rows that lost no evidence", scores_gap(*whole))
    for timing in others:
        bench.cost(timing, clean)


def csv(bench: Bench) -> None:
    source, rows = the_table(bench)
    text, db = workloads.as_csv(source), bench.folder / "m.duckdb"
    ours, scan = bench.race(
        "train from CSV",
        {"nbsql": train(text, db), "DuckDB reading it once": peer("duckdb_scan", text)},
    )
    bench.run(peer("polars_counts", "counts.parquet", source))
    counts = pl.read_parquet(bench.folder / "counts.parquet")
    bench.agree("nbsql's counts from CSV and Polars'", counts_gap(stored_counts(db), counts))
    bench.agree("The CSV rows read and the table's rows", abs(scan.answer - rows), 0)
    bench.cost(ours, scan, aim=1.1)


def validate(bench: Bench) -> None:
    source, rows = the_table(bench)
    ours, theirs = bench.race(
        "ten-fold validation",
        {
            "nbsql": nbsql("validate", source, "--target", "y", "--folds", 10, "--json"),
            "tuned cross_val_score": peer("sklearn_tuned", "validate", source),
        },
    )
    # Each draws its own folds. An accuracy's standard error is at most half of this tolerance.
    gap = abs(ours.answer["accuracy"] - theirs.answer)
    bench.agree("The ten-fold accuracies", gap, rows**-0.5)
    bench.agree("The rows validated and the table's rows", abs(ours.answer["rows"] - rows), 0)
    bench.speed(ours, theirs, aim=20)
