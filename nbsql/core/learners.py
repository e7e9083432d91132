"""The ways of fitting a model. Scoring reads only weights, so a learner is what gives those."""

from collections.abc import Mapping
from typing import NamedTuple

from nbsql.core.errors import InputError


class Learner(NamedTuple):
    title: str
    #: Its file of sql/ for each step of weights that is not worked out as Naive Bayes's is.
    weights: Mapping[str, str]
    #: What it stores of two batches of rows adds up to what it would store of both.
    additive: bool


NAIVE_BAYES, SCORECARD = "naive_bayes", "scorecard"
LEARNERS = {
    NAIVE_BAYES: Learner("Naive Bayes", {}, additive=True),
    SCORECARD: Learner(
        "Scorecard",
        {
            "category/weights": "scorecard/levels",
            "dependent/bands": "scorecard/bands",
            "dependent/weights": "scorecard/pairs",
            "words/weights": "scorecard/words",
        },
        additive=False,
    ),
}


def require_additive(learner: str, action: str) -> None:
    if not LEARNERS[learner].additive:
        raise InputError(
            f"a {learner} is fitted to all its rows at once, so {action} cannot work on it; "
            f"train again on the rows that it should have, or with --auto, which allows {action}"
        )
