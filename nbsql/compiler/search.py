"""Queries for the search that chooses cut points, parents and weights."""

from collections.abc import Mapping, Sequence

from nbsql.compiler.counting import Apart, Rows
from nbsql.compiler.fields import find_cell
from nbsql.compiler.model import model_query
from nbsql.compiler.shuffling import shuffling
from nbsql.core.spec import Spec
from nbsql.dialects import Dialect, Sql

#: The columns that sql/search/sample.sql adds to a row, and the one that holds its fold.
CLASS_KEY, PLACE, FOLD = "nbsql_class_key", "nbsql_place", "nbsql_search_fold"


def sample_select(rows: Rows, rates: Mapping[str, float], seed: int) -> Sql:
    """`rates` is the share of each class's rows to keep, by its key."""
    label, family = find_cell(rows.dialect, rows.source, rows.spec.target)
    carried = {"nbsql_row": rows.dialect.render("row_id"), "nbsql_class": label}
    return rows.query(carried, shared=False).select(
        "search/sample", label_family=family, rates=rates, **shuffling(seed)
    )


def histogram_select(sample: Rows, slices: int) -> Sql:
    query = sample.query({"nbsql_class": sample.column(CLASS_KEY)})
    fields = query.context["fields"]
    numbers = [fields[column.name] for column in sample.spec.inputs if column.role == "number"]
    return query.select("search/histogram", numbers=numbers, slices=slices)


def parts_select(sample: Rows, fold: str | None = None) -> Sql:
    return sample.counting(Apart(fold) if fold else None).select("count/parts", sampled=True)


def counts_select(dialect: Dialect, spec: Spec, parts: str) -> Sql:
    return model_query(dialect, spec, None, {"count/parts": parts}).select("count/merge")


def information_select(dialect: Dialect, spec: Spec, counts: str, scale: float) -> Sql:
    """`scale` multiplies each count."""
    return model_query(dialect, spec, counts).select("search/information", scale=scale)


def between(sample: str, start: int, end: int) -> Sql:
    """The sample's rows after one place, up to another."""
    return Sql(f"(select * from {sample} as drawn where {PLACE} > {start} and {PLACE} <= {end})")


def in_folds(sample: str, ends: Sequence[int]) -> Sql:
    """The sample with each row's fold, from 0. Rows past the last end form one more."""
    steps = " ".join(f"when {PLACE} <= {end} then {fold}" for fold, end in enumerate(ends))
    return Sql(
        f"(select drawn.*, case {steps} else {len(ends)} end as {FOLD} from {sample} as drawn)"
    )


def other_folds(parts: str, fold: int) -> Sql:
    """Counted parts without one fold's. Its labels stay, so that no rare class goes missing."""
    return Sql(f"(select * from {parts} as parts where fold <> {fold} or kind = 'class')")


def evidence_select(held_out: Rows, counts: str, rows: int, class_keys: Sequence[str]) -> Sql:
    """A cell's place in an array of features by rows by classes, and the evidence to put there."""
    query = held_out.query({"nbsql_row": held_out.column(PLACE)}, counts)
    return query.select("search/evidence", rows=rows, class_keys=class_keys)
