"""Updates that are killed, that fill the disk, and that run at once."""

import signal
import subprocess
import sys

import pytest

import nbsql
from tests.update.tools import PAUSED, PLANS, chance, objects

ENGINES = ["duckdb", pytest.param("postgresql", marks=pytest.mark.all_engines)]

#: Updates with one row. At the statement that starts with argv[3], it waits for a line of input.
UPDATE = """
import logging, sys
import nbsql

class Pause(logging.Handler):
    def emit(self, record):
        if record.getMessage().startswith(sys.argv[3]):
            log.removeHandler(self)
            print("paused", flush=True)
            input()

log = logging.getLogger("nbsql.sql")
log.setLevel(logging.DEBUG)
log.addHandler(Pause())
print("started", flush=True)
nbsql.load_model(db=sys.argv[1]).update(sys.argv[2], batch=sys.argv[4])
"""


@pytest.fixture
def start(database, tmp_path):
    PAUSED.to_csv(rows := tmp_path / "new.csv", index=False)
    children = []

    def start(pause_at, batch):
        command = [sys.executable, "-c", UPDATE, database, rows, pause_at, batch]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        children.append(child := subprocess.Popen(command, text=True, **pipes))
        assert child.stdout.readline() == "started\n"
        return child

    yield start
    for child in children:
        with child:
            child.kill()


@pytest.mark.parametrize("engine_name", [*ENGINES, "sqlite"])
def test_a_killed_update_leaves_the_old_revision(database, start):
    model = nbsql.train(PLANS, "label", db=database)
    for _ in range(2):
        nbsql.train(PLANS, "label", db=database, replace=True)
    before = objects(database)
    # By then the new counts, the registry's row and the views have all been written.
    child = start('drop table if exists "model_counts_2"', "monday")
    assert child.stdout.readline() == "paused\n"
    child.kill()
    assert child.wait() == -signal.SIGKILL

    assert chance(model) == pytest.approx(25 / 41)
    assert (len(model.history()), objects(database)) == (3, before)
    assert model.update(PAUSED, batch="monday").revision == 4
    assert chance(model, "paused", plan="family", channel="web") == pytest.approx(5 / 11)


def test_a_full_disk_leaves_the_old_revision(duckdb_db, tmp_path):
    model = nbsql.train(PLANS, "label", db=duckdb_db)
    before = objects(duckdb_db)
    PAUSED.to_csv(rows := tmp_path / "new.csv", index=False)
    # Past this limit the kernel refuses writes, as it does on a full disk.
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    # Without -B, Python would cache bytecode that the limit has cut short.
    command = [sys.executable, "-B", "-c", f"{limited}; from nbsql.__main__ import main; main()"]
    done = subprocess.run(
        [*command, "update", rows, "--db", duckdb_db], capture_output=True, text=True
    )
    assert (done.returncode, "Could not write" in done.stderr) == (5, True)

    assert chance(model) == pytest.approx(25 / 41)
    assert (len(model.history()), objects(duckdb_db)) == (1, before)
    assert model.update(PAUSED).revision == 2


@pytest.mark.parametrize("engine_name", ENGINES)
def test_two_at_once_lose_neither(database, start):
    model = nbsql.train(PLANS, "label", db=database)
    first = start('create table "model_counts_2"', "first")
    assert first.stdout.readline() == "paused\n"
    second = start("never", "second")
    with pytest.raises(subprocess.TimeoutExpired):
        second.wait(2)
    first.communicate("\n")
    assert (first.returncode, second.wait(60)) == (0, 0)
    assert [(each["batch"], each["rows"]) for each in model.history()[1:]] == [
        ("first", 6),
        ("second", 7),
    ]
