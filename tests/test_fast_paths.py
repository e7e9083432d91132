"""Every fast path gives what the definition gives, seen from outside.

Each case does its jobs twice, as usual and with NBSQL_FAST_OFF=all, and
checks that its model has what the case is there for.
"""

import json
import logging
import tempfile
from dataclasses import dataclass, field

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlalchemy

import nbsql
from nbsql.compiler.planner import scoring as planner
from tests.plans import by_the_definition
from tests.portability.clients import run

pytestmark = pytest.mark.filterwarnings("ignore::nbsql.DataWarning")

CATEGORIES = ("two", "five", "seven", "hundred", "thousands")
NUMBERS = ("normal", "skewed", "coded")
ROLES = {"category": CATEGORIES, "number": NUMBERS, "text": ("note",), "counts": ("k1", "k2")}
LEVELS = dict(zip(CATEGORIES, (2, 5, 7, 100, 1500), strict=True))
WORDS = np.array(["the", "and", "Café", "it's", *(f"w{n}" for n in range(60))])
LABELS = {
    "text": lambda codes: np.char.add("Class", codes.astype(str)),
    "integer": lambda codes: codes * 5 - 5,
    "boolean": lambda codes: codes == 1,
}
#: Whether each number has (Gaussians, bins) by default.
SHAPES = {"normal": (True, False), "skewed": (False, True), "coded": (True, True)}
GAUSSIAN, BINNED = (True, False), (False, True)
LARGE = 21_000
SPEC = "select spec from nbsql_models"


@dataclass(frozen=True)
class Case:
    columns: str
    #: Besides counts and predict: file, one_row, macro, view, export, reasons, evaluate, validate.
    jobs: str
    options: dict = field(default_factory=dict)
    rule: dict = field(default_factory=dict)
    classes: int = 3
    labels: str = "text"
    rows: int = 600
    untidy: bool = True
    form: str = "frame"
    #: None is a connection to DuckDB in memory, which is quicker to use than a file.
    engine: str | None = None


CASES = {
    "clean categories": Case(
        "two five hundred",
        "file macro evaluate reasons",
        classes=2,
        untidy=False,
        form="csv",
        engine="duckdb",
    ),
    "clean numbers, threshold": Case(
        "five normal skewed coded",
        "file one_row reasons",
        rule={"positive": True, "threshold": 0.2},
        classes=2,
        labels="boolean",
        untidy=False,
        form="parquet",
    ),
    "untidy, na, costs": Case(
        "hundred skewed coded",
        "macro view reasons",
        {"na": ["v0"], "priors": {-5: 0.5, 0: 0.3, 5: 0.2}},
        {"costs": {(-5, 0): 5, (5, -5): 3}},
        labels="integer",
        form="csv",
    ),
    "alpha 0, exact values": Case(
        "two hundred normal",
        "macro export",
        {"alpha": 0, "exact_values": True, "bins": "none", "ddof": 1},
        form="table",
    ),
    "40 classes, least probability": Case(
        "five hundred normal",
        "evaluate reasons",
        {"priors": "uniform", "missing": "level", "var_smoothing": 1e-3},
        {"min_probability": 0.06},
        classes=40,
        labels="integer",
    ),
    "fixed bins, missing as a level": Case(
        "two five seven normal skewed", "reasons", {"bins": 4, "missing": "level"}
    ),
    "one parent, fixed bins": Case(
        "two five skewed",
        "export reasons",
        {"parents": 1, "bins": 4, "missing": "level"},
        classes=2,
    ),
    "auto": Case(
        "five seven normal", "reasons", {"auto": True, "bins": "none", "parents": 1}, classes=2
    ),
    "bernoulli, characters": Case(
        "two note k1 k2", "macro", {"text_model": "bernoulli", "char_ngrams": 2}, rows=100
    ),
    "complement, word pairs": Case(
        "note k1 k2",
        "export",
        {"text_model": "complement", "ngrams": 2, "stop_words": ["the"], "min_count": 2},
        rows=100,
    ),
    "large, clean, row weights": Case(
        "two hundred normal",
        "validate",
        {"weight": "w", "bins": "none"},
        classes=2,
        rows=LARGE,
        untidy=False,
        form="parquet",
        engine="duckdb",
    ),
    "large, untidy, row weights": Case(
        "thousands coded note k1 k2",
        "validate",
        {"weight": "w"},
        classes=2,
        rows=LARGE,
        form="csv",
    ),
    "large, two parents": Case(
        "two five seven",
        "validate reasons",
        {"parents": 2, "weight": "w", "prior_alpha": 1},
        classes=2,
        rows=LARGE,
        form="table",
    ),
    "sqlite": Case(
        "hundred skewed coded",
        "export evaluate",
        {"weight": "w"},
        form="table",
        engine="sqlite",
    ),
    "sqlite, parents and text": Case(
        "two five seven note", "file", {"parents": 2}, classes=2, form="table", engine="sqlite"
    ),
    "postgresql": Case(
        "two hundred normal skewed coded note",
        "view export evaluate validate",
        {"weight": "w", "min_count": 2},
        form="table",
        engine="postgresql",
    ),
    "postgresql, reasons": Case(
        "two hundred normal skewed coded", "reasons", form="table", engine="postgresql"
    ),
    "postgresql, large and clean": Case(
        "two five thousands normal",
        "view evaluate",
        {"parents": 1, "bins": "none"},
        {"positive": True, "threshold": 0.7},
        classes=2,
        labels="boolean",
        rows=LARGE,
        untidy=False,
        form="table",
        engine="postgresql",
    ),
}


