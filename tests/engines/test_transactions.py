"""Transactions, locks, callers' connections and Ctrl-C, on the engines that have transactions."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
import sqlalchemy

from nbsql.core.errors import InputError, StorageError
from nbsql.engines import connect
from nbsql.engines.duckdb.progress import run_interruptibly
from nbsql.relations import Column


@pytest.fixture(
    params=["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.all_engines)]
)
def engine_name(request):
    return request.param


@pytest.fixture
def caller(database, engine_name):
    """A user's own connection, and its way to run a statement."""
    if engine_name == "duckdb":
        with duckdb.connect(database) as connection:
            yield connection, connection.execute
    else:
        url = database.replace("postgresql:", "postgresql+psycopg:")
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as connection:
            yield connection, connection.exec_driver_sql


def test_all_or_nothing(engine):
    engine.create_table("t", "select 1 as a")
    with pytest.raises(InputError, match="nowhere"), engine.transaction():
        with engine.transaction():
            engine.create_table("t", "select 2 as a", replace=True)
        engine.replace_view("v", "select a from t")
        with engine.receive([Column("a", "integer")], [[(1,)]]) as name:
            engine.rows(f"select nowhere from {name}")
    assert engine.objects() == {"t": "table"}
    assert engine.rows("select a from t") == [(1,)]


def test_writers_at_once_lose_nothing(engine, database):
    engine.create_table("t", "select 0 as a")

    def add(_):
        with connect(database, write=True) as writer, writer.transaction():
            [(before,)] = writer.rows("select a from t")
            time.sleep(0.01)
            writer.create_table("t", f"select {before + 1} as a", replace=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    assert engine.rows("select a from t") == [(8,)]


def test_the_wait_for_a_writer_is_bounded(engine, database, monkeypatch):
    def write():
        with connect(database, write=True) as second, second.transaction():
            second.create_table("t", "select 1 as a")

    monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "0.1")
    with (
        engine.transaction(),
        ThreadPoolExecutor(1) as pool,
        pytest.raises(StorageError, match=r"still locked .* after 0\.1 s"),
    ):
        pool.submit(write).result()


@pytest.mark.parametrize(("ending", "left"), [("commit", {"t": "table"}), ("rollback", {})])
def test_a_callers_transaction_is_theirs_to_end(caller, ending, left):
    connection, _ = caller
    connection.begin()
    with connect(connection, write=True) as engine, engine.transaction():
        engine.create_table("t", "select 1 as a")
        assert engine.find_table("nowhere") is None
    getattr(connection, ending)()
    with connect(connection, write=False) as engine:
        assert engine.objects() == left


def test_a_callers_connection_stays_as_it_was(caller, database):
    connection, run = caller
    with connect(connection, write=True) as engine:
        engine.create_table("t", "select 1 as a")
    connection.begin()
    run("insert into t values (2)")
    connection.rollback()
    with connect(database, write=False) as other:
        assert other.rows("select a from t") == [(1,)]


@pytest.mark.parametrize(
    "engine_name", ["sqlite", pytest.param("postgresql", marks=pytest.mark.all_engines)]
)
def test_an_error_spares_the_callers_work(caller):
    connection, run = caller
    run("create table t as select 1 as a")
    run("insert into t values (2)")
    with connect(connection, write=True) as engine, pytest.raises(InputError):
        engine.rows("select nowhere from t")
    connection.commit()
    with connect(connection.engine, write=False) as engine:
        assert engine.rows("select count(*) from t") == [(2,)]


def test_ctrl_c_stops_a_query_and_undoes_its_transaction(database):
    script = """if True:
        import signal, sys
        from nbsql.engines import connect
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            # With one thread, DuckDB never pauses in this query to look for signals.
            engine = connect(sys.argv[1], write=True, create=True, threads=1)
            with engine, engine.transaction():
                engine.create_table("t", "select 1 as a")
                print(flush=True)
                engine.rows('''with recursive n(i) as (select 1 union all select 1 from n)
                    select count(*) from n''')
        except KeyboardInterrupt:
            sys.exit(130)"""
    with subprocess.Popen(
        [sys.executable, "-c", script, database], stdout=subprocess.PIPE
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            assert child.wait(20) == 130
        finally:
            child.kill()
    with connect(database, write=False) as engine:
        assert engine.objects() == {}


def test_ctrl_c_as_a_statements_thread_starts_keeps_it_from_running(monkeypatch):
    threads, ran = [], []

    def interrupted(thread):
        threads.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with duckdb.connect() as connection, pytest.raises(KeyboardInterrupt):
        run_interruptibly(connection, lambda: ran.append(True), None)
    # The system may run the thread only now.
    [thread] = threads
    thread.run()
    assert not ran


def test_no_thread_outlives_its_statement():
    with duckdb.connect() as connection:
        thread = run_interruptibly(connection, threading.current_thread, None)
        assert not thread.is_alive()


def test_a_forked_process_runs_statements():
    script = """if True:
        import os, signal, sys
        from nbsql.engines import connect

        def answer():
            with connect(None, write=True) as engine:
                return engine.rows("select 7")[0][0]

        answer()
        if os.fork() == 0:
            signal.alarm(20)
            os._exit(answer())
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 7
