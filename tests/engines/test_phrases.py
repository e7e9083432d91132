"""Each dialect's phrases give DuckDB's answers, on the real engine."""

import math
import re
import unicodedata
from collections import Counter

import duckdb
import pandas as pd
import pytest

from nbsql.dialects import DUCKDB, NAMES, named
from nbsql.dialects.duckdb import SPACES
from nbsql.dialects.letters import WORD_CHARACTERS
from nbsql.engines import connect
from nbsql.relations import Column

TEXTS = [
    *[None, "", " ", "a", "A", " a\t\r\n", "\u00a0a b\u3000", "a  b a b c", "junk", "junk\n"],
    *["Café", "Cafe\u0301", "e\u0323\u0302", "e\u0302\u0323", "\u1112\u1161\u11ab", "\u212b"],
    *["ΟΔΟΣ οδός", "İSTANBUL ılık", "Straße ẞ", "ПРИВЕТ мир", "ǅ Ⅷ ½ 𐐀"],
    *["नमस्ते दुनिया", "数据库，分类器", "ok😀👍🏽ok", "مرحبا ٣"],
    *['it\'s "so"', 'a","b', "a\\b\\", "100%_", ":x", "${x}", "{0} $1", "[1]", "null"],
    *["1", "1.0", "-12.00", "10.0", "0.0", "1.50", "1.05", "100", "1.", ".0", "-.0", "1.0.0"],
    *["+1", "+1.50", "-0.250", "+", "++1", "+a", "+1 2", "1.2.30", "-.50", "1.5e10", "1.50\n"],
    *["a1.0", "1-1.0", "--1.0", "1.0\n", "+1.0", "007", "9007199254740993", "0.1", " -1.5e3 "],
    *["1e7", "1E+07", "1e308", "1e-320", "1e400", "-1e400", "1e-400", "1e99999999", "9" * 400],
    *["NaN", "inf", "-Infinity", "1e", "e5", ".", "-", "1,5", "1 2", "1d", "2f", "0x10", "12abc"],
]
ROWS = list(enumerate(TEXTS))
OPTIONAL = {
    "variance",
    "constant",
    "split",
    "unpivot",
    "grouping_sets",
    "macro_table",
    "own_columns",
    "columns_unless",
    "fail",
    "position",
    "at",
    "listed",
    "hashed_position",
    "hashed_listed",
    "uncollated",
    "exact_position",
    "weight_at",
    "lateral",
    "each",
    "nth",
    "fraction",
    "is_decimal",
    "utc",
    "gathered",
    "finite",
    "macro",
    "pack",
    "unpack",
    "member",
    "mark",
    "digest",
    "typed_moment",
    "iso_text",
}
STAMPS = ["2024-02-29", "1969-12-31 23:59:59.999999", "1789-01-02T03:04:05.5"]


def by_value(expression):
    return lambda d, t: f"select nth, {expression(d)} from {t}"


def by_item(expression):
    def select(d, t):
        items = expression(d)
        return (
            f"select nth, {d.render('item', items)} as item"
            f" from (select nth, txt, {d.render('words', 'txt')} as list from {t}) as listed"
            f" {d.render('items', items)}"
        )

    return select


def matching(pattern):
    return by_value(lambda d: d.render("matches", "txt", d.literal(pattern)))


