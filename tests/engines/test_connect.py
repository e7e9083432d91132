"""What `connect` says about a database that it cannot use."""

import socket
import sqlite3
import sys
from contextlib import closing

import pytest

import nbsql
from nbsql.core.errors import Error, InputError, StorageError, UsageError
from nbsql.engines import connect, registry
from tests.engines.jobs import visits


@pytest.mark.parametrize("prefix", ["", "sqlite:///"])
def test_files_that_are_no_database(tmp_path, prefix):
    junk = tmp_path / "junk"
    junk.write_text("a,b\n1,2\n" * 2000)
    for name, create, message in [
        ("missing", False, "there is no database"),
        ("x.CSV", True, "named like a data file"),
        ("junk", True, r"is not an? \w+ database"),
        (".", True, "is a folder"),
    ]:
        with pytest.raises(InputError, match=message):
            connect(f"{prefix}{tmp_path}/{name}", write=True, create=create)
    assert list(tmp_path.iterdir()) == [junk]
    assert junk.read_text() == "a,b\n1,2\n" * 2000


def test_an_sqlite_file_given_as_a_path(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as connection:
        connection.execute("create table t (a)")
    with pytest.raises(InputError, match="write it as sqlite:///"):
        connect(tmp_path / "s.db", write=False)


def test_one_entry_adds_an_engine(tmp_path, monkeypatch):
    (tmp_path / "toy_engine.py").write_text(
        "from nbsql.engines.duckdb.opening import in_memory\n"
        "class Session: pass\n"
        "def connect(db, resources, *, write, create): return in_memory(resources)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    toy = registry.Opener("toy_engine", schemes=("toy",), packages=("toy_engine",))
    monkeypatch.setattr(registry, "ENGINES", [*registry.ENGINES, toy])
    with pytest.raises(UsageError, match=r"no engine for other://.* toy://"):
        connect("other://db", write=False)
    assert "toy_engine" not in sys.modules
    assert nbsql.train(visits(), "label", db="toy://db").show().rows == len(visits())
    with connect(sys.modules.pop("toy_engine").Session(), write=False) as engine:
        assert engine.rows("select 7") == [(7,)]


@pytest.mark.parametrize("options", [{"threads": 0}, {"memory_limit": "lots"}])
def test_bad_limits(options):
    with pytest.raises(UsageError, match="must be"):
        connect(None, write=True, **options)


READ_BY_PSYCOPG = [
    "postgresql://me:a@s3cret@/db",
    "postgresql://me@:s3cret/db",
    "postgresql://:5432/s3cret@/db",
    "postgresql://me:s3cret%zz@/db",
    "postgresql://me:s3cret%ff@/db",
    "postgresql://?password=s3cret@/db",
    "postgresql:///db?password=a&s3cret=b",
]


@pytest.mark.parametrize(
    "db",
    [
        "mysql://me:s3cret@/db",
        "postgresql:/me:s3cret@/db",
        *(pytest.param(url, marks=pytest.mark.all_engines) for url in READ_BY_PSYCOPG),
        "user=me password=s3cret",
        42,
    ],
)
def test_what_is_no_database_is_not_quoted(db, monkeypatch, tmp_path):
    monkeypatch.setenv("PGHOST", str(tmp_path))
    with pytest.raises(UsageError) as caught:
        connect(db, write=True)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "package"), [("postgresql:///db?host={}", "psycopg"), ("spark://local{}", "pyspark")]
)
def test_a_missing_driver_names_its_extra(url, package, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(Error, match=rf'pip install "\.\[{url.partition(":")[0]}\]"'):
        connect(url.format(tmp_path), write=False)


@pytest.mark.all_engines
@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:s3cret@127.0.0.1:{}/db",
        "postgresql://127.0.0.1:{}/db?password=s3cret",
        "sc://127.0.0.1:{}/;token=s3cret",
        "spark://127.0.0.1:{}",
    ],
)
def test_an_unreachable_server(url):
    with socket.socket() as deaf, pytest.raises(StorageError, match="cannot connect") as caught:
        deaf.bind(("127.0.0.1", 0))
        connect(url.format(deaf.getsockname()[1]), write=False)
    assert "s3cret" not in str(caught.value)
    assert "\n" not in str(caught.value)
