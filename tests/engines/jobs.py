"""Rows, and each way to read a model, for tests of where and when that works."""

import re

import numpy as np
import pandas as pd


def visits(seed=0, size=60):
    random = np.random.default_rng(seed)
    kind = random.integers(2, size=size)
    return pd.DataFrame(
        {
            "plan": np.where(random.random(size) < 0.7, kind, 1 - kind).choose(["free", "paid"]),
            "spent": (random.normal(10, 2, size) + 2 * kind).round(2),
            "label": kind.choose(["no", "yes"]),
        }
    )


def _report(model, rows, folder):
    model.report(rows, out=folder / "report.html")
    return re.findall(r"<td[^>]*>([\d.,%]+)</td>", (folder / "report.html").read_text())


READERS = {
    "predict": lambda model, rows, _: model.predict(rows).p_yes.round(9).tolist(),
    "evaluate": lambda model, rows, _: round(model.evaluate(rows).log_loss, 9),
    "explain": lambda model, rows, _: model.explain(rows, row=1).round(9).to_csv(),
    "show": lambda model, *_: [(each.label, each.n) for each in model.show().classes],
    "export": lambda model, *_: re.sub(
        r"(\.\d{6})\d+", r"\1", model.export(dialect="postgresql", table="t")
    ),
    "copy": lambda model, *_: model.copy(":memory:").show().rows,
    "report": _report,
}
