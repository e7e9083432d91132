"""What cells mean, and the roles that columns get."""

import logging

import duckdb
import pandas as pd
import pytest

import nbsql
from tests.model.examples import plans, probabilities, table

ROWS = 60
#: More rows than roles are first chosen from.
MANY = 3_000


@pytest.fixture
def written(tmp_path):
    def write(values, name="x", file="rows.csv", **others):
        path = tmp_path / file
        labels = [("a", "b", "b")[i % 3] for i in range(len(values))]
        filler = [("u", "v")[i % 2] for i in range(len(values))]
        columns = {name: values, "filler": filler, "label": labels, **others}
        pd.DataFrame(columns).to_csv(path, index=False, sep=";")
        return path

    return write


def column(model, name="x"):
    return next(each for each in model.show().columns if each.name == name)


def cycle(*values, rows=ROWS):
    return [values[i % len(values)] for i in range(rows)]


@pytest.mark.parametrize(
    ("values", "role"),
    [
        (cycle("1.5", "2", "-3e2", "NA"), "number"),
        (cycle("1", "2", "3", "4"), "number"),
        (cycle("0", "1"), "category"),
        (cycle("0.0", "1.0"), "category"),
        (cycle("007", "12", "300", "4"), "category"),
        (cycle("2", "3", "4", "5more"), "category"),
        (cycle("Bank transfer (automatic)", "Mailed check"), "category"),
        ([f"the card number {i} was late" for i in range(ROWS)], "text"),
        ([f"我的信用卡{chr(0x4E00 + i)}丢了" for i in range(ROWS)], "text"),
        ([f"K-{i * 7}" for i in range(ROWS)], "ignored"),
        ([str(i + 1) for i in range(ROWS)], "ignored"),
        (cycle(""), "ignored"),
        (["1.5"] * MANY + ["007"], "category"),
        (["0", "1"] * MANY + ["7"], "number"),
        ([""] * MANY + ["2.5", "3"], "number"),
        ([f"K-{i}" for i in range(MANY)] * 2, "category"),
    ],
    ids=lambda value: value if isinstance(value, str) else f"{value[0]}..{value[-1]}",
)
@pytest.mark.filterwarnings("ignore:'x' gives the label away")
def test_default_roles(written, values, role):
    assert column(nbsql.train(written(values), "label")).role == role


@pytest.mark.parametrize(
    "date",
    [
        *("2024-03-05", "2024/3/5", "05/03/2024", "3/5/24", "05.03.2024", "20240305", "2024-03"),
        *("5 March 2024", "March 5, 2024", "05-Mar-24", "Tue, 5 Mar 2024", "5 de março de 2024"),
        *("2024-03-05T10:30:00Z", "2024-03-05 10:30:00.123+01:00", "3/5/2024 10:30 PM", "5MAR2024"),
    ],
)
def test_dates_are_left_out_however_they_are_spelt(written, date):
    assert column(nbsql.train(written(cycle(date)), "label")).reason == "dates"


@pytest.mark.parametrize(("name", "key"), [("id", 1), ("customerID", 1), ("paid", 0), ("grid", 0)])
def test_a_key_is_known_by_its_name(written, name, key):
    model = nbsql.train(written(["70", "31", "45", "12", "99"], name), "label")
    assert column(model, name).role == ("ignored" if key else "number")


ZIPS = cycle("10001", "94103", "10002", "60601", "94105", "30301", "73301", "60602")
DAYS = [str(45292 + 3 * i % 50) for i in range(ROWS)]


