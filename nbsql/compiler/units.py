"""Amounts: numbers that are written with a symbol or a unit, such as $5, 12% or 36 months."""

import re

#: Stands for a column's own unit, so that one pattern serves every unit.
UNIT = "¤"
SPACE = "[ \u00a0\u202f]*"

_SYMBOL = "[$€£¥￥₹₩₽₺₪₫₱₦₴฿]"
_CURRENCY = (
    f"[a-z]{{0,3}}{_SYMBOL}|usd|eur|gbp|chf|jpy|cny|inr|brl|cad|aud|nzd|mxn|sek|nok|dkk|pln|zar"
    "|(rs|kr|rp)[.]?"
)
#: Other letters that touch a number make a code of it: 12b, 3rd, 5more.
_TOUCHING = (
    "[%‰円元]|°[cf]?|[kmµ]?g|[kcmµn]?m[²³]?|[mcd]?l|lbs?|oz|ft|mi|[kmgt]b|[km]wh?|[kmg]?hz|hp|cc"
    "|ms|secs?|mins?|h|hrs?|yrs?|(day|week|month|year)s?|mph|km/h|k?cal|px|k|bn"
    "|k?v|w|m?ah|[kmh]pa|psi|rpm|ppm|db|dpi|in|sqft|sqm|kph|mpg"
)
_WORD = "((sq|cu|fl)[.]? )?[a-zµ°à-öø-žа-я][a-zà-öø-žа-я/²³]*[.]?"
_DIGITS = "[.,]?[0-9]([0-9.,'’ \u00a0\u202f]*[0-9])?"
_SIGN = f"[-+−(]?{SPACE}"

#: An amount in any unit, in lower case. An accountant's parentheses alone make one too.
AMOUNT = (
    f"^({_SIGN}({_CURRENCY}){SPACE}{_SIGN}{_DIGITS}{SPACE}[)]?"
    f"|{_SIGN}{_DIGITS}[)]?({SPACE}({_CURRENCY}|{_TOUCHING})|[ \u00a0\u202f]{_WORD})[)]?"
    f"|[(]{_DIGITS}[)])$"
)

#: Only its case tells milli from mega.
_MILLI_OR_MEGA = re.compile("[mM](Wh?|V|A|J|Pa|Hz)")
_MULTIPLE = re.compile("[%‰]|k|m|mn|bn|thousand|million|billion|lakh|crore")


def dressed(number: str) -> str:
    """A pattern for `number` with a sign or in parentheses, and with UNIT on one side or none."""
    unit, sign = f"{SPACE}{UNIT}{SPACE}", "[-+−]?"
    forms = (
        f"({sign}|{sign}{unit}|{unit}{sign}){number}",
        f"{sign}{number}{unit}",
        f"([(]|[(]{unit}|{unit}[(]){number}[)]",
        f"[(]{number}({unit}[)]|[)]{unit})",
    )
    return f"^({'|'.join(forms)})$"


def unit_of(amount: str) -> str:
    """The unit of a text that matches AMOUNT, in the singular, and mostly in lower case."""
    unit = re.sub(rf"(?<![a-zA-Z]){_DIGITS}|[0-9](.*[0-9])?|[-+−()]", "", amount).strip()
    if twin(unit):
        return unit
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()


def twin(unit: str) -> str:
    """The other unit with the same letters, if there is one: MW for mW."""
    return unit[0].swapcase() + unit[1:] if _MILLI_OR_MEGA.fullmatch(unit) else ""


def spellings(unit: str) -> list[str]:
    """The longest first. A single letter has no plural: ms are not metres."""
    unit = unit.lower()
    return [f"{unit}s", unit] if len(unit) > 1 and unit[-1].isalpha() else [unit] * bool(unit)


def multiplies(unit: str) -> bool:
    """Whether a bare number beside this unit is on another scale, as 950 is beside 1.2k."""
    return bool(_MULTIPLE.fullmatch(unit))


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def groups_by_commas(amount: str) -> bool:
    """Whether it is money written the English way, where $1,200 can only be twelve hundred."""
    return bool(re.match(f"{_SIGN}(?!r[$p]|kr)({_CURRENCY})", amount))