def make_rows(case, size, seed):
    """Rows in which every column tells something of the class, and `seven` follows `five`."""
    random = np.random.default_rng(seed)
    codes = random.permutation(size) % case.classes
    lean = codes / (case.classes - 1)
    levels = {
        name: (random.integers(count, size=size) + codes * (random.random(size) < 0.5)) % count
        for name, count in LEVELS.items()
    }
    levels["two"] = (random.random(size) < 0.3 + 0.4 * lean).astype(int)
    levels["five"] = random.binomial(4, 0.35 + 0.3 * lean)
    levels["seven"] = (levels["five"] + codes + (random.random(size) < 0.2)) % 7
    for name in ("hundred", "thousands"):
        levels[name][: LEVELS[name]] = np.arange(LEVELS[name])[:size]
    words = WORDS[random.geometric(0.1 + 0.1 * lean, size=(3, size)).T % len(WORDS) - 1]
    rows = pd.DataFrame(
        {
            **{name: [f"v{n}" for n in each] for name, each in levels.items()},
            "normal": random.normal(lean, 1 + lean / 2).round(4),
            "skewed": random.exponential(10 + 10 * lean).round() * 2,
            "coded": np.where(random.random(size) < 0.03, -999, random.normal(lean).round(4)),
            "note": [" ".join(each) for each in words],
            "k1": random.poisson(1 + lean) / 2,
            "k2": random.poisson(2 - lean),
        }
    )[case.columns.split()]
    if case.untidy:
        for name in rows:
            if name in CATEGORIES:
                rows[name] = rows[name].mask(
                    random.random(size) < 0.1, " " + rows[name].str.upper()
                )
            rows[name] = rows[name].mask(random.random(size) < 0.05)
    weights = random.choice([0.5, 1, 2] * 10 + [0] * case.untidy, size)
    return rows.assign(
        id=[f"r{n:05}" for n in range(size)], w=weights, label=LABELS[case.labels](codes)
    )


def make_new_rows(case):
    rows = make_rows(case, 120, seed=1)
    if "skewed" in rows:
        # Training had even numbers, so odd ones fall on the edges of bins.
        rows["skewed"] += rows.index % 2
    if case.untidy:
        for name in case.columns.split():
            rows.loc[0, name] = None
            if name in NUMBERS:
                rows.loc[1:5, name] = [np.inf, -np.inf, 1e6, -999, 0]
            elif name in (*CATEGORIES, "note"):
                rows.loc[[1, 6, 7], name] = ["unseen", "", "zzz"]
    return rows


def as_source(rows, name, form, db, folder):
    if form == "frame":
        return rows
    if form == "table":
        nbsql.load(rows, name, db=db)
        return name
    path = folder / f"{name}.{form}"
    getattr(rows, f"to_{form}")(path, index=False)
    return path


