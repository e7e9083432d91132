"""Queries for the search that chooses cut points, parents and weights, or fits a scorecard."""

from collections.abc import Mapping, Sequence

from nbsql.compiler.derivation import TIME
from nbsql.compiler.fields import Field, find_cell
from nbsql.compiler.fragments import Fragments
from nbsql.compiler.model import model_query
from nbsql.compiler.planner.counting import plan_counting
from nbsql.compiler.rows import Rows
from nbsql.compiler.shuffling import shuffling
from nbsql.compiler.templates import Query
from nbsql.core.spec import Spec
from nbsql.dialects import Dialect, Sql

#: The columns that sql/search/sample.sql adds to a row, and the one that holds its fold.
CLASS_KEY, POSITION, FOLD = "nbsql_class_key", "nbsql_position", "nbsql_search_fold"


def sample_select(rows: Rows, rates: Mapping[str, float], seed: int, *, in_time: bool) -> Sql:
    """`rates` is the share of each class's rows to keep, by its key."""
    label, family = find_cell(rows.dialect, rows.source, rows.spec.target)
    # Spark's ids depend on its partitions. Rows that are all kept can afford to be numbered.
    number = rows.dialect.render("row_number" if min(rates.values()) == 1 else "row_id")
    carried = {"nbsql_row": rows.dialect.cast(number, "integer"), "nbsql_class": label}
    carried |= {TIME: rows.column(TIME)} if in_time else {}
    return rows.query(carried, read_once=False).select(
        "search/sample", label_family=family, rates=rates, in_time=in_time, **shuffling(seed)
    )


def histogram_select(sample: Rows, slices: int) -> Sql:
    query = sample.query({"nbsql_class": sample.column(CLASS_KEY)})
    return query.select("search/histogram", measured=_numbers(sample), slices=slices)


def slices_select(sample: Rows, slices: int) -> Sql:
    """The slice of each row's numbers."""
    query = sample.query({"nbsql_row": sample.column(POSITION)})
    return query.select("search/slices", measured=_numbers(sample), slices=slices)


def slice_ends_select(dialect: Dialect, slices: str, names: Sequence[str]) -> str:
    return (
        f"select {_ordinal(dialect, names)}, slice, min(value) as lowest, max(value) as highest"
        f" from {slices} as slices group by feature, slice"
    )


def row_slices_select(dialect: Dialect, slices: str, names: Sequence[str]) -> str:
    return f"select {_ordinal(dialect, names)}, nbsql_row, slice from {slices} as slices"


def observations_select(sample: Rows) -> Sql:
    return sample.query({"nbsql_row": sample.column(POSITION)}).select("search/observations")


def codes_select(dialect: Dialect, observations: str, least: int, most: int) -> Sql:
    query = Query(dialect, {"search/observations": observations})
    return query.select("search/codes", least=least, most=most)


def row_codes_select(dialect: Dialect, observations: str, codes: str, names: Sequence[str]) -> str:
    return (
        f"select {_ordinal(dialect, names)}, nbsql_row, code, times"
        f" from {observations} as observations join {codes} as codes using (feature, value_key)"
    )


def _ordinal(dialect: Dialect, names: Sequence[str]) -> str:
    """A feature by its index, which is far cheaper to fetch than its name."""
    indices = {name: index for index, name in enumerate(names)}
    return f"{Fragments(dialect).case_of('feature', indices)} as ordinal"


def _numbers(sample: Rows) -> list[Field]:
    fields = (sample.fields[column.name] for column in sample.spec.inputs)
    return [field for field in fields if field.input.role == "number"]


def parts_select(sample: Rows, fold: str | None = None) -> Sql:
    return sample.counting(plan_counting(sample, sampled=True), fold).select("count/parts")


def counts_select(dialect: Dialect, spec: Spec, parts: str) -> Sql:
    return model_query(dialect, spec, None, {"count/parts": parts}).select("count/merge")


def information_select(dialect: Dialect, spec: Spec, counts: str, scale: float) -> Sql:
    """`scale` multiplies each count."""
    return model_query(dialect, spec, counts).select("search/information", scale=scale)


def between(sample: str, start: int, end: int) -> Sql:
    """The sample's rows after one position, up to another."""
    return Sql(
        f"(select * from {sample} as drawn where {POSITION} > {start} and {POSITION} <= {end})"
    )


def in_folds(sample: str, ends: Sequence[int]) -> Sql:
    """The sample with each row's fold, from 0. Rows past the last end form one more."""
    steps = " ".join(f"when {POSITION} <= {end} then {fold}" for fold, end in enumerate(ends))
    return Sql(
        f"(select drawn.*, case {steps} else {len(ends)} end as {FOLD} from {sample} as drawn)"
    )


def other_folds(parts: str, fold: int, *, in_time: bool) -> Sql:
    """Counted parts without one fold's, nor any later in time. All labels stay, so that no rare
    class goes missing."""
    others = f"fold {'>' if in_time else '<>'} {fold}"
    return Sql(f"(select * from {parts} as parts where {others} or kind = 'class')")


def evidence_select(held_out: Rows, counts: str, rows: int, class_keys: Sequence[str]) -> Sql:
    """A cell's index in an array of features by rows by classes, and the evidence to put there."""
    query = held_out.query({"nbsql_row": held_out.column(POSITION)}, counts)
    return query.select("search/evidence", rows=rows, class_keys=class_keys)
