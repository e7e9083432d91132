"""What evaluate, validate and compare give back."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypedDict

from nbsql.io import html


class ClassFigures(TypedDict):
    precision: float | None
    recall: float | None
    f1: float | None
    support: int


class Decile(TypedDict):
    #: 1 is the tenth of the rows with the highest probabilities.
    decile: int
    rows: int
    #: The mean probability, and the share of rows in which it came true.
    probability: float
    observed: float
    lift: float | None


class Top(TypedDict):
    """The rows that are likeliest to be of the positive class."""

    share: float
    rows: int
    #: The lowest probability among them.
    threshold: float
    precision: float
    recall: float
    lift: float


class Segment(TypedDict):
    value: str
    rows: int
    accuracy: float | None
    baseline_accuracy: float | None
    log_loss: float
    roc_auc: float | None
    average_precision: float | None
    #: Of the positive class: its share of the rows, its mean probability, and its predictions'.
    observed: float | None
    probability: float | None
    precision: float | None
    recall: float | None


#: Whether rows are all those that a model was trained on, or have many of them.
Overlap = Literal["all", "many"] | None


@dataclass(frozen=True)
class Evaluation:
    """A model against labelled rows. Labels are text, and an undefined figure is None.

    Figures of predictions are over the rows that the rule decided, and figures of probabilities
    over all of them.
    """

    rows: int
    rows_without_label: int
    #: The share of `rows` that the rule decided.
    coverage: float
    accuracy: float | None
    #: The accuracy of always answering with the commonest label of these rows.
    baseline_accuracy: float | None
    macro_f1: float | None
    log_loss: float
    #: The log loss of giving every row each label's share of these rows.
    baseline_log_loss: float
    brier_score: float
    roc_auc: float | None
    average_precision: float | None
    total_cost: float | None
    mean_cost: float | None
    #: The mean cost of always answering with the one cheapest class.
    baseline_mean_cost: float | None
    #: The class that `calibration` is of. None means each row's likeliest class.
    positive: str | None
    classes: dict[str, ClassFigures]
    #: Rows by true label, then by predicted label.
    confusion: dict[str, dict[str, int]]
    calibration: list[Decile]
    #: What is wrong with the model, in plain words.
    remarks: list[str]
    top: list[Top] = field(default_factory=list)
    trained_on: Overlap = None
    #: The column whose values, or months, the `segments` are of.
    by: str | None = None
    segments: list[Segment] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        return html.display("evaluation", self)

    def __repr__(self) -> str:
        shown = ("rows", "accuracy", "baseline_accuracy", "macro_f1", "log_loss", "roc_auc")
        figures = ((name, getattr(self, name)) for name in shown)
        listed = ", ".join(f"{name}={value and round(value, 4)}" for name, value in figures)
        return f"<Evaluation {listed}>"


class Difference(TypedDict):
    """The challenger's figure less the champion's, with a 95% interval if there are rows enough."""

    difference: float
    low: float | None
    high: float | None


class Challenge(TypedDict):
    model: str
    verdict: Literal["better", "worse", "mixed", "unclear", "unfair"]
    #: The verdict, in words.
    remark: str
    #: For accuracy, log_loss and, with two classes, roc_auc.
    differences: dict[str, Difference]


@dataclass(frozen=True)
class Comparison:
    rows: int
    #: The first is the champion.
    models: dict[str, Evaluation]
    challengers: list[Challenge]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return f"<Comparison {' '.join(each['remark'] for each in self.challengers)}>"
