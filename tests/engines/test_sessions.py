"""PostgreSQL as it is run: behind PgBouncer, under any URL, and stopped during a job."""

import logging
import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.parse import quote

import pytest
import sqlalchemy

import nbsql
from nbsql import cli
from nbsql.engines import connect
from tests import servers
from tests.engines.jobs import visits
from tests.portability import clients

pytestmark = pytest.mark.all_engines

ROWS = visits()
STATE = """
    select pg_backend_pid(),
        array(select name || '=' || setting from pg_settings where name <> 'application_name'),
        (select count(*) from pg_class where relpersistence = 't'),
        (select count(*) from pg_cursors where name <> ''),
        (select count(*) from pg_prepared_statements),
        (select count(*) from pg_locks where locktype = 'advisory')"""


@pytest.fixture
def pooled(postgresql_server, postgresql_db):
    """A URL through PgBouncer, whose sessions must be left as they were."""
    import psycopg

    def sessions():
        with ExitStack() as stack:
            held = [stack.enter_context(psycopg.connect(url)) for _ in range(3)]
            return sorted(each.execute(STATE).fetchone() for each in held)

    [name] = clients.run(postgresql_db, "select current_database()").iloc[0]
    clients.run(postgresql_db, f"alter database {name} set DateStyle = 'German'")
    with servers.pgbouncer(postgresql_server, size=3) as folder:
        url = postgresql_db.replace(str(postgresql_server), str(folder))
        before = sessions()
        yield url
        assert sessions() == before


def test_every_command_through_pgbouncer(pooled, postgresql_db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)
    visits(1).to_csv("more.csv", index=False)
    for status, command in [
        (0, "load rows.csv --table visits"),
        (0, "train visits --target label"),
        (3, "train visits --target label"),
        (0, "update more.csv"),
        (0, "rollback"),
        (0, "predict visits --out scores.csv"),
        (0, "predict rows.csv --into scores"),
        (0, "predict visits --view scored"),
        (3, "predict --query select(1/(spent-spent))as\tspent,plan\tfrom\tvisits"),
        (0, "evaluate visits"),
        (0, "validate visits --target label"),
        (0, "explain visits --row 1"),
        (0, "show"),
        (0, "report visits --out report.html"),
        (0, "export --dialect postgresql --table visits"),
        (0, "purge"),
    ]:
        assert cli.run([*command.split(" "), "--db", pooled]) == status, command
    expected = nbsql.train(ROWS, "label").predict(ROWS).p_yes.tolist()
    for table in ("scores", "scored"):
        found = clients.run(postgresql_db, f"select p_yes from {table}").p_yes.tolist()
        assert sorted(found) == pytest.approx(sorted(expected))


def test_a_callers_pool_through_pgbouncer(pooled):
    url = pooled.replace(":", "+psycopg:", 1)
    pool = sqlalchemy.create_engine(url, connect_args={"prepare_threshold": None})
    nbsql.load(ROWS, "visits", db=pool)
    assert nbsql.train("visits", "label", db=pool).evaluate("visits").rows == len(ROWS)
    pool.dispose()


def test_rows_that_are_left_unread_and_a_commit_that_fails_leave_nothing(pooled):
    with connect(pooled, write=True) as engine, engine.temporary("select 1 as a") as table:
        engine.execute("create table t (a int unique deferrable initially deferred)")
        with pytest.raises(nbsql.InputError, match="duplicate"), engine.transaction():
            engine.execute("insert into t values (1), (1)")
        unread = engine.batches(f"select * from {table}")
        assert next(unread) == [(1,)]


def test_a_change_is_committed_as_its_transaction_ends(postgresql_db):
    with pytest.raises(nbsql.InputError), connect(postgresql_db, write=True) as engine:
        engine.create_table("t", "select 1 as a")
        assert clients.run(postgresql_db, "select a from t").a.tolist() == [1]
        engine.rows("select nowhere")
    assert clients.run(postgresql_db, "select a from t").a.tolist() == [1]


def test_a_pause_holds_nothing_back_and_is_not_timed_out(postgresql_db):
    url = f"{postgresql_db}&options=-c%20idle_in_transaction_session_timeout%3D500"
    with connect(url, write=True) as engine:
        [(process,)] = engine.rows("select pg_backend_pid()")
        time.sleep(0.7)
        held = f"select backend_xid, backend_xmin from pg_stat_activity where pid = {process}"
        assert clients.run(postgresql_db, held).isna().to_numpy().tolist() == [[True, True]]
        assert engine.rows("select 1") == [(1,)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://{socket}/postgres?user=a@b",
        "postgres://a%40b:s3?cr#et@{socket}:5432/postgres",
        "postgresql://a%40b:s3cret@{nothing}:5432,{socket}:5432/postgres",
        "postgresql+psycopg:///postgres?host={nothing},{socket}&user=a%40b&password=s3@cret",
    ],
)
def test_urls_are_read_as_libpq_reads_them(url, postgresql_server, postgresql_db, tmp_path):
    clients.run(postgresql_db, 'drop role if exists "a@b"; create role "a@b" login')
    folders = {"socket": postgresql_server, "nothing": tmp_path}
    url = url.format(**{key: quote(str(each), safe="") for key, each in folders.items()})
    with connect(url, write=False) as engine:
        assert engine.rows("select current_user, current_database()") == [("a@b", "postgres")]
        assert "s3" not in engine.label.replace(quote(str(postgresql_server), safe=""), "")


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_server_that_stops_gets_one_line(mode):
    slow = "select 1 as x, pg_sleep(60)::text as label"
    waiting = "select 1 from pg_stat_activity where wait_event = 'PgSleep'"
    with servers.postgresql() as folder:
        url = f"postgresql://postgres@/postgres?host={folder}"
        command = ["train", "--query", slow, "--target", "label", "--db", url]
        with subprocess.Popen(
            [sys.executable, "-m", "nbsql", *command], stderr=subprocess.PIPE, text=True
        ) as job:
            while job.poll() is None and clients.run(url, waiting).empty:
                time.sleep(0.05)
            servers.stop_postgresql(folder, mode)
            [line] = job.stderr.read().splitlines()
    assert job.returncode == 5
    assert "postgresql://postgres@/postgres" in line


def test_a_callers_pool_logs_no_traceback_of_a_lost_connection(postgresql_db, caplog):
    pool = sqlalchemy.create_engine(postgresql_db.replace(":", "+psycopg:", 1))
    with pytest.raises(nbsql.StorageError), connect(pool, write=False) as engine:
        engine.rows("select pg_terminate_backend(pg_backend_pid())")
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert nbsql.list(pool) == []
    pool.dispose()
