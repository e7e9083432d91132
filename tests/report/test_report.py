"""The report, read as the data that it embeds and as a browser draws it."""

import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree
from sklearn import metrics
from sklearn.calibration import calibration_curve

import nbsql
from nbsql.cli import run

PENGUINS = Path(__file__).parents[2] / "data" / "penguins.csv"
MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;%{x}"


def charts(path):
    """Each chart's figures, by its title."""
    pattern = r'<figcaption>(.*?)</figcaption>.*?<script type="application/json">(.*?)</script>'
    found = re.findall(pattern, path.read_text(encoding="utf-8"), re.DOTALL)
    return {html.unescape(title): json.loads(figures) for title, figures in found}


def points(figure, trace=0):
    return np.column_stack([figure["data"][trace]["x"], figure["data"][trace]["y"]])


@pytest.fixture
def marked_up():
    """Rows with markup wherever a user can put it."""
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 60)
    noisy = np.where(random.random(60) < 0.3, 1 - label, label)
    return pd.DataFrame(
        {
            f"{MARKUP} level": np.array([MARKUP, "<i>a</i>"])[noisy],
            f"{MARKUP} number": random.normal(label),
            "text": np.array([f"{MARKUP} one", "two"])[noisy],
            MARKUP: np.array([MARKUP, "<u>b</u>"])[label],
        }
    )


def test_the_charts_hold_scikit_learns_figures(database, tmp_path):
    random = np.random.default_rng(0)
    truth = random.random(2_000) < 0.3
    rows = pd.DataFrame({"x": random.normal(truth).round(3), "y": np.where(truth, "yes", "no")})
    rows["z"] = np.where(random.random(2_000) < 0.3 + 0.3 * truth, "a", "b")
    table = "labelled"
    nbsql.load(rows, table, db=database)
    model = nbsql.train(table, "y", db=database)
    model.report(table, out=tmp_path / "report.html", row=7, show_rows=True)
    drawn, scores = charts(tmp_path / "report.html"), model.predict(rows)

    [matrix] = drawn["Confusion matrix"]
    expected = metrics.confusion_matrix(rows.y, scores.prediction)
    assert matrix["data"][0]["text"] == expected.tolist()

    # Each point drawn is on the whole curve, and each point of that is near one drawn.
    roc = np.column_stack(metrics.roc_curve(truth, scores.p_yes, drop_intermediate=False)[:2])
    assert len(points(drawn["ROC"][0])) <= 302 < len(roc)
    assert KDTree(roc).query(points(drawn["ROC"][0]))[0].max() < 1e-4
    assert KDTree(points(drawn["ROC"][0])).query(roc, p=np.inf)[0].max() < 0.011
    precision, recall, thresholds = metrics.precision_recall_curve(truth, scores.p_yes)
    shown = points(drawn["Precision and recall"][0])[1:]
    assert KDTree(np.column_stack([recall, precision])).query(shown)[0].max() < 1e-4
    f1 = (2 * precision * recall / (precision + recall))[:-1]
    shown = points(drawn["By threshold"][0], trace=2)
    assert KDTree(np.column_stack([thresholds, f1])).query(shown)[0].max() < 1e-4
    observed, given = calibration_curve(truth, scores.p_yes, n_bins=10, strategy="uniform")
    assert_allclose(points(drawn["Calibration"][0]), np.column_stack([given, observed]), atol=1e-4)

    assert drawn["z"][0]["data"][1]["y"] == pytest.approx(
        [((rows.z[truth] == level).sum() + 1) / (truth.sum() + 2) for level in "ba"], abs=1e-4
    )
    [waterfall] = next(figures for title, figures in drawn.items() if title.startswith("Row 7:"))
    *steps, total = waterfall["data"][0]["x"]
    assert sum(steps) == pytest.approx(total)
    assert total == pytest.approx(abs(np.log(scores.p_yes[6] / scores.p_no[6])))

    mistakes = (tmp_path / "report.html").read_text("utf-8").split("The worst mistakes")[1]
    listed = [int(row) for row in re.findall(r'<tr><td class="number">(\d+)<', mistakes)]
    wrong = scores.probability[scores.prediction != rows.y]
    assert listed == list(wrong.sort_values(ascending=False, kind="stable").index[:20] + 1)


