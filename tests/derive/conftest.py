import pytest

from nbsql.model.derive import choosing
from tests.cli.conftest import run
from tests.portability.test_export import target

__all__ = ["run", "target"]


@pytest.fixture
def keep_all(monkeypatch):
    monkeypatch.setattr(choosing, "LEAST_KEPT", 1000)
    monkeypatch.setattr(choosing, "MOST_KEPT", 1000)
