"""Explain many rows a slice at a time, so that their terms are never all in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from nbsql.compiler.planner.scoring import rows_a_slice
from nbsql.compiler.search import POSITION, between
from nbsql.io.read.scans import path_literal
from nbsql.io.write import write_file
from nbsql.model.predict.preparing import Prepared


@contextmanager
def sliced(prepared: Prepared, select: str) -> Iterator[str]:
    """A SELECT of the rows of `select`, which explains them all at once."""
    engine, scoring, count = prepared.engine.local(), prepared.scoring, prepared.drift.rows
    size = rows_a_slice(scoring, count)
    # A server sorts on its own disk.
    if size is None or engine is not prepared.engine:
        yield select
        return
    dialect, source = engine.dialect, scoring.rows.source
    numbered = f"select {dialect.render('row_number')} as {POSITION}, * from {source.sql} as source"
    with engine.scratch() as folder, engine.temporary(numbered) as table:
        # A table may have gained rows since they were counted.
        [(count,)] = engine.rows(f"select count(*) from {table}")
        files = {start: folder / f"{start}.parquet" for start in range(0, count or 1, size)}
        for start, file in files.items():
            part = replace(source, sql=between(table, start, start + size), numbered=None)
            rows = replace(scoring.rows, source=part)
            query = replace(scoring, rows=rows).explaining(rows.column(POSITION))
            write_file(engine, query.select("score/explanation", worked=False), file)
        names = ", ".join(map(path_literal, files.values()))
        yield f"select * from read_parquet([{names}], hive_partitioning = false)"
