import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql.compiler.model import model_query
from nbsql.compiler.planner import scoring as planner
from nbsql.dialects.sqlite import DIALECT
from nbsql.model.search import parents as parent_search
from tests.search.reference import (
    as_levels,
    assert_every_plan_gives,
    chances,
    corrected_information,
    new_rows,
    posteriors,
    quietly,
    rows_of,
    tangled,
    trained,
)


def families(spec):
    return {term.columns[0]: term.parents for term in spec.features if term.weight}


@pytest.mark.parametrize(("parents", "missing"), [(1, "level"), (2, "skip")])
def test_the_k_dependence_classifier_is_numpys(database, engine_name, parents, missing):
    train, new = tangled(400, gaps=0.1), new_rows()
    model, spec = trained(train, database, parents=parents, bins=3, missing=missing)

    levels = as_levels(train, spec)
    ranked = sorted("abcx", key=lambda name: -corrected_information(levels, name, "y"))
    best = {
        child: sorted(ranked[:rank], key=lambda p: -corrected_information(levels, child, p, "y"))
        for rank, child in enumerate(ranked)
    }
    assert families(spec) == {child: tuple(pool[:parents]) for child, pool in best.items()}
    assert sorted(term.weight for term in spec.features if term.weight) == [1] * 4
    assert spec.smoothing.back_off == 3
    assert_every_plan_gives(posteriors(train, new, spec), model, database, engine_name, new)


def test_weighted_rows_and_tables_too_large_for_constants(database, engine_name, monkeypatch):
    monkeypatch.setattr(planner, "_MOST_WEIGHTS", 50)
    train, new = tangled(200, gaps=0.1).assign(w=np.linspace(0.1, 3, 200)), new_rows()
    model, spec = trained(train, database, parents=2, bins=3, weight="w", alpha=0.5)
    assert_every_plan_gives(posteriors(train, new, spec), model, database, engine_name, new)


def test_a_term_is_explained_by_its_parents_and_its_counts(sqlite_db):
    rows = [("u", "p", "yes")] * 3 + [("u", "q", "yes"), ("v", "q", "yes")] + [("v", "p", "no")] * 4
    frame = pd.DataFrame([*rows, ("v", "q", "no")], columns=["a", "b", "y"])
    model, _ = trained(frame, sqlite_db, parents=1)
    term = model.work_out({"a": "u", "b": "p"}).classes[1].terms[-1]
    assert (term.feature, term.value) == ("b | a", "p | u")
    assert term.described("yes") == "P(b = p | a = u; yes)"
    # P(p | yes) is (3 + 1) / (5 + 2), and 3 of the 4 rows with u and yes have p.
    assert (term.numerator, term.denominator) == pytest.approx((3 + 3 * 4 / 7, 4 + 3))
    view = "select probability from model_likelihoods where value = 'p | u' and class = 'yes'"
    assert rows_of(sqlite_db, view) == [(pytest.approx(33 / 49),)]


def test_spellings_and_booleans_match_in_a_parent_as_anywhere(duckdb_db, recwarn):
    train = tangled(200).assign(a=lambda rows: np.where(rows.a < "a1", "yes", "no"))
    messy = train.assign(b=train.b.where(train.index % 3 > 0, " " + train.b.str.upper()))
    model, spec = trained(messy, duckdb_db, parents=2, ignore="x")
    new = train.assign(id=train.index)
    typed = new.assign(a=new.a == "yes", c=new.c.str.upper())
    assert_every_plan_gives(posteriors(train, new, spec), model, duckdb_db, "duckdb", typed)
    # Columns whose own feature has no weight are still seen to be present.
    model.predict(typed)
    assert not [each for each in recwarn if each.category is nbsql.DataWarning]


def test_update_and_forget_are_exact(sqlite_db):
    first, more, new = tangled(200), tangled(80, seed=2, gaps=0.2), new_rows()
    more.loc[:5, "a"] = "a new one"
    model, spec = trained(first, sqlite_db, parents=2, bins=3)
    quietly(model.update, more)
    expected = posteriors(pd.concat([first, more], ignore_index=True), new, spec)
    np.testing.assert_allclose(chances(quietly(model.predict, new)), expected, atol=1e-12)
    quietly(model.forget, more)
    expected = posteriors(first, new, spec)
    np.testing.assert_allclose(chances(quietly(model.predict, new)), expected, atol=1e-12)


def test_unbinned_numbers_and_many_levels_take_no_part(sqlite_db):
    frame = tangled(400).assign(town=[f"t{row % 100}" for row in range(400)], same="s")
    _, spec = trained(frame, sqlite_db, parents=2)
    related = {
        name for term in spec.features if term.parents for name in term.columns + term.parents
    }
    assert related == {"a", "b", "c"}


def test_a_parent_is_left_out_if_the_table_would_be_too_large(sqlite_db, monkeypatch):
    monkeypatch.setattr(parent_search, "_MOST_WEIGHTS", 60)
    _, spec = trained(tangled(200), sqlite_db, parents=2, ignore="x")
    assert sorted(map(len, families(spec).values())) == [0, 1, 1]


def test_a_terms_name_never_takes_a_columns(sqlite_db):
    frame = tangled(200)[["a", "b", "y"]].assign(**{"a | b": "same", "b | a": "same"})
    _, spec = trained(frame, sqlite_db, parents=1)
    assert len({term.name for term in spec.features}) == 5


def test_the_likelihoods_under_any_parents_sum_to_one(sqlite_db):
    _, spec = trained(tangled(60, gaps=0.2), sqlite_db, parents=2, bins=3, alpha=0)
    table = model_query(DIALECT, spec, "model_counts").select("dependent/likelihoods")
    context = "feature, parent_1, parent_2, class_key"
    sums = rows_of(sqlite_db, f"select sum(probability) from ({table}) group by {context}")
    assert len(sums) > 100
    np.testing.assert_allclose(sums, 1)
