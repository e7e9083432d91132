from dataclasses import dataclass

import pytest

from nbsql import cli
from tests.model.examples import plans


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """The command line, in this process and in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture
def trained(run):
    """plans.csv, and the default model trained on it."""
    plans().to_csv("plans.csv", index=False)
    assert run("train", "plans.csv", "--target", "label").status == 0
