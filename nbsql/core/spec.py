"""What a model is, apart from its counts. Every part is a frozen value, stored as JSON.

A field that came after format 1 names its format in its metadata. While it has its default it is
left out of the JSON, and otherwise the model needs that format.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal

from nbsql.core.learners import NAIVE_BAYES, SCORECARD

Role = Literal["category", "number", "text", "counts"]
LabelType = Literal["text", "integer", "float", "boolean"]
#: Which of 01/02 is the day.
Order = Literal["dmy", "mdy"]
TextModel = Literal["multinomial", "bernoulli", "complement"]

#: The level that stands for an absent value, when absence is evidence.
MISSING_LEVEL = "(missing)"
#: The one feature that all columns of counts form.
COUNTS_FEATURE = "(counts)"
#: The significant bits of a histogram's finest cells. With an exponent, they fit a double.
FINEST = 42
#: The files of sql/transforms/ that take their source for a date.
DATE_TRANSFORMS = ("weekday", "hour", "month", "days", "moment")
#: The format that brought each kind of feature that format 1 lacks.
_KIND_FORMATS = {"histogram": 2}


@dataclass(frozen=True)
class Input:
    """A column that the model reads, or a value that it derives from one."""

    name: str
    role: Role
    reason: str = "as asked"
    #: The decimal mark that it had in training, for files that leave theirs in doubt.
    decimal: str = "."
    #: Where a number is cut into the bins (low, high], for features that take it as a category.
    cuts: tuple[float, ...] = ()
    #: The symbol or unit that its numbers may be written with, such as $ or months.
    unit: str = field(default="", metadata={"format": 2})
    #: A category that was trained on a type with fractions, so that even the text 1.50 means 1.5.
    fractional: bool = field(default=False, metadata={"format": 2})
    #: A category of text that had so many digits after each point, so that a typed 1.5 means 1.50.
    places: int = field(default=0, metadata={"format": 2})
    #: Where their digits varied instead: the levels, such as 1.50, that end in needless zeros.
    padded: tuple[str, ...] = field(default=(), metadata={"format": 2})
    #: The significant bits at which its histogram tells values apart, if it has one.
    precision: int = field(default=FINEST, metadata={"format": 2})
    #: For an input that is derived: the column that it comes from, and its file of sql/transforms/.
    source: str = field(default="", metadata={"format": 3})
    transform: str = field(default="", metadata={"format": 3})
    #: The name of the link whose table has that column, if the source does not.
    related: str = field(default="", metadata={"format": 3})
    #: For an aggregate: how far back it looks, as in 7d, and the key of the level that it counts.
    window: str = field(default="", metadata={"format": 3})
    level: str = field(default="", metadata={"format": 3})


@dataclass(frozen=True)
class Link:
    """A related table, and how its rows belong to the source's."""

    name: str
    #: A table's name, a file's absolute path, or nothing for a data frame.
    source: str
    #: Each as the source's column, and this table's.
    keys: tuple[tuple[str, str], ...]
    #: Its time column, unless all its rows are known beforehand.
    at: str = ""
    #: That column has days where --time has hours, so only rows of earlier days count.
    by_day: bool = False
    #: The source's keys that are dates, and so are matched as moments.
    dated: tuple[str, ...] = ()
    #: Its columns that inputs are derived from: as categories, numbers or text, and as dates.
    inputs: tuple[Input, ...] = ()
    date_inputs: tuple[str, ...] = ()
    #: Keys repeat so much on both sides that a join would make far more pairs than there are rows.
    crowded: bool = False
    #: Of the rows that have been counted: a moment that they are before, their number and a sum
    #: of their hashes. There is none once the table is known to have changed.
    checksums: tuple[tuple[int, int, int], ...] = ()

    @property
    def dates(self) -> list[str]:
        """Its columns that are read as dates."""
        keys = (its for own, its in self.keys if own in self.dated)
        return list(dict.fromkeys(filter(None, [self.at, *keys, *self.date_inputs])))

    @property
    def columns(self) -> list[str]:
        keys, names = (its for _, its in self.keys), (each.name for each in self.inputs)
        return list(dict.fromkeys([*keys, *self.dates, *names]))

    @property
    def described(self) -> str:
        keys = ",".join(own if own == its else f"{own}={its}" for own, its in self.keys)
        return f"{self.name} on {keys}" + f" at {self.at}" * bool(self.at)

    def qualified(self, column: str) -> str:
        return f"{self.name}.{column}"


@dataclass(frozen=True)
class Derivation:
    """What derived inputs are worked out from, besides their own columns."""

    #: The column of each row's moment.
    time: str = ""
    date_format: str = ""
    #: By a column's name, which a link's qualifies.
    orders: tuple[tuple[str, Order], ...] = ()
    links: tuple[Link, ...] = ()

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Derivation":
        def link(each: Mapping[str, Any]) -> Link:
            return Link(**{**each, "inputs": tuple(Input(**column) for column in each["inputs"])})

        stored = _frozen(stored)
        return cls(**{**stored, "links": tuple(map(link, stored.get("links", ())))})


