"""One row after another, as a service scores them, by a statement that is planned once.

Only a row that would raise no warning is scored here. Any other takes the usual way, so the answer
never depends on how often a model has been asked.
"""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from nbsql.compiler.cells import LARGEST
from nbsql.compiler.model import model_query, weight_steps
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.planner.scoring import plan_scoring
from nbsql.compiler.planner.terms import Clean
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.core.errors import Error
from nbsql.core.spec import Input
from nbsql.engines import Engine, connect
from nbsql.engines.database import Database
from nbsql.io.read.mappings import check_text
from nbsql.model import store
from nbsql.model.counts import constants_of
from nbsql.model.live import revision
from nbsql.model.options import label_text
from nbsql.model.predict.frames import one_row, with_room_for_undecided
from nbsql.model.store import Stored
from nbsql.relations import Column, Relation, name_key

if TYPE_CHECKING:
    import pandas as pd

#: A larger model is not copied into memory.
_MOST_COUNTS = 500_000


class PreparedScorer:
    """A model's scorer, made when a second single row is asked for, and again after a change."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name
        self._lock = threading.Lock()
        self._stamp: object = None
        self._rows_asked = 0
        self._scorer: _Scorer | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return PreparedScorer, (self._database, self._name)

    def score(self, row: Mapping[Any, Any], beside: dict[Any, Any]) -> "pd.DataFrame | None":
        """The cells `beside`, then the results. None if the row must take the usual way."""
        with self._lock:
            try:
                if (stamp := self._database.file_stamp() or self._revision()) != self._stamp:
                    self._stamp, self._rows_asked, self._scorer = stamp, 0, None
                self._rows_asked += 1
                if self._rows_asked == 2 and allowed(Fast.PREPARED_SCORER):
                    self._scorer = self._prepared()
            except Error:
                return None
            if not (self._scorer and (results := self._scorer.score(row))):
                return None
            return with_room_for_undecided(one_row(beside | results), self._scorer.spec)

    def _revision(self) -> object:
        with self._database.open(check_settings=False) as engine:
            return store.stamp(engine, self._name)

    def _prepared(self) -> "_Scorer | None":
        with revision(self._database, self._name) as (engine, stored):
            [(size,)] = engine.rows(f"select count(*) from {stored.counts(engine)}")
            derives = any(each.transform for each in stored.spec.inputs)
            unfit = stored.storage.live or derives or size > _MOST_COUNTS
            return None if unfit else _Scorer(engine, stored)


class _Scorer:
    def __init__(self, origin: Engine, stored: Stored) -> None:
        self.spec = spec = stored.spec
        self._engine = engine = connect(None, write=True, threads=1).local()
        with engine.borrow(origin, f"select * from {stored.counts(origin)}") as borrowed:
            engine.create_table("counts", f"select * from {borrowed}")
        constants = constants_of(engine, spec, "main.counts")
        model = model_query(engine.dialect, spec, "main.counts", classes=constants.classes)
        given = {step: engine.dialect.identifier(step) for step in weight_steps(spec)}
        for step, table in given.items():
            engine.create_table(table, model.select(step))

        self._keys: dict[tuple[str, str], str] = {}
        levels = "select distinct feature, value, value_key from counts where kind = 'category'"
        for feature, spelling, key in engine.rows(levels):
            self._keys[feature, spelling] = self._keys[feature, key] = key

        # A statement's time goes on setting its expressions up, so levels arrive as their keys.
        keyed = [each.name for each in spec.inputs if each.role == "category"]
        if spec.reading.na:
            keyed = []
        else:
            spec = replace(spec, reading=replace(spec.reading, exact_values=True))
        parameters = _parameters(engine, self.spec.inputs)
        # DuckDB plans a statement again for a parameter of another type, as a bare null is.
        self._nulls = [engine.dialect.cast("null", each.family) for each in parameters.columns]
        rows = Rows(engine.dialect, spec, parameters)
        scoring = plan_scoring(Scoring(rows, "main.counts", constants, given=given), Clean(keyed))
        select = scoring.query(flagged=True).select("fast/prepared_row", outputs=scoring.outputs)
        engine.execute(f"prepare score as {select}")
        self._results = scoring.result_names
        self._taken = {name_key(name) for name in self._results}

    def score(self, row: Mapping[Any, Any]) -> dict[str, Any] | None:
        keys = {name_key(str(name)) for name in row}
        if len(keys) < len(row) or keys & self._taken:
            return None
        try:
            check_text(row.values())
            values = [self._plain(column, row[column.name]) for column in self.spec.inputs]
        except (KeyError, ValueError):
            return None
        typed = [null if v is None else v for v, null in zip(values, self._nulls, strict=True)]
        call = f"execute score({self._engine.dialect.literal(typed)})"
        # Not through the engine, whose care for long statements would double the time.
        found = self._engine.connection.execute(call).fetchall()
        return dict(zip(self._results, found[0], strict=True)) if found else None

    def _plain(self, column: Input, value: Any) -> str | float | None:
        """The value as a parameter. ValueError if there could be anything to say of it."""
        if value is None or (column.role == "text" and type(value) is str):
            return value
        if column.role == "category" and type(value) in (str, int, bool):
            text = label_text(value)
            if (column.name, text) in self._keys:
                return self._keys[column.name, text]
        elif column.role in ("number", "counts") and isinstance(value, int | float):
            signed = column.role == "number"
            if abs(value) < LARGEST and (signed or value >= 0):
                return float(value)
        raise ValueError(value)


def _parameters(engine: Engine, inputs: tuple[Input, ...]) -> Relation:
    dialect = engine.dialect
    columns = tuple(
        Column(each.name, "float" if each.role in ("number", "counts") else "text")
        for each in inputs
    )
    items = [
        f"{dialect.cast(f'${index}', column.family)} as {dialect.identifier(column.name)}"
        for index, column in enumerate(columns, 1)
    ]
    return Relation(f"(select {', '.join(items)})", columns, "the row")
