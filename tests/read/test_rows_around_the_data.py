"""Row names, further rows of the header, and totals."""

import random
import re
import shlex

import pytest

import nbsql

SCORED = [("1", "8", "80", None), ("2", "9", "75", None)]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('"u"\t"v"\t"y"\n"1"\t8\t80\t\n"2"\t9\t75\t\n', SCORED),
        ('"u","v","y"\n"17",8,80,\n', [("17", "8", "80", None)]),
        ('"u" "v" "y"\n"4" 8 80 "a"\n"2" 9 7 "b"\n', [("4", "8", "80", "a"), ("2", "9", "7", "b")]),
        ('"u" "v" "y"\n"Fiat 128" 8 80 NA\n', [("Fiat 128", "8", "80", "NA")]),
        ("u\tv\ty\ng1\t8\t80\ta\ng2\t9\t7\tb\n", [("g1", "8", "80", "a"), ("g2", "9", "7", "b")]),
        ("u;v;y\n1;8;80;a\n2;9;7;b\n", [("1", "8", "80", "a"), ("2", "9", "7", "b")]),
    ],
)
@pytest.mark.parametrize("expected", [(), ("u", "v")])
def test_row_names_shift_no_column(read, save, content, rows, expected):
    table = read(save(content), expected)
    assert (table.names, table.rows) == (["unnamed_1", "u", "v", "y"], rows)


def test_the_index_of_pandas_is_row_names(read, save):
    path = save("u,y\n0,5,a\n1,7,b\n2,5,b\n")
    assert read(path).rows == [("0", "5", "a"), ("1", "7", "b"), ("2", "5", "b")]
    model = nbsql.train(path, "y")
    queried = model.predict(query=f"select u from '{path}' as named (n, u, y)")
    assert list(queried.probability) == list(model.predict(path).probability)


@pytest.mark.parametrize("rows", ["ann,5,a\nbob,7,b\n", "3,5,a\n0,7,b\n", "0,5,\n1,7,\n"])
def test_doubtful_row_names_are_refused_with_a_remedy(read, refusal, save, rows):
    assert "start it with a delimiter" in refusal(save("u,y\n" + rows))
    assert [u for _, u, _ in read(save(",u,y\n" + rows)).rows] == ["5", "7"]


def test_row_names_in_a_large_file(read, save):
    path = save('"u" "y"\n' + "".join(f'"{n}" {n % 7} "c{n % 2}"\n' for n in range(1, 9001)))
    table = read(path, ["y"])
    assert table.rows == [(str(n), str(n % 7), f"c{n % 2}") for n in range(1, 9001)]
    assert str(path) in table.relation.sql


@pytest.mark.parametrize("content", ["id,y\n1,a,\n2,b,\n", '"age","y"\n"31","a",\n"45","b",\n'])
def test_a_trailing_separator_is_no_sign_of_row_names(read, save, content):
    assert [y for _, y in read(save(content)).rows] == ["a", "b"]


def test_a_comma_in_every_row_is_no_sign_of_row_names(refusal, save):
    assert "4 fields where the table has 3" in refusal(save("id,x,y\n1,2,5,a\n2,3,5,b\n"))


def test_row_names_or_a_trailing_separator(read, refusal, save):
    rows = "\n1,8,\n2,9,\n"
    assert "R's row names" in refusal(save("u,y" + rows))
    assert read(save(",u,y" + rows)).rows[0] == ("1", "8", None)
    assert read(save("u,y," + rows)).rows[0] == ("1", "8")


LEVELS = [("cd"[n % 2], "fm"[n // 2 % 2], "no" if n % 3 else "yes") for n in range(30)]
NUMBERS = [(str(n), f"{n}.5", "no" if n % 3 else "yes") for n in range(30)]
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3))


@pytest.mark.parametrize(
    ("headings", "rows"),
    [
        ("d,d,d\n,,class", LEVELS),
        ("discrete,discrete,discrete\n,,class", LEVELS[:2]),
        ("c,c,d\n,,class", NUMBERS),
        (f'Your plan?,"How\nfound?",Will you renew?\n{IMPORT_IDS}', LEVELS),
        (f"Your plan?,How found?,Will you renew?\n{IMPORT_IDS}", LEVELS[:1]),
        ("Response,Response,Response", LEVELS),
        ("kg,,outcome", NUMBERS),
        ("kg,cm,", NUMBERS[:1]),
        (",km/h,", NUMBERS[:1]),
        (",visits,", NUMBERS),
        ("Weight,Height,Outcome\n(kg),(cm),", NUMBERS),
    ],
)
def test_more_rows_of_header_are_refused_with_a_remedy(read, refusal, save, headings, rows):
    path = save("\n".join(["a,b c,y", headings, *map(",".join, rows)]))
    message = refusal(path, expected=["y"])
    assert "line 2: th" in message
    _, skip, _, _, names = shlex.split(re.search("--skip .*", message)[0])
    table = read(path, skip=int(skip), names=names)
    assert (table.names, table.rows) == (["a", "b c", "y"], rows)


@pytest.mark.parametrize("seed", range(40))
def test_rare_levels_in_the_first_row_are_data(read, save, seed):
    draw = random.Random(seed)
    levels, weights = "abcdefghij", [0.4**rank for rank in range(10)]
    width = draw.randint(2, 12)
    rows = [tuple(draw.choices(levels, weights, k=width)) for _ in range(draw.randint(3, 80))]
    rows[0] = ("rare", *rows[0][1:])
    header = [f"c{at}" for at in range(width)]
    assert read(save("\n".join(map(",".join, [header, *rows]))), header).rows == rows


def test_two_rare_levels_may_come_together(read, save):
    path = save("country,city\nAlbania,Tirana\n" + "Peru,Lima\nChile,Santiago\n" * 30)
    assert read(path, ["city"]).rows[0] == ("Albania", "Tirana")


SHOPS = [f"shop{n % 5},{n % 9}.25,{n % 2}\n" for n in range(20_000)]


@pytest.mark.parametrize("at", [10_000, 20_000])
@pytest.mark.parametrize(
    "row", ["Total,84993,4945\n", "SUBTOTAL:,,4945\n", ",Total,4945\n", "Total,all,4945\n"]
)
def test_a_total_anywhere_in_a_large_file(refusal, save, row, at):
    path = save("".join(["shop,x,y\n", *SHOPS[:at], row, *SHOPS[at:]]))
    assert f"line {at + 2}: this is a row of totals" in refusal(path)


@pytest.mark.parametrize("rows", [1500, 20_000])
@pytest.mark.parametrize("label", ["", "All shops"])
def test_sums_after_many_rows(read, refusal, save, rows, label):
    body, total = "shop,x,y\n" + "".join(SHOPS[:rows]), sum(n % 9 + 0.25 for n in range(rows))
    message = refusal(save(f"{body}{label},{total},{rows // 2}\n"))
    assert f"line {rows + 2}: this is a row of totals" in message
    assert len(read(save(f"{body}{label},{total + 9},\n")).rows) == rows + 1


def test_a_level_called_average_is_scanned_where_it_lies(read, save):
    table = read(save("shop,x,y\n" + "".join(SHOPS).replace("shop3", "Average")))
    assert (len(table.rows), table.attempts) == (20_000, 1)