@dataclass(frozen=True)
class Feature:
    """One term of the score. In a textbook model each column gives one, named after it."""

    name: str
    kind: str
    columns: tuple[str, ...]
    parents: tuple[str, ...] = ()
    weight: float = 1.0
    #: None means the model's alpha.
    alpha: float | None = None
    ngrams: int = 1
    #: The n-grams are of characters, not of words.
    characters: bool = False


@dataclass(frozen=True)
class Reading:
    """How cells became counts. Changing any of it would need the rows again."""

    weight: str | None = None
    exact_values: bool = False
    missing: Literal["skip", "level"] = "skip"
    na: tuple[str, ...] = ()
    text_model: TextModel = "multinomial"
    stop_words: tuple[str, ...] = ()
    #: Keys as format 1 made them: +1 is not 1, a decimal keeps its last zeros, a zoned time is in
    #: the session's zone, and NULL can be a class.
    format_1_keys: bool = False


@dataclass(frozen=True)
class Smoothing:
    """How counts become probabilities. It can change at any time."""

    alpha: float = 1.0
    prior_alpha: float = 0.0
    #: Probabilities by class key, or None to take the priors from the counts.
    priors: Literal["uniform"] | Mapping[str, float] | None = None
    var_smoothing: float = 1e-9
    ddof: int = 0
    min_count: int = 1
    #: How many rows' worth of trust a feature with parents gives to the one with a parent fewer.
    back_off: float = 5.0
    #: No histogram is cut into bins, however badly Gaussians suit it.
    gaussian_only: bool = field(default=False, metadata={"format": 2})


@dataclass(frozen=True)
class Rule:
    """How probabilities become a prediction. Classes are given by their keys."""

    positive: str | None = None
    threshold: float | None = None
    #: (true class, predicted class, cost), for every pair.
    costs: tuple[tuple[str, str, float], ...] = ()
    min_probability: float | None = None

    def described(self, labels: Mapping[str, str]) -> str:
        """What it predicts, in words. A class that `labels` does not spell goes by its key."""

        def label(key: str) -> str:
            return labels.get(key, key)

        text = "the likeliest class"
        if self.positive is not None and self.threshold is not None:
            text = f"{label(self.positive)} where its probability is {self.threshold:.15g} or more"
            text += ", else the likeliest other class"
        elif self.costs:
            dearest = sorted((each for each in self.costs if each[2]), key=lambda each: -each[2])
            shown = [f"{label(a)} taken for {label(b)} costs {cost:g}" for a, b, cost in dearest]
            shown[4:] = ["..."] * bool(shown[4:])
            text = f"the class of least expected cost ({'; '.join(shown)})"
        if self.min_probability is not None:
            text += f"; undecided below a probability of {self.min_probability:g}"
        return text


