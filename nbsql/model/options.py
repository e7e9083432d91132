"""From options that have been checked to what the layers below work with."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from nbsql.core.errors import InputError, UsageError
from nbsql.core.keywords import check_type, declared, flag, is_boolean, not_negative
from nbsql.core.options import Names, Priors, ResourceOptions, SmoothingOptions
from nbsql.core.related import Related
from nbsql.core.spec import Reading, Smoothing
from nbsql.engines.database import Database
from nbsql.io.read import ReadOptions
from nbsql.io.read.limits import MAX_FIELD
from nbsql.io.read.source import Source


def names(given: Names | None) -> tuple[str, ...]:
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given)) if several else (str(given),)


def target(given: object) -> str:
    check_type("target", given, Hashable)
    if given is None or given == "":
        raise UsageError("name the column to predict with --target")
    return str(given)


def database(db: Any, options: Mapping[str, Any]) -> Database:
    if isinstance(db, Database):
        return db
    return Database(db, **{key: options.get(key) for key in declared(ResourceOptions)})


def source(rows: Any, options: Mapping[str, Any], related: Sequence[Related] = ()) -> Source:
    """The `related` tables come before those of the options, which may then replace them."""
    reading = {key: options[key] for key in ReadOptions.__annotations__ if key in options}
    if (given := reading.get("names")) is not None:
        reading["names"] = names(given.split(",") if isinstance(given, str) else given)
    dates = options.get("date_format"), (*related, *options.get("related", ()))
    return Source(rows, options.get("query"), ReadOptions(**reading), *dates)


def reading(options: Mapping[str, Any]) -> Reading:
    return Reading(
        weight=options.get("weight"),
        exact_values=bool(options.get("exact_values")),
        missing=options.get("missing", Reading.missing),
        na=names(options.get("na")),
        text_model=options.get("text_model", Reading.text_model),
        stop_words=_stop_words(options.get("stop_words")),
    )


def smoothing(options: Mapping[str, Any], base: Smoothing) -> Smoothing:
    """`base`, changed by the options that are given. Priors are still by label, not by key."""
    changes = {key: options[key] for key in declared(SmoothingOptions) if key in options}
    if "priors" in changes:
        changes["priors"] = _priors(changes["priors"])
    return replace(base, **changes)


def asks_for_gaussians(options: Mapping[str, Any]) -> bool:
    """Whether an option is given that means something only for Gaussians."""
    return any(options.get(key) is not None for key in ("var_smoothing", "ddof"))


def settles_bins(options: Mapping[str, Any]) -> bool:
    """Whether the options say which numbers are binned, so that no histogram has to."""
    return options.get("bins") is not None or searches(options) or asks_for_gaussians(options)


def searches(options: Mapping[str, Any]) -> bool:
    """Whether the model chooses for itself what to use, and how far to trust it."""
    return bool(options.get("auto") or options.get("scorecard"))


def refuse_for_scorecard(options: Mapping[str, Any]) -> None:
    """The options that mean something only for Naive Bayes."""
    given = [
        flag(key) for key in ("alpha", "var_smoothing", "ddof") if options.get(key) is not None
    ]
    given += [flag(key) for key in ("auto", "parents") if options.get(key)]
    values = {"bins": "none", "missing": "skip", "text_model": "complement"}
    given += [f"{flag(key)} {value}" for key, value in values.items() if options.get(key) == value]
    if given:
        raise UsageError(f"{given[0]} is for Naive Bayes, and not for a scorecard; leave it out")


def label_text(label: object) -> str:
    """A label that was given as a Python value, as a source would spell it."""
    text = str(label)
    return text.lower() if is_boolean(label) else text


def _priors(given: Priors) -> Literal["uniform"] | dict[str, float] | None:
    if isinstance(given, str):
        if (word := given.strip().lower()) in ("uniform", "counts"):
            return "uniform" if word == "uniform" else None
        pairs = [pair.rpartition("=") for pair in given.split(",")]
        try:
            given = {label: float(number) for label, _, number in pairs if label or float("")}
        except ValueError:
            raise UsageError("--priors is uniform, counts, or like a=0.7,b=0.3") from None
    priors = {label_text(label): not_negative("priors", p) for label, p in given.items()}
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
