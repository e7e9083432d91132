"""What a large file shows ahead of counting: finite numbers, and the spellings of texts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nbsql.engines import Engine
from nbsql.profiles import spellings_select
from nbsql.queries.fields import cell_of
from nbsql.relations import Column, Relation, could_be_enum, likely_complete
from nbsql.spec import Reading

#: The guess comes from this many rows, or from fewer if there would be too many cells.
_SAMPLE_ROWS, _SAMPLE_CELLS = 8_192, 200_000
#: Each value that has no code costs DuckDB an error message that lists all that have.
_MOST_CODES = 64


class Survey(NamedTuple):
    """Columns are named as the source names them."""

    finite: Collection[str] = ()
    #: Of categories, as the first rows have them.
    spellings: Mapping[str, Sequence[str]] = {}
    #: Empty if there are no spellings to code with them, or if they cannot have codes.
    labels: Sequence[str] = ()


def survey(
    engine: Engine, source: Relation, reading: Reading, label: Column, columns: Collection[Column]
) -> Survey:
    """`columns` are those that may be categories or numbers."""
    if not (source.promising and columns):
        return Survey()
    promising = source.promising(engine.rows)
    hopeful = [column for column in columns if column.name in promising]
    floats = [column.name for column in hopeful if column.family == "float"]
    finite = source.finite(floats, engine.rows)
    if not (texts := [column for column in hopeful if column.family == "text"]):
        return Survey(finite)
    if label.family != "text" or label.name not in promising:
        return Survey(finite, _guesses(engine, source, reading, texts))
    spellings = _guesses(engine, source, reading, [*texts, label])
    labels = spellings.pop(label.name, [])
    # One rare class would spoil every feature's counts, so a guess needs the footer's support.
    if spellings and len(labels) != promising[label.name]:
        labels = few_labels(engine, source, label)
    return Survey(finite, spellings, labels if spellings else ())


def few_labels(engine: Engine, source: Relation, label: Column) -> list[str]:
    """Every spelling of a label, or none if they cannot have codes."""
    cell = cell_of(engine.dialect, label)
    found = engine.rows(f"select distinct {cell} from {source.sql} as source")
    labels = sorted(spelling for (spelling,) in found if spelling)
    return labels if could_be_enum(labels, _MOST_CODES) else []


def _guesses(
    engine: Engine, source: Relation, reading: Reading, columns: Sequence[Column]
) -> dict[str, list[str]]:
    sample = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(columns))
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, spelling, tally in engine.rows(
        spellings_select(engine, source, reading, columns, sample)
    ):
        if spelling:
            seen[name][spelling] = tally
    return {name: sorted(each) for name, each in seen.items() if likely_complete(each, _MOST_CODES)}
