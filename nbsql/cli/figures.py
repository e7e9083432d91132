"""An evaluation or a comparison, as a terminal shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nbsql.cli import console
from nbsql.core.notices import plural

if TYPE_CHECKING:
    from nbsql.evaluate.results import Comparison, Evaluation

#: A matrix wider than this is shown as a list of the commonest mistakes.
_WIDEST = 100
_MOST_MISTAKES = 15
_FIGURES = {
    "coverage": "coverage",
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
    "log_loss": "log loss",
    "brier_score": "Brier score",
}


def print_evaluation(found: "Evaluation", *, as_json: bool) -> None:
    if as_json:
        console.print_json(found.to_json())
        return
    sections = [_overall, _classes, _confusion, _calibration]
    sections += [_top] * bool(found.top) + [_segments] * bool(found.segments)
    # That the rows are training's is the last remark, and belongs beside the first figures.
    last = len(found.remarks) - bool(found.trained_on)
    for number, section in enumerate(sections):
        if number:
            console.say()
        section(found)
        _remarks(found.remarks[last:] if section is _overall else [])
    _remarks(found.remarks[:last])


def print_comparison(found: "Comparison", *, as_json: bool) -> None:
    if as_json:
        console.print_json(found.to_json())
        return
    models = found.models.values()
    shown = [key for key in _FIGURES if key != "coverage" or any(m.coverage < 1 for m in models)]
    lines = [(_FIGURES[key], *(_of(key, getattr(m, key)) for m in models)) for key in shown]
    console.print_table((plural(found.rows, "row"), *found.models), lines)
    for challenge in found.challengers:
        console.say()
        console.print_table(
            (
                f"{challenge['model']} less {next(iter(found.models))}",
                "difference",
                "95% from",
                "to",
            ),
            (
                (
                    _FIGURES[key],
                    *(_of(key, d, "+") for d in (of["difference"], of["low"], of["high"])),
                )
                for key, of in challenge["differences"].items()
            ),
        )
        _remarks([challenge["remark"]])


def _remarks(remarks: Sequence[str]) -> None:
    if remarks:
        console.say()
    for remark in remarks:
        console.say(remark)


def _of(figure: str, number: float | None, sign: str = "") -> str:
    form = ".2%" if figure in ("accuracy", "coverage") else ".4f"
    return "-" if number is None else format(number, sign + form)


def _overall(found: "Evaluation") -> None:
    lines = [("accuracy", _share(found.accuracy), _share(found.baseline_accuracy))]
    if found.coverage < 1:
        lines.insert(0, ("coverage", _share(found.coverage), ""))
    if found.total_cost is not None:
        lines.append(("mean cost", _figure(found.mean_cost), _figure(found.baseline_mean_cost)))
        lines.append(("total cost", f"{found.total_cost:,.2f}".removesuffix(".00"), ""))
    lines += [
        ("macro F1", _figure(found.macro_f1), ""),
        ("ROC AUC", _figure(found.roc_auc), "" if found.roc_auc is None else _figure(0.5)),
        ("average precision", _figure(found.average_precision), ""),
        ("log loss", _figure(found.log_loss), _figure(found.baseline_log_loss)),
        ("Brier score", _figure(found.brier_score), ""),
    ]
    console.print_table((plural(found.rows, "row"), "model", "baseline"), lines)


def _classes(found: "Evaluation") -> None:
    console.print_table(
        ("class", "precision", "recall", "F1", "support"),
        (
            (label, *map(_figure, (of["precision"], of["recall"], of["f1"])), f"{of['support']:,}")
            for label, of in found.classes.items()
        ),
    )


def _confusion(found: "Evaluation") -> None:
    labels, corner = list(found.confusion), "true \\ predicted"
    widths = [max(len(label), len(f"{found.rows:,}")) + 2 for label in labels]
    if max(len(corner), *widths) + sum(widths) <= _WIDEST:
        rows = ((true, *(f"{n:,}" for n in row.values())) for true, row in found.confusion.items())
        console.print_table((corner, *labels), rows)
        return
    mistakes = [
        (true, predicted, n)
        for true, row in found.confusion.items()
        for predicted, n in row.items()
        if n and predicted != true
    ]
    mistakes.sort(key=lambda mistake: -mistake[2])
    if not mistakes:
        console.say("No prediction was wrong.")
        return
    console.say("The commonest mistakes (--json has the whole confusion matrix)")
    shown = ((true, predicted, f"{n:,}") for true, predicted, n in mistakes[:_MOST_MISTAKES])
    console.print_table(("true", "predicted", "rows"), shown, left=(0, 1))


def _calibration(found: "Evaluation") -> None:
    subject = "the likeliest class" if found.positive is None else repr(found.positive)
    console.say(f"Calibration and lift, by the probability of {subject}")
    console.print_table(
        ("decile", "rows", "predicted", "observed", "lift"),
        (
            (
                tenth["decile"],
                f"{tenth['rows']:,}",
                _share(tenth["probability"]),
                _share(tenth["observed"]),
                _figure(tenth["lift"], 2),
            )
            for tenth in found.calibration
        ),
        left=(),
    )


def _top(found: "Evaluation") -> None:
    console.say(f"The rows that are likeliest to be {found.positive!r}")
    console.print_table(
        ("top", "rows", "from", "precision", "recall", "lift"),
        (
            (
                f"{100 * each['share']:g}%",
                f"{each['rows']:,}",
                _figure(each["threshold"]),
                *map(_share, (each["precision"], each["recall"])),
                _figure(each["lift"], 2),
            )
            for each in found.top
        ),
        left=(),
    )


def _segments(found: "Evaluation") -> None:
    header = [str(found.by), "rows", "accuracy", "baseline", "ROC AUC", "log loss"]
    header += [f"are {found.positive}", "expected", "precision", "recall"] * bool(found.positive)
    rows = [
        [
            each["value"],
            f"{each['rows']:,}",
            *map(_share, (each["accuracy"], each["baseline_accuracy"])),
            *map(_figure, (each["roc_auc"], each["log_loss"])),
            *map(
                _share, (each["observed"], each["probability"], each["precision"], each["recall"])
            ),
        ]
        for each in found.segments
    ]
    console.print_table(header, (row[: len(header)] for row in rows))


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def _figure(number: float | None, places: int = 4) -> str:
    return "-" if number is None else f"{number:,.{places}f}"
