"""A model in memory, held as an estimator needs it: it pickles."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from nbsql.api.model import Model
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.engines.database import Database
from nbsql.io.read.source import Source
from nbsql.model import destinations, store
from nbsql.model.predict.preparing import prepare
from nbsql.relations import Column, Relation
from nbsql.update import updating

if TYPE_CHECKING:
    import pandas as pd


class HeldModel:
    def __init__(self, model: Model, threads: int | None) -> None:
        self.model, self._threads = model, threads

    def predict(self, rows: "pd.DataFrame") -> "pd.DataFrame":
        return self.model.predict(rows, keep=[], drift=False)

    def log_probabilities(self, rows: "pd.DataFrame") -> "pd.DataFrame":
        """A column for each class, under its label as text."""
        with self.model._database.open() as engine:
            stored = store.fetch(engine, self.model.name)

            def work(source_engine: Engine, relation: Relation) -> "pd.DataFrame":
                with prepare(engine, stored, source_engine, relation) as prepared:
                    select = prepared.scoring.explaining().select("score/log_posterior")
                    return destinations.frame(source_engine, select)

            found = Source(rows).visit(engine, work)
        return found.pivot(index="nbsql_row", columns="class", values="log_probability")

    def update(self, rows: "pd.DataFrame", weight: str) -> None:
        """Add rows, which may have the column `weight` whether or not earlier ones had."""
        with self.model._database.open(write=True) as engine:
            stored = store.fetch(engine, self.model.name)
            reading = stored.spec.reading
            if reading.weight and weight not in rows:
                rows = rows.assign(**{weight: 1.0})
            elif weight in rows and not reading.weight:
                spec = replace(stored.spec, reading=replace(reading, weight=weight))
                counts = f"select * from {stored.counts(engine)}"
                store.commit(engine, stored.name, spec, counts, "tune")
            # In scikit-learn, a batch that comes again counts again.
            updating.apply(engine, stored.name, Source(rows), "update", None, (), may_repeat=True)

    def __getstate__(self) -> dict[str, Any]:
        """The stored format in plain values, so that a pickle outlives a version of DuckDB."""
        with self.model._database.open() as engine:
            stored = store.fetch(engine, self.model.name)
            counts = f"select * from {stored.counts(engine)}"
            return {
                "name": stored.name,
                "spec": json.dumps(stored.spec.to_json()),
                "columns": [(column.name, column.family) for column in engine.columns(counts)],
                "counts": engine.rows(counts),
                "threads": self._threads,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        database = Database(None, threads=state["threads"])
        spec = Spec.from_json(json.loads(state["spec"]))
        # Pickles of 0.1.0 hold Columns. They also name this class, so neither can move.
        columns = [each if isinstance(each, Column) else Column(*each) for each in state["columns"]]
        with (
            database.open(write=True) as engine,
            engine.receive(columns, iter([state["counts"]])) as counts,
        ):
            store.commit(engine, state["name"], spec, f"select * from {counts}", "train")
        HeldModel.__init__(self, Model(database, state["name"]), state["threads"])
