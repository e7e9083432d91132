"""install and adopt: the way to training in SQL alone, and the way back."""

import math
from dataclasses import replace

from nbsql.compiler.standalone import DIALECTS, FOLDER
from nbsql.core import commits
from nbsql.core.errors import InputError, UsageError, did_you_mean
from nbsql.core.kinds import kind_for
from nbsql.core.notices import purpose
from nbsql.core.spec import FINEST, Feature, Input, LabelType, Smoothing, Spec
from nbsql.engines import Engine
from nbsql.model import store
from nbsql.model.fit.retraining import with_rule_of

_FRACTIONS = ("float", "double", "decimal", "numeric")


@purpose("Define the functions that train and score")
def install(engine: Engine) -> None:
    if engine.dialect.name not in DIALECTS:
        raise UsageError(f"the script is for DuckDB and PostgreSQL, and {engine.label} is neither")
    with commits.final(engine.transaction()):
        engine.execute((FOLDER / f"{engine.dialect.name}.sql").read_text(encoding="utf-8"))


@purpose("Store the table's counts as a model")
def adopt(engine: Engine, typed: str, name: str, *, replace: bool) -> None:
    """The table stays as it is."""
    with commits.final(engine.transaction()):
        if not (table := engine.find_table(typed)):
            hint = did_you_mean(typed, engine.objects())
            raise InputError(f"{engine.label} has no table {typed!r}{hint}")
        spec = _spec(engine, table, typed)
        store.refuse_to_replace(engine, name, replace=replace)
        counts = f"select * from {table} as counts where kind not in ('setting', 'column')"
        old = store.find(engine, name)
        spec = with_rule_of(engine, old, spec, f"({counts})", "tune --reset-rule first")
        store.commit(engine, name, spec, counts, "adopt", {"source": table})


def _spec(engine: Engine, table: str, typed: str) -> Spec:
    described = []
    if engine.columns(f"select * from {table} as counts") == store.COUNTS_COLUMNS:
        described = engine.rows(
            f"select kind, feature, parent_1, value_key, value, n from {table} as counts"
            " where kind in ('setting', 'column')"
        )
    settings = {name: n for kind, name, *_, n in described if kind == "setting"}
    if "alpha" not in settings:
        raise InputError(f"{typed!r} was not made by nbsql_train, so there is no model to adopt")
    spec = Spec("", (), (), smoothing=Smoothing(settings["alpha"]))
    for _, name, type_name, role, reason, width in sorted(r for r in described if r[0] == "column"):
        fractional = type_name.lower().startswith(_FRACTIONS)
        if role == "target":
            spec = replace(spec, target=name, label_type=_label_type(type_name.lower()))
        elif role == "ignored":
            spec = replace(spec, ignored={**spec.ignored, name: reason})
        else:
            column = Input(name, role, reason, fractional=fractional and role == "category")
            column = replace(column, precision=FINEST - round(math.log2(width or 1)))
            feature = Feature(
                name, "histogram" if role == "number" else kind_for(role).name, (name,)
            )
            spec = replace(spec, inputs=(*spec.inputs, column), features=(*spec.features, feature))
    return spec


def _label_type(type_name: str) -> LabelType:
    if type_name.startswith("bool"):
        return "boolean"
    if type_name.endswith(("int", "integer")) or type_name in ("int2", "int4", "int8"):
        return "integer"
    return "float" if type_name.startswith(_FRACTIONS) else "text"