def do_jobs(case, known, new, db, folder):
    """Each job's result, by the job's name."""
    jobs, columns = case.jobs.split(), case.columns.split()
    options = {role: [c for c in names if c in columns] or None for role, names in ROLES.items()}
    options |= {"ignore": ["id"] if "weight" in case.options else ["id", "w"], **case.options}
    training = as_source(known, "known", case.form, db, folder)
    source = as_source(new, "fresh", case.form, db, folder)
    if case.form != "table" and {"macro", "view", "export"} & set(jobs):
        nbsql.load(new, "fresh", db=db)

    model = nbsql.train(training, "label", db=db, **options)
    if case.rule:
        model.tune(**case.rule)
    counts = run(db, "select * from model_counts")
    keys = ["kind", "feature", "parent_1", "parent_2", "value_key", "class_key"]
    results = {
        "counts": counts.sort_values(keys, ignore_index=True),
        "predict": model.predict(source, keep="id"),
    }
    extras = {"keep": "id", "top": 3, "log_odds": True}
    results["ranked"] = model.predict(source, **extras)
    if "reasons" in jobs:
        results["reasons"] = model.predict(source, reasons=4, **extras)
        last = results["predict"].prediction.dropna().max()
        results["reasons for"] = model.predict(source, keep="id", reasons=1, reasons_for=last)
    if "file" in jobs:
        model.predict(source, keep="id", out=folder / "scores.parquet")
        results["file"] = pd.read_parquet(folder / "scores.parquet")
    if "one_row" in jobs:
        rows = new[columns].head(4).to_dict("records")
        results["one_row"] = pd.concat([model.predict(row) for row in rows], ignore_index=True)
    if "macro" in jobs:
        results["macro"] = run(db, "from model_predict('fresh')")[list(results["predict"])]
    if "view" in jobs:
        model.predict("fresh", keep="id", view="scores")
        results["view"] = run(db, "select * from scores order by id")
    if "export" in jobs:
        select = model.export(dialect=case.engine or "duckdb", table="fresh", keep="id")
        results["export"] = run(db, select).sort_values("id", ignore_index=True)
    if "evaluate" in jobs:
        results["evaluate"] = model.evaluate(source).to_json()
    if "validate" in jobs:
        results["validate"] = nbsql.validate(training, "label", folds=2, db=db, **options).to_json()
    return results


def check_claims(case, db, results):
    """The model has what the case is there for."""
    options, columns, counts = case.options, case.columns.split(), results["counts"]
    spec = json.loads(run(db, SPEC).spec[0])
    features = spec["features"]
    assert spec["label_type"] == case.labels
    classes = counts[counts.kind == "class"]
    assert len(classes) == case.classes
    assert (classes.n != classes.tally).any() == ("weight" in options)

    gaussians = set(run(db, "select distinct feature from model_gaussians").feature)
    values = run(db, "select distinct feature, value from model_likelihoods").groupby("feature")
    values = {name: set(each) for name, each in values.value}
    for name in set(columns) & set(CATEGORIES):
        levels = LEVELS[name] + (spec["reading"]["missing"] == "level") - len(options.get("na", ()))
        if "exact_values" in options:
            assert len(values[name]) > levels
        else:
            assert len(values[name]) == levels
    for name in set(columns) & set(NUMBERS):
        shape = SHAPES[name]
        if options.get("bins") == "none" or "var_smoothing" in options:
            shape = GAUSSIAN
        elif "bins" in options:
            shape = BINNED
            assert len(values[name]) == options["bins"] + (options.get("missing") == "level")
        else:
            assert set(counts.kind[counts.feature == name]) == {"histogram"}
        assert (name in gaussians, name in values) == shape, name

    assert any(0 < each["weight"] != 1 for each in features) == ("auto" in options)
    assert max(len(each["parents"]) for each in features) == options.get("parents", 0)
    if "k1" in columns:
        assert values["(counts)"] == {"k1", "k2"}
    if "note" in columns:
        terms = values["note"]
        assert spec["reading"]["text_model"] == options.get("text_model", "multinomial")
        assert ("the" in terms) != ("stop_words" in options or "char_ngrams" in options)
        assert any(" " in term for term in terms) == (
            "ngrams" in options or "char_ngrams" in options
        )
        stored = set(counts.value[(counts.feature == "note") & (counts.value_key != "")])
        assert (terms < stored) == ("min_count" in options)

    scores = results["predict"]
    probabilities = scores.filter(regex="^p_")
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-12)
    if options.get("alpha") == 0:
        assert (run(db, "select probability from model_likelihoods").probability == 0).any()
    if priors := options.get("priors"):
        given = [1 / case.classes] * case.classes if priors == "uniform" else priors.values()
        stored = run(db, "select probability from model_priors").probability
        assert sorted(stored) == pytest.approx(sorted(given))
    overruled = scores.prediction.isna() | (scores.probability < probabilities.max(axis=1) - 1e-9)
    assert overruled.any() == bool(case.rule)
    assert scores.prediction.nunique() > 1