CASES = {
    **{
        phrase: by_value(lambda d, phrase=phrase: d.render(phrase, "txt"))
        for phrase in ("trim", "compose", "fold", "whole", "unpadded", "unsigned", "try_number")
    },
    "literal": lambda d, t: " union all ".join(f"select {n}, {d.literal(x)}" for n, x in ROWS),
    "double": lambda d, t: f"select {d.literal([0.1, -1e-300, 1 / 3])}, {d.literal(1.0)} / 3",
    "infinity": lambda d, t: f"select {d.literal(-math.inf)} < {d.literal(-1e299)}",
    "greatest": by_value(lambda d: d.render("greatest", ", ".join(["nth", *map(str, range(40))]))),
    "variance": lambda d, t: (
        f"select round({d.render('variance', d.cast('1700000000 + nth', 'float'))}) from {t}"
    ),
    "constant": lambda d, t: (
        f"select {d.render('constant', 'tenth')}, {d.render('constant', 'tenth * nth')}"
        f" from (select nth, {d.literal(0.1)} as tenth from {t}) as tenths"
    ),
    "concat": by_value(lambda d: d.render("concat", "txt", "'é'")),
    "offset": by_value(lambda d: d.render("offset", "txt", "'.'")),
    "start": by_value(lambda d: d.render("start", "txt", "3")),
    "remainder": by_value(lambda d: d.render("remainder", "(nth - 40)", "7")),
    "chain": by_value(
        lambda d: d.render("fold", d.render("whole", d.render("unsigned", d.render("trim", "txt"))))
    ),
    "matches": matching("^(-?[0-9]{1,3}([.][0-9]+)?|junk)$"),
    "unzeroed": lambda d, t: (
        f"select nth, {d.render('unzeroed', 'padded')} from"
        f" (select nth, {d.render('concat', d.literal('00'), 'txt')} as padded from {t}) as zeros"
    ),
    "substitute": by_value(
        lambda d: d.render(
            "substitute",
            "txt",
            d.literal("^([0-9]+)(?:[.]([0-9]))?"),
            d.literal(f"{d.backreference}2|"),
        )
    ),
    "piece": lambda d, t: f"select {d.render('piece', d.literal('a||b|'), '3')}",
    "moment": lambda d, t: f"select {', '.join(d.render('moment', d.literal(s)) for s in STAMPS)}",
    "month": by_value(lambda d: d.render("month", "(nth - 40) * 17")),
    "matches inside": matching("[A-Z]|[$]"),
    "binary": lambda d, t: (
        f"select nth, rank() over (order by {d.render('binary', 'txt')}) from {t}"
        # MariaDB pads the shorter text with spaces, which sort after a line break.
        f" where nth in {tuple(n for n, x in ROWS if x and x[0] != ' ' and x[-1] != chr(10))}"
    ),
    "words": by_item(lambda d: "list"),
    "without": by_item(lambda d: d.render("without", "list", d.literal(["a", "Café", "it's"]))),
    "runs": by_item(lambda d: d.render("runs", "list", "2")),
    "runs of three": by_item(lambda d: d.render("runs", "list", "3")),
    "unique": by_item(lambda d: d.render("unique", "list")),
    "nested": by_item(
        lambda d: d.render("unique", d.render("without", d.render("words", "txt"), "'b'"))
    ),
    "slices": by_item(lambda d: d.render("slices", "txt", "3")),
    "spaced": by_value(lambda d: f"coalesce({d.render('spaced', d.render('words', 'txt'))}, '')"),
    "split": lambda d, t: (
        f"select nth, {d.render('item', d.render('split', 'txt'))} from {t} where txt > ''"
    ),
    "unpivot": lambda d, t: (
        f"select nth, feature, value from (select nth,"
        f" {d.render('unpivot', d.literal(['a', 'b']), 'txt, upper(null)')} from {t}) as pairs"
    ),
    "row_id": lambda d, t: (
        f"select count(distinct n) from (select {d.render('row_id')} as n from {t}) as numbered"
    ),
    "row_number": by_value(lambda d: d.render("row_number")),
    "position": by_value(
        lambda d: d.render("at", d.literal([0.5, -2.0]), d.render("position", "'a', 'junk'", "txt"))
    ),
    "weight_at": by_value(
        lambda d: d.render("weight_at", "1e-320, -inf", d.render("position", "'a', 'junk'", "txt"))
    ),
    "lateral": lambda d, t: (
        f"select nth, twice from {t} {d.render('lateral', 'select 2 * nth as twice')} as doubled"
    ),
    "each": by_value(
        lambda d: d.render("nth", d.render("each", "'a', txt", "x", d.render("fold", "x")), "2")
    ),
    "listed": by_value(lambda d: d.render("listed", "'a', 'junk'", "txt") + " is null"),
    "advice": lambda d, t: (
        f"with a as {d.render('materialized')} (select nth from {t}"
        f" {d.render('optimization_fence')}),"
        f" b as {d.render('not_materialized')} (select nth from {t})"
        f" select {d.render('broadcast', 'b')} a.nth from a join b on a.nth = b.nth"
    ),
}