@pytest.mark.parametrize(
    ("names", "values", "role"),
    [
        ("zip postcode product_code ZipCode zip5 cod_loja store_no SKU", ZIPS, "category"),
        ("lines_of_code zip_income code_length salary", ZIPS, "number"),
        ("icd9_code", cycle("250.01", "401.9", "428", "38.9"), "category"),
        ("zip", [*ZIPS * 2, *(f"1000{i}" for i in range(9)), "10001-1234"], "category"),
        ("children_no education-num", cycle("1", "2", "13", "5"), "number"),
        ("serial_no x", [str(1001 + i * 7 % ROWS) for i in range(ROWS)], "ignored"),
        ("x", [str(50_000 + i) for i in range(200) if i % 3], "ignored"),
        ("invoice InvoiceNo", [str(900 + 170 * i) for i in range(ROWS)], "ignored"),
        ("income", [str(20_000 + 713 * i) for i in range(ROWS)], "number"),
        ("age", [str(18 + i) for i in range(ROWS)], "number"),
        ("year", [str(1950 + i) for i in range(ROWS)], "number"),
        ("date OrderDate shipdate DateOfBirth created_at start_dt date2", DAYS, "ignored"),
        ("joined hired signed_up Registered lastLogin member_since expiry", DAYS, "ignored"),
        ("signed_on", [f"{day}.25" for day in DAYS], "ignored"),
        ("paid_to_date candidate update steps_per_day miles_since amount_due", DAYS, "number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_codes_serials_and_days_are_told_from_measurements(written, names, values, role):
    columns = dict.fromkeys(names.split()[1:], values)
    model = nbsql.train(written(values, names.split()[0], **columns), "label")
    found = {name: column(model, name).role for name in names.split()}
    assert found == dict.fromkeys(found, role)


def test_codes_decide_a_class_and_a_serial_number_does_not():
    codes = pd.DataFrame({"zip": list(map(int, ZIPS)), "label": cycle("a", "a", "b", "b")})
    with pytest.warns(nbsql.DataWarning, match="gives the label away"):
        assert list(nbsql.train(codes, "label").predict(codes).prediction) == list(codes.label)
    labels = ["a"] * 50 + ["b"] * 50
    noise = pd.DataFrame({"n": range(1001, 1101), "x": cycle(3, 4, rows=100), "label": labels})
    assert nbsql.validate(noise, "label").accuracy < 0.6


CLEAN = ["1234.5", "2", "-0.25", "1000000", "17.125", "8"]


@pytest.mark.parametrize(
    "values",
    [
        ["1,234.5", "2", "-0.25", "1,000,000", "17.125", " 8 "],
        ["1234,5", "2", "-0,25", "1000000", "17,125", "8"],
        ["1.234,5", "2", "-,25", "1.000.000", "17,125", "8,0"],
        ["1\u202f234,5", "2", "−0,25", "1 000 000", "17,125", "8"],
        ["1'234.5", "+2", "-0.25", "10,00,000", "17.125", "8"],
    ],
    ids=lambda values: values[0],
)
def test_numbers_as_people_write_them(written, values):
    clean, dressed = written(CLEAN, file="clean.csv"), written(values)
    expected = probabilities(nbsql.train(clean, "label").predict(clean))
    for known, new in [(dressed, dressed), (clean, dressed), (dressed, clean)]:
        assert probabilities(nbsql.train(known, "label").predict(new)) == pytest.approx(expected)


@pytest.mark.parametrize("gap", [" ", "\u202f", "'"])
@pytest.mark.parametrize("mark", [",", "."])
def test_a_mark_after_another_separator_is_the_decimal_one(written, gap, mark):
    plain = written(["1250.125", "3500.25", "2000.75", "7125.5"], file="plain.csv")
    dressed = written(
        [
            f"{a}{gap}{b}{mark}{c}"
            for a, b, c in [(1, 250, 125), (3, 500, 250), (2, "000", 750), (7, 125, 500)]
        ]
    )
    expected = probabilities(nbsql.train(plain, "label").predict(plain))
    for known, new in [(dressed, plain), (plain, dressed)]:
        assert probabilities(nbsql.train(known, "label").predict(new)) == pytest.approx(expected)


def test_a_comma_that_could_be_either_is_refused_unless_something_settles_it(written):
    values = ["1,250", "3,500", "7", "2,125"]

    def total(path, **options):
        client = duckdb.connect()
        nbsql.train(path, "label", db=client, **options)
        select = "select sum(n * mean) from model_gaussians where feature = 'x'"
        return client.execute(select).fetchone()

    with pytest.raises(nbsql.InputError, match=r"1,250 may have a decimal comma.*--decimal"):
        total(written(values))
    assert total(written(values), decimal=".") == (6882,)
    assert total(written(values), decimal=",") == (13.875,)
    assert total(written(values, other=["1,5", "2", "3", "4"])) == (13.875,)


@pytest.mark.parametrize("before", [4, MANY])
def test_a_stray_word_among_measurements_is_an_error_with_its_line(written, before):
    path = written([f"{i}.5" for i in range(before)] + ["twelve", "3"])
    with pytest.raises(nbsql.InputError, match=rf"line {before + 2}: 'twelve' in 'x'.*--na"):
        nbsql.train(path, "label")
    assert column(nbsql.train(path, "label", na="Twelve")).missing == 1


def test_a_stray_word_is_an_error_in_scoring_too(written):
    model = nbsql.train(written(CLEAN), "label")
    with pytest.raises(nbsql.InputError, match="line 3: 'lots' in 'x' is not a number"):
        model.predict(written(["1", "lots"]))


def test_markers_are_missing_among_numbers_and_levels_among_categories(written):
    path = written(["10.5", " ", "NA", "#DIV/0!", "3"], region=["NA", "EU", "?", "NA", ""])
    model = nbsql.train(path, "label")
    assert (column(model).role, column(model).missing) == ("number", 3)
    assert (column(model, "region").levels, column(model, "region").missing) == (3, 1)


@pytest.mark.filterwarnings("ignore::nbsql.DataWarning")
def test_the_model_remembers_what_was_named_as_missing(written):
    path = written(["10.5", "-999", "3", "4", "7"], region=["NA", "EU", "?", "NA", "EU"])
    model = nbsql.train(path, "label", na=["?", "-999"], ignore="filler")
    assert (column(model).missing, column(model, "region").levels) == (1, 2)
    assert model.predict({"x": -999.0, "region": "?"}).p_a[0] == pytest.approx(2 / 5)


def test_values_that_look_alike_stay_apart_with_a_warning(database):
    rows = pd.DataFrame(
        {
            "x": cycle("Male", "female", "male.", "ｆｅｍａｌｅ", "St.", "..."),
            "other": cycle("St", "ＡＢ"),
            "label": cycle(">50K", ">50K", "low", "low", "low"),
        }
    )
    with pytest.warns(nbsql.DataWarning) as caught:
        model = nbsql.train(rows, "label", db=database)
    assert [str(each.message).partition("; if")[0] for each in caught] == [
        "'x' has values that look alike and are counted apart: "
        "'Male' and 'male.'; 'female' and 'ｆｅｍａｌｅ'",
    ]
    assert column(model).levels == 6
    assert column(nbsql.train(rows, "label", exact_values=True)).levels == 6


def test_a_no_break_space_inside_a_level_is_pointed_out(database):
    rows = pd.DataFrame({"x": cycle("São Paulo", "São\u00a0Paulo"), "label": cycle("a", "b", "b")})
    with pytest.warns(nbsql.DataWarning, match="'x' has values that look alike"):
        nbsql.train(rows, "label", db=database, category="x")


def test_labels_that_look_alike_are_refused():
    rows = pd.DataFrame({"x": cycle("u", "v"), "label": cycle(">50K", ">50K.", "low")})
    with pytest.raises(nbsql.InputError, match=r"'>50K', '>50K\.', which look .*--exact-values"):
        nbsql.train(rows, "label")
    assert len(nbsql.train(rows, "label", exact_values=True).show().classes) == 3


def test_features_with_parents_are_checked_for_lookalikes():
    rows = pd.DataFrame({"x": cycle("a", "a.", "b"), "z": cycle("u", "u.", "v", "v")})
    with pytest.warns(nbsql.DataWarning, match="look alike") as caught:
        nbsql.train(rows.assign(label=cycle("y", "y", "n", "n", "n")), "label", parents=1)
    assert [str(each.message).split()[0] for each in caught] == ["'x'", "'z'"]


def test_spellings_merge_and_the_commonest_is_shown(caplog):
    rows = pd.DataFrame(
        {"x": ["Café", "cafe\u0301 ", "CAFÉ", "tea"], "label": ["Y", "y", "y", "n"]}
    )
    with caplog.at_level(logging.INFO, "nbsql"):
        model = nbsql.train(rows, "label")
    assert "merged spellings in 'x'" in caplog.text
    assert column(model).levels == 2
    assert [each.label for each in model.show().classes] == ["n", "y"]

    exact = nbsql.train(rows, "label", exact_values=True)
    assert column(exact).levels == 4
    assert probabilities(exact.predict(rows)).shape == (4, 3)


@pytest.mark.parametrize("trained", [(1, 2), (1.0, 2.0), ("1", "2"), ("1.0", "2.00")])
@pytest.mark.parametrize("scored", [1, 1.0, "1", "1.0"])
def test_a_whole_number_is_one_level_in_any_type(trained, scored):
    rows = plans().assign(plan=lambda frame: frame.plan.map(dict(zip("my", trained, strict=True))))
    model = nbsql.train(rows, "label", category="plan")
    assert model.predict({"plan": scored, "channel": "web"}).p_yes[0] == pytest.approx(25 / 41)


@pytest.mark.parametrize(
    "words", [("Yes", "No"), ("y", "n"), ("t", "f"), (1, 0), ("TRUE", "false")]
)
def test_booleans_match_their_words_both_ways(words):
    def with_plans(m, y):
        return plans().assign(plan=lambda frame: frame.plan.map({"m": m, "y": y}))

    expected = nbsql.train(plans(), "label").predict(plans()).p_yes.tolist()
    for known, new in [(words, (True, False)), ((True, False), words)]:
        scores = nbsql.train(with_plans(*known), "label").predict(with_plans(*new))
        assert scores.p_yes.tolist() == pytest.approx(expected)


def test_f_for_female_is_not_false():
    model = nbsql.train(table("sex,label", "f,a f,a m,b m,a"), "label")
    with pytest.warns(nbsql.DataWarning) as caught:
        assert model.predict({"sex": False}).p_a[0] == pytest.approx(3 / 4)
    assert "unseen" in str(caught[0].message)


def test_keys_pass_through_as_they_were_written(written):
    keys = ["0042", "1.10", "1.1", "12E3"]
    path = written(keys, "key")
    assert nbsql.train(path, "label").predict(path).key.tolist() == keys


@pytest.mark.parametrize("leak", [cycle("p", "q", "q"), cycle("10.01", "20", "20.02")])
def test_a_column_that_gives_the_label_away_is_named(written, leak):
    with pytest.warns(nbsql.DataWarning, match="'x' gives the label away") as caught:
        nbsql.train(written(leak), "label")
    assert len(caught) == 1


def test_load_makes_numbers_only_of_columns_that_lose_nothing(written, duckdb_db):
    path = written(
        ["1,5", "NA", "3"],
        whole=["1", "", "3"],
        code=["007", "8", "9"],
        key=["1.10", "1.1", "2"],
        long=["9007199254740993", "1", "2"],
    )
    assert nbsql.load(path, "loaded", db=duckdb_db) == 3
    with duckdb.connect(duckdb_db) as client:
        rows = client.sql("select x, whole, code, key, long from loaded").fetchall()
    assert rows[:2] == [(1.5, 1, "007", "1.10", "9007199254740993"), (None, None, "8", "1.1", "1")]


def test_a_label_with_a_nul_has_its_own_column():
    rows = pd.DataFrame({"x": list("aaab"), "label": ["a\0b", "a\0b", "a", "a"]})
    scores = nbsql.train(rows, "label").predict(rows)
    # Equal priors, and x = a has likelihoods of 2/4 and 3/4.
    assert scores.loc[0, ["p_a", "p_a\ufffdb"]].tolist() == pytest.approx([2 / 5, 3 / 5])


def test_a_column_with_a_nul_in_its_name_is_refused():
    rows = pd.DataFrame({"x\0y": list("aabb"), "label": list("ppqq")})
    with pytest.raises(nbsql.InputError, match="holds a NUL character"):
        nbsql.train(rows, "label")
