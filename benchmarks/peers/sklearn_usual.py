"""scikit-learn as it is usually written: a data frame of strings, and a pipeline that encodes them.

Usage: train SOURCE MODEL | score SOURCE MODEL OUT
"""

import pickle
import sys
from pathlib import Path

import pandas as pd
from mixed import MixedNB, named, split
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder


def train(source: str, model: str) -> None:
    frame = pd.read_parquet(source)
    categories, numbers = named(frame, "c"), named(frame, "x")
    pipeline = make_pipeline(
        make_column_transformer((OrdinalEncoder(), categories), ("passthrough", numbers)),
        FunctionTransformer(split, kw_args={"categories": len(categories)}),
        MixedNB(),
    )
    pipeline.fit(frame[categories + numbers], frame["y"])
    Path(model).write_bytes(pickle.dumps(pipeline))


def score(source: str, model: str, out: str) -> None:
    pipeline, frame = pickle.loads(Path(model).read_bytes()), pd.read_parquet(source)
    probabilities = pipeline.predict_proba(frame)
    scores = pd.DataFrame(probabilities, columns=pipeline.classes_).add_prefix("p_")
    scores["id"] = frame["id"]
    scores["prediction"] = pipeline.classes_[probabilities.argmax(axis=1)]
    scores["probability"] = probabilities.max(axis=1)
    scores.to_parquet(out)


if __name__ == "__main__":
    {"train": train, "score": score}[sys.argv[1]](*sys.argv[2:])
