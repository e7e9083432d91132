"""Spark beyond one process: two executors, and Spark Connect, with Spark's own planner settings."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import nbsql
from nbsql.core.errors import Error
from nbsql.engines import connect
from tests.portability import examples
from tests.portability.examples import agree, expected

pytestmark = [pytest.mark.all_engines, examples.quietly]

# A process can have only one Spark, so this one has its own. It lasts until its input is closed.
CLUSTER = """
import sys, time
from tests import servers

folder, port = sys.argv[1:]
settings = {
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": port,
    "spark.executor.extraJavaOptions": servers.SHORT_LIVED_JVM,
    "spark.driver.extraJavaOptions": servers.SHORT_LIVED_JVM,
    "spark.locality.wait": "0",
}
with servers.spark(folder, "local-cluster[2,1,1024]", **settings) as spark:
    status = spark._jsc.sc().statusStore()

    def tasks():
        found = status.executorList(True)
        found = [found.apply(at) for at in range(found.size())]
        return [each.completedTasks() for each in found if each.id() != "driver"]

    deadline = time.monotonic() + 180
    while len(tasks()) < 2 and time.monotonic() < deadline:
        time.sleep(0.5)
    print("ready", flush=True)
    for _ in sys.stdin:
        print(*tasks(), flush=True)
"""


@contextmanager
def cluster(folder):
    """Yields the cluster's URL, and a function that gives each executor's finished tasks."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [sys.executable, "-c", CLUSTER, str(folder), str(port)],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:

        def tasks():
            print(file=server.stdin, flush=True)
            return [int(number) for number in server.stdout.readline().split()]

        assert "ready\n" in server.stdout
        yield f"sc://127.0.0.1:{port}", tasks


def test_two_executors_train_and_score_through_spark_connect(tmp_path, monkeypatch):
    with cluster(tmp_path) as (url, tasks):
        # PySpark would set this for good, and later tests could start no classic session.
        monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
        examples.load(url)
        before = tasks()
        model = nbsql.train("labelled", examples.TARGET, db=url, **examples.MODELS["bernoulli"])
        agree(model.predict("fresh", keep="id"), expected("bernoulli"))
        assert [now > then for now, then in zip(tasks(), before, strict=True)] == [True, True]


def test_only_counts_reach_the_driver_and_no_python_runs(spark_db, monkeypatch):
    from nbsql.engines.spark.engine import SparkEngine

    spark_db.sql("""
        create table facts using parquet as
        select id, 'level ' || id % 3 as kind, id % 7 + 0.5d as size, 'now or ' || id % 5 as body,
            id % 2 = 0 as even
        from range(5000)""")
    fetched, run = [], SparkEngine._run

    def watched(engine, select):
        fetched.append(len(rows := run(engine, select)))
        return rows

    def streamed(engine, select):
        yield watched(engine, select)

    monkeypatch.setattr(SparkEngine, "_run", watched)
    monkeypatch.setattr(SparkEngine, "_stream", streamed)
    model = nbsql.train("facts", "even", db=spark_db, text="body", ignore="id")
    assert model.predict("facts", into="scores").rows == 5000
    model.predict("facts", view="followed")
    assert 0 < max(fetched) < 100

    spark_db.conf.set("spark.sql.maxPlanStringLength", 2**30)
    [(plan,)] = spark_db.sql("explain select * from followed").collect()
    assert "BroadcastHashJoin" in plan
    assert "Python" not in plan


def test_rows_reach_the_driver_a_partition_at_a_time(spark_db):
    last_fails = "select if(id < 299999, id, raise_error('late')) from range(0, 300000, 1, 3)"
    batches = connect(spark_db, write=False).batches(last_fails)
    assert next(batches)[:2] == [(0,), (1,)]
    with pytest.raises(Error, match="late"):
        list(batches)


def test_streamed_values_are_those_that_arrow_gives(spark_db):
    moment = "timestamp '2024-10-27 01:30:00Z'"
    select = f"""select {moment}, timestamp_ntz '2024-01-02 03:04:05.6', date '2024-01-02', 1.50,
        x'00ff', array({moment}, null), map('a', x'01'), named_struct('count', 1, 'at', {moment}),
        interval 2 days, null, 0.1f, true"""
    engine = connect(spark_db, write=False)
    assert list(engine.batches(select)) == [engine.rows(select)]
