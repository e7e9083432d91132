"""The columns that `nbsql predict --keep id` writes, so that each peer writes as much."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def scores_table(ids: Any, labels: Sequence[str], probabilities: np.ndarray) -> pa.Table:
    best = probabilities.argmax(axis=1).astype(np.int32)
    by_class = np.ascontiguousarray(probabilities.T)
    columns = {
        "id": ids,
        "prediction": pa.DictionaryArray.from_arrays(best, list(labels)),
        "probability": by_class.max(axis=0),
    }
    return pa.table(columns | {f"p_{name}": p for name, p in zip(labels, by_class, strict=True)})


#: Arrow would otherwise try a dictionary on every column, which is slow for probabilities.
PARQUET = {"use_dictionary": ["prediction"], "store_schema": False}
