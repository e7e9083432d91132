"""LightGBM with an L2 penalty, for as many rounds as five folds say. Usage: TRAIN TEST OUT"""

import sys

import lightgbm
import pandas as pd

training_file, test_file, out = sys.argv[1:]
training, test = (pd.read_csv(file, dtype={"y": str}) for file in (training_file, test_file))
y = training.pop("y").astype("category")
rows = pd.concat([training, test[training.columns]], ignore_index=True)
rows = rows.astype(dict.fromkeys(rows.select_dtypes(exclude="number"), "category"))
rows.columns = range(rows.shape[1])  # LightGBM refuses some characters in names.

classes = len(y.cat.categories)
settings = {"lambda_l2": 1, "seed": 0, "verbose": -1}
settings |= (
    {"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}
)
known = lightgbm.Dataset(rows[: len(y)], y.cat.codes, free_raw_data=False)
losses = lightgbm.cv(settings, known, 2000, callbacks=[lightgbm.early_stopping(30, verbose=False)])
found = lightgbm.train(settings, known, len(next(iter(losses.values())))).predict(rows[len(y) :])

scores = pd.DataFrame({0: 1 - found, 1: found} if classes == 2 else found).set_axis(
    y.cat.categories, axis=1
)
scores.add_prefix("p_").assign(prediction=scores.idxmax(axis=1)).to_csv(out, index=False)
