"""Scores as a pandas frame, beside the rows that they are for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from nbsql.core.spec import Spec
from nbsql.io.read.scans import column_names
from nbsql.relations import name_key

if TYPE_CHECKING:
    import pandas as pd


def one_row(cells: Mapping[Any, Any]) -> "pd.DataFrame":
    """`DataFrame([cells])`, which spends most of its time on finding each column's type."""
    import numpy as np
    import pandas as pd

    # An index gives text this pandas's own type. Its array is read-only, and the copy is not.
    texts = pd.Index([value for value in cells.values() if type(value) is str]).array.copy()
    text_columns = (texts[index : index + 1] for index in range(len(texts)))

    def column(value: Any) -> Any:
        if type(value) is str:
            return next(text_columns)
        return np.array([value]) if type(value) is float else [value]

    return pd.DataFrame({name: column(value) for name, value in cells.items()}, copy=False)


def with_room_for_undecided(scores: "pd.DataFrame", spec: Spec, prefix: str = "") -> "pd.DataFrame":
    """A type for `prediction` that does not depend on whether these rows happen to be decided."""
    import pandas as pd

    if spec.rule.min_probability is None:
        return scores
    nullable = {"integer": "Int64", "boolean": "boolean", "float": "float64"}
    dtype = nullable.get(spec.label_type) or pd.Index([""]).dtype
    return scores.astype({f"{prefix}prediction": dtype})


def side_by_side(rows: Any, keep: Sequence[str] | None, scores: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    frame = one_row(rows) if isinstance(rows, dict) else rows
    if keep is not None:
        places = {name_key(str(name)): index for index, name in enumerate(frame.columns)}
        exact = {name: index for index, name in enumerate(column_names(frame.columns, "the rows"))}
        exact |= {str(name): index for index, name in enumerate(frame.columns)}
        kept = (exact[name] if name in exact else places[name_key(name)] for name in keep)
        frame = frame.iloc[:, list(dict.fromkeys(kept))]
    both = pd.concat([frame.reset_index(drop=True), scores], axis=1)
    return both.set_axis(frame.index)