@dataclass(frozen=True)
class Spec:
    target: str
    inputs: tuple[Input, ...]
    features: tuple[Feature, ...]
    label_type: LabelType = "text"
    #: Columns that training left out, with the reason for each.
    ignored: Mapping[str, str] = field(default_factory=dict)
    reading: Reading = Reading()
    smoothing: Smoothing = Smoothing()
    rule: Rule = Rule()
    #: Labels such as NA, which training found to mean that a row has none.
    no_labels: tuple[str, ...] = field(default=(), metadata={"format": 2})
    #: As an input's `places` and `padded`.
    label_places: int = field(default=0, metadata={"format": 2})
    label_padded: tuple[str, ...] = field(default=(), metadata={"format": 2})
    learner: str = field(default=NAIVE_BAYES, metadata={"format": 3})
    derivation: Derivation = field(default=Derivation(), metadata={"format": 3})
    #: What a search compared, each with its score. It is a record, and no part of the model.
    candidates: tuple[tuple[str, float], ...] = field(default=(), compare=False)

    @property
    def columns(self) -> list[str]:
        """What a row needs to be scored."""
        own = [column.source or column.name for column in self.inputs if not column.related]
        keys = [key for link in self.links for key, _ in link.keys]
        return list(dict.fromkeys([*own, *keys, *self.dates(self.links)]))

    @property
    def is_scorecard(self) -> bool:
        return self.learner == SCORECARD

    @property
    def is_fitted(self) -> bool:
        """Its terms were chosen together, so what one tells alone says little of its part."""
        return bool(self.is_scorecard or self.candidates) or any(
            feature.parents for feature in self.features
        )

    @property
    def links(self) -> list[Link]:
        """Those that some input comes from."""
        used = {column.related for column in self.inputs}
        return [link for link in self.derivation.links if link.name in used]

    def dates(self, links: Sequence[Link]) -> list[str]:
        """The source's columns that are read as dates, for the inputs and for these links."""
        dated = [column for column in self.inputs if column.transform in DATE_TRANSFORMS]
        timed = any(link.at for link in links) or any(c.transform == "days" for c in dated)
        names = [column.source for column in dated if not column.related]
        names += [key for link in links for key in link.dated]
        return list(dict.fromkeys(names + [self.derivation.time] * timed))

    def with_links(self, links: Iterable[Link]) -> "Spec":
        """With these in the place of those that have their names."""
        new = {link.name: link for link in (*self.derivation.links, *links)}
        return replace(self, derivation=replace(self.derivation, links=tuple(new.values())))

    def with_inputs(self, inputs: Iterable[Input]) -> "Spec":
        """With just these, and with nothing of the derivation that they do not need."""
        spec = replace(self, inputs=tuple(inputs))
        read = {(c.related, c.source, c.transform in DATE_TRANSFORMS) for c in spec.inputs}
        if not (spec.derivation.links or any(column.transform for column in spec.inputs)):
            return replace(spec, derivation=Derivation())
        return spec.with_links(
            replace(
                link,
                inputs=tuple(c for c in link.inputs if (link.name, c.name, False) in read),
                date_inputs=tuple(c for c in link.date_inputs if (link.name, c, True) in read),
            )
            for link in spec.derivation.links
        )

    @property
    def labelled_columns(self) -> list[str]:
        return [self.target, *self.columns]

    @property
    def counted_columns(self) -> list[str]:
        return [*self.labelled_columns, *filter(None, [self.reading.weight])]

    @property
    def label(self) -> Input:
        """The target, which is read as a category is."""
        column = Input(self.target, "category", fractional=self.label_type == "float")
        return replace(column, places=self.label_places, padded=self.label_padded)

    @property
    def histograms(self) -> dict[str, int]:
        """The precision of each number that is counted in cells."""
        names = {feature.name for feature in self.features if feature.kind == "histogram"}
        return {column.name: column.precision for column in self.inputs if column.name in names}

    def with_na(self, na: Sequence[str]) -> "Spec":
        """For rows in which these values mean missing too."""
        return replace(self, reading=replace(self.reading, na=(*self.reading.na, *na)))

    def alpha(self, feature: Feature) -> float:
        return self.smoothing.alpha if feature.alpha is None else feature.alpha

    @property
    def priors(self) -> Literal["uniform"] | Mapping[str, float] | None:
        """Complement Naive Bayes is defined with no prior, so a model of nothing else has none."""
        only_words = all(column.role in ("text", "counts") for column in self.inputs)
        if only_words and self.reading.text_model == "complement":
            return self.smoothing.priors or "uniform"
        return self.smoothing.priors

    @property
    def format_version(self) -> int:
        """The lowest format that has all its kinds of feature, and all the fields that it uses."""
        return max([_format(self), *(_KIND_FORMATS.get(each.kind, 1) for each in self.features)])

    def to_json(self) -> dict[str, Any]:
        return {each.name: _json(value) for each, value in _used(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Spec":
        return cls(
            target=stored["target"],
            inputs=tuple(Input(**_frozen(column)) for column in stored["inputs"]),
            features=tuple(Feature(**_frozen(feature)) for feature in stored["features"]),
            label_type=stored["label_type"],
            ignored=stored["ignored"],
            reading=Reading(**{"format_1_keys": True} | _frozen(stored["reading"])),
            smoothing=Smoothing(**_frozen(stored["smoothing"])),
            rule=Rule(**_frozen(stored["rule"])),
            no_labels=_frozen(stored.get("no_labels", ())),
            label_places=stored.get("label_places", 0),
            label_padded=_frozen(stored.get("label_padded", ())),
            learner=stored.get("learner", NAIVE_BAYES),
            derivation=Derivation.from_json(stored.get("derivation", {})),
            candidates=_frozen(stored.get("candidates", ())),
        )


def _used(part: Any) -> list[tuple[Field[Any], Any]]:
    """A part's fields and their values, but for later formats' fields that have their defaults."""
    pairs = ((each, getattr(part, each.name)) for each in fields(part))
    return [(f, value) for f, value in pairs if "format" not in f.metadata or value != f.default]


def _format(value: Any) -> int:
    if is_dataclass(value):
        return max(max(f.metadata.get("format", 1), _format(inner)) for f, inner in _used(value))
    return max(map(_format, value), default=1) if isinstance(value, tuple) else 1


def _json(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _json(inner) for each, inner in _used(value)}
    return list(map(_json, value)) if isinstance(value, tuple) else value


def _frozen(stored: Any) -> Any:
    """JSON's lists as the tuples that they were."""
    if isinstance(stored, list):
        return tuple(map(_frozen, stored))
    if isinstance(stored, dict):
        return {key: _frozen(value) for key, value in stored.items()}
    return stored
