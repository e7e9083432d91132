"""The keywords that the API takes, which are the command line's options, and their checks."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from io import TextIOBase
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypedDict, get_args

from nbsql.core.errors import InputError, UsageError, did_you_mean
from nbsql.core.kinds import OPTIONS
from nbsql.core.spec import Reading, Smoothing, TextModel
from nbsql.engines.database import Database
from nbsql.io.read import ReadOptions
from nbsql.io.read.limits import MAX_FIELD
from nbsql.io.read.source import Source

#: One name, or several.
Names = str | Sequence[str]
#: "uniform", "a=0.7,b=0.3", or a mapping from label to probability.
Priors = str | Mapping[Any, float]
#: A file, whose ending gives its format, or a binary stream, which gets CSV.
Out = str | PathLike[str] | BinaryIO

#: No option is larger. A seed of 128 bits fits, and no sum or product of options overflows.
_LARGEST = 1e40


class ResourceOptions(TypedDict, total=False):
    threads: int | None
    memory_limit: str | None
    progress: Callable[[float | None], None] | None


class SourceOptions(TypedDict, total=False):
    query: str | None
    names: Names | None
    header: bool
    delimiter: str | None
    encoding: str | None
    skip: int | None
    decimal: str | None
    sheet: str | None
    na: Names | None


class SmoothingOptions(TypedDict, total=False):
    alpha: float | None
    prior_alpha: float | None
    priors: Priors | None
    var_smoothing: float | None
    ddof: int | None
    min_count: int | None


class ModelOptions(SmoothingOptions, total=False):
    category: Names | None
    number: Names | None
    text: Names | None
    counts: Names | None
    ignore: Names | None
    weight: str | None
    exact_values: bool
    missing: Literal["skip", "level"]
    text_model: TextModel
    ngrams: int | None
    #: For every text column, or by column.
    char_ngrams: int | Mapping[str, int] | None
    #: A file with one word on a line, or the words themselves.
    stop_words: str | PathLike[str] | Sequence[str] | None
    bins: int | Literal["auto", "none"] | None
    parents: int | None
    auto: bool
    seed: int | None


class TrainOptions(ResourceOptions, SourceOptions, ModelOptions, total=False):
    pass


class LoadOptions(ResourceOptions, SourceOptions, total=False):
    pass


def refuse_unknown(options: Mapping[str, Any], known: Any) -> None:
    """`known` is the TypedDict that describes a function's other keywords."""
    keywords = [*known.__annotations__, *(OPTIONS if "ignore" in known.__annotations__ else ())]
    for keyword in options:
        if keyword not in keywords:
            hint = did_you_mean(keyword, dict.fromkeys(keywords))
            raise UsageError(f"there is no option {keyword!r}{hint}")
    check_types(**options)


#: A keyword means the same in every function. Those not here are checked where they are read.
_TYPES: dict[str, tuple[Any, str]] = {
    keyword: (types, wanted)
    for keywords, types, wanted in (
        ("query delimiter encoding prefix into view table dialect", str, "a string"),
        ("header exact_values auto log_odds replace verbatim live dbt", Integral, "True or False"),
        ("show_rows rare_words reset_rule", Integral, "True or False"),
        ("top reasons row", Integral, "a whole number"),
        ("max_unseen", Real, "a number"),
        ("run_report", str | PathLike, "a path"),
        ("out", str | PathLike, "a path or a binary stream"),
        ("target weight", Hashable, "a column's name"),
        ("priors", str | Mapping, "'uniform', or a mapping from label to probability"),
    )
    for keyword in keywords.split()
}


def check_types(**given: Any) -> None:
    for keyword, value in given.items():
        if value is not None and keyword in _TYPES:
            types, wanted = _TYPES[keyword]
            if not isinstance(value, types) and not _will_do(keyword, value):
                raise UsageError(f"{keyword} must be {wanted}, not {type(value).__name__}")


def _will_do(keyword: str, value: object) -> bool:
    """Binary streams and NumPy's booleans need not derive from any standard type."""
    if keyword == "out":
        return hasattr(value, "write") and not isinstance(value, TextIOBase)
    return _TYPES[keyword][0] is Integral and type(value).__name__ in ("bool", "bool_")


def names(given: Names | None) -> tuple[str, ...]:
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given)) if several else (str(given),)


def target(given: object) -> str:
    check_types(target=given)
    if given is None or given == "":
        raise UsageError("name the column to predict with --target")
    return str(given)


