"""The table `facts` in ClickHouse or MySQL, scored into another by an export or by scikit-learn.

Usage: ENGINE ADDRESS export FILE | ENGINE ADDRESS fetch MODEL
"""

import io
import pickle
import sys
import tempfile
from pathlib import Path


class ClickHouse:
    STORED = "engine = MergeTree order by tuple()"

    def __init__(self, folder: str) -> None:
        from chdb.session import Session

        self.session = Session(folder)
        self.run = self.session.query
        self.run("create database if not exists bench")
        self.run("use bench")

    def close(self) -> None:
        self.session.close()

    def fetch(self, table: str):
        return self.run(f"select * from {table}", "ArrowTable")

    def store(self, rows, table: str) -> None:
        import pyarrow.parquet

        with tempfile.NamedTemporaryFile() as file:
            pyarrow.parquet.write_table(rows, file.name, compression="none")
            self.run(
                f"create table {table} {self.STORED} as select * from file('{file.name}', Parquet)"
                " settings schema_inference_make_columns_nullable = 0"
            )


class MySQL:
    STORED = ""

    def __init__(self, socket: str) -> None:
        import pymysql

        self.connection = pymysql.connect(
            unix_socket=socket, user="root", autocommit=True, local_infile=True, use_unicode=False
        )
        self.cursor = self.connection.cursor()
        self.run, self.close = self.cursor.execute, self.connection.close
        self.run("set global local_infile = 1")
        self.run("create database if not exists bench")
        self.run("use bench")

    def fetch(self, table: str):
        import pyarrow.csv

        self.run(f"select * from {table} limit 0")
        names = [column[0] for column in self.cursor.description]
        # As one text a row, since the driver reads each cell in Python.
        self.run(f"select concat_ws(',', {', '.join(names)}) from {table}")
        text = io.BytesIO(b"\n".join(line for (line,) in self.cursor.fetchall()))
        return pyarrow.csv.read_csv(text, pyarrow.csv.ReadOptions(column_names=names))

    def store(self, rows, table: str) -> None:
        import pyarrow.csv

        types = {"int64": "bigint", "double": "double"}
        columns = (
            f"{each.name} {types.get(str(each.type), 'varchar(20)')}" for each in rows.schema
        )
        self.run(f"create table {table} ({', '.join(columns)})")
        with tempfile.NamedTemporaryFile() as file:
            pyarrow.csv.write_csv(rows, file.name)
            self.run(
                f"load data local infile '{file.name}' into table {table}"
                """ fields terminated by ',' optionally enclosed by '"' ignore 1 lines"""
            )


ENGINES = {"ClickHouse": ClickHouse, "MySQL": MySQL}


def export(engine: ClickHouse | MySQL, file: Path) -> None:
    engine.run(f"create table ours {engine.STORED} as {file.read_text()}")


def fetch(engine: ClickHouse | MySQL, model: Path) -> None:
    """Trains the model if it is not there yet, which the suite has happen before the race."""
    from scores import scores_table
    from sklearn_copy import fitted, matrices

    frame = engine.fetch("facts").to_pandas(strings_to_categorical=True)
    if not model.exists():
        model.write_bytes(pickle.dumps(fitted(frame)))
        return
    classifier, levels = pickle.loads(model.read_bytes())
    probabilities = classifier.predict_proba(matrices(frame, levels))
    engine.store(scores_table(frame["id"], levels["y"], probabilities), "theirs")


if __name__ == "__main__":
    name, address, job, path = sys.argv[1:]
    opened = ENGINES[name](address)
    {"export": export, "fetch": fetch}[job](opened, Path(path))
    opened.close()
