"""Names that could stand for either of two things: a folder or a table, a column or its twin."""

from pathlib import Path

import duckdb
import pytest


@pytest.mark.parametrize(("ignored", "used"), [("B", "b"), ("b", "B~2"), ("B~2", "b")])
def test_either_of_two_names_that_differ_in_case_can_be_ignored(run, ignored, used):
    Path("rows.csv").write_text("b,B,y\nu,w,p\nu,x,p\nv,w,q\nv,x,q\n")
    lines = run("train", "rows.csv", "--target", "y", "--ignore", ignored).out.splitlines()
    assert [line.split()[0] for line in lines if "category" in line.split()] == [used]


def test_both_can_be_typed(run):
    Path("rows.csv").write_text("b,B,y\nu,u,p\nv,u,p\nu,v,q\nv,v,q\n")
    run("train", "rows.csv", "--target", "y")
    Path("new.csv").write_text("B,b\nv,u\n")
    assert run("predict", "new.csv").out.splitlines()[1].startswith("v,u,q,")
    assert run("predict", "--set", "B=v", "--set", "b=u").out == run("predict", "new.csv").out


def test_a_bare_name_is_a_folder_unless_it_is_a_table(run):
    for label in "pq":
        Path(f"rows/y={label}").mkdir(parents=True)
        Path(f"rows/y={label}/part-0.csv").write_text("x\n" + "u\nv\n" * 5)
    assert run("validate", "rows", "--target", "y").status == 0
    train = ("train", "rows", "--target", "y", "--db", "a.duckdb", "--replace")
    assert "from 20 rows" in run(*train).out
    with duckdb.connect("a.duckdb") as db:
        db.execute("create table rows as from (values ('u', 'p'), ('v', 'q'), ('u', 'q')) t(x, y)")
    assert "from 3 rows" in run(*train).out
