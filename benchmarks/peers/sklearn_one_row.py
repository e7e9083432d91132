"""Unpickles the tuned model and scores a row, with no data frame. Usage: MODEL ROW_AS_JSON"""

import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from mixed import named

Scorer = Callable[[dict[str, Any]], dict[str, float]]


def scorer(model: str) -> Scorer:
    classifier, levels = pickle.loads(Path(model).read_bytes())
    columns = [f"p_{label}" for label in levels.pop("y")]
    codes = {name: {level: code for code, level in enumerate(levels[name])} for name in levels}

    def score(row: dict[str, Any]) -> dict[str, float]:
        coded = {
            "codes": np.array([[codes[name][row[name]] for name in codes]]),
            "numbers": np.array([[row[name] for name in named(row, "x")]]),
        }
        return dict(zip(columns, classifier.predict_proba(coded)[0], strict=True))

    return score


if __name__ == "__main__":
    print(json.dumps(scorer(sys.argv[1])(json.loads(sys.argv[2]))))
