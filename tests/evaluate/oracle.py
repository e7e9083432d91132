"""Every figure of an evaluation, as scikit-learn computes it from the same probabilities."""

import warnings

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve


def assert_figures(found, truth, scores, positive=None):
    """`scores` is what predict gave for rows whose labels are `truth`."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        truth = np.asarray(truth, dtype=str)
        _assert_predictions(found, truth, scores)
        _assert_probabilities(found, truth, scores, positive)


def _close(expected):
    return None if np.isnan(expected) else pytest.approx(expected, rel=1e-9, abs=1e-12)


def _tied(probabilities):
    """With those made equal that differ only by the order in which their terms were added."""
    values, inverse = np.unique(probabilities, return_inverse=True)
    apart = np.r_[True, np.diff(values) > 1e-12 * np.minimum(values, 1 - values)[1:]]
    return values[apart][apart.cumsum() - 1][inverse]


def _assert_predictions(found, truth, scores):
    decided = scores["prediction"].notna().to_numpy()
    assert (found.rows, found.coverage) == (len(truth), _close(decided.mean()))
    truth, said = truth[decided], np.asarray(scores["prediction"][decided], dtype=str)
    labels = list(found.classes)
    assert found.accuracy == _close(metrics.accuracy_score(truth, said))
    assert found.baseline_accuracy == _close(max((truth == label).mean() for label in labels))
    assert found.macro_f1 == _close(metrics.f1_score(truth, said, average="macro"))
    matrix = [list(row.values()) for row in found.confusion.values()]
    assert matrix == metrics.confusion_matrix(truth, said, labels=labels).tolist()
    figures = metrics.precision_recall_fscore_support(
        truth, said, labels=labels, average=None, zero_division=np.nan
    )
    for label, *expected in zip(labels, *figures, strict=True):
        assert list(found.classes[label].values()) == list(map(_close, expected))


def _assert_probabilities(found, truth, scores, positive):
    own = [name[2:] for name in scores if name.startswith("p_")]
    every = sorted({*own, *truth})
    table = scores.reindex(columns=[f"p_{label}" for label in every]).fillna(0).to_numpy()
    assert found.log_loss == _close(metrics.log_loss(truth, table, labels=every))
    shares = np.tile([(truth == label).mean() for label in every], (len(truth), 1))
    assert found.baseline_log_loss == _close(metrics.log_loss(truth, shares, labels=every))
    brier = metrics.brier_score_loss(truth, table, labels=every, scale_by_half=len(own) == 2)
    assert found.brier_score == _close(brier)

    positive = positive or (own[1] if len(own) == 2 else None)
    assert found.positive == positive
    ranked = [(truth == k, _tied(scores[f"p_{k}"])) for k in ([positive] if len(own) == 2 else own)]
    ranked = [(hits, p) for hits, p in ranked if hits.any()]
    assert found.roc_auc == _close(np.mean([metrics.roc_auc_score(*pair) for pair in ranked]))
    precisions = [metrics.average_precision_score(*pair) for pair in ranked]
    assert found.average_precision == _close(np.mean(precisions))

    if positive:
        hits, p = truth == positive, scores[f"p_{positive}"]
    else:
        columns = scores[[f"p_{label}" for label in own]].to_numpy()
        hits, p = truth == np.array(own)[columns.argmax(axis=1)], columns.max(axis=1)
    observed, predicted = calibration_curve(hits, _tied(p), n_bins=10, strategy="quantile")
    tenths = found.calibration[::-1]
    assert [tenth["observed"] for tenth in tenths] == list(map(_close, observed))
    assert [tenth["probability"] for tenth in tenths] == list(map(_close, predicted))
    assert [tenth["lift"] for tenth in tenths] == list(map(_close, observed / hits.mean()))
    assert sum(tenth["rows"] for tenth in tenths) == len(truth)


OWN_ROWS = (
    "These are the rows that the model was trained on, so the figures flatter it. "
    "Give rows that it has not seen, or run validate."
)