def test_many_classes_with_one_absent_and_one_unseen(tmp_path):
    random = np.random.default_rng(0)
    label = np.arange(400) % 20
    rows = pd.DataFrame({"x": random.normal(label), "z": (label // 5).astype(str), "y": label})
    model = nbsql.train(rows[rows.y > 0], "y", category="z")
    with pytest.warns(nbsql.DataWarning, match="never saw"):
        model.report(rows[rows.y < 19], out=tmp_path / "report.html")
    drawn = charts(tmp_path / "report.html")
    assert len(drawn["ROC"]) == 18
    assert np.sum(drawn["Confusion matrix"][0]["data"][0]["text"]) == 380
    assert np.shape(drawn["z"][0]["data"][0]["z"]) == (19, 4)
    assert_allclose(drawn["x"][0]["data"][0]["x"], sorted(rows.groupby("y").x.mean()[1:]))


def test_a_model_alone_with_its_bins_in_order(tmp_path):
    model = nbsql.train(PENGUINS, "species", bins=4)
    model.report(out=tmp_path / "report.html")
    drawn = charts(tmp_path / "report.html")
    assert "ROC" not in drawn
    ticks = drawn["body_mass_g"][0]["layout"]["xaxis"]["ticktext"]
    ranges = re.fullmatch(r"<= (.+) \(\1, (.+)] \(\2, (.+)] > \3", html.unescape(" ".join(ticks)))
    mass = pd.read_csv(PENGUINS).body_mass_g
    below = [(mass <= float(cut)).sum() for cut in ranges.groups()]
    assert below == [(mass <= cut).sum() for cut in mass.quantile([0.25, 0.5, 0.75])]


def test_what_cannot_be_reported_is_refused_and_nothing_is_lost(tmp_path, capsys, monkeypatch):
    db, source, out = tmp_path / "db.html", tmp_path / "rows.csv", tmp_path / "report.html"
    shutil.copy(PENGUINS, source)
    (tmp_path / "link.html").symlink_to(source)
    (tmp_path / "index.html").write_text("<!doctype html><p>My own page")
    nbsql.train(source, "species", db=db).report(out=out)
    old = out.read_bytes()

    def refusal(*arguments):
        status = run(["report", *map(str, arguments), "--db", str(db)])
        return status, capsys.readouterr().err

    for arguments, status, message in [
        (["--out", db], 3, "it is the input or the database"),
        (["--out", tmp_path / "index.html"], 3, "--replace"),
        ([source, "--out", tmp_path / "link.html"], 3, "it is the input or the database"),
        (
            [source, "--out", tmp_path / "link.html", "--replace"],
            3,
            "it is the input or the database",
        ),
        ([source, "--out", source], 2, "ends with .html"),
        (["--out", out, "--row", 2], 2, "--row is for rows"),
        ([source, "--out", out, "--row", 345], 3, "has 344 rows, so no row 345"),
    ]:
        found, said = refusal(*arguments)
        assert (found, message in said) == (status, True), said
    monkeypatch.setitem(sys.modules, "plotly.offline", None)
    assert 'pip install ".[report]"' in refusal("--out", out)[1]
    assert out.read_bytes() == old
    assert source.read_bytes() == PENGUINS.read_bytes()


def test_users_text_stays_text(marked_up, tmp_path):
    model = nbsql.train(marked_up, MARKUP, text="text")
    model.report(marked_up, out=tmp_path / "report.html", show_rows=True)
    page = (tmp_path / "report.html").read_text("utf-8").split("<script>")[0]
    assert "&lt;img src=x" in page
    assert not re.search("<img|<u>|<i>", page)
    assert "<img" not in json.dumps(list(charts(tmp_path / "report.html").values()))

    evaluation, worked = model.evaluate(marked_up), model.work_out(marked_up)
    for shown, fact in [
        (model, "from 60 rows"),
        (evaluation, f"<b>{evaluation.accuracy:.1%}</b>"),
        (worked, f"<b>{worked.classes[0].probability:.7f}</b>"),
    ]:
        cell = shown._repr_html_()
        assert fact in cell
        assert "&lt;img src=x" in cell
        assert not re.search("<img|<u>|<i>|<script", cell)
    model.drop()
    assert model._repr_html_() is None


@pytest.mark.all_engines
def test_a_browser_draws_every_chart_with_no_error(marked_up, tmp_path):
    browser = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    assert browser, "this test needs Chromium on the PATH"
    report = tmp_path / "report.html"
    nbsql.train(marked_up, MARKUP, text="text").report(marked_up, out=report)
    with report.open("a", encoding="utf-8") as page:
        page.write(
            '<script>const menu = document.querySelector("select"); menu.selectedIndex = 1;'
            'menu.dispatchEvent(new Event("change"));'
            'console.log("ROC", JSON.stringify(document.querySelectorAll(".chart")[1].data[0].x));'
            "</script>"
        )
    flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom"
    logging = ["--enable-logging=stderr", f"--user-data-dir={tmp_path / 'profile'}"]
    opened = subprocess.run(
        [browser, *flags.split(), *logging, report.as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        check=True,
    )
    # Errors and refused requests reach the console, which must hold only the line logged above.
    [logged] = [line for line in opened.stderr.splitlines() if "CONSOLE" in line]
    second_class = charts(report)["ROC"][1]["data"][0]["x"]
    assert json.loads(re.search(r"ROC (\[.*?\])", logged)[1]) == second_class

    body = re.sub(r"<script.*?</script>", "", opened.stdout, flags=re.DOTALL)
    figures = re.findall(r"<figure.*?</figure>", body, re.DOTALL)
    assert len(figures) == len(charts(report)) == 12
    assert all(re.search(r'<g class="(trace|hm)\b', figure) for figure in figures)
    labels = [html.unescape(label) for label in re.findall(r">([^<>]+)</text>", body)]
    assert "<u>b</u>" in labels
    assert "<i>a</i>" in labels
    assert "<img" not in re.sub(r'"[^"]*"', "", body)