def flat(figures):
    """An evaluation as one row, with a column for each figure."""
    lists = {key: dict(enumerate(each)) for key, each in figures.items() if isinstance(each, list)}
    return pd.json_normalize(figures | lists)


def assert_same(actual, expected, job, *, types=True):
    if isinstance(expected, dict):
        actual, expected = flat(actual), flat(expected)
    pd.testing.assert_frame_equal(
        actual, expected, check_dtype=types, rtol=1e-9, atol=1e-9, obj=job
    )


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=name, marks=[pytest.mark.all_engines] * (case.engine == "postgresql"))
        for name, case in CASES.items()
    ],
)
def test_fast_paths_equal_the_definition(case, request, tmp_path, monkeypatch):
    known, new = make_rows(case, case.rows, seed=0), make_new_rows(case)
    db = request.getfixturevalue(f"{case.engine}_db") if case.engine else duckdb.connect()

    monkeypatch.setenv("NBSQL_FAST_OFF", "all")
    definition = do_jobs(case, known, new, db, tmp_path)
    check_claims(case, db, definition)

    nbsql.load_model(db=db).drop()
    for table in ("known", "fresh"):
        run(db, f"drop table if exists {table}")
    (tmp_path / "scores.parquet").unlink(missing_ok=True)
    monkeypatch.delenv("NBSQL_FAST_OFF")
    fast = do_jobs(case, known, new, db, tmp_path)

    for job, expected in definition.items():
        assert_same(fast[job], expected, job)
    for job in {"file", "macro", "view", "export"} & set(fast):
        assert_same(fast[job], definition["predict"], f"{job} against predict", types=False)
    if "one_row" in fast:
        expected = definition["predict"].drop(columns="id").head(len(fast["one_row"]))
        assert_same(fast["one_row"][list(expected)], expected, "one row against predict")


@pytest.mark.parametrize(
    "engine_name", ["duckdb", pytest.param("postgresql", marks=pytest.mark.all_engines)]
)
@pytest.mark.parametrize("options", [{"scorecard": True}, {"parents": 2}], ids=str)
def test_reasons_that_columns_share_equal_the_definitions(database, options, monkeypatch):
    case = Case("two five seven skewed", "", classes=3)
    known, new = make_rows(case, 3000, seed=0).drop(columns=["id", "w"]), make_new_rows(case)
    model = nbsql.train(known, "label", db=database, **options)
    assert any(each["parents"] for each in json.loads(run(database, SPEC).spec[0])["features"])
    nbsql.load(new, "fresh", db=database)
    found = {}
    for off in ("", "wide-extras"):
        monkeypatch.setenv("NBSQL_FAST_OFF", off)
        scores = model.predict("fresh", keep="id", reasons=3)
        found[off] = scores.sort_values("id", ignore_index=True)
    assert found[""].reason_3.notna().any()
    assert_same(found[""], found["wide-extras"], "reasons")


MATRIX_CASES = {
    "every kind": Case("two hundred normal skewed coded", "", {"missing": "level"}, classes=12),
    "alpha 0": Case("five hundred", "", {"alpha": 0}, {"min_probability": 0.3}, classes=30),
    "narrow": Case("normal coded", "", {"bins": "none"}, {"positive": "Class2"}, classes=4),
    "ties": Case("two five normal", ""),
    "numbers alone": Case("skewed coded", "", classes=3),
    "scorecard": Case("five skewed", "", {"scorecard": True, "pairs": 0}, classes=4),
}


@pytest.mark.parametrize("name", MATRIX_CASES)
def test_the_matrix_plan_equals_the_definition(name, monkeypatch):
    case, db = MATRIX_CASES[name], duckdb.connect()
    known, new = make_rows(case, 1500, seed=0).drop(columns=["id", "w"]), make_new_rows(case)
    if name == "narrow":
        known.loc[known.label == "Class0", "normal"] = 1e4
        new.loc[10:12, "normal"] = [1e4, 1e4 + 0.1, 1e4 + 0.7]
    if name == "ties":
        known = pd.concat([known, known[known.label == "Class1"].assign(label="Twin")])
    monkeypatch.setenv("NBSQL_FAST_OFF", "wide")
    model = nbsql.train(known, "label", db=db, **case.options)
    if case.rule:
        model.tune(**case.rule)
    nbsql.load(new, "fresh", db=db)
    macro = "select macro_definition from duckdb_functions() where function_name = 'model_predict'"
    assert "nbsql_matrix_scores" in db.execute(macro).fetchone()[0]

    ranked = {"top": 3, "log_odds": True, "reasons": 2}
    jobs = [{}, ranked, {"top": 40, "reasons": 1, "reasons_for": "Class1"}]
    found = {}
    for off in ("wide", "all"):
        monkeypatch.setenv("NBSQL_FAST_OFF", off)
        found[off] = [model.predict("fresh", keep="id", **job) for job in jobs]
        found[off].append(model.evaluate("fresh").to_json())
    for job, actual, expected in zip([*jobs, "evaluate"], *found.values(), strict=True):
        assert_same(actual, expected, str(job))
    plain = found["all"][0]
    assert_same(run(db, "from model_predict('fresh')")[list(plain)], plain, "macro", types=False)


