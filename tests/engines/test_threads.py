"""Threads share a Model, wherever it is."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
import sqlalchemy

import nbsql
from tests.engines.jobs import visits


@pytest.fixture(params=["memory", "file", "connection", "alchemy", "static pool"])
def db(request, duckdb_db, sqlite_db):
    if request.param == "connection":
        with duckdb.connect() as connection:
            yield connection
    elif request.param in ("alchemy", "static pool"):
        pool = sqlalchemy.create_engine(sqlite_db, poolclass=sqlalchemy.StaticPool)
        yield pool.connect() if request.param == "alchemy" else pool
        pool.dispose()
    else:
        yield duckdb_db if request.param == "file" else None


def test_threads_score_and_update_at_once(db):
    rows, more = visits(), visits(1)
    model = nbsql.train(rows, "label", db=db)
    twin = model if db is None else nbsql.load_model(db=db)
    both = nbsql.train(rows, "label")
    revisions = [both.predict(rows).p_yes.tolist()]
    both.update(more)
    revisions.append(both.predict(rows).p_yes.tolist())

    def work(number):
        if number == 5:
            twin.update(more)
        if number % 2:
            one = model.predict(rows.iloc[0].to_dict()).p_yes[0]
            assert one in [pytest.approx(each[0]) for each in revisions]
        assert model.predict(rows).p_yes.tolist() in map(pytest.approx, revisions)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(12)))
    assert model.show(brief=True).rows == 120


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no process forks here")
def test_a_fork_does_not_wait_for_its_parents_threads():
    script = """if True:
        import os, signal, sys, threading
        from nbsql.engines import forks, locks

        held = locks.thread_lock("key")
        holder = threading.Thread(target=held.acquire)
        holder.start()
        holder.join()
        if os.fork() == 0:
            signal.alarm(20)
            with locks.thread_lock("key"):
                os._exit(7)
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 7
