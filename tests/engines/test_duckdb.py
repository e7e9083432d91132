import subprocess
import sys
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow
import pytest

from nbsql.core.errors import InputError, StorageError, UsageError
from nbsql.engines import connect
from tests.update.tools import object_names


@pytest.fixture
def file(duckdb_db):
    with connect(duckdb_db, write=True, create=True) as engine:
        engine.create_table("t", "select 1 as a")
    return duckdb_db


def test_a_new_file_opens_in_older_clients(file):
    with duckdb.connect(file) as client:
        [(tags,)] = client.sql("select tags from duckdb_databases() where not internal").fetchall()
    assert tags["storage_version"].startswith("v1.4")


def test_a_reader_cannot_write(file):
    with connect(file, write=False) as reader, pytest.raises(StorageError, match="read-only"):
        assert reader.path == Path(file)
        reader.create_table("u", "select 1")


def test_another_process_shares_with_readers_only(file, monkeypatch):
    monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "0.1")
    script = """if True:
        import sys
        from nbsql.engines import connect
        with connect(sys.argv[1], write=False):
            print(sorted({"pandas", "numpy", "sqlalchemy"} & set(sys.modules)), flush=True)
            sys.stdin.read()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, file], **pipes) as child:
        assert child.stdout.readline() == "[]\n"
        connect(file, write=False).close()
        with pytest.raises(StorageError, match=f"locked by process {child.pid}"):
            connect(file, write=True)
        monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "20")
        child.stdin.close()
        connect(file, write=True).close()


def test_a_file_that_the_user_has_open(file):
    with duckdb.connect(file) as mine:
        settings = mine.sql("from duckdb_settings()").fetchall()
        for write in (True, False):
            with connect(file, write=write) as engine:
                assert engine.rows("from t") == [(1,)]
        with pytest.raises(UsageError, match="keeps its settings"):
            connect(mine, write=False, threads=1)
        assert mine.sql("from duckdb_settings()").fetchall() == settings
    with duckdb.connect(file, read_only=True):
        connect(file, write=False).close()
        with pytest.raises(StorageError, match="pass it as db"):
            connect(file, write=True)


def test_planner_passes_are_skipped_only_where_the_settings_are_ours(file):
    ask = "select current_setting('disabled_optimizers')"
    needless = {"projection_placement", "projection_pullup", "late_materialization"}
    with duckdb.connect(file) as user:
        passes = {name for (name,) in user.sql("from duckdb_optimizers()").fetchall()}
        for db in (file, user):
            with connect(db, write=True) as engine:
                assert engine.rows(ask) == [("",)]
    for db in (None, file):
        with connect(db, write=True) as first, connect(db, write=True) as second:
            for engine in (first, second):
                skipped = set(engine.rows(ask)[0][0].split(",")) - {""}
                assert skipped == passes & needless


def test_a_writer_waits_for_a_reader_in_this_process(file, monkeypatch):
    monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "0.1")
    with connect(file, write=False), pytest.raises(StorageError, match="a reader in this process"):
        connect(file, write=True)


@pytest.mark.parametrize("in_memory", [True, False])
def test_what_exceeds_memory_spills(file, in_memory):
    with (
        connect(None if in_memory else file, write=False, threads=1, memory_limit="30MB") as engine,
        engine.temporary("select random() as x from range(6_000_000)") as name,
    ):
        assert engine.rows(f"select count(x) from {name}") == [(6_000_000,)]
        spilled = engine.rows("select path from duckdb_temporary_files()")
        assert spilled
        assert not any(path.startswith(file) for (path,) in spilled)


@pytest.mark.parametrize("make", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_frames_in_and_out_for_a_reader(file, make):
    with connect(file, write=False) as engine, engine.register(make({"b": [2, 3]})) as name:
        assert engine.frame(f"select a + b as c from t, {name}")["c"].tolist() == [3, 4]


def test_an_error_raised_in_sql_is_the_message():
    with connect(None, write=True) as engine, pytest.raises(InputError, match=r"^no 'x' here$"):
        engine.rows("select error('no ''x'' here')")


def test_a_statement_amid_batches_does_not_lose_rows_silently():
    with connect(None, write=True) as engine, pytest.raises(RuntimeError, match="being fetched"):
        for _ in engine.batches("from range(50000)"):
            engine.rows("select 1")


def test_macros_are_made_and_dropped():
    with connect(None, write=True) as engine:
        engine.execute(engine.dialect.render("macro", "m", "select 1"))
        assert object_names(engine) == {"m"}
        engine.drop("m", "macro")
        assert object_names(engine) == set()


def test_progress_is_told_until_the_statement_ends():
    told = []

    def tell(percent):
        told.append(percent)
        if percent is not None:
            engine.connection.interrupt()

    with connect(None, write=True, progress=tell) as engine:
        engine.execute("create table t as from range(2_000_000)")
        with pytest.raises(InputError, match=r"(?i)interrupt"):
            engine.rows("select max(md5(repeat(range::text, 200))) from t")
    assert 0 <= told[0] <= 100
    assert told[-1] is None
