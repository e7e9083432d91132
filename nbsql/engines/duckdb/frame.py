"""A DuckDB result as a pandas frame, with every digit of its long numbers."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from nbsql.dialects import DUCKDB

if TYPE_CHECKING:
    import pandas as pd

_DIGITS_OF_A_DOUBLE = 15


def fetch_frame(connection: DuckDBPyConnection, select: str) -> "pd.DataFrame":
    """DuckDB would make doubles of wide decimals and integers, and so change a long key."""
    import pandas as pd

    result = connection.execute(select)
    wide = {name: parse for name, of, *_ in result.description if (parse := _parser(str(of)))}
    if not wide:
        return result.df()
    spelt = ", ".join(f"cast({name} as varchar) as {name}" for name in map(DUCKDB.identifier, wide))
    frame = connection.execute(f"select * replace ({spelt}) from (\n{select}\n)").df()
    for name, parse in wide.items():
        values = [parse(text) if isinstance(text, str) else None for text in frame[name]]
        frame[name] = pd.Series(values, dtype=object)
    return frame


def _parser(type_name: str) -> Callable[[str], Any] | None:
    if decimal := re.fullmatch(r"DECIMAL\((\d+),\d+\)", type_name):
        return Decimal if int(decimal[1]) > _DIGITS_OF_A_DOUBLE else None
    return int if type_name in ("HUGEINT", "UHUGEINT") else None
