"""Every option, declared once: a line here is a Python keyword, its check, a flag and its help.

A command takes one of these groups. A parameter of training is also listed by the estimator.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Annotated, Any, BinaryIO, Literal, Required, TypedDict, get_args

from nbsql.core.errors import UsageError
from nbsql.core.keywords import Option, as_text, not_negative, one_of, share, whole
from nbsql.core.related import Related, as_related, as_windows
from nbsql.core.spec import Reading, Smoothing, TextModel

#: One name, or several.
Names = str | Sequence[str]
File = str | PathLike[str]
#: A file, whose ending gives its format, or a binary stream, which gets CSV.
Out = File | BinaryIO
#: "uniform", "a=0.7,b=0.3", or a mapping from label to probability.
Priors = str | Mapping[Any, float]
#: "yes:no=5,no:yes=1", a CSV file, or a mapping from (true, predicted) to cost.
Costs = File | Mapping[Any, Any]
Bins = int | Literal["auto", "none"]
#: For every text column, or by column.
Lengths = int | Mapping[str, int]

#: "orders on customer_id at placed_at" or a Related, or several.
Relations = str | Related | Sequence[str | Related]

MOST_BINS = 256
_ngram_length = whole(1, 6)


def _lengths(key: str, value: Lengths) -> Lengths:
    if isinstance(value, Mapping):
        return {name: _ngram_length(key, length) for name, length in value.items()}
    return int(_ngram_length(key, value))


def _bins(key: str, value: Any) -> Any:
    if not isinstance(value, str):
        return whole(2, MOST_BINS)(key, value)
    if value.lower() not in ("auto", "none"):
        raise UsageError(f"--bins is auto, none or a number from 2 to {MOST_BINS}, not {value!r}")
    return value.lower()


def _holdout(_key: str, value: float) -> float:
    if not 0 < value < 1:
        raise UsageError(f"--holdout is a share between 0 and 1, such as 0.2, not {value!r}")
    return float(value)


def _part(key: str, value: float) -> float:
    if not 0 < value <= 1:
        raise UsageError(f"--{key} is a share above 0 and up to 1, such as 0.05, not {value!r}")
    return float(value)


_database = partial(Option, section="Database")
_reading = partial(Option, section="Reading")
_role = partial(Option, metavar="COLS", section="Roles")
_smoothing = partial(Option, section="Smoothing")
_model = partial(Option, section="Model")
_text = partial(Option, section="Text")
_dates = partial(Option, section="Dates and related tables")
_rule = partial(Option, section="Decision rule")

# Those that mean the same to several commands.
_Keep = Annotated[Names | None, Option("Pass on only these columns of the source.", "COLS")]
_Prefix = Annotated[str | None, Option("Put this before the result columns' names.", "PREFIX")]
_Out = Annotated[
    Out | None, Option("Write to a .csv, .tsv, .parquet, .jsonl or .xlsx file.", "FILE")
]
_Verbatim = Annotated[
    bool, Option("Write CSV cells exactly, even those that a spreadsheet would run.")
]
_ReplaceModel = Annotated[bool, Option("Replace a model of that name.")]
_DIALECTS = "duckdb, postgresql, sqlite, spark, mysql, mariadb, clickhouse, trino or bigquery."
_COSTS = "What mistakes cost, like yes:no=5,no:yes=1 (true:predicted=cost), or a CSV file of that."


class ResourceOptions(TypedDict, total=False):
    threads: Annotated[int | None, _database("Threads for DuckDB.", "N")]
    memory_limit: Annotated[
        str | None, _database("Memory for DuckDB, such as 1GB. The rest spills to disk.", "SIZE")
    ]
    progress: Callable[[float | None], None] | None


class SourceOptions(TypedDict, total=False):
    query: Annotated[str | None, _reading("A SELECT, in place of SOURCE.", "SQL")]
    names: Annotated[Names | None, _reading("The columns of a file that has no header.", "COLS")]
    header: Annotated[
        bool, _reading("The file has no header: its columns are c1, c2, ...", default=True)
    ]
    delimiter: Annotated[str | None, _reading("What separates the fields.", "CHAR")]
    encoding: Annotated[str | None, _reading("The encoding, if not UTF-8.", "NAME")]
    skip: Annotated[int | None, _reading("Lines to skip before the header.", "N")]
    decimal: Annotated[str | None, _reading("The decimal mark: . or ,", "MARK")]
    sheet: Annotated[Hashable | None, _reading("The workbook's sheet.", "NAME", as_text)]
    na: Annotated[Names | None, _reading("Values that mean missing.", "VALUES")]


class RelatedOptions(TypedDict, total=False):
    related: Annotated[
        Relations | None,
        _dates(
            'Once for each related table or file: "SOURCE on KEY[=ITS_KEY] [at COL]". '
            "For a stored model, where one of its related tables is now.",
            "TABLE",
            as_related,
        ),
    ]


class ReadingOptions(SourceOptions, RelatedOptions, total=False):
    date_format: Annotated[
        str | None, _dates("How dates are spelt, such as %d/%m/%Y, if they do not show.", "FORMAT")
    ]


class DerivationOptions(ReadingOptions, total=False):
    date: Annotated[Names | None, _dates("Columns of dates or times to learn from.", "COLS")]
    time: Annotated[
        Hashable | None,
        _dates("Each row's moment. It orders folds, and cuts off related rows.", "COL", as_text),
    ]
    window: Annotated[
        Names | None,
        _dates("Also aggregate over these spans before --time, as in 7d,90d.", "SPANS", as_windows),
    ]


class RoleOptions(TypedDict, total=False):
    category: Annotated[Names | None, _role("Columns of categories.")]
    number: Annotated[Names | None, _role("Columns of measurements.")]
    text: Annotated[Names | None, _role("Columns of free text.")]
    counts: Annotated[Names | None, _role("Columns that count things, as one feature.")]
    ignore: Annotated[Names | None, _role("Columns to leave out.")]


class SmoothingOptions(TypedDict, total=False):
    alpha: Annotated[
        float | None, _smoothing("Added to every count.", "COUNT", not_negative, Smoothing.alpha)
    ]
    prior_alpha: Annotated[
        float | None,
        _smoothing("Added to each class's rows.", "COUNT", not_negative, Smoothing.prior_alpha),
    ]
    priors: Annotated[
        Priors | None,
        _smoothing("The classes' probabilities: counts, uniform, or like a=0.7,b=0.3.", "PRIORS"),
    ]
    var_smoothing: Annotated[
        float | None,
        _smoothing(
            "The share of a column's variance added to each class's.",
            "SHARE",
            not_negative,
            Smoothing.var_smoothing,
        ),
    ]
    ddof: Annotated[
        int | None,
        _smoothing("Variances divide by the rows less N.", "N", whole(0), Smoothing.ddof),
    ]
    min_count: Annotated[
        int | None,
        _smoothing("Leave out words seen fewer than N times.", "N", whole(1), Smoothing.min_count),
    ]


class ModelOptions(RoleOptions, SmoothingOptions, total=False):
    weight: Annotated[Hashable | None, _model("A column of row weights.", "COL", as_text)]
    exact_values: Annotated[bool, _model("Keep values apart that differ only in case or spaces.")]
    missing: Annotated[
        Literal["skip", "level"] | None,
        _model(
            "Skip missing values, or count them as a level.",
            "skip|level",
            one_of(("skip", "level")),
            Reading.missing,
        ),
    ]
    bins: Annotated[
        Bins | None,
        _model(
            "Cut every number into N quantiles, or by class (auto). With none, each is a Gaussian.",
            "N|auto|none",
            _bins,
        ),
    ]
    parents: Annotated[
        int | None, _model("Let a feature depend on up to 1 or 2 others.", "N", whole(0, 2))
    ]
    auto: Annotated[bool, _model("Choose bins, parents, weights and alpha by cross-validation.")]
    scorecard: Annotated[
        bool, _model("Fit tables of points together, in place of Naive Bayes. The most accurate.")
    ]
    pairs: Annotated[
        int | None, _model("The most pairs of columns in a scorecard.", "N", whole(0, 200), 40)
    ]
    seed: Annotated[int | None, _model("Seeds the folds and the sample.", "N", whole(0), 0)]
    text_model: Annotated[
        TextModel | None,
        _text(
            "multinomial, bernoulli or complement.",
            "NAME",
            one_of(get_args(TextModel)),
            Reading.text_model,
        ),
    ]
    ngrams: Annotated[int | None, _text("Count runs of up to N words.", "N", _ngram_length, 1)]
    char_ngrams: Annotated[
        Lengths | None,
        _text("Count runs of up to N characters, in every text or in COL.", "N|COL=N", _lengths),
    ]
    stop_words: Annotated[File | Sequence[str] | None, _text("A file of words to drop.", "FILE")]


class LoadOptions(SourceOptions, ResourceOptions, total=False):
    replace: Annotated[bool, Option("Replace a table of that name.")]


class TrainOptions(ModelOptions, DerivationOptions, ResourceOptions, total=False):
    replace: _ReplaceModel
    reset_rule: Annotated[bool, Option("Drop the replaced model's decision rule.")]
    live: Annotated[bool, Option("Make the counts a view, so that they follow the table.")]


class CompareOptions(ReadingOptions, total=False):
    positive: Annotated[Any, Option("The class whose probability is judged.", "LABEL")]


class JudgingOptions(CompareOptions, total=False):
    costs: Annotated[Costs | None, Option(_COSTS, "COSTS|FILE")]


class EvaluateOptions(JudgingOptions, total=False):
    by: Annotated[
        Hashable | None,
        Option(
            "Also give the figures for each of its values or, for dates, months.", "COL", as_text
        ),
    ]


class ValidateOptions(
    ModelOptions, DerivationOptions, JudgingOptions, ResourceOptions, total=False
):
    folds: Annotated[int | None, Option("Test each of K parts in turn.", "K", whole(2, 200), 5)]
    holdout: Annotated[
        float | None, Option("Test once, on this share of the rows.", "SHARE", _holdout)
    ]
    group: Annotated[
        Hashable | None,
        Option("Keep rows together that share this column's value.", "COL", as_text),
    ]


class ScoreOptions(ReadingOptions, total=False):
    replace: Annotated[
        bool, Option("Replace that table or view, or a file that predict did not write.")
    ]
    verbatim: _Verbatim
    keep: _Keep
    prefix: _Prefix
    top: Annotated[
        int | None, Option("Give the best K classes, not a column for each.", "K", whole(1))
    ]
    reasons: Annotated[
        int | None, Option("Add the N strongest reasons against the runner-up.", "N", whole(1, 100))
    ]
    reasons_for: Annotated[
        Any, Option("Give reasons towards this class, whatever is predicted.", "CLASS")
    ]
    stamp: Annotated[bool, Option("Add the columns model, revision and scored_at.")]
    log_odds: Annotated[bool, Option("Add a score that ranks where probabilities round to 1.")]
    max_unseen: Annotated[
        float | None,
        Option(
            "Fail if a greater share of a feature's values is new to the model.", "SHARE", share
        ),
    ]
    drift: Annotated[bool, Option("Do not look for shifts in the distributions.", default=True)]
    max_drift: Annotated[
        float | None,
        Option("Fail if a feature's population stability index is higher.", "PSI", not_negative),
    ]
    run_report: Annotated[
        File | None, Option("Write counts and warnings as JSON, on failure too.", "FILE")
    ]


class DestinationOptions(TypedDict, total=False):
    out: _Out
    into: Annotated[str | None, Option("Write to a table in --db.", "TABLE")]
    append: Annotated[bool, Option("Add rows to that table, which is made if need be.")]
    key: Annotated[Names | None, Option("Leave out rows whose key it has already.", "COLS")]
    view: Annotated[str | None, Option("Make a view of scores that follows the table.", "NAME")]


class PredictOptions(DestinationOptions, ScoreOptions):
    pass


class RowOptions(ReadingOptions, total=False):
    row: Annotated[int | None, Option("The row to explain, counting from 1.", "N", whole(1))]


class ExplainOptions(RowOptions, total=False):
    out: _Out
    replace: Annotated[bool, Option("Replace a file that explain did not write.")]
    verbatim: _Verbatim


class ReportOptions(RowOptions, total=False):
    out: Required[Annotated[File, Option("The .html file to write.", "FILE")]]
    show_rows: Annotated[
        bool, Option("Put the cells of single rows, and rare words, in the report.")
    ]
    replace: Annotated[bool, Option("Overwrite a file that is not an earlier report.")]


class UpdateOptions(ReadingOptions, total=False):
    batch: Annotated[
        Hashable | None,
        Option("Name these rows, so that sending them again changes nothing.", "NAME", as_text),
    ]


class MergeOptions(ResourceOptions, total=False):
    replace: _ReplaceModel


class RuleOptions(TypedDict, total=False):
    positive: Annotated[Any, _rule("The class that is looked for.", "LABEL")]
    threshold: Annotated[
        float | None, _rule("Predict the positive class from this probability up.", "P", share)
    ]
    best: Annotated[
        str | None,
        _rule(
            "Find the threshold with the best f1, accuracy or balanced-accuracy on SOURCE.",
            "MEASURE",
            one_of(("f1", "accuracy", "balanced-accuracy")),
        ),
    ]
    flag: Annotated[
        float | None, _rule("Find the threshold that flags this share of SOURCE.", "SHARE", _part)
    ]
    recall: Annotated[
        float | None, _rule("Find the highest threshold with this recall on SOURCE.", "R", _part)
    ]
    precision: Annotated[
        float | None, _rule("Find the one with the most recall at this precision.", "P", _part)
    ]
    costs: Annotated[Costs | None, _rule(_COSTS, "COSTS|FILE")]
    min_probability: Annotated[
        float | None, _rule("Leave a row undecided below this probability.", "P", share)
    ]
    reset_rule: Annotated[bool, _rule("Predict the likeliest class again.")]


class TuneOptions(SmoothingOptions, RuleOptions, ReadingOptions):
    pass


class ExportOptions(RelatedOptions, total=False):
    dialect: Required[Annotated[str, Option(_DIALECTS, "NAME")]]
    table: Required[Annotated[str, Option("The table that the SELECT will score.", "TABLE")]]
    dbt: Annotated[bool, Option("Write a dbt model. TABLE is then a model, or SOURCE.TABLE.")]
    keep: _Keep
    prefix: _Prefix
    rare_words: Annotated[bool, Option("Export words seen only once, which may identify someone.")]
    max_length: Annotated[
        int | None, Option("The longest statement that your server takes.", "BYTES", whole(1))
    ]
    out: Annotated[File | None, Option("Write the SELECT to this file.", "FILE")]
    replace: Annotated[bool, Option("Overwrite a file that is not an earlier export.")]


class CopyOptions(TypedDict, total=False):
    to: Required[Annotated[Any, Option("The other database: a DuckDB file or a URL.", "DB")]]
    name: Annotated[str | None, Option("The copy's name, if not the same.", "NAME")]
    replace: _ReplaceModel
