"""The population stability index: quiet on the same data, and loud on a real shift."""

import functools
import io
import json

import duckdb
import numpy as np
import pandas as pd
import pytest

import nbsql
from nbsql.cli import run
from tests.nightly.examples import OPTIONS, flights, quietly
from tests.scorecard.examples import messages

pytestmark = quietly

KINDS = {"default": {}, "textbook": {"bins": "none"}, "binned": {"bins": 40, "missing": "level"}}
FAULTS = {
    "units": (lambda rows: rows.assign(temp=(rows.temp - 32) / 1.8), "temp"),
    "stuck level": (lambda rows: rows.assign(carrier="EV"), "carrier"),
    "stuck rare level": (lambda rows: rows.assign(tail="N40"), "tail"),
    "stuck number": (lambda rows: rows.assign(temp=20.0), "temp"),
    "swap": (lambda rows: rows.assign(temp=rows.wind, wind=rows.temp), "temp"),
}


@functools.cache
def model(kind):
    return nbsql.train(flights(4000), "late", **OPTIONS, **KINDS[kind])


def scored(of, rows, **options):
    return of.predict(rows, out=io.BytesIO(), keep=[], **options)


def drifts(found):
    """Its warnings, but for those that only say that a value was never seen."""
    return [each for each in found.warnings if "give no evidence" not in each]


def psi(old, new):
    old, new = (np.asarray(each) / np.sum(each) for each in (old, new))
    return ((new - old) * np.log(new / old)).sum()


@pytest.mark.all_engines
def test_fresh_batches_of_the_same_data_are_quiet():
    sizes = np.geomspace(30, 5000, 200).astype(int)
    warned = [
        drifts(scored(model(list(KINDS)[seed % 3]), flights(size, seed), max_drift=0.1))
        for seed, size in enumerate(sizes, 1)
    ]
    assert sum(map(bool, warned)) <= 4


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [40, 2000])
def test_each_fault_is_caught_and_nothing_else(kind, size):
    rows = flights(size, seed=1)
    assert drifts(scored(model(kind), rows)) == []
    for fault, feature in FAULTS.values():
        found = scored(model(kind), fault(rows))
        assert {name for name, each in found.features.items() if each.shift} - {"wind"} == {feature}
        assert any(each.startswith(f"{feature!r} has drifted (PSI ") for each in found.warnings)


def test_the_figures_are_the_textbooks(database, tmp_path):
    random = np.random.default_rng(0)

    def rows(count, lean):
        kinds = random.choice(["Ab", "c", None], count, p=[0.5 - lean, 0.3 + lean, 0.2])
        steps = random.choice([-1.5, 0, 0.1, 7], count, p=[0.25 + lean, 0.25, 0.25, 0.25 - lean])
        return pd.DataFrame(
            {
                "kind": kinds,
                "step": steps,
                "y": np.where(random.random(count) < steps / 9 + 0.2, "p", "q"),
            }
        )

    known, new = rows(400, 0), rows(300, 0.22)
    nbsql.load(
        new.astype({"step": "float32"}).assign(kind=new.kind.str.upper()), "tonight", db=database
    )
    trained = nbsql.train(known, "y", number="step", db=database)
    trained.predict("tonight", out=io.BytesIO(), run_report=tmp_path / "run.json")
    report = json.loads((tmp_path / "run.json").read_text())
    for name in ("kind", "step"):
        old, now = (each[name].value_counts(dropna=False).sort_index() for each in (known, new))
        assert report["features"][name]["psi"] == pytest.approx(psi(old, now))
    before, after = ((each.kind == "c").mean() for each in (known, new))
    assert (
        report["features"]["kind"]["shift"]
        == f"is 'C' in {after:.1%} of rows, against {before:.1%} in training"
    )

    scores = nbsql.train(known, "y", number="step").predict(new)
    old, now = (each.value_counts().sort_index() for each in (known.y, scores.prediction))
    assert report["classes_psi"] == pytest.approx(psi(old, now))
    assert report["classes"]["p"] == pytest.approx(
        {
            "share_in_training": old["p"] / 400,
            "predicted_share": now["p"] / 300,
            "mean_probability": scores.p_p.mean(),
        }
    )


def test_a_number_is_compared_by_tenths():
    known, new = flights(4000), flights(3000, seed=1)
    new["wind"] *= 1.8
    edges = [0, *known.wind.quantile(np.arange(1, 10) / 10), np.inf]
    expected = psi(*(np.histogram(each.wind, edges)[0] for each in (known, new)))
    assert scored(model("default"), new).features["wind"].psi == pytest.approx(expected, rel=0.03)


