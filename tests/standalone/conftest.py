"""Clients that have run the script, and know nothing else of nbsql."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest

import nbsql
from nbsql.dialects import named
from tests.portability import clients

ROOT = Path(__file__).parents[2]


class Client:
    def __init__(self, dialect, db):
        self.dialect, self.db = dialect, db
        self.literal = named(dialect).literal

    def run(self, statement):
        return clients.run(self.db, statement)

    def load(self, rows, table):
        nbsql.load(rows, table, db=self.db, replace=True)

    def train(self, source, target, model="m", **options):
        def value(each):
            return f"array[{self.literal(each)}]" if isinstance(each, list) else each

        mark = ":=" if self.dialect == "duckdb" else "=>"
        arguments = self.literal([source, target])
        arguments += "".join(f", {key} {mark} {value(each)}" for key, each in options.items())
        if self.dialect == "duckdb":
            self.run(f"create or replace table {model} as from nbsql_train({arguments})")
        else:
            self.run(f"call nbsql_train({self.literal(model)}, {arguments})")

    def call(self, function, *arguments):
        return self.run(f"select * from nbsql_{function}({self.literal(arguments)})")

    def predict(self, source, model="m"):
        if self.dialect == "postgresql":
            self.run(f"call nbsql_predict({self.literal([model, source])}, 'scores')")
            try:
                return self.run("select * from scores")
            finally:
                self.run("drop view scores")
        scores = self.call("predict", model, source)
        return scores.join(pd.DataFrame(list(scores.pop("probabilities"))).add_prefix("p_"))

    def roles(self, model="m"):
        return dict(self.call("columns", model)[["feature", "role"]].to_numpy())

    @property
    def error(self):
        if self.dialect == "duckdb":
            return duckdb.Error
        import psycopg

        return psycopg.Error


@pytest.fixture(params=["duckdb", pytest.param("postgresql", marks=pytest.mark.all_engines)])
def client(request):
    if request.param == "duckdb":
        db = duckdb.connect()
    else:
        db = request.getfixturevalue("postgresql_db")
        role = db.partition("@/")[2].partition("?")[0]
        clients.run(db, f"create role {role} login; grant all on schema public to {role}")
        db = db.replace("postgres@", f"{role}@")
    clients.run(db, (ROOT / f"sql/standalone/{request.param}.sql").read_text(encoding="utf-8"))
    return Client(request.param, db)