def database(db: Any, options: Mapping[str, Any]) -> Database:
    if isinstance(db, Database):
        return db
    return Database(db, **{key: options.get(key) for key in ResourceOptions.__annotations__})


def source(rows: Any, options: Mapping[str, Any]) -> Source:
    reading = {key: options[key] for key in ReadOptions.__annotations__ if key in options}
    if (given := reading.get("names")) is not None:
        reading["names"] = names(given.split(",") if isinstance(given, str) else given)
    return Source(rows, options.get("query"), ReadOptions(**reading))


def reading(options: Mapping[str, Any]) -> Reading:
    return Reading(
        weight=None if options.get("weight") is None else str(options["weight"]),
        exact_values=bool(options.get("exact_values")),
        missing=_one_of(options, "missing", ("skip", "level")),
        na=names(options.get("na")),
        text_model=_one_of(options, "text_model", get_args(TextModel)),
        stop_words=_stop_words(options.get("stop_words")),
    )


def smoothing(options: Mapping[str, Any], base: Smoothing) -> Smoothing:
    """`base`, changed by the options that are given. Priors are still by label, not by key."""
    changes: dict[str, Any] = {
        key: float(at_least(0, key, options[key]))
        for key in ("alpha", "prior_alpha", "var_smoothing")
        if options.get(key) is not None
    }
    for key, least in (("ddof", 0), ("min_count", 1)):
        if options.get(key) is not None:
            changes[key] = whole(least, key, options[key])
    if options.get("priors") is not None:
        changes["priors"] = _priors(options["priors"])
    return replace(base, **changes)


def asks_for_bells(options: Mapping[str, Any]) -> bool:
    """Whether an option is given that means something only for bell curves."""
    return any(options.get(key) is not None for key in ("var_smoothing", "ddof"))


def settles_bins(options: Mapping[str, Any]) -> bool:
    """Whether the options say which numbers are binned, so that no histogram has to."""
    return options.get("bins") is not None or bool(options.get("auto")) or asks_for_bells(options)


def at_least(least: float, key: str, value: Any) -> float:
    try:
        if value > _LARGEST:
            raise UsageError(f"{flag(key)} is too large; no option may be above {_LARGEST:g}")
        if least <= value:
            return float(value)
    except TypeError:
        pass
    raise UsageError(f"{flag(key)} must be a number, {least} or more, not {value!r}")


def whole(least: int, key: str, value: Any, most: float = math.inf) -> int:
    if at_least(least, key, value) % 1 or value > most:
        limit = f" up to {most}" if most < math.inf else ""
        raise UsageError(f"{flag(key)} must be a whole number{limit}, not {value!r}")
    return int(value)


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def label_text(label: object) -> str:
    """A label that was given as a Python value, as a source would spell it."""
    text = str(label)
    return text.lower() if type(label).__name__ in ("bool", "bool_") else text


def _one_of(options: Mapping[str, Any], key: str, choices: Sequence[str]) -> Any:
    value = str(options.get(key) or choices[0]).lower()
    if value not in choices:
        raise UsageError(f"{flag(key)} is one of {', '.join(choices)}, not {value!r}")
    return value


def _priors(given: Priors) -> Literal["uniform"] | dict[str, float] | None:
    if isinstance(given, str):
        if (word := given.strip().lower()) in ("uniform", "counts"):
            return "uniform" if word == "uniform" else None
        pairs = [pair.rpartition("=") for pair in given.split(",")]
        try:
            given = {label: float(number) for label, _, number in pairs if label or float("")}
        except ValueError:
            raise UsageError("--priors is uniform, counts, or like a=0.7,b=0.3") from None
    priors = {label_text(label): at_least(0, "priors", p) for label, p in given.items()}
    if not math.isclose(total := math.fsum(priors.values()), 1, abs_tol=1e-5):
        raise UsageError(f"--priors must sum to 1, and these sum to {total:g}")
    return priors


def _stop_words(given: str | PathLike[str] | Sequence[str] | None) -> tuple[str, ...]:
    if not isinstance(given, str | PathLike):
        return names(given)
    try:
        with Path(given).open(encoding="utf-8-sig") as stream:
            text = stream.read(MAX_FIELD + 1)
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"cannot read the stop words in {given}: {cause}") from error
    if len(text) > MAX_FIELD:
        raise InputError(f"{given} has more than {MAX_FIELD:,} characters; list fewer stop words")
    return tuple(text.split())
