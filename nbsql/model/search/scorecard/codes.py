"""The sample as whole numbers, which is all that Python sees of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nbsql.compiler import search
from nbsql.core.options import MOST_BINS
from nbsql.core.spec import COUNTS_FEATURE, Feature, Spec
from nbsql.model.destinations import frame
from nbsql.model.search.samples import Sample
from nbsql.model.search.weights import Floats

Ints = NDArray[np.int32]

#: A statement takes apart no more columns than the first, and no more cells than the second.
_COLUMNS_AT_ONCE, _CELLS_AT_ONCE = 100, 1_000_000


@dataclass(frozen=True, eq=False)
class Category:
    name: str
    #: For each row. The one after the last key's is for all rarer levels.
    codes: Ints
    #: The commonest first.
    keys: Sequence[str]

    @property
    def size(self) -> int:
        return len(self.keys) + 1


@dataclass(frozen=True, eq=False)
class Number:
    name: str
    #: Each row's slice, from the lowest. The one after the last is for a missing value.
    codes: Ints
    #: The ends of each slice.
    lowest: Floats
    highest: Floats

    @property
    def size(self) -> int:
        return len(self.lowest) + 1


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    #: Rows by terms.
    times: csr_array
    #: The term '' is in every row that has a text.
    keys: Sequence[str]

    @property
    def always_given(self) -> bool:
        return bool(
            "" in self.keys and self.times[:, [self.keys.index("")]].nnz == self.times.shape[0]
        )


Column = Category | Number


@dataclass(frozen=True)
class Coded:
    #: Each row's class, as an index of `class_keys`, which has the commonest first.
    classes: Ints
    class_keys: Sequence[str]
    #: Each row's weight, with a mean of 1.
    weights: Floats
    columns: Sequence[Column]
    texts: Sequence[Text]


def encode(sample: Sample, spec: Spec, most_levels: int, most_terms: int) -> Coded:
    """`spec` has one feature for each column, and takes absence for a level."""
    numeric = {column.name for column in spec.inputs if column.role == "number"}
    plain = [feature for feature in spec.features if feature.kind != "words"]
    found: dict[str, Column] = {}
    for some in _batches(sample, [each for each in plain if each.name in numeric]):
        found |= {each.name: each for each in _numbers(sample, replace(spec, features=some))}
    for some in _batches(sample, [each for each in plain if each.name not in numeric]):
        for name, keys, rows, codes, _ in _listed(sample, spec, some, 1, most_levels):
            found[name] = Category(name, _spread(sample, rows, codes, len(keys)), keys)

    texts = []
    for feature in (each for each in spec.features if each.kind == "words"):
        least = 1 if feature.name == COUNTS_FEATURE else spec.smoothing.min_count
        [(name, keys, rows, codes, times)] = _listed(sample, spec, (feature,), least, most_terms)
        matrix = csr_array((times, (rows, codes)), shape=(sample.size, len(keys)))
        texts += [Text(name, matrix, keys)] if keys else []

    class_keys = sorted(sample.classes, key=lambda key: -round(sample.classes[key], 6))
    classes, weights = sample.labelled(spec, sample.size, class_keys)
    columns = [found[each.name] for each in plain]
    return Coded(classes.astype(np.int32), class_keys, weights, columns, texts)


def _batches(sample: Sample, features: Sequence[Feature]) -> Iterator[tuple[Feature, ...]]:
    size = min(_COLUMNS_AT_ONCE, max(1, _CELLS_AT_ONCE // sample.size))
    return (tuple(features[start : start + size]) for start in range(0, len(features), size))


def _numbers(sample: Sample, spec: Spec) -> Iterator[Number]:
    engine, names = sample.engine, [each.name for each in spec.features]
    with engine.temporary(search.slices_select(sample.rows(spec), MOST_BINS)) as slices:
        ends = frame(engine, search.slice_ends_select(engine.dialect, slices, names))
        cells = frame(engine, search.row_slices_select(engine.dialect, slices, names))
    for ordinal, name in enumerate(names):
        own, seen = ends[ends["ordinal"] == ordinal], cells[cells["ordinal"] == ordinal]
        own = own.sort_values("slice")
        codes = _spread(
            sample,
            seen["nbsql_row"].to_numpy(np.int32) - 1,
            np.searchsorted(own["slice"], seen["slice"]).astype(np.int32),
            len(own),
        )
        yield Number(name, codes, own["lowest"].to_numpy(float), own["highest"].to_numpy(float))


def _listed(
    sample: Sample, spec: Spec, features: tuple[Feature, ...], least: int, most: int
) -> Iterator[tuple[str, list[str], Ints, Ints, Floats]]:
    """Each feature's name and keys, and for each sighting of one its row, code and times."""
    engine, names = sample.engine, [each.name for each in features]
    rows = sample.rows(replace(spec, features=features), training=False)
    with (
        engine.temporary(search.observations_select(rows)) as seen,
        engine.temporary(search.codes_select(engine.dialect, seen, least, most)) as codes,
    ):
        keys = engine.rows(f"select feature, value_key from {codes} as codes order by code")
        cells = frame(engine, search.row_codes_select(engine.dialect, seen, codes, names))
    for ordinal, name in enumerate(names):
        own = cells[cells["ordinal"] == ordinal]
        yield (
            name,
            [key for feature, key in keys if feature == name],
            own["nbsql_row"].to_numpy(np.int32) - 1,
            own["code"].to_numpy(np.int32),
            own["times"].to_numpy(float),
        )


def _spread(sample: Sample, rows: Ints, codes: Ints, otherwise: int) -> Ints:
    every = np.full(sample.size, otherwise, np.int32)
    every[rows] = codes
    return every
