"""From a fitted card to what is stored: a spec, each cell's points, and the bands of pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from nbsql.compiler.cells import bin_labels
from nbsql.core.spec import MISSING_LEVEL, Feature, Spec
from nbsql.model.search.bins import readable
from nbsql.model.search.parents import unused_name
from nbsql.model.search.scorecard.bases import Basis
from nbsql.model.search.scorecard.codes import Category, Number
from nbsql.model.search.scorecard.fitting import Card
from nbsql.model.search.scorecard.tables import Intercept, Pair, Single, Table, Words
from nbsql.model.search.weights import Floats

_DECIMALS = 4
_COLUMNS = ["kind", "feature", "parent_1", "value_key", "class_key", "points"]


def stored(card: Card, spec: Spec) -> tuple[Spec, pd.DataFrame]:
    """The spec with its cuts and pairs, and the rows that sql/scorecard/stored.sql calls fitted."""
    cuts = {alone.column.name: _cuts(alone) for alone, _ in card.bases}
    inputs = tuple(replace(column, cuts=cuts.get(column.name, ())) for column in spec.inputs)
    spec = replace(spec, inputs=inputs)
    points = {table: each.astype(float) for table, each in card.regression.by_table().items()}
    shared = _shared(card, points)
    class_keys = card.coded.class_keys[-card.regression.points.shape[1] :]

    frames = [pd.DataFrame(list(_bands(card)), columns=_COLUMNS)]
    for table, values in points.items():
        match table:
            case Single(basis):
                name = basis.column.name
                keys = [("", key) for key in (*_keys(basis), "")]
                values = np.vstack([values[: len(keys) - 1], 0 * values[0]]) + shared[table]
            case Words(text):
                name, keys = text.name, [("", key) for key in text.keys]
                values = values + np.equal(text.keys, "")[:, None] * shared.get(table, 0)
            case Pair(first, second):
                columns = first.column.name, second.column.name
                name = unused_name(" & ".join(columns), spec)
                pair = Feature(name, "dependent", columns[:1], columns[1:])
                spec = replace(spec, features=(*spec.features, pair))
                own, other = _keys(first), _keys(second)
                keys = [(parent, key) for key in own for parent in other]
                values = values.reshape(first.size, second.size, -1)[: len(own), : len(other)]
            case Intercept():
                continue
        frames.append(_rows(name, keys, class_keys, values.reshape(len(keys), -1)))
    return spec, pd.concat([each for each in frames if len(each)] or frames[:1])


def _shared(card: Card, points: dict[Table, Floats]) -> dict[Table, Floats]:
    """What to add to all of a column's points, so that the intercept is just the log prior.

    A column takes as much of the intercept as it has of the scores' variance. So the less is known
    of a row, the nearer it stays to the priors.
    """
    means, variances = {}, {}
    total = sum(values[0] for table, values in points.items() if isinstance(table, Intercept))
    for table, values in points.items():
        if isinstance(table, Single) or (isinstance(table, Words) and table.text.always_given):
            given = table.cells(card.rows) @ values
            means[table], variances[table] = given.mean(0), given.var(0).sum() + 1e-12
    total, whole = total + sum(means.values()), sum(variances.values())
    return {table: total * variances[table] / whole - mean for table, mean in means.items()}


def _cuts(basis: Basis) -> tuple[float, ...]:
    column = basis.column
    if isinstance(column, Category):
        return ()
    return tuple(readable(column.highest[cut], column.lowest[cut + 1]) for cut in basis.cuts)


def _keys(basis: Basis) -> list[str]:
    """Of its levels. A category's last, for those too rare to be fitted, has none."""
    if isinstance(basis.column, Number):
        return [*bin_labels(_cuts(basis)), MISSING_LEVEL]
    return list(basis.column.keys[: basis.size - 1])


def _bands(card: Card) -> Iterator[tuple[str, str, str, str, str, None]]:
    pairs = [table for table in card.regression.tables if isinstance(table, Pair)]
    for alone, banded in card.bases:
        if any(banded in (pair.first, pair.second) for pair in pairs):
            levels, bands = _keys(alone), _keys(banded)
            for level, band in dict(zip(alone.levels, banded.levels, strict=True)).items():
                if band < len(bands):
                    yield "band", alone.column.name, bands[band], levels[level], "", None


def _rows(
    feature: str, keys: Sequence[tuple[str, str]], class_keys: Sequence[str], points: Floats
) -> pd.DataFrame:
    cells, classes = np.indices(points.shape).reshape(2, -1)
    parents, own = np.array(keys, object).reshape(-1, 2)[cells].T
    columns = "points", feature, parents, own, np.array(class_keys, object)[classes]
    return pd.DataFrame(
        dict(zip(_COLUMNS, (*columns, points.round(_DECIMALS).ravel() + 0.0), strict=True))
    )
