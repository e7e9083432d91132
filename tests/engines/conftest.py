import pytest

from nbsql.engines import connect


@pytest.fixture
def engine(database):
    with connect(database, write=True, create=True) as opened:
        yield opened
