"""A spec drafted from the user's options and a look at the columns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import find_columns, refuse_reserved
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.keywords import flag, with_defaults
from nbsql.core.kinds import OPTIONS, kind_for
from nbsql.core.options import ModelOptions
from nbsql.core.related import named
from nbsql.core.spec import COUNTS_FEATURE, Feature, Input, Reading, Smoothing, Spec
from nbsql.engines import Engine
from nbsql.io.read import UNNAMED
from nbsql.model import options as given
from nbsql.model.schema.profiles import NUMBERS, WHOLE, Profile, decimal_marks, profile
from nbsql.model.schema.roles import Choice, as_asked, choose
from nbsql.relations import Relation, name_key

MOST_CLASSES = 5_000
MOST_COLUMNS = 5_000

_COLUMN_OPTIONS = (*OPTIONS, "date", "ignore")


def expected_columns(target: str, options: Mapping[str, Any]) -> list[str]:
    """The columns that the user has named, which help to find a file's header."""
    keys, related = (*_COLUMN_OPTIONS, "weight", "time"), options.get("related", ())
    typed = [name for key in keys for name in given.names(options.get(key))]
    typed += [own for each in related for own, _ in each.keys]
    return [target, *(name for name in typed if not _is_related(name, options))]


def _is_related(typed: str, options: Mapping[str, Any]) -> bool:
    """Whether a name is that of a related table's column, as in orders.total."""
    tables = named(options.get("related", ()))
    return name_key(typed).startswith(tuple(name_key(f"{each.called}.") for each in tables))


class Derived(NamedTuple):
    #: It has the derived inputs and their derivation, and what was left out of related tables.
    spec: Spec
    weights: Mapping[str, float]


