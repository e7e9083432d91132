"""Files that could be read in two ways give the right scores, or a message."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def on(run):
    def on(command, lines, *options):
        Path("rows.csv").write_text(lines.replace("|", "\n") + "\n", encoding="utf-8")
        needed = ["--target", "y"] if command == "train" else []
        return run(command, "rows.csv", *needed, *options)

    return on


def predictions(result):
    assert result.status == 0, result.err
    return [line.split(",")[-4] for line in result.out.splitlines()[1:]]


POINTS = "x,y|1.5,small|3.5,small|1500.5,large|3500.5,large"
COMMAS = POINTS.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("trained_on", "rows", "with_comma"),
    [
        (POINTS, "id;x|1;2,500", "small"),
        (POINTS, "id;x|1;2.500", "large"),
        (COMMAS, "id,x|1,2.500", "large"),
        (COMMAS, 'id,x|1,"2,500"', "small"),
    ],
    ids=range(4),
)
def test_a_file_of_another_convention_must_settle_its_mark(on, trained_on, rows, with_comma):
    on("train", trained_on)
    refused = on("predict", rows)
    assert (refused.status, refused.out) == (3, "")
    assert "--decimal" in refused.err
    assert predictions(on("predict", rows, "--decimal", ",")) == [with_comma]


def test_the_convention_of_training_or_another_value_settles_the_mark(on):
    on("train", POINTS)
    assert predictions(on("predict", 'id,x|1,2.500|2,"2,500"')) == ["small", "large"]
    assert predictions(on("predict", "id;x|1;2.500|2;2,5")) == ["large", "small"]
    assert predictions(on("predict", "id;x|1;2.500|2;2.5")) == ["small", "small"]


def test_a_point_between_semicolons_may_separate_thousands(on):
    assert "1.234 may have a decimal point" in on("train", "x;y|1.234;a|250;b|999;a").err


@pytest.mark.parametrize("last", [",10,90,2", "All,10,90,2", "Total sales,10.0,,", ",,90,"])
def test_sums_are_found_whatever_their_row_is_called(on, last):
    result = on("train", "c,x,z,y|u,1.5,10,1|v,2.5,20,0|u,3,30,1|v,3,30,0|" + last)
    assert result.status == 3
    assert "line 6: this is a row of totals" in result.err


@pytest.mark.parametrize("rows", ["x,y|1,a|2,b|3,a|6,b", "x,y|1,a|2,b|3,a|6,c", "x,y|0,0|0,1|1,1"])
def test_a_sum_by_chance_is_data(on, rows):
    assert on("train", rows).status == 0


def test_a_row_of_separators_is_not_left_out_in_silence(on):
    assert "empty rows left out, from line 3" in on("train", "x,y|1,a|,|2,b").err


def test_a_missing_code_matches_however_the_number_is_spelled(on):
    on("train", POINTS + "|-999,large", "--na", "-999")
    result = on("predict", "id,x|1,-999.00", "--keep", "id")
    assert result.out.splitlines()[1].startswith("1,large,0.6")


def test_a_label_that_may_mean_missing_is_pointed_out(on):
    assert "--na 'NA'" in on("train", "x,y|1,0|2,1|5,NA").err


def test_measurements_with_units_are_numbers(on):
    on("train", "x,y|15 kg,a|25 kg,b|16.5 kg,a|27 kg,b")
    assert predictions(on("predict", "id,x|1,14kg|2,26 KG")) == ["a", "b"]


def test_a_short_continuous_target_is_refused(on):
    result = on("train", "x,y|" + "|".join(f"{n % 3},{n * 1.37:.2f}" for n in range(25)))
    assert result.status == 3
    assert "holds no classes" in result.err


@pytest.mark.parametrize("setting", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "ascii"}], ids=str)
def test_accents_survive_an_ascii_locale(run, setting):
    Path("ação.csv").write_text("x,ré\n1,sim\n2,não\n", encoding="utf-8")
    plain = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C.UTF-8"}
    command = [sys.executable, "-m", "nbsql", "train", "ação.csv", "--target", "ré"]
    done = subprocess.run(
        command, env=os.environ | plain | setting, capture_output=True, check=True
    )
    assert "não" in done.stdout.decode()


@pytest.mark.parametrize(("name", "role"), [("start_date", "ignored"), ("paid_to_date", "number")])
def test_a_date_that_lost_its_format_is_still_a_date(on, name, role):
    lines = on("train", f"{name},x,y|45123,1,a|45200,2,b").out.splitlines()
    assert [name, role] in [line.split()[:2] for line in lines]


@pytest.mark.parametrize("cell", ["$1.50", "2024-08-16"])
def test_a_value_with_digits_is_not_offered_as_a_missing_marker(on, cell):
    on("train", POINTS)
    assert "a plain number" in on("predict", f"id,x|1,{cell}").err
