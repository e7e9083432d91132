"""What the figures say of a model, in plain words."""

import math
from collections.abc import Iterator, Sequence

from nbsql.core.errors import listing
from nbsql.core.spec import Rule
from nbsql.evaluate.results import Evaluation

#: A smaller gap is not worth a remark, however many rows show it.
_LEAST_GAP = 0.05
#: A model has three ways to beat the baseline, so chance must seldom explain any one of them.
_STANDARD_ERRORS = 3
#: The labels must be this many times likelier under the model than under the baseline. A few rows
#: cannot show that much, so it also does to cut the log loss by this share.
_LIKELIHOOD_RATIO, _CLEAR_CUT = 100, 0.25


def against_baseline(found: Evaluation, rule: Rule, ranked: Sequence[int]) -> Iterator[str]:
    """`rule` made the predictions. `ranked` has the rows of each class that `roc_auc` is of."""
    if found.accuracy is None or found.baseline_accuracy is None:
        return
    if not found.baseline_log_loss:
        yield "These rows all have one label, so they cannot show if the model beats the baseline."
        return

    if found.mean_cost is not None and found.baseline_mean_cost is not None:
        lead, luck = found.baseline_mean_cost - found.mean_cost, 0.0
        predictions = (
            f"a row costs {found.mean_cost:.4g}, and always giving the same answer would cost "
            f"{found.baseline_mean_cost:.4g}"
        )
    else:
        lead = found.accuracy - found.baseline_accuracy
        luck = _STANDARD_ERRORS * _error(found.baseline_accuracy, found.rows * found.coverage)
        predictions = (
            f"it is right on {found.accuracy:.1%} of rows, and always answering with the commonest "
            f"class would be on {found.baseline_accuracy:.1%}"
        )
    figures = f"log loss {found.log_loss:.3g} against {found.baseline_log_loss:.3g}"
    if found.roc_auc is not None:
        figures = f"ROC AUC {found.roc_auc:.3f}, {figures}"

    if not (lead > luck or _ranks(found, ranked) or _loses_less(found)):
        yield f"The model is no better than the baseline, chance aside ({figures}): {predictions}."
    elif lead <= 0:
        unflagged = [k for k, of in found.classes.items() if of["support"] and not of["recall"]]
        # A threshold that finds the rare class gives up accuracy on purpose.
        if unflagged or rule.threshold is None or found.mean_cost is not None:
            fault = f"it finds no row of {listing(unflagged)}" if unflagged else predictions
            yield f"The model tells the classes apart ({figures}), but {fault}. {_remedy(found)}"


def overconfidence(expected: float, observed: float, rows: int) -> Iterator[str]:
    """Of the likeliest class: its mean probability, and the share of rows where it is right."""
    if expected - observed > max(_LEAST_GAP, 2 * _error(expected, rows)):
        yield (
            f"The model is overconfident: it gives its likeliest class {expected:.1%} on average, "
            f"and that class is right on {observed:.1%} of rows."
        )


def _ranks(found: Evaluation, ranked: Sequence[int]) -> bool:
    """By the variance of Mann and Whitney's U. Of k classes' AUCs, about k − 1 vary freely."""
    if found.roc_auc is None:
        return False
    n = found.rows
    variances = [(n + 1) / (12 * hits * (n - hits)) for hits in ranked if 0 < hits < n]
    error = math.sqrt(sum(variances) / len(variances) / max(1, len(variances) - 1))
    return found.roc_auc - 0.5 > max(_LEAST_GAP, _STANDARD_ERRORS * error)


def _loses_less(found: Evaluation) -> bool:
    cut = 1 - found.log_loss / found.baseline_log_loss
    luck = math.log(_LIKELIHOOD_RATIO) / (found.rows * found.baseline_log_loss)
    return cut > max(_LEAST_GAP, min(luck, _CLEAR_CUT))


def _remedy(found: Evaluation) -> str:
    if found.mean_cost is not None:
        return "Let the costs choose the predictions: give them to tune --costs."
    named = "--positive LABEL " if found.positive is None else ""
    return f"Choose a threshold: give labelled rows to tune {named}--best f1."


def _error(share: float, rows: float) -> float:
    return math.sqrt(max(0, share * (1 - share)) / rows)
