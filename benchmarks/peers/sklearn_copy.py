"""PostgreSQL's table `facts` in pandas and scikit-learn, with COPY each way and no row objects.

Usage: train URL MODEL | score URL MODEL TABLE
"""

import io
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psycopg
import pyarrow.csv
import sklearn
from mixed import MixedNB, named
from scores import scores_table


def fetch(connection: psycopg.Connection) -> pd.DataFrame:
    text = io.BytesIO()
    # Straight from libpq, since psycopg's iterator costs more for each row than the server does.
    libpq = connection.pgconn
    libpq.exec_(b"copy facts to stdout (format csv, header)")
    while (line := libpq.get_copy_data(0))[0] > 0:
        text.write(line[1])
    while libpq.get_result():
        pass
    text.seek(0)
    coded = pyarrow.csv.ConvertOptions(auto_dict_encode=True, auto_dict_max_cardinality=1000)
    return pyarrow.csv.read_csv(text, convert_options=coded).to_pandas()


def matrices(frame: pd.DataFrame, levels: dict[str, pd.Index]) -> dict[str, np.ndarray]:
    codes = [frame[name].cat.set_categories(levels[name]).cat.codes for name in named(frame, "c")]
    return {"codes": np.array(codes).T, "numbers": frame[named(frame, "x")].to_numpy()}


def fitted(frame: pd.DataFrame) -> tuple[MixedNB, dict[str, pd.Index]]:
    levels = {name: frame[name].cat.categories for name in [*named(frame, "c"), "y"]}
    return MixedNB().fit(matrices(frame, levels), frame["y"].cat.codes.to_numpy()), levels


def train(connection: psycopg.Connection, model: str) -> None:
    Path(model).write_bytes(pickle.dumps(fitted(fetch(connection))))


def score(connection: psycopg.Connection, model: str, table: str) -> None:
    (classifier, levels), frame = pickle.loads(Path(model).read_bytes()), fetch(connection)
    probabilities = classifier.predict_proba(matrices(frame, levels))
    scores, text = scores_table(frame["id"], levels["y"], probabilities), io.BytesIO()
    pyarrow.csv.write_csv(scores, text)
    doubles = ", ".join(f"{name} double precision" for name in scores.column_names[2:])
    connection.execute(f"create table {table} (id bigint, prediction text, {doubles})")
    with connection.cursor().copy(f"copy {table} from stdin (format csv, header)") as copy:
        copy.write(text.getbuffer())


if __name__ == "__main__":
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    with psycopg.connect(sys.argv[2]) as connection:
        {"train": train, "score": score}[sys.argv[1]](connection, *sys.argv[3:])
