"""Seeded data, made on first use and kept.

Every file has an `id` and a target `y`. Categories are c0, c1, ... and numbers are x0, x1, ...
"""

import sys
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.harness import CACHE

TABLE_ROWS = 5_000_000
LEVELS = (2, 3, 3, 4, 4, 5, 6, 8, 12, 20, 50, 500)
SMS_ROWS = 5574


def table(
    rows: int, *, levels: Sequence[int] = LEVELS, numbers: int = 4, classes: int = 4, seed: int = 0
) -> Path:
    """Classes are of unequal sizes. Each has a favourite level and a mean of its own."""

    def make() -> pa.Table:
        random = np.random.default_rng(seed)
        shares = np.linspace(4, 1, classes)
        y = random.choice(classes, rows, p=shares / shares.sum())
        columns = {"id": np.arange(rows)}
        for place, count in enumerate(levels):
            codes = random.integers(count, size=rows)
            codes = np.where(random.random(rows) < 0.15, (y + place) % count, codes)
            codes[-count:] = np.arange(count)[:rows]  # Every level occurs.
            columns[f"c{place}"] = _named("level", codes, count)
        for place in range(numbers):
            means = random.normal(0, 0.3, classes)
            columns[f"x{place}"] = random.normal(means[y]).round(4)
        return pa.table(columns | {"y": _named("class", y, classes)})

    shape = f"{rows}-{len(levels)}-{sum(levels)}-{numbers}-{classes}-{seed}"
    return _cached(f"table-{shape}.parquet", make, by_pyarrow=True)


def by_duckdb(parquet: Path) -> Path:
    return _cached(f"{parquet.stem}-by-duckdb.parquet", lambda: duckdb.read_parquet(str(parquet)))


def shop(customers: int, orders: int, keys: int | None = None) -> tuple[Path, Path]:
    """A year of orders. Each customer is judged on the first of one of its last six months."""
    year, keys = np.datetime64("2025", "us"), keys or customers
    left = np.random.default_rng(0).random(customers) < 0.3

    def make_customers() -> pa.Table:
        random = np.random.default_rng(1)
        as_of = (np.datetime64("2025-07") + random.integers(6, size=customers)).astype(year.dtype)
        if keys < customers:
            as_of += random.integers(28 * 86_400, size=customers).astype("m8[s]")
        ids = np.arange(customers) % keys
        return pa.table({"id": ids, "as_of": as_of, "y": np.where(left, "left", "stayed")})

    def make_orders() -> pa.Table:
        random, habits = np.random.default_rng(2), np.where(left, 0.7, 1)[:keys]
        owners = random.choice(keys, orders, p=habits / habits.sum())
        channels = (random.random(orders) < np.where(left, 0.3, 0.4)[owners]) * random.integers(
            1, 3, orders
        )
        columns = {
            "customer_id": owners,
            "placed_at": year + random.integers(365 * 86_400, size=orders).astype("m8[s]"),
            "total": random.lognormal(np.where(left, 3.4, 3.5)[owners], 0.6).round(2),
            "items": 1 + random.poisson(2, orders),
            "channel": pa.DictionaryArray.from_arrays(channels, ["web", "store", "phone"]),
        }
        return pa.table(columns)

    shape = f"{customers}-{orders}-{keys}.parquet"
    return _cached(f"customers-{shape}", make_customers), _cached(f"orders-{shape}", make_orders)


def as_csv(parquet: Path) -> Path:
    return _cached(f"{parquet.stem}.csv", lambda: duckdb.read_parquet(str(parquet)), "format csv")


def untidy(table: Path) -> Path:
    """One row in a hundred has a gap in every feature. As many have a level that is new, and as
    many one in capitals, in each of the three largest categories."""

    def make() -> duckdb.DuckDBPyRelation:
        rows = duckdb.read_parquet(str(table))
        features = {name: name for name in rows.columns if name[0] in "cx"}
        for name in [name for name in features if name[0] == "c"][-3:]:
            features[name] = (
                f"case id % 100 when 1 then 'new' when 2 then upper({name}) else {name} end"
            )
        cells = [f"case when id % 100 > 0 then {cell} end as {c}" for c, cell in features.items()]
        return rows.select(", ".join(["id", *cells, "y"]))

    return _cached(f"{table.stem}-untidy.parquet", make, by_pyarrow=True)


def sms_corpus(path: Path, rows: int) -> Path:
    """The SMS Spam Collection over and over. Its lines are a label, a tab and a message."""
    content = path.read_bytes()

    def make() -> pa.Table:
        lines = [line.decode().split("\t", 1) for line in content.splitlines()]
        labels, texts = zip(*lines, strict=True)
        once = pa.table({"text": texts, "y": labels})
        return once.take(np.arange(rows) % len(once)).add_column(0, "id", [np.arange(rows)])

    # A dictionary would hold each message once, and no real corpus repeats like that.
    plain = "format parquet, dictionary_size_limit 1"
    return _cached(f"sms-{zlib.crc32(content):x}-{rows}.parquet", make, plain)


def synthetic_corpus(rows: int, vocabulary: int) -> Path:
    """Messages of 4 to 28 words that follow Zipf's law, with capitals and punctuation."""

    def make() -> pa.Table:
        random = np.random.default_rng(0)
        spam, lengths = random.random(rows) < 0.13, random.integers(4, 29, rows)
        count = int(lengths.sum())
        ranks = (vocabulary ** random.random(count)).astype(np.int64) - 1
        ranks += np.repeat(spam, lengths) & (random.random(count) < 0.3)
        ranks[random.choice(count, vocabulary, replace=False)] = np.arange(vocabulary)
        words = pa.array(map(_word, range(vocabulary))).take(ranks)
        words = pc.if_else(random.random(count) < 0.1, pc.utf8_capitalize(words), words)
        marks = pa.array([*[""] * 16, ",", ".", "!", "?"]).take(random.integers(20, size=count))
        words = pc.binary_join_element_wise(words, marks, "")
        texts = pc.binary_join(pa.ListArray.from_arrays(np.r_[0, lengths.cumsum()], words), " ")
        return pa.table({"id": np.arange(rows), "text": texts, "y": np.where(spam, "spam", "ham")})

    return _cached(f"corpus-{rows}-{vocabulary}.parquet", make)


def _word(rank: int) -> str:
    """A different word for each rank, and the commonest are the shortest."""
    rest, syllable = divmod(rank, 60)
    consonant, vowel = divmod(syllable, 5)
    return (_word(rest - 1) if rest else "") + "bdfgklmnprst"[consonant] + "aeiou"[vowel]


def _named(prefix: str, codes: np.ndarray, count: int) -> pa.Array:
    names = [f"{prefix}_{code}" for code in range(count)]
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), names)


def _cached(
    name: str,
    make: Callable[[], object],
    options: str = "format parquet",
    *,
    by_pyarrow: bool = False,
) -> Path:
    path = CACHE / "data" / name
    if not path.exists():
        print(f"  making {name}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        duckdb.register("made", make())
        duckdb.execute(f"copy made to ? ({options})", [str(unfinished)])
        duckdb.unregister("made")
        if by_pyarrow:  # From plain strings, as a data frame has them.
            pq.write_table(pq.read_table(unfinished), unfinished)
        unfinished.replace(path)
    # Whichever program runs first should not be the one to wait for the disk.
    with path.open("rb") as file:
        while file.read(1 << 24):
            pass
    return path
