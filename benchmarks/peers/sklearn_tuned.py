"""scikit-learn tuned by hand: Parquet's own dictionaries become the codes, so no string is made.

Usage: train SOURCE MODEL | score SOURCE MODEL OUT | validate SOURCE
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import sklearn
from mixed import MixedNB, named
from scores import PARQUET, scores_table


def opened(source: str) -> pq.ParquetFile:
    names = pq.read_schema(source).names
    return pq.ParquetFile(source, read_dictionary=[*named(names, "c"), "y"])


def labelled(source: str) -> tuple[dict[str, np.ndarray], np.ndarray, dict[str, list[str]]]:
    file = opened(source)
    table = file.read([name for name in file.schema.names if name != "id"]).combine_chunks()
    categories, numbers = named(table.column_names, "c"), named(table.column_names, "x")
    coded = {name: table[name].chunk(0) for name in [*categories, "y"]}
    rows = {
        "codes": np.array([coded[name].indices.to_numpy() for name in categories], np.int64).T,
        "numbers": np.array([table[name].to_numpy() for name in numbers]).T,
    }
    levels = {name: column.dictionary.to_pylist() for name, column in coded.items()}
    return rows, coded["y"].indices.to_numpy(), levels


def train(source: str, model: str) -> None:
    rows, y, levels = labelled(source)
    Path(model).write_bytes(pickle.dumps((MixedNB().fit(rows, y), levels)))


def score(source: str, model: str, out: str) -> None:
    classifier, levels = pickle.loads(Path(model).read_bytes())
    labels, file, writer = levels.pop("y"), opened(source), None
    known = {name: pa.array(values) for name, values in levels.items()}
    numbers = named(file.schema.names, "x")
    # A batch at a time is faster than all at once, and needs little memory.
    for batch in file.iter_batches(1 << 16, columns=["id", *known, *numbers]):
        codes = [
            pc.index_in(batch[name].dictionary, values).take(batch[name].indices).to_numpy()
            for name, values in known.items()
        ]
        rows = {
            "codes": np.array(codes, np.int64).T,
            "numbers": np.array([batch[name].to_numpy() for name in numbers]).T,
        }
        scores = scores_table(batch["id"], labels, classifier.predict_proba(rows))
        writer = writer or pq.ParquetWriter(out, scores.schema, **PARQUET)
        writer.write_table(scores)
    writer.close()


def validate(source: str) -> None:
    from joblib import parallel_config
    from sklearn.model_selection import cross_val_score

    rows, y, levels = labelled(source)
    # One record array, since cross_val_score takes each fold by indexing.
    types = {"codes": np.int16, "numbers": np.float64}
    records = np.empty(len(y), [(key, types[key], part.shape[1:]) for key, part in rows.items()])
    for key in types:
        records[key] = rows.pop(key)
    classifier = MixedNB([len(values) for name, values in levels.items() if name != "y"])
    with parallel_config("threading"):
        print(cross_val_score(classifier, records, y, cv=10, n_jobs=-1, error_score="raise").mean())


if __name__ == "__main__":
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    {"train": train, "score": score, "validate": validate}[sys.argv[1]](*sys.argv[2:])
