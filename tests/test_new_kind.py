"""A kind of feature is a folder of sql/, an entry and its option: add one to a copy."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import poisson

ROOT = Path(__file__).parents[1]

ENTRY = """
    Kind("poisson", (RoleOption("poisson", "number"),), ("mean",), None),"""
ROLES = "class RoleOptions(TypedDict, total=False):"
OPTION = """
    poisson: Annotated[Names | None, _role("Columns of events.")]"""
STEPS = {
    "counts": """
    with observations as ({{ unpivot(ref("read/rows"), groups, numbers(features.poisson)) }})
    select {{ groups }}, feature, count(value) as tally, count(value) as n, avg(value) as mean
    from observations group by {{ groups }}, feature""",
    "evidence": """
    with observations as ({{ unpivot(ref("read/rows"), groups, numbers(features.poisson)) }})
    select nbsql_row, class_key, feature, {{ cast("observations.value", "text") }} as value,
        observations.value * ln(mean) - mean as log_likelihood, null, null, 1 as times
    from observations join {{ ref("counts") }} as counts using (feature)
    where observations.value is not null""",
}
SESSION = """
from nbsql.cli import run
assert not any(run(command.split()) for command in [
    "train first.csv --target y --poisson visits",
    "update rest.csv",
    "validate all.csv --target y --poisson visits --folds 2",
    "explain all.csv --out terms.csv",
    "predict all.csv --out scores.csv",
])
"""


def test_a_poisson_kind_trains_updates_validates_and_scores(tmp_path):
    for folder in ("nbsql", "sql"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    registry = tmp_path / "nbsql" / "core" / "kinds.py"
    registry.write_text(registry.read_text().replace("KINDS = (", "KINDS = (" + ENTRY))
    options = registry.with_name("options.py")
    options.write_text(options.read_text().replace(ROLES, ROLES + OPTION))
    (tmp_path / "sql" / "poisson").mkdir()
    for step, text in STEPS.items():
        (tmp_path / "sql" / "poisson" / f"{step}.sql").write_text(text)

    random = np.random.default_rng(0)
    y = random.integers(2, size=60)
    rows = pd.DataFrame({"visits": random.poisson(2 + 3 * y), "y": y})
    for name, part in {"first": rows[:40], "rest": rows[40:], "all": rows}.items():
        part.to_csv(tmp_path / f"{name}.csv", index=False)
    subprocess.run([sys.executable, "-c", SESSION], cwd=tmp_path, check=True)

    by_class = rows.groupby("y").visits
    logs = poisson.logpmf(rows[["visits"]], by_class.mean()) + np.log(by_class.size().to_numpy())
    found = pd.read_csv(tmp_path / "scores.csv")[["p_0", "p_1"]]
    np.testing.assert_allclose(found, softmax(logs, axis=1), rtol=0, atol=1e-12)
    assert "visits" in set(pd.read_csv(tmp_path / "terms.csv").feature)