class SchemaInference:
    """Roles are first chosen from the first rows, and again from all where counting disagrees."""

    def __init__(
        self, engine: Engine, source: Relation, target: str, options: Mapping[str, Any]
    ) -> None:
        self.engine, self.source, self._options = engine, source, options
        self._smoothing = given.smoothing(options, Smoothing())
        self.reading = self._resolved(given.reading(options))
        self.target = self._column(target)
        self.time = self._column(options["time"]) if "time" in options else ""
        self._asked = self._asked_options()
        self._derived = Derived(Spec(self.target, (), ()), {})
        columns = [
            column
            for column in source.columns
            if self._asked.get(column.name) != "ignore" and column.family != "other"
        ]
        if len(columns) > MOST_COLUMNS:
            raise InputError(
                f"{source.label} has {len(columns):,} columns, and a model takes up to "
                f"{MOST_COLUMNS:,}; leave some out with --ignore or --query"
            )
        refuse_reserved(source, columns, "--ignore")
        self.profiles = profile(engine, source, self.reading, columns, sampled=True)
        self.saw_every_row = all(each.complete for each in self.profiles.values())
        self._check_target()
        self.look_closer(name for name, choice in self._choices().items() if choice.doubtful)

    def look_closer(self, names: Iterable[str]) -> bool:
        """Profile these columns over all rows. False if that had been done already."""
        found = [self.profiles[name] for name in names if name in self.profiles]
        columns = [each.column for each in found if not each.complete]
        if columns:
            self.profiles |= profile(self.engine, self.source, self.reading, columns, sampled=False)
        return bool(columns)

    def extend(self, source: Relation, derived: Derived) -> None:
        """Take the same rows with derived inputs beside their columns."""
        self.source, self._derived = source, derived
        texts = {each.name for each in derived.spec.inputs if each.role == "text"}
        if columns := [column for column in source.columns if column.name in texts]:
            self.profiles |= profile(self.engine, source, self.reading, columns, sampled=True)

    @property
    def dates(self) -> list[str]:
        """The columns that --date names."""
        return [name for name, option in self._asked.items() if option == "date"]

    @property
    def unused_dates(self) -> list[str]:
        used = {each.source for each in self._derived.spec.inputs if not each.related}
        return [name for name, each in self._choices().items() if each.dated and name not in used]

    @property
    def withheld(self) -> list[str]:
        """The columns that --ignore names."""
        return [name for name, option in self._asked.items() if option == "ignore"]

    def inferred(self, name: str) -> bool:
        return name in self.profiles and name not in self._asked

    @property
    def decimals(self) -> dict[str, str]:
        choices = self._choices()
        numeric = [name for name in choices if choices[name].role in ("number", "counts")]
        numeric += filter(None, [self.reading.weight])
        return decimal_marks(self.source, [self.profiles[name] for name in numeric], {})

    @property
    def spec(self) -> Spec:
        choices, decimals = self._choices(), self.decimals
        fractions = {column.name for column in self.source.columns if column.family == "float"}
        inputs = tuple(
            Input(
                name,
                choice.role,
                choice.reason,
                decimals.get(name, "."),
                unit=choice.unit,
                fractional=choice.role == "category" and name in fractions,
            )
            for name, choice in choices.items()
            if choice.role
        )
        derived = self._derived.spec
        used = {each.source for each in derived.inputs if not each.related}
        ignored = {name: c.reason for name, c in choices.items() if not (c.role or name in used)}
        inputs, ignored = inputs + derived.inputs, ignored | dict(derived.ignored)
        if not inputs:
            reasons = "".join(f"; {name!r}: {why}" for name, why in list(ignored.items())[:4])
            raise InputError(
                f"{self.source.label} has no column to learn from{reasons}; "
                "name one with --category, --number, --text or --date"
            )
        features = tuple(self._features(inputs, choices))
        spec = Spec(self.target, inputs, features, "text", ignored, self.reading, self._smoothing)
        check_smoothing(spec)
        return replace(spec, derivation=derived.derivation).with_inputs(inputs)

    def _features(
        self, inputs: tuple[Input, ...], choices: Mapping[str, Choice]
    ) -> Iterable[Feature]:
        ngrams = with_defaults(self._options, ModelOptions)["ngrams"]
        characters = self._character_ngrams([each.name for each in inputs if each.role == "text"])
        for column in inputs:
            kind = kind_for(self._asked.get(column.name, column.role))
            weight = self._derived.weights.get(column.name, 1.0)
            feature = Feature(column.name, kind.name, (column.name,), weight=weight)
            if kind.name == "gaussian" and not given.settles_bins(self._options):
                feature = replace(feature, kind="histogram")
            if column.role == "text":
                choice = choices.get(column.name) or choose(self.profiles[column.name])
                size = characters.get(column.name, 2 * choice.unspaced)
                yield replace(feature, ngrams=size or ngrams, characters=bool(size))
            elif column.role != "counts":
                yield feature
            if column.role == "number" and self.reading.missing == "level":
                yield replace(feature, name=f"{column.name} (given)", kind="category")
        if counted := tuple(column.name for column in inputs if column.role == "counts"):
            yield Feature(COUNTS_FEATURE, kind_for("counts").name, counted)

    def _character_ngrams(self, texts: list[str]) -> dict[str, int]:
        asked = self._options.get("char_ngrams", {})
        sizes = asked if isinstance(asked, Mapping) else dict.fromkeys(texts, asked)
        found = {self._column(name): size for name, size in sizes.items()}
        if (asked and not texts) or set(found) - set(texts):
            raise UsageError("--char-ngrams is for text columns; name them with --text")
        return found

    def _choices(self) -> dict[str, Choice]:
        choices, derived = {}, {each.name for each in self._derived.spec.inputs}
        for column in self.source.columns:
            name = column.name
            if name in (self.target, self.reading.weight) or name in derived:
                continue
            if name in self._asked:
                choices[name] = as_asked(self._asked[name], self.profiles.get(name))
            elif name == self.time:
                dated = name in self.profiles and choose(self.profiles[name]).dated
                choices[name] = Choice(None, "each row's time", dated=dated)
            elif name not in self.profiles:
                choices[name] = Choice(None, "neither text nor numbers")
            elif name.startswith(UNNAMED):
                choices[name] = Choice(None, "it has no name")
            else:
                choices[name] = choose(self.profiles[name])
        return choices

    def _asked_options(self) -> dict[str, str]:
        """The option that names a column, for each that the user named."""
        asked: dict[str, str] = {}
        used = {self.reading.weight: "--weight"}
        if self.target in used:
            raise UsageError(f"{self.target!r} cannot be both --target and --weight")
        used[self.target] = "--target"
        if self.time in used:
            raise UsageError(f"{self.time!r} cannot be both {used[self.time]} and --time")
        own = {name_key(column.name) for column in self.source.columns}
        for key in _COLUMN_OPTIONS:
            typed = given.names(self._options.get(key))
            mine = (n for n in typed if name_key(n) in own or not _is_related(n, self._options))
            for name in map(self._column, mine):
                if used.setdefault(name, flag(key)) != flag(key):
                    raise UsageError(f"{name!r} cannot be both {used[name]} and {flag(key)}")
                asked[name] = key
        unfit = {column.name for column in self.source.columns if column.family == "other"}
        if names := [
            name for name in used if name in unfit and asked.get(name) not in ("ignore", "date")
        ]:
            raise InputError(
                f"{listing(names)} holds neither text nor numbers; cast it with --query"
            )
        return asked

    def _check_target(self) -> None:
        labels = self.profiles[self.target]
        if not labels.rows:
            raise InputError(f"{self.source.label} has no rows to learn from")
        # Among many classes, few repeat within the first rows either.
        if _too_varied(labels) and self.look_closer([self.target]):
            labels = self.profiles[self.target]
        if _too_varied(labels):
            raise InputError(
                f"the target {self.target!r} has {labels.different():,} different values in "
                f"{labels.tally():,} rows, so it holds no classes; choose another column, or group "
                "its values first"
            )

    def _resolved(self, reading: Reading) -> Reading:
        """With the weight's column as the source spells it, and stop words as texts would."""
        weight = self._column(reading.weight) if reading.weight else None
        stop_words: list[str] = []
        if reading.stop_words:
            dialect = self.engine.dialect
            text = Cells(dialect, reading).folded(dialect.literal(" ".join(reading.stop_words)))
            spaced = dialect.render("spaced", dialect.render("words", text))
            stop_words = (self.engine.rows(f"select {spaced}")[0][0] or "").split()
        return replace(reading, weight=weight, stop_words=tuple(sorted(set(stop_words))))

    def _column(self, typed: str) -> str:
        return find_columns(self.source, [typed])[typed].name


def _too_varied(labels: Profile) -> bool:
    fractions = labels.different(*NUMBERS) - labels.different(*WHOLE, "padded")
    return fractions > 50 or (labels.tally() >= 20 and labels.different() > 0.9 * labels.tally())


def check_smoothing(spec: Spec) -> None:
    model = spec.reading.text_model
    worded = any(column.role in ("text", "counts") for column in spec.inputs)
    if worded and model != "multinomial" and spec.smoothing.alpha == 0:
        raise UsageError(f"--text-model {model} would divide by 0 with --alpha 0; raise --alpha")
