"""A process that forks, as multiprocessing and web servers do, with models in memory."""

import os
import subprocess
import sys
import textwrap

import pytest

from tests.model.examples import plans

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="no process forks here")

FORKING = """
import gc, os, signal, sys, threading, nbsql
from nbsql.engines.forks import spill_folder

gc.disable()
nbsql.train("plans.parquet", "label")  # Garbage, that a fork is the first to collect.
model = nbsql.train("plans.parquet", "label", threads=4)
{parent}
if os.fork() == 0:
    signal.alarm(30)
{child}
    sys.exit()
assert not os.wait()[1]
assert os.path.isdir(spill_folder(""))
print(model.show().rows)
"""


@pytest.fixture
def forked(tmp_path):
    """What a child prints, and then the rows of its parent's model."""
    plans().to_parquet(tmp_path / "plans.parquet")

    def run(child, parent=""):
        script = FORKING.format(parent=parent, child=textwrap.indent(child, "    "))
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().split()

    return run


def test_a_fork_uses_its_own_copy_of_a_model_and_may_drop_it(forked):
    child = """
print(model.predict("plans.parquet").p_yes[0])
model.update("plans.parquet")
print(model.show().rows)
model = nbsql.train("plans.parquet", "label")
gc.collect()"""
    probability, childs_rows, parents_rows = forked(child)
    assert float(probability) == pytest.approx(25 / 41)
    assert (childs_rows, parents_rows) == ("10", "5")


def test_a_fork_exits_cleanly_while_threads_of_its_own_run(forked):
    # They take over the handles of the parent's threads, so joining one of those goes wrong.
    child = """
for _ in range(64):
    threading.Thread(target=threading.Event().wait, daemon=True).start()"""
    assert forked(child) == ["5"]


def test_a_fork_does_not_share_the_files_that_its_parent_spilled(forked):
    parent = """
with model._database.open() as engine:
    engine.execute("set threads = 1; set memory_limit = '20MB'")
    engine.execute("create table noise as select hash(range) from range(5_000_000)")"""
    child = """
try:
    model.show()
except nbsql.UsageError as error:
    print(error)"""
    assert "spilled" in forked(child, parent)
