import io

import pandas as pd
import pytest

import nbsql
from nbsql.core.keywords import declared
from nbsql.core.options import PredictOptions, TrainOptions
from tests.model.examples import plans


@pytest.mark.parametrize(
    "wrong",
    [
        {"target": plans().label},
        {"weight": [1, 2, 1, 1, 1]},
        {"priors": [0.5, 0.5]},
        {"name": None},
        {"replace": "no"},
        {"exact_values": "no"},
        {"encoding": 8},
        {"parents": "one"},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_training_names_an_argument_of_the_wrong_type(wrong):
    with pytest.raises(nbsql.UsageError, match=next(iter(wrong))):
        nbsql.train(plans(), **{"target": "label"} | wrong)


def test_scoring_names_an_argument_of_the_wrong_type():
    model = nbsql.train(plans(), target="label")
    wrong = {"top": "2", "prefix": 3, "into": 3, "out": io.StringIO(), "max_unseen": "1%"}
    for keyword, value in wrong.items():
        with pytest.raises(nbsql.UsageError, match=f"{keyword} must be"):
            model.predict(plans(), **{keyword: value})


@pytest.mark.parametrize("method", ["export", "report"])
def test_a_required_option_that_is_left_out_is_named(method):
    with pytest.raises(nbsql.UsageError, match=r"'(dialect|out)' is required"):
        getattr(nbsql.train(plans(), target="label"), method)()


def test_none_leaves_an_option_out(tmp_path):
    plans().to_csv(file := tmp_path / "plans.csv", index=False)
    model = nbsql.train(file, "label", **dict.fromkeys(declared(TrainOptions)))
    scores = model.predict(file, **dict.fromkeys(declared(PredictOptions)))
    pd.testing.assert_frame_equal(scores, nbsql.train(file, "label").predict(file))


def test_the_weight_may_be_the_column_called_0():
    frame = pd.DataFrame([[3, "a", "yes"], [1, "a", "no"]])
    model = nbsql.train(frame, target=2, weight=0)
    with pytest.warns(nbsql.DataWarning, match="2 rows had no evidence, and got the priors"):
        assert model.predict(frame).p_yes[0] == pytest.approx(0.75)


def test_single_precision_levels_keep_their_spelling_in_a_categorical():
    frame = pd.DataFrame({"dose": [0.1, 0.2], "y": ["yes", "no"]})
    model = nbsql.train(frame, target="y", category="dose")
    narrow = frame.astype({"dose": "float32"}).astype({"dose": "category"})
    assert model.predict(narrow).p_yes[0] == pytest.approx(2 / 3)
