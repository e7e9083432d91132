"""A reader sees one whole revision, on a database that changes or that allows no writing."""

import itertools
import logging
import time
from contextlib import contextmanager

import duckdb
import pytest

import nbsql
from nbsql.core.notices import STATEMENTS
from tests import servers
from tests.engines.jobs import READERS, visits
from tests.portability import clients

ROWS = visits()


@contextmanager
def before_statement(number, change):
    """Makes a change just before a statement, counted from the first that names the counts."""
    since, level = [], STATEMENTS.level

    def hear(record):
        if since or "model_counts_" in record.getMessage():
            since.append(record)
            if len(since) == number:
                change()

    STATEMENTS.setLevel(logging.DEBUG)
    STATEMENTS.addFilter(hear)
    try:
        yield
    finally:
        STATEMENTS.removeFilter(hear)
        STATEMENTS.setLevel(level)
    assert len(since) >= number


@pytest.fixture(params=["cursor", "sqlite", pytest.param("pg", marks=pytest.mark.all_engines)])
def two_clients(request, monkeypatch):
    monkeypatch.setenv("NBSQL_LOCK_TIMEOUT", "0.2")  # A writer that had to wait would fail.
    if request.param == "cursor":
        with duckdb.connect() as connection:
            yield connection, connection.cursor()
    else:
        yield [request.getfixturevalue(f"{request.param.replace('pg', 'postgresql')}_db")] * 2


@pytest.mark.parametrize("reader", READERS)
def test_beside_changes(two_clients, reader, tmp_path):
    ours, theirs = two_clients
    nbsql.load(ROWS, "visits", db=ours)
    model, writer = nbsql.train(ROWS, "label", db=ours), nbsql.load_model(db=theirs)
    seeds = itertools.count(1)

    def read():
        return READERS[reader](model, "visits", tmp_path)

    def change():
        writer.update(visits(next(seeds)))
        writer.purge()

    before = read()
    with before_statement(3, change):
        assert read() == before
    with before_statement(1, change):
        after = read()
    assert read() == after != before


def test_a_model_that_is_dropped_and_trained_again_has_the_same_names(two_clients):
    ours, theirs = two_clients
    model = nbsql.train(ROWS, "label", db=ours)

    def change():
        nbsql.load_model(db=theirs).drop()
        nbsql.train(visits(1, 40), "label", db=theirs)

    with before_statement(1, change):
        summary = model.show()
    assert summary.rows == sum(each.n for each in summary.classes) == 40


@pytest.fixture(params=["standby", "read-only session", "role without temporary tables"])
def read_only(request, postgresql_server, postgresql_db):
    """The URL of a database that has the table visits, and the models `model` and `live`."""
    nbsql.load(ROWS, "visits", db=postgresql_db)
    nbsql.train("visits", "label", db=postgresql_db)
    nbsql.train("visits", "label", db=postgresql_db, name="live", live=True)
    if request.param == "standby":
        with servers.postgresql(primary=postgresql_server) as standby:
            url = postgresql_db.replace(str(postgresql_server), str(standby))
            nbsql.load(ROWS, "streamed", db=postgresql_db)
            deadline = time.monotonic() + 30
            while (
                clients.run(url, "select 1 from pg_class where relname = 'streamed'").shape[0] < 1
            ):
                assert time.monotonic() < deadline
            yield url
    elif request.param == "read-only session":
        yield f"{postgresql_db}&options=-c%20default_transaction_read_only%3Don"
    else:
        [name] = clients.run(postgresql_db, "select current_database()").iloc[0]
        clients.run(
            postgresql_db,
            f"create role {name} login; revoke temporary on database {name} from public;"
            f"grant select on all tables in schema public to {name}",
        )
        yield postgresql_db.replace("postgres@", f"{name}@")


def test_without_the_right_to_write(read_only, postgresql_db, tmp_path):
    model, primary = nbsql.load_model(db=read_only), nbsql.load_model(db=postgresql_db)
    for name, read in READERS.items():
        assert read(model, "visits", tmp_path) == read(primary, "visits", tmp_path), name
    query = "select * from visits where spent > 10"
    expected = primary.predict(query=query)
    for each in (model, nbsql.load_model("live", read_only)):
        found = each.predict(query=query)
        assert found.drop(columns=["p_no", "p_yes", "probability"]).equals(
            expected.drop(columns=["p_no", "p_yes", "probability"])
        )
        assert found.p_yes.tolist() == pytest.approx(expected.p_yes.tolist())
    # An array is no feature, although it travels as text.
    query = "select *, array[label] as labels from visits"
    validated = nbsql.validate(target="label", query=query, db=read_only)
    assert validated.log_loss == pytest.approx(nbsql.validate(ROWS, "label").log_loss)
    with pytest.raises(nbsql.InputError, match=r"postgresql://.* did you mean 'visits'"):
        model.predict("visit")
    with pytest.raises(nbsql.StorageError, match=r"read-only|permission denied"):
        model.predict("visits", into="scores")
