"""Fresh databases for tests: DuckDB and SQLite always, and the servers with --all-engines."""

import gc
import itertools
import os

import pytest
from hypothesis import HealthCheck, settings

from tests import servers
from tests.portability import warehouses

settings.register_profile(
    "nbsql",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("nbsql")

_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption(
        "--all-engines", action="store_true", help="also start the database servers and Spark"
    )
    parser.addoption("--fast-off", action="store_true", help="run without the fast paths")


def pytest_configure():
    # With so many libraries loaded, looking for garbage would take a twentieth of the time.
    gc.set_threshold(100_000)


def pytest_itemcollected(item):
    if any(name.endswith("_server") for name in item.fixturenames):
        item.add_marker("all_engines")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all-engines"):
        left_out = [item for item in items if item.get_closest_marker("all_engines")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if not item.get_closest_marker("all_engines")]


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_outside(pytestconfig):
    """For the whole session, since fixtures that tests share train models too."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NBSQL_DB", "NBSQL_MODEL", "NBSQL_LOCK_TIMEOUT", "NBSQL_FAST_OFF"):
            patch.delenv(name, raising=False)
        if pytestconfig.getoption("--fast-off"):
            patch.setenv("NBSQL_FAST_OFF", "all")
        yield


@pytest.fixture(autouse=True)
def _fast_paths_where_they_are_the_subject(request, monkeypatch):
    if request.node.get_closest_marker("fast_path"):
        monkeypatch.delenv("NBSQL_FAST_OFF", raising=False)


@pytest.fixture(
    params=[
        "duckdb",
        "sqlite",
        pytest.param("postgresql", marks=pytest.mark.all_engines),
        pytest.param("spark", marks=pytest.mark.all_engines),
    ]
)
def engine_name(request):
    return request.param


@pytest.fixture
def database(request, engine_name):
    """A `db` argument for an empty database, on each engine in turn. A file is not there yet."""
    return request.getfixturevalue(f"{engine_name}_db")


@pytest.fixture
def duckdb_db(tmp_path):
    return str(tmp_path / "models.duckdb")


@pytest.fixture
def sqlite_db(tmp_path):
    return f"sqlite:///{tmp_path / 'models.sqlite'}"


@pytest.fixture
def postgresql_db(postgresql_server):
    import psycopg

    name = f"test_{next(_numbers)}"
    with psycopg.connect(host=str(postgresql_server), user="postgres", autocommit=True) as admin:
        admin.execute(f"create database {name}")
        yield f"postgresql://postgres@/{name}?host={postgresql_server}"
        admin.execute(f"drop database {name} with (force)")


@pytest.fixture
def spark_db(spark_server):
    session, name = spark_server.newSession(), f"test_{next(_numbers)}"
    session.sql(f"create database {name}")
    session.sql(f"use {name}")
    yield session
    spark_server.sql(f"drop database {name} cascade")


#: The dialects that have only exports. Each is a fixture, which loads frames and runs statements.
WAREHOUSES = ("mariadb", "mysql", "clickhouse", "trino", "bigquery")


@pytest.fixture(params=[pytest.param(each, marks=pytest.mark.all_engines) for each in WAREHOUSES])
def warehouse(request):
    found = request.getfixturevalue(request.param)
    found.dialect = request.param
    return found


def _empty_database(socket):
    import pymysql

    name = f"test_{os.getpid()}_{next(_numbers)}"
    with pymysql.connect(unix_socket=str(socket), user="root", autocommit=True) as client:
        client.query(f"create database {name} character set utf8mb4")
        client.select_db(name)
        yield warehouses.MySQL(client)


@pytest.fixture
def mariadb(mariadb_server):
    yield from _empty_database(mariadb_server)


@pytest.fixture
def mysql(mysql_server):
    yield from _empty_database(mysql_server)


@pytest.fixture
def trino(trino_server):
    return warehouses.Trino(trino_server, f"test_{os.getpid()}_{next(_numbers)}")


@pytest.fixture
def clickhouse(clickhouse_server):
    return warehouses.ClickHouse(clickhouse_server, f"test_{next(_numbers)}")


@pytest.fixture
def bigquery():
    return warehouses.GoogleSQL()


@pytest.fixture(scope="session")
def mysql_server():
    with servers.mysql() as socket:
        yield socket


@pytest.fixture(scope="session")
def trino_server():
    with servers.trino() as port:
        yield port


@pytest.fixture(scope="session")
def clickhouse_server():
    from chdb.session import Session

    with Session() as session:
        yield session


@pytest.fixture(scope="session")
def postgresql_server():
    with servers.postgresql() as folder:
        yield folder


@pytest.fixture(scope="session")
def mariadb_server():
    with servers.mariadb() as socket:
        yield socket


@pytest.fixture(scope="session")
def spark_server(tmp_path_factory):
    with servers.spark(tmp_path_factory.mktemp("warehouse"), **servers.FOR_FEW_ROWS) as session:
        yield session
