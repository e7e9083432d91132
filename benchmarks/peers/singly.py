"""Scores a row 200 times by m.duckdb's model, and prints its probability. Usage: ROW_AS_JSON"""

import json
import sys

import duckdb

import nbsql

model = nbsql.load_model(db=duckdb.connect("m.duckdb", read_only=True))
for _ in range(200):
    scores = model.predict(json.loads(sys.argv[1]))
print(scores.probability[0])
