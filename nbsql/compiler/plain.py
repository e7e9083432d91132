"""SQL that any client can run, with none of the functions that nbsql adds to its own connection."""

import json
import re
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import fields, replace
from decimal import Decimal

from nbsql.compiler.model import model_query
from nbsql.core.errors import InputError
from nbsql.core.spec import Spec
from nbsql.dialects import Dialect, Sql

_DOUBLE = re.compile(r"-?[0-9]+([.][0-9]+)?(e[-+][0-9]+)?")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_PURPOSES = {
    "words": "split a text into words",
    "matches": "match a regular expression",
    **dict.fromkeys(("substitute", "piece"), "read dates that are not in ISO 8601"),
}
#: What "fold" does besides taking the lower case.
_FOLDS = {"ß": "ss", "ẞ": "ss", "ς": "σ", "İ": "i"}

#: A feature, a key that a value may have, and the key that it stands for.
Alias = tuple[str, str, str]


class _Plain(Dialect):
    def render(self, phrase: str, *arguments: str) -> Sql:
        if not self.supports(phrase):
            raise InputError(
                f"this model has to {_PURPOSES.get(phrase, f'use {phrase!r}')}, which plain "
                f"{self.name} SQL cannot; score with predict --into, or on another engine"
            )
        return super().render(phrase, *arguments)


def plain(dialect: Dialect, without: Iterable[str] = ()) -> Dialect:
    absent = {*dialect.registered, *without}
    phrases = {name: sql for name, sql in dialect.phrases.items() if name not in absent}
    settings = {each.name: getattr(dialect, each.name) for each in fields(dialect)}
    return replace(_Plain(**settings), phrases=phrases | dict(dialect.plain))


def matches_select(dialect: Dialect, spec: Spec, counts: str, aliases: Iterable[Alias] = ()) -> Sql:
    aliases = list(aliases)
    step = "export/matches" if aliases else "category/matches"
    return model_query(dialect, spec, counts).select(step, other_keys=aliases)


def refolded(dialect: Dialect, spec: Spec, counts: str) -> Sql:
    """What follows FROM for counts whose levels are merged as this dialect folds them."""
    parts = model_query(dialect, spec, counts).select("export/folded")
    merged = model_query(dialect, spec, None, {"count/parts": f"({parts})"}).select("count/merge")
    return Sql(f"({merged})")


def needs_aliases(target: Dialect) -> bool:
    reads_otherwise = cannot_compose(target) or _has_no_booleans(target) or target.own_exponents
    return reads_otherwise or "fold" in target.plain


def aliases(
    target: Dialect, spec: Spec, matches: Iterable[tuple[str, str, str | None]]
) -> list[Alias]:
    """What `target` would otherwise miss. `matches` are (feature, key, spelling)."""
    matches = sorted(matches, key=lambda match: match[:2])
    found: dict[tuple[str, str], str] = {}
    for feature, key, spelling in matches:
        if _has_no_booleans(target) and key in ("true", "false"):
            found[feature, "1" if key == "true" else "0"] = key
        for alias in _other_numerals(key) if target.own_exponents else ():
            found.setdefault((feature, alias), key)
        if spelling and not spelling.isascii() and not spec.reading.exact_values:
            for alias in _plain_keys(target, key, spelling):
                found.setdefault((feature, alias), key)
    own = {match[:2] for match in matches}
    return [(*alias, key) for alias, key in found.items() if alias not in own]


def folding(target: Dialect, texts: Iterable[str]) -> Dialect:
    """The dialect whose plain "fold" knows the letters of these texts, in any case and form."""
    letters = {
        letter
        for text in texts
        for letter in text.lower().replace("ς", "σ")
        if not letter.isascii() and letter.upper() != letter
    }
    if not letters:
        return target
    folds = dict(_FOLDS)
    for letter in sorted(letters):
        for cased in (letter, letter.upper(), letter.title()):
            for form in (cased, unicodedata.normalize("NFD", cased)) * (cased.lower() == letter):
                folds.setdefault(form.translate(_ASCII_LOWER), _FOLDS.get(letter, letter))
    # A letter with its accents goes before the same letter with fewer.
    old = sorted((form for form in folds if folds[form] != form), key=len, reverse=True)
    lists = (json.dumps(each, ensure_ascii=False) for each in (old, [folds[form] for form in old]))
    fold = target.fold_letters.format("{0}", *map(target.literal, lists), len(old))
    return replace(target, plain={**target.plain, "fold": fold})


def composing(target: Dialect, texts: Iterable[str]) -> Dialect:
    """The dialect whose "fold" also joins the accents of these texts' letters to them.

    A word with any other accented letter is unknown in either form. Hangul has too many letters.
    """
    forms = {unicodedata.normalize("NFD", letter): letter for text in texts for letter in text}
    apart = [form for form in forms if any(map(unicodedata.combining, form[1:]))]
    fold = target.phrases["fold"]
    # A letter with its accents goes before the same letter with fewer.
    for form in sorted(apart, key=lambda each: (-len(each), each)):
        fold = f"replace({fold}, {target.literal([form, forms[form]])})"
    return replace(target, phrases={**target.phrases, "fold": fold})


def cannot_compose(dialect: Dialect) -> bool:
    return plain(dialect).phrases["compose"] == "{0}"


def _has_no_booleans(dialect: Dialect) -> bool:
    return dialect.types["boolean"] == dialect.types["integer"]


def _other_numerals(key: str) -> list[str]:
    """The ways in which engines write a double so large or small that some give it an exponent."""
    if not _DOUBLE.fullmatch(key) or repr(number := float(key)).removesuffix(".0") != key:
        return []
    if 1e-3 <= abs(number) < (1e15 if number.is_integer() else 1e7) or not number:
        return []
    exact = Decimal(key).normalize()
    digits, exponent = f"{exact:e}".split("e")
    power, pointed = int(exponent), digits if "." in digits else f"{digits}.0"
    java = [f"{pointed}e{power}", f"{pointed}E{power}"]
    return [f"{exact:f}", f"{digits}e{power}", f"{digits}e{power:+03}", *java]


def _plain_keys(target: Dialect, key: str, spelling: str) -> list[str]:
    keys = [key]
    if "fold" in target.plain:
        cased = (spelling, spelling.lower(), spelling.upper(), spelling.title())
        keys = [
            each
            for each in (key, *cased, spelling.capitalize())
            # The dotless ı has a capital that is another letter's.
            if each == key or each.casefold() == spelling.casefold()
        ]
    if cannot_compose(target):
        keys += [unicodedata.normalize("NFD", each) for each in keys]
    return [each.translate(_ASCII_LOWER) for each in keys]
