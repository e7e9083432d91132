"""Running a job without the fast paths."""

from contextlib import contextmanager

import pytest


@contextmanager
def by_the_definition():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NBSQL_FAST_OFF", "all")
        yield
