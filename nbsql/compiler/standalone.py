"""The scripts of sql/standalone/, put together from the steps that every other statement uses.

Those steps are written for a known model. Here each kind has one feature that stands for all of
its own, and rows arrive with their cells already taken apart.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.compiler.cells import DOUBTFUL_LABELS, Cells
from nbsql.compiler.dates import MONTHS
from nbsql.compiler.histograms import cell_width, splitter_for
from nbsql.compiler.macro_rows import named_rows
from nbsql.compiler.model import model_query
from nbsql.compiler.numerals import Numerals
from nbsql.compiler.positive import YES
from nbsql.compiler.templates import ROOT, Plan, Query, table_name
from nbsql.core.spec import Feature, Input, Reading, Smoothing, Spec
from nbsql.dialects import Dialect, Sql

DIALECTS = ("duckdb", "postgresql")
FOLDER = ROOT / "standalone"
_PARTS = "standalone/parts"

#: Steps that several statements read. Each is written once, as a function of these parameters.
_FUNCTIONS = {
    "counts": ("model",),
    "classes/priors": ("model",),
    "category/likelihoods": ("model",),
    "category/weights": ("model",),
    "words/likelihoods": ("model",),
    "histogram/judged": ("model",),
    "histogram/likelihoods": ("model",),
    "gaussian/likelihoods": ("model",),
    "score/evidence": ("model", "source"),
    "score/choice": ("model", "source"),
}
#: Steps that name a model's features or classes, and what does their job for any model.
_GENERIC = {
    "counts": f"{_PARTS}/counts",
    "category/counts": "fast/category/counts",
    "category/observations": f"{_PARTS}/observations",
    "histogram/coarsened": f"{_PARTS}/coarsened",
    "words/terms": f"{_PARTS}/terms",
    "words/presence": f"{_PARTS}/presence",
    "classes/matches": f"{_PARTS}/matches",
    "evaluate/outcomes": f"{_PARTS}/outcomes",
}
_KINDS = ("category", "histogram", "words")
_ALPHA = Sql("(select n from nbsql_counts where kind = 'setting' and feature = 'alpha')")
#: Of the column that standalone/parts/widths adds.
_WIDTHS = {cell_width: Sql("nbsql_width"), splitter_for: Sql("(nbsql_width * 2048 + 1)")}


class _Cells(Cells):
    def key(self, text: str) -> Sql:
        return Sql(f"nbsql_key({text})")


class _Value(NamedTuple):
    """As much of a field as words/tokens asks for."""

    value: Sql = Sql("value")


def script(dialect: Dialect) -> str:
    cells = Cells(dialect, Reading())
    text: str = Query(dialect).select(
        f"{_PARTS}/{dialect.name}",
        cells=cells,
        numerals=Numerals(cells),
        any_column=Input("", "category"),
        named_rows=lambda name: named_rows(dialect, None, name),
        statement=lambda step, **context: _statement(dialect, step, **context),
        functions={step: (Sql(table_name(step)), [*map(Sql, p)]) for step, p in _FUNCTIONS.items()},
    )
    # A common table of one line takes no more, and the script is long enough without empty lines.
    text = re.sub(r"( as [a-z ]*\()\n +(select .*)\n *\)", r"\1\2)", text)
    text = re.sub(r"(\),?)\n\n(?= *(\w+ as |select|--(?! ====)))", r"\1\n", text)
    return re.sub(r"\n{3,}", "\n\n", text) + "\n"


def _statement(dialect: Dialect, step: str, *, training: bool = False, **context: Any) -> Sql:
    """On PostgreSQL it is the text for EXECUTE, to go between two $sql$."""
    dynamic = not dialect.supports("macro")

    def spliced(expression: str) -> Sql:
        return Sql(f"$sql$ || {expression} || $sql$")

    def call(called: str, parameters: Sequence[str] = ()) -> Sql:
        function = f"{table_name(called)}({', '.join(parameters or _FUNCTIONS[called])})"
        return spliced(function) if dynamic else Sql(f"select * from {function}")

    shared = {each: f"{_PARTS}/call" for each in _FUNCTIONS if each != step}
    plan = Plan(_GENERIC | shared | {"read/rows": f"{_PARTS}/rows"})
    features = tuple(Feature(kind, kind, (kind,)) for kind in _KINDS)
    target = Sql(f"(select feature from {table_name(f'{_PARTS}/roles')} where role = 'target')")
    alpha: Any = _ALPHA
    spec = Spec(target, (Input("histogram", "number"),), features, smoothing=Smoothing(alpha))
    phrases = {"words": "nbsql_words({0})", "try_number": "nbsql_double({0})"}
    brief = replace(dialect, phrases={**dialect.phrases, **phrases})
    query = model_query(brief, spec, None, plan=plan)
    streamed = ("read/rows", *(f"{_PARTS}/{each}" for each in ("numbers", "categories", "texts")))
    query.materialized = {f"{_PARTS}/roles": True} | dict.fromkeys(streamed, False)
    group = [Sql("nbsql_class" if training else "nbsql_row")]
    query.context |= {
        "dynamic": dynamic,
        "training": training,
        "spliced": spliced,
        "call": call,
        "parameter": lambda name, number: Sql(f"${number}" if dynamic else name),
        "cells": _Cells(brief, Reading()),
        "by_feature": lambda _, what: _ALPHA if what == "alpha" else 1,
        "texts": lambda _: f"{_PARTS}/categories",
        "numbers": lambda _: f"{_PARTS}/{'widths' if training else 'numbers'}",
        "by_precision": lambda _, of: _WIDTHS[of],
        "fields_of": lambda _: [_Value()],
        "groups": group,
        "groups_and_weight": group,
        "row_weight": 1,
        "weighted_count": Sql("count(*)"),
        "label_family": "text",
        "classes": (),
        "watched": (),
        "fold": 0,
        "months": "|".join(dict.fromkeys(MONTHS.split())),
        "doubtful_labels": DOUBTFUL_LABELS,
        "yes": sorted(YES),
    }
    return Sql(query.select(step, **context).replace(f"{table_name(_PARTS)}_", "nbsql_"))


if __name__ == "__main__":
    from nbsql.dialects import named

    for name in DIALECTS:
        (FOLDER / f"{name}.sql").write_text(script(named(name)), encoding="utf-8")
