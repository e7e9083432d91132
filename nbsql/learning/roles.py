"""The role that a column gets when the user names none."""

import re
from typing import NamedTuple

from nbsql.profiles import NUMBERS, WHOLE, Profile
from nbsql.spec import Role

_KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key)$|^id[\W_]|^(index|rowid|row.?(number|names?)|unnamed.*)$)"
    r"|[a-z](Id|ID)$"
)
#: What pandas calls an unnamed index when it writes Arrow or Parquet.
_SAVED_INDEX = re.compile(r"__index_level_\d+__")
_DATE_NAME = re.compile(r"(?i:^(date|dob)($|[\W_])|(?<!to)[\W_]date$)|[a-z](?<!To)Date$")
#: 1927 to 2091, as the days that a spreadsheet shows where a date has lost its format.
_SERIAL_DAYS = (10_000, 70_000)
#: With fewer rows than this, values are all different by chance.
_ENOUGH_ROWS = 20
#: Up to this many different numbers beside words are codes, not measurements.
_MOST_CODES = 12


class Choice(NamedTuple):
    #: None leaves the column out.
    role: Role | None
    reason: str
    #: The first rows cannot settle it, and the counts would not show a mistake.
    doubtful: bool = False
    #: Text in a script that puts no spaces between words.
    unspaced: bool = False
    #: The symbol or unit of a column of amounts.
    unit: str = ""


def named_like_a_key(name: str) -> bool:
    return bool(_KEY_NAME.search(name.strip()))


def measured(profile: Profile) -> bool:
    """Whether most values are fractions that occur once, as no code does."""
    filled = profile.tally()
    return filled >= 100 and profile.different("point", "either_point") > 0.7 * filled


def choose(profile: Profile) -> Choice:
    family, filled = profile.column.family, profile.tally()
    if family == "other":
        return Choice(None, "neither text nor numbers")
    if _SAVED_INDEX.fullmatch(profile.column.name):
        return Choice(None, "a data frame's index")
    if family == "date" or profile.tally("date", "compact_date") >= max(1, 0.9 * filled):
        return Choice(None, "dates", doubtful=bool(profile.tally("compact_date")))
    if not filled:
        return Choice(None, "empty", doubtful=True)
    if family == "boolean":
        return Choice("category", "true or false")

    named_key = named_like_a_key(profile.column.name)
    if named_key and filled > 1 and profile.different() >= 0.9 * filled:
        return Choice(None, "a key")
    if profile.tally(*NUMBERS) == filled:
        return _all_numbers(profile, named_key)
    if not named_key and _measurements(profile):
        # Counting then stops at the stray word, and names its line.
        return Choice("number", "numbers")
    return _free_text(profile) or _names(profile, "words")


def _all_numbers(profile: Profile, named_key: bool) -> Choice:
    filled, (lowest, highest) = profile.tally(), profile.span
    if profile.tally("padded") and not measured(profile):
        return _names(profile, "codes with leading zeros")
    serial = _SERIAL_DAYS[0] <= lowest and highest <= _SERIAL_DAYS[1]
    if serial and _DATE_NAME.search(profile.column.name):
        return Choice(None, "dates, as a spreadsheet counts them", doubtful=True)
    if profile.tally(*WHOLE) == filled:
        if lowest >= 0 and highest <= 1 and not profile.tally("spaced"):
            return Choice("category", "a 0/1 flag")
        if named_key:
            return _names(profile, "codes, by its name")
        counter = profile.different() == filled == highest - lowest + 1 and lowest in (0, 1)
        if counter and filled >= _ENOUGH_ROWS:
            return Choice(None, "a row number", doubtful=True)
    return Choice("number", "numbers")


def _measurements(profile: Profile) -> bool:
    """Whether a column with some words in it is one of numbers all the same."""
    numbers, different = profile.tally(*NUMBERS), profile.different(*NUMBERS)
    words = profile.different() - different
    mostly = numbers >= 0.9 * profile.tally() or (words <= 3 and 2 * numbers >= profile.tally())
    if not mostly or profile.tally("padded"):
        return False
    small = max(map(abs, profile.span)) <= _MOST_CODES and profile.tally(*WHOLE) == numbers
    repeated = different <= _MOST_CODES and 3 * different <= numbers
    return not (small or repeated)


def _free_text(profile: Profile) -> Choice | None:
    filled, different = profile.tally(), profile.different()
    words = sum(shape.words for shape in profile.of()) / filled
    varied = different > 0.75 * filled
    if 2 * profile.tally("unspaced") > filled and (varied or different >= 200):
        return Choice("text", "free text with no spaces", unspaced=True)
    if (words >= 2 and varied and filled > 1) or (words >= 4 and different >= 50):
        return Choice("text", "free text")
    return None


def _names(profile: Profile, reason: str) -> Choice:
    filled = profile.tally()
    if filled >= _ENOUGH_ROWS and profile.different() > (0.7 if filled >= 100 else 0.95) * filled:
        return Choice(None, "a key: most values occur once", doubtful=True)
    return Choice("category", reason)
