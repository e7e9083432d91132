"""What a workbook's number stands for, by its format: a date, a time, a percentage or a code."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from nbsql.relations import Percentage

#: The formats that ECMA-376 numbers instead of spelling out, as far as they matter here.
_BUILT_IN = {
    **dict.fromkeys([9, 10], "0%"),
    **dict.fromkeys([*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)], "d"),
    46: "[h]",
}
# Quoted and escaped text, padding, and colours or locales, but not [h], which is elapsed time.
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]', re.IGNORECASE)
_DAY = 86_400_000


class Styles:
    """A workbook's styles, from the number of each one's format and the formats that it spells."""

    def __init__(
        self, numbers: Iterable[int], codes: Mapping[int, str], *, from_1904: bool
    ) -> None:
        known = {**_BUILT_IN, **codes}
        self._meanings = [_meaning(known.get(each, ""), from_1904=from_1904) for each in numbers]

    def value(self, number: float, style: int) -> object:
        read = self._meanings[style] if style < len(self._meanings) else None
        return read(number) if read else number


def _meaning(code: str, *, from_1904: bool) -> Callable[[float], object] | None:
    """How to read the numbers that have a format, unless they are plain numbers."""
    plain = _DECORATION.sub("", code).partition(";")[0].lower()
    if "[" in plain:
        return lambda days: dt.timedelta(milliseconds=round(days * _DAY))
    if re.search("[dmyhs]", plain):
        return partial(_moment, from_1904)
    if "%" in plain:
        return Percentage
    mask = re.sub(r'\[[^\]]*\]|["\\]', "", code).partition(";")[0]
    return partial(_padded, mask) if re.fullmatch(r"0[-0 /]*0", mask) else None


def _moment(from_1904: bool, days: float) -> object:
    if not 0 <= days < 2_957_000:
        return days
    # The calendar of 1900 has a 29 February, which that year did not.
    start = dt.datetime(1904, 1, 1) if from_1904 else dt.datetime(1899, 12, 30 + (days < 60))
    moment = start + dt.timedelta(milliseconds=round(days * _DAY))
    return moment.time() if days < 1 else moment


def _padded(mask: str, number: float) -> object:
    """2134 as 00000 is the postcode 02134."""
    if number < 0 or not number.is_integer():
        return number
    width = mask.count("0")
    digits = f"{int(number):0{width}}"
    text = digits[:-width] + mask.replace("0", "{}").format(*digits[-width:])
    return number if text == str(int(number)) else text
