"""The groups of options that say what model to train."""

import functools
import re
from inspect import Parameter, Signature
from typing import Annotated

from nbsql.cli.groups import Keywords, given, listed, option, pairs
from nbsql.core.errors import UsageError
from nbsql.core.kinds import OPTIONS

TargetOption = Annotated[str, option("The column to predict.", "--target", value="COL")]

# int() refuses thousands of digits.
_WHOLE = re.compile(r"\s*\d{1,100}\s*")

_smoothing = functools.partial(option, panel="Smoothing")
_model = functools.partial(option, panel="Model")
_text = functools.partial(option, panel="Text")


def roles(**columns: list[str] | None) -> Keywords:
    return given({role: listed(names) for role, names in columns.items()})


def _columns(name: str, text: str) -> Parameter:
    typed = Annotated[list[str] | None, option(text, value="COLS", panel="Roles")]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=typed)


# Each kind of feature brings its own options.
roles.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        *(_columns(each.name, each.help) for each in OPTIONS.values()),
        _columns("ignore", "Columns to leave out."),
    ]
)


def smoothing(
    alpha: Annotated[float | None, _smoothing("Added to every count (1).", value="A")] = None,
    prior_alpha: Annotated[
        float | None, _smoothing("Added to each class's rows (0).", value="A")
    ] = None,
    priors: Annotated[
        str | None, _smoothing("uniform, counts, or like a=0.7,b=0.3.", value="TEXT")
    ] = None,
    var_smoothing: Annotated[
        float | None,
        _smoothing("The share of a column's variance added to each class's (1e-9).", value="SHARE"),
    ] = None,
    ddof: Annotated[
        int | None, _smoothing("Variances divide by n less this (0).", value="N")
    ] = None,
    min_count: Annotated[
        int | None, _smoothing("Leave out words seen fewer times (1).", value="N")
    ] = None,
) -> Keywords:
    return given(locals())


def structure(
    weight: Annotated[str | None, _model("A column of row weights.", value="COL")] = None,
    exact_values: Annotated[
        bool, _model("Keep values apart that differ only in case or spaces.", "--exact-values")
    ] = False,
    missing: Annotated[
        str | None, _model("skip, or level where absence is evidence (skip).", value="HOW")
    ] = None,
    bins: Annotated[
        str | None,
        _model(
            "Cut all numbers into N quantiles, or by class; or cut none.",
            value="N|auto|none",
        ),
    ] = None,
    parents: Annotated[
        int | None, _model("Let a feature depend on up to 1 or 2 others.", value="N")
    ] = None,
    auto: Annotated[
        bool, _model("Choose bins, parents, weights and alpha by cross-validation.", "--auto")
    ] = False,
    seed: Annotated[int | None, _model("Seeds the folds and the sample (0).", value="N")] = None,
    text_model: Annotated[
        str | None, _text("multinomial, bernoulli or complement (multinomial).", value="NAME")
    ] = None,
    ngrams: Annotated[int | None, _text("Count runs of up to N words (1).", value="N")] = None,
    char_ngrams: Annotated[
        list[str] | None,
        _text("Count runs of up to N characters, in every text or in COL.", value="N|COL=N"),
    ] = None,
    stop_words: Annotated[str | None, _text("A file of words to drop.", value="FILE")] = None,
) -> Keywords:
    options = given(locals())
    if bins is not None and _WHOLE.fullmatch(bins):
        options["bins"] = int(bins)
    if sizes := listed(char_ngrams):
        options["char_ngrams"] = _sizes(sizes)
    return options


def _sizes(typed: list[str]) -> int | dict[str, int]:
    flag = "--char-ngrams"
    if len(typed) == 1 and "=" not in typed[0]:
        return _whole(typed[0], flag)
    return {name: _whole(size, flag) for name, size in pairs(typed, flag).items()}


def _whole(typed: str, flag: str) -> int:
    if not _WHOLE.fullmatch(typed):
        raise UsageError(f"{flag} takes a whole number, not {typed!r}")
    return int(typed)
