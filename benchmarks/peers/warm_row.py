"""Scores a dict again and again in one process. Usage: DB TUNED_MODEL USUAL_MODEL ROW_AS_JSON"""

import json
import pickle
import shutil
import sys
import time
from pathlib import Path
from statistics import median

import duckdb
import pandas as pd
from sklearn_one_row import scorer

import nbsql

db, tuned, usual, typed = sys.argv[1:]
row, pipeline = json.loads(typed), pickle.loads(Path(usual).read_bytes())
connected = nbsql.load_model(db=duckdb.connect(db, read_only=True))
# A copy, because DuckDB would not really open a file that this process has open already.
on_file = nbsql.load_model(db=shutil.copy(db, "copy.duckdb"))
calls = {
    "nbsql": connected.predict,
    "file": on_file.predict,
    "gap": lambda row: connected.predict(row | {"c0": None}),
    "usual": lambda row: pipeline.predict_proba(pd.DataFrame([row])),
    "tuned": scorer(tuned),
}

seconds = {name: [] for name in calls}
scores = {}
for _ in range(40):
    for name, call in calls.items():
        call(row)
        for _ in range(5):
            start = time.perf_counter()
            scores[name] = call(row)
            seconds[name].append(time.perf_counter() - start)

del scores["gap"]  # scikit-learn takes no missing value, so only its time is compared.
for name in ("nbsql", "file"):
    scores[name] = scores[name].filter(regex="^p_").iloc[0].to_dict()
columns = [f"p_{label}" for label in pipeline.classes_]
scores["usual"] = dict(zip(columns, scores["usual"][0], strict=True))
print(json.dumps({"seconds": {name: median(seconds[name]) for name in calls}, "scores": scores}))
