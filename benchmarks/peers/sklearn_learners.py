"""Logistic regression or gradient boosting, at its defaults. Usage: LEARNER TRAIN TEST OUT"""

import sys

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

learner, training_file, test_file, out = sys.argv[1:]
training, test = (pd.read_csv(file, dtype={"y": str}) for file in (training_file, test_file))
y = training.pop("y")
numbers = make_column_selector(dtype_include="number")(training)
categories = [name for name in training if name not in numbers]

if learner == "logistic regression":
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), categories),
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
    )
    classifier = LogisticRegression(max_iter=2000)
else:
    # Boosting splits on categories itself, up to 255 levels, and takes -1 as missing.
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, max_categories=255)
    columns = make_column_transformer((codes, categories), ("passthrough", numbers))
    coded = [place < len(categories) for place in range(training.shape[1])]
    classifier = HistGradientBoostingClassifier(categorical_features=coded, random_state=0)

pipeline = make_pipeline(columns, classifier).fit(training, y)
scores = pd.DataFrame(pipeline.predict_proba(test), columns=pipeline.classes_)
scores.add_prefix("p_").assign(prediction=scores.idxmax(axis=1)).to_csv(out, index=False)
