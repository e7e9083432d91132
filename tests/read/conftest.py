from dataclasses import dataclass

import pytest

from nbsql.core.errors import InputError
from nbsql.engines import connect
from nbsql.io import read as reader
from nbsql.io.read.csv import delimited
from nbsql.relations import Relation


@dataclass
class Table:
    relation: Relation
    rows: list
    attempts: int

    @property
    def names(self):
        return [column.name for column in self.relation.columns]

    @property
    def families(self):
        return [column.family for column in self.relation.columns]


@pytest.fixture(scope="module")
def duck():
    engine = connect(None, write=True)
    yield engine
    engine.close()


@pytest.fixture(scope="module")
def read(duck):
    def read(source, expected=(), engine=duck, **options):
        attempts = []

        def work(relation):
            attempts.append(relation)
            return Table(relation, engine.rows(f"select * from {relation.sql}"), len(attempts))

        return reader.read(source, reader.ReadOptions(**options), engine, work, expected=expected)

    return read


@pytest.fixture
def refusal(read):
    def refusal(source, error=InputError, **options):
        with pytest.raises(error) as caught:
            read(source, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal


@pytest.fixture
def save(tmp_path):
    def save(content, name="rows.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(params=["checked whole", "sampled"])
def either_path(request, monkeypatch):
    """Runs a test twice: as a small file is read, and as one is that is far past its sample."""
    if request.param == "sampled":
        monkeypatch.setattr(delimited, "SAMPLE_BYTES", 100)
        monkeypatch.setattr(delimited, "_SAMPLE_ROWS", 8)
