"""On PostgreSQL, a model that nbsql trained scores any table's rows from SQL."""

import numpy as np
import pytest

import nbsql
from tests.derive.examples import ORDERS, shop
from tests.portability import clients, examples
from tests.portability.examples import agree, expected, reference
from tests.standalone.test_scripts import untidy

pytestmark = examples.quietly


@pytest.mark.parametrize("name", examples.MODELS)
def test_they_give_what_predict_and_explain_give(postgresql_db, name):
    examples.train(examples.load(postgresql_db), name)
    reader = "set default_transaction_read_only = on; commit; "
    select = f"select t.id, p.* from fresh t, {name}_predict(t) p"
    clients.run(postgresql_db, f"{reader}{select}")
    agree(clients.run(postgresql_db, select), expected(name))
    terms = clients.run(postgresql_db, f"select e.* from fresh t, {name}_explain(t) e where id = 0")
    wanted = reference(name).explain(query="select * from fresh where id = 0").drop(columns="row")
    agree(terms, wanted, ["class", "feature", "value"])


def test_they_follow_the_model_and_go_with_it(postgresql_db):
    def run(statement):
        return clients.run(postgresql_db, statement)

    rows = untidy()[["id", "plan", "bell", "y"]]
    nbsql.load(rows, "known", db=postgresql_db)
    run("create table model_predict (id int)")
    model = nbsql.train(rows[rows.y != "a b"], "y", db=postgresql_db)
    model.update(rows[rows.y == "a b"])
    run("create view risks as select t.id, p.* from known t, model_predict(t) p")
    model.tune(alpha=5, min_probability=0.6)
    agree(run("table risks"), model.predict("known", keep="id"))
    model.predict("known", into="model_predict", replace=True)

    with pytest.raises(nbsql.InputError, match=r"risks depends on function model_predict"):
        model.update(rows[:3].assign(y="new"))
    run("drop view risks")
    model.drop()
    assert run("select 1 from pg_proc where proname like 'model%'").empty


def test_they_hold_no_weights_and_give_none_away(postgresql_db):
    import psycopg

    nbsql.load(untidy(), "known", db=postgresql_db)
    nbsql.train("known", "y", db=postgresql_db)
    [body] = clients.run(
        postgresql_db, "select prosrc from pg_proc where proname = 'model_predict'"
    ).prosrc
    assert "cancel" not in body
    role = postgresql_db.partition("@/")[2].partition("?")[0]
    clients.run(postgresql_db, f"create role {role} login; grant select on known to {role}")
    theirs = postgresql_db.replace("postgres@", f"{role}@")
    select = "select p.* from known t, model_predict(t) p where id = 1"
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        clients.run(theirs, select)
    clients.run(postgresql_db, f"grant select on model_counts to {role}")
    assert len(clients.run(theirs, select)) == 1


def test_they_derive_dates_and_aggregates(postgresql_db):
    customers, orders, _ = shop(20)
    nbsql.load(customers, "customers", db=postgresql_db)
    nbsql.load(orders, "orders", db=postgresql_db)
    options = {"related": ORDERS, "time": "as_of", "date": "signed_up"}
    model = nbsql.train("customers", "churned", db=postgresql_db, **options)
    select = "select p_yes from customers t, model_predict(t) order by customer_id"
    scores = clients.run(postgresql_db, select)
    np.testing.assert_allclose(scores.p_yes, model.predict(customers).p_yes, atol=1e-9)