def test_explaining_in_slices_gives_the_same_rows(tmp_path, monkeypatch, caplog):
    case = Case("five coded note", "", labels="integer")
    model = nbsql.train(make_rows(case, 600, seed=0), "label", db=duckdb.connect(), ignore="w")
    new, scratch = make_new_rows(case), tmp_path / "scratch[1]"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(planner, "_MOST_TERMS_SORTED", 600)
    with caplog.at_level(logging.DEBUG, "nbsql.sql"):
        model.explain(new, out=tmp_path / "sliced.parquet")
    assert sum("nbsql_score_evidence" in each for each in caplog.messages) == 3
    with by_the_definition():
        model.explain(new, out=tmp_path / "whole.parquet")
    sliced, whole = (pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("sliced", "whole"))
    assert_same(sliced, whole, "explain")


@pytest.mark.all_engines
def test_one_key_of_a_view_on_postgresql_is_found_by_its_index(postgresql_db):
    case, db = Case("two five seven skewed", ""), postgresql_db
    nbsql.load(make_rows(case, 3000, seed=0), "known", db=db)
    run(db, "alter table known add primary key (id)")
    model = nbsql.train("known", "label", db=db, parents=1, ignore=["id", "w"])
    model.predict("known", keep="id", reasons=3, view="scores")
    one = "select * from scores where id = 'r00077'"
    assert "known_pkey" in run(db, f"explain {one}").to_string()
    with by_the_definition():
        expected = model.predict("known", keep="id", reasons=3).query("id == 'r00077'")
    assert_same(run(db, one), expected.reset_index(drop=True), "view", types=False)
    # The view holds on to no column that it does not read.
    run(db, "alter table known drop column w")


@pytest.mark.all_engines
def test_postgresql_joins_parents_in_bulk_and_leaves_a_connection_as_it_was(postgresql_db, caplog):
    case, loops = Case("two five seven", ""), []
    nbsql.load(make_rows(case, 600, seed=0), "known", db=postgresql_db)
    nbsql.train("known", "label", db=postgresql_db, parents=1, ignore=["id", "w"])

    def setting():
        return connection.exec_driver_sql("show enable_nestloop").scalar()

    def hear(record):
        if "nbsql_dependent_evidence" in record.getMessage():
            loops.append(setting())

    caplog.handler.addFilter(hear)
    engine = sqlalchemy.create_engine(postgresql_db.replace(":", "+psycopg:", 1))
    with engine.connect() as connection, caplog.at_level(logging.DEBUG, "nbsql.sql"):
        assert setting() == "on"
        try:
            nbsql.load_model(db=connection).explain("known")
        finally:
            caplog.handler.removeFilter(hear)
        assert (set(loops), setting()) == ({"off"}, "on")
    engine.dispose()


@pytest.mark.parametrize("off", ["", "wide", "all"])
def test_classes_that_tie_are_ranked_by_their_labels(off, monkeypatch):
    """The classes have the same likelihoods in another order, so their sums round apart."""
    monkeypatch.setenv("NBSQL_FAST_OFF", off)
    shares, labels = [1, 2, 3, 5, 7, 11, 12], "abcdefg"
    known = pd.DataFrame(
        {f"c{at}": "x" if row < shares[(at + turn) % 7] else "y" for at in range(7)} | {"k": label}
        for turn, label in enumerate(labels)
        for row in range(13)
    )
    model = nbsql.train(known, "k")
    new = pd.DataFrame({f"c{at}": ["x", "y"] for at in range(7)})
    scores = model.predict(new, top=7, reasons=7)
    assert scores.filter(regex=r"^top_\d$").sum(axis=1).tolist() == [labels, labels]
    # Against b, whose share is the next in every column, a leads only where 12 meets 1.
    assert scores.loc[0, "reason_1"] == "c6 = x"
    assert scores.loc[0, "reason_1_strength"] == pytest.approx(np.log(13 / 2))
