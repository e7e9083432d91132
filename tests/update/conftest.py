import duckdb
import pytest

import nbsql
from tests.update.tools import PLANS


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture
def model(sqlite_db):
    """On SQLite, where a change to a few rows is quickest."""
    return nbsql.train(PLANS, "label", db=sqlite_db)
