"""Short messages, against CountVectorizer and MultinomialNB."""

from pathlib import Path

from benchmarks import workloads
from benchmarks.agreement import files_gap
from benchmarks.harness import Bench, Timing, peer
from benchmarks.suites.commands import score, train


def messages(bench: Bench) -> None:
    rows = bench.size(100 * workloads.SMS_ROWS)
    if bench.sms:
        name, source = "the SMS corpus", workloads.sms_corpus(bench.sms, rows)
    else:
        name, source = "the synthetic corpus", workloads.synthetic_corpus(rows, min(rows, 9000))
    training, scoring = _race(bench, name, source)
    bench.speed(*training, aim=15)
    bench.speed(*scoring, aim=6)


def vocabulary(bench: Bench) -> None:
    words = bench.size(1_000_000)
    source = workloads.synthetic_corpus(words // 4, words)
    for ours, theirs in _race(bench, f"{words:,} different words", source):
        bench.speed(ours, theirs)
        bench.memory(ours, at_most=2000)


def _race(bench: Bench, name: str, source: Path) -> tuple[list[Timing], list[Timing]]:
    training = bench.race(
        f"train, {name}",
        {
            "nbsql": train(source, "m.duckdb", "--text", "text"),
            "scikit-learn": peer("sklearn_text", "train", source, "m.pickle"),
        },
    )
    scoring = bench.race(
        f"score, {name}",
        {
            "nbsql": score(source, "m.duckdb", "ours.parquet"),
            "scikit-learn": peer("sklearn_text", "score", source, "m.pickle", "theirs.parquet"),
        },
    )
    gap = files_gap(bench.folder / "ours.parquet", bench.folder / "theirs.parquet")
    bench.agree(f"The probabilities on {name}", gap)
    return training, scoring