def answers(dialect, run, table):
    def plain(value):
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return {
        case: Counter(tuple(map(plain, row)) for row in run(select(dialect, table)))
        for case, select in CASES.items()
        if case not in OPTIONAL or dialect.supports(case)
    }


def engine_answers(engine):
    with engine.receive([Column("nth", "integer"), Column("txt", "text")], [ROWS]) as table:
        return answers(engine.dialect, engine.rows, table)


@pytest.fixture(scope="module")
def expected():
    with connect(None, write=True) as reference:
        return engine_answers(reference)


def differences(found, expected):
    return {
        case: (list(rows - expected[case]), list(expected[case] - rows))
        for case, rows in found.items()
        if rows != expected[case]
    }


def test_duckdb_means_what_its_phrases_say(expected):
    def answer(case, text):
        return [value for at, value in expected[case].elements() if TEXTS[at] == text]

    assert set(expected["trim"]) == {(n, x and x.strip(SPACES)) for n, x in ROWS}
    assert next(iter(expected["moment"]))[:2] == (1_709_164_800_000_000, -1)
    assert list(expected["constant"]) == [(0.1, None)]
    assert answer("fold", "İSTANBUL ılık") == ["istanbul ılık"]
    assert answer("fold", "ΟΔΟΣ οδός") == ["οδοσ οδόσ"]
    assert answer("words", "नमस्ते दुनिया") == ["नमस्ते", "दुनिया"]
    assert Counter(answer("runs", "a  b a b c")) == {"a b": 2, "b a": 1, "b c": 1}
    assert set(expected["compose"]) == {(n, x and unicodedata.normalize("NFC", x)) for n, x in ROWS}


@pytest.mark.parametrize(
    "engine_name",
    ["sqlite", *(pytest.param(n, marks=pytest.mark.all_engines) for n in ("postgresql", "spark"))],
)
def test_phrases_agree_with_duckdb(engine, expected):
    found = engine_answers(engine)
    if engine.dialect.name == "spark":
        # It only joins an accent to the letter before it.
        unlike = differences({"compose": found.pop("compose")}, expected)["compose"][0]
        assert {TEXTS[nth] for nth, _ in unlike} == {
            "e\u0302\u0323",
            "\u1112\u1161\u11ab",
            "\u212b",
        }
    assert differences(found, expected) == {}


def test_phrases_agree_with_duckdb_in_a_warehouse(warehouse, expected):
    def run(select):
        rows = warehouse.run(select).astype(object)
        return rows.where(rows.notna(), None).itertuples(index=False)

    warehouse.load(pd.DataFrame(ROWS, columns=["nth", "txt"]), "t")
    found = answers(named(warehouse.dialect), run, "t")
    if warehouse.dialect in ("mariadb", "mysql"):  # They have no way to compose accents.
        assert found.pop("compose") == Counter(ROWS)
    del found["row_number"]  # An export numbers no rows, since these engines keep them in no order.
    assert differences(found, expected) == {}


@pytest.mark.parametrize("name", NAMES)
def test_a_dialect_has_every_required_phrase_and_no_other(name):
    dialect = named(name)
    assert set(DUCKDB.phrases) - OPTIONAL <= set(dialect.phrases) <= set(DUCKDB.phrases)
    assert set(dialect.plain) <= dialect.registered <= set(dialect.phrases)


def test_the_listed_word_characters_are_those_of_duckdb():
    everything = "".join(chr(code) for code in range(1, 0x110000) if not 0xD800 <= code < 0xE000)
    words = DUCKDB.render("words", "?")
    [(expected,)] = duckdb.execute(f"select {words}", [everything]).fetchall()
    assert re.findall(f"[{WORD_CHARACTERS}]+", everything) == expected