def test_moments_alone_give_the_index_of_two_bell_curves():
    known, new = flights(4000), flights(3000, seed=1)
    new["temp"] = (new.temp - 55) * 0.5 + 65
    expected = (new.temp.mean() - known.temp.mean()) ** 2 / known.temp.var(ddof=0)
    assert scored(model("textbook"), new).features["temp"].psi == pytest.approx(expected)
    assert (
        "wider"
        in scored(model("textbook"), new.assign(temp=(new.temp - 65) * 50 + 55))
        .features["temp"]
        .shift
    )


def test_the_predictions_are_said_to_move_with_the_features():
    rows = flights(500, seed=1).assign(temp=lambda each: each.temp - 50)
    share = (model("default").predict(rows).prediction == "yes").mean()
    before = (flights(4000).late == "yes").mean()
    said = f"{share:.1%} are 'yes', against {before:.1%} of training's labels"
    assert scored(model("default"), rows).warnings[-1].endswith(said)


@pytest.mark.parametrize("form", ["frame", "parquet"])
def test_a_large_sorted_batch_is_sampled_evenly(form, tmp_path):
    rows = flights(45_000, seed=1).sort_values(["carrier", "temp"])
    if form == "parquet":
        rows.to_parquet(rows := tmp_path / "rows.parquet")
    found = scored(model("default"), rows)
    assert drifts(found) == [] and 0 < found.features["temp"].psi < 0.01


def test_weights_may_stand_for_rows_or_only_stress_some():
    known = flights(3000)[["carrier", "late"]]
    counted = known.value_counts().rename("w").reset_index()
    stressed = known.assign(w=np.where(known.carrier == "EV", 20, 1))
    for rows in (counted, stressed):
        found = scored(nbsql.train(rows, "late", weight="w"), flights(3000, seed=1))
        assert found.features["carrier"].psi < 0.01


def test_texts_are_compared_by_their_words():
    trained = nbsql.train(messages(600), "y", text="body")
    assert drifts(scored(trained, messages(300, seed=1))) == []
    found = scored(trained, messages(300).assign(body="free free prize"))
    assert found.features["body"].shift.startswith("is 'free' in 66.7% of words")


def test_one_nights_weekday_is_no_drift():
    days = pd.date_range("2025-01-01", periods=300)
    trained = nbsql.train(flights(300)[["temp", "late"]].assign(day=days), "late", date="day")
    found = scored(trained, flights(100, 1)[["temp"]].assign(day=days[0]), max_drift=0.1)
    assert drifts(found) == [] and found.features["weekday(day)"].psi > 1


def test_the_gate_writes_nothing_but_the_report(duckdb_db, tmp_path, capsys):
    model("default").copy(duckdb_db)
    flights(200, seed=1).assign(carrier="UA").to_csv(tmp_path / "new.csv", index=False)
    job = ["predict", str(tmp_path / "new.csv"), "--db", duckdb_db, "--into", "scores", "--append"]
    assert run([*job, "--max-drift", "0.25", "--run-report", str(tmp_path / "run.json")]) == 4
    assert "it is 'UA' in 100.0% of rows" in capsys.readouterr().err
    report = json.loads((tmp_path / "run.json").read_text())
    with duckdb.connect(duckdb_db) as client:
        assert ("scores",) not in client.sql("show tables").fetchall()
    assert run([*job, "--max-drift", str(report["features"]["carrier"]["psi"] * 1.01)]) == 0


@pytest.mark.parametrize("labels", ["given", "absent", "empty"])
def test_the_report_draws_what_moved(labels, tmp_path):
    rows = flights(400, seed=1).assign(carrier="UA")
    rows = {"given": rows, "absent": rows.drop(columns="late"), "empty": rows.assign(late=None)}
    model("default").report(rows[labels], out=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "1 of 6 features has drifted from training: carrier." in page
    assert ("<h2>Results on" in page) == (labels == "given")
    drawn = json.loads(
        page.split("<figcaption>carrier (PSI")[1].split('json">')[1].split("</script>")[0]
    )
    training, today = drawn[0]["data"]
    assert today["y"][today["customdata"].index("UA")] == 1
    assert training["y"][0] == pytest.approx((flights(4000).carrier == "UA").mean(), abs=1e-4)
