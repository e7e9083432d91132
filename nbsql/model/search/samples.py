"""The rows that the search reads: a seeded sample of bounded size, kept on the engine."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nbsql.compiler.rows import Rows
from nbsql.compiler.search import CLASS_KEY, POSITION, between, sample_select
from nbsql.core.spec import Spec
from nbsql.dialects import Sql
from nbsql.engines import Engine
from nbsql.model.fit.counting import Counted
from nbsql.model.schema.inference import SchemaInference
from nbsql.model.search.weights import Floats
from nbsql.relations import Relation

_MOST_ROWS = 50_000
_LEAST_ROWS = 2_000
_MOST_CELLS = 3_000_000
#: Scoring a text takes a weight for each word and class, so these bound words, and words × classes.
_MOST_WORDS = 1_000_000
_MOST_WORD_WEIGHTS = 20_000_000
#: Where rows are left out, a rare class still gets this much of an even share.
_RARE_SHARE = 0.1


@dataclass(frozen=True)
class Sample:
    engine: Engine
    table: Relation
    size: int
    #: The keys of the classes that it has, each with its rows, counted by their weights.
    classes: Mapping[str, float]
    #: Each category's levels in all the rows, of which it may have only some.
    levels: Mapping[str, int]
    #: About how many words a row's texts have.
    words: float
    #: Its rows run from the latest to the earliest, and not at random.
    in_time: bool

    @property
    def scale(self) -> float:
        """What brings the rows' weights to a mean of 1: their unit is no sign of certainty."""
        return self.size / sum(self.classes.values())

    def rows(self, spec: Spec, sql: str | None = None, *, training: bool = True) -> Rows:
        """The sample, or `sql` in its place, with just the columns that a spec's features read."""
        read = {name for each in spec.features for name in (*each.columns, *each.parents)}
        spec = replace(spec, inputs=tuple(each for each in spec.inputs if each.name in read))
        source = replace(self.table, sql=sql or self.table.sql)
        return Rows(self.engine.dialect, spec, source, training=training)

    def weight(self, spec: Spec) -> Sql:
        """A row's weight, for a query that calls the sample `source`."""
        return self.rows(spec).column(spec.reading.weight) if spec.reading.weight else Sql("1")

    def labelled(
        self, spec: Spec, rows: int, keys: Iterable[str]
    ) -> tuple[NDArray[np.intp], Floats]:
        """The first rows' classes, as indices of `keys`, and their weights with a mean of 1."""
        select = f"select {CLASS_KEY}, {self.weight(spec)} from {between(self.table.sql, 0, rows)}"
        found, weights = zip(
            *self.engine.rows(f"{select} as source order by {POSITION}"), strict=True
        )
        numbers = {key: number for number, key in enumerate(keys)}
        return np.array([numbers[key] for key in found]), np.array(weights) / np.mean(weights)


@contextmanager
def draw(
    inference: SchemaInference, plain: Counted, seed: int, rows: float | None = None
) -> Iterator[Sample]:
    """About so many `rows`, or else as many as counting and scoring in folds can afford."""
    engine, in_time = inference.engine, bool(inference.time)
    labelled = "kind = 'class' and class_key is not null"
    select = f"select class_key, sum(tally) from {plain.parts} as parts where {labelled}"
    tallies = {key: int(tally) for key, tally in engine.rows(f"{select} group by class_key")}
    words = words_a_row(inference, plain.spec)
    rates = _rates(tallies, rows or _wanted(len(plain.spec.inputs), words, len(tallies)))
    with engine.temporary(sample_select(plain.rows, rates, seed, in_time=in_time)) as name:
        columns = engine.columns(f"select * from {name}")
        table = Relation(name, columns, inference.source.label, derived=True)
        sample = Sample(engine, table, 0, {}, plain.levels, words, in_time)
        found = sorted(
            engine.rows(
                f"select {CLASS_KEY}, count(*), sum({sample.weight(plain.spec)})"
                f" from {name} as source group by {CLASS_KEY}"
            )
        )
        classes = {key: float(n) for key, _, n in found}
        yield replace(sample, size=sum(tally for _, tally, _ in found), classes=classes)


def words_a_row(inference: SchemaInference, spec: Spec) -> float:
    texts = [inference.profiles[column.name] for column in spec.inputs if column.role == "text"]
    return sum(shape.words / seen.rows for seen in texts for shape in seen.of())


def _wanted(columns: int, words: float, classes: int) -> float:
    wanted = _MOST_CELLS / columns
    if words:
        wanted = min(wanted, _MOST_WORDS / words, _MOST_WORD_WEIGHTS / words / classes)
    return min(max(wanted, _LEAST_ROWS), _MOST_ROWS)


def _rates(tallies: Mapping[str, int], wanted: float) -> dict[str, float]:
    """Keeping more of one class changes only the prior, which the search takes from its sample."""
    usual, least = wanted / sum(tallies.values()), _RARE_SHARE * wanted / len(tallies)
    return {key: min(1.0, max(usual, least / tally)) for key, tally in sorted(tallies.items())}
