"""A URL's password appears nowhere, and a database that refuses gets one line."""

import pytest

import nbsql
from nbsql import cli
from tests.portability import clients
from tests.portability.test_views import PLANS

pytestmark = pytest.mark.all_engines

SECRET = "hunter2"


def test_no_message_report_or_model_holds_the_password(postgresql_db, tmp_path, capfd):
    url = postgresql_db.replace("postgres@", f"postgres:{SECRET}@")
    nbsql.load(PLANS, "plans", db=url)
    run, page = tmp_path / "run.json", tmp_path / "page.html"
    for status, *command in [
        (0, "train", "plans", "--target", "label", "--show-sql"),
        (3, "train", "plans", "--target", "label"),
        (0, "predict", "plans", "--view", "scores"),
        (3, "predict", "absent", "--run-report", str(run)),
        (0, "report", "plans", "--out", str(page)),
        (0, "export", "--dialect", "postgresql", "--table", "plans"),
        (3, "copy", "--to", url),
        (0, "show", "--json"),
    ]:
        assert cli.run([*command, "--db", url]) == status, command
    stored = clients.run(postgresql_db, "select * from nbsql_models").to_csv()
    for text in (*capfd.readouterr(), run.read_text(), page.read_text(), stored):
        assert text
        assert SECRET not in text


def test_a_server_that_is_not_there_or_refuses_gets_one_line(postgresql_db, tmp_path, capfd):
    home = str(tmp_path / "home.duckdb")
    nbsql.train(PLANS, "label", db=home)
    clients.run(postgresql_db, "create role copier login")
    for to, cause in {
        f"postgresql://copier:{SECRET}@/sales?host={tmp_path}": "connect",
        postgresql_db.replace("postgres@", f"copier:{SECRET}@"): "permission denied",
    }.items():
        assert cli.run(["copy", "--db", home, "--to", to]) == 5
        [line] = capfd.readouterr().err.splitlines()
        assert cause in line
        assert SECRET not in line
    clients.run(postgresql_db, "drop role copier")
