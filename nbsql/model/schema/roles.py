"""The role that a column gets when the user names none."""

import re
from typing import NamedTuple

from nbsql.compiler.units import multiplies
from nbsql.core.kinds import OPTIONS
from nbsql.core.spec import Role
from nbsql.model.schema import names
from nbsql.model.schema.profiles import NUMBERS, WHOLE, Profile

#: What pandas calls an unnamed index when it writes Arrow or Parquet.
_SAVED_INDEX = re.compile(r"__index_level_\d+__")
#: 1927 to 2091, as the days that a spreadsheet shows where a date has lost its format.
SERIAL_DAYS = (10_000, 70_000)
#: With fewer rows than this, values are all different by chance.
_ENOUGH_ROWS = 20
#: Up to this many different numbers beside words are codes, not measurements.
_MOST_CODES = 12
#: Up to this many different amounts in mixed units are levels.
_MOST_SIZES = 200
#: Whole numbers that chance would repeat this often, and that never repeat, were handed out.
_EXPECTED_REPEATS = 10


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
    #: It is left out for holding dates.
    dated: bool = False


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
        return Choice(None, "dates", doubtful=bool(profile.tally("compact_date")), dated=True)
    if not filled:
        return Choice(None, "empty", doubtful=True)
    if family == "boolean":
        return Choice("category", "true or false")

    name = profile.column.name
    if names.named_like_a_key(name) and filled > 1 and profile.different() >= 0.9 * filled:
        return Choice(None, "a key")
    coded = names.named_like_a_key(name) or names.named_like_a_code(name)
    if profile.tally(*NUMBERS) == filled:
        return _all_numbers(profile, coded)
    if not coded and (choice := _amounts(profile)):
        return choice
    if not coded and _measurements(profile):
        # Counting then stops at the stray word, and names its line.
        return Choice("number", "numbers")
    return _free_text(profile) or _names(profile, "words")


def as_asked(option: str, profile: Profile | None) -> Choice:
    """For a column that an option names."""
    role = OPTIONS[option].role if option in OPTIONS else None
    amounts = profile and role in ("number", "counts") and in_one_unit(profile)
    return Choice(role, "as asked", unit=profile.unit if profile and amounts else "")


def in_one_unit(profile: Profile) -> bool:
    """Whether a column's amounts, and the bare numbers among them, are on one scale."""
    if not profile.magnitudes or profile.magnitudes.tally("amount"):
        return False
    bare = profile.of(*NUMBERS)
    if multiplies(profile.unit):
        return all(shape.lowest == shape.highest == 0 for shape in bare)
    # (1), (2) and (3) alone are the items of a list.
    return bool(profile.unit or bare or profile.magnitudes.tally("integer") < profile.tally())


def _amounts(profile: Profile) -> Choice | None:
    filled, different, digits = profile.tally(), profile.different(), profile.magnitudes
    if digits and in_one_unit(profile):
        reason = f"amounts, such as {profile.shapes['amount'].written}"
        numeric = digits.tally(*NUMBERS) == digits.tally() or _measurements(digits)
        return Choice("number", reason, unit=profile.unit) if numeric else None
    mixed = digits and profile.tally("amount", *NUMBERS) == filled and not _measurements(profile)
    # A few sizes, such as 250 ml and 1 l, make a good category.
    if mixed and different >= _ENOUGH_ROWS and different > min(filled / 3, _MOST_SIZES):
        return Choice(None, "amounts in different units")
    return None


def _all_numbers(profile: Profile, coded: bool) -> Choice:
    name, filled, (lowest, highest) = profile.column.name, profile.tally(), profile.span
    if profile.tally("padded") and not measured(profile):
        return _names(profile, "codes with leading zeros")
    if SERIAL_DAYS[0] <= lowest and highest <= SERIAL_DAYS[1] and names.named_like_a_date(name):
        return Choice(None, "dates, as a spreadsheet counts them", doubtful=True, dated=True)
    if profile.tally(*WHOLE) == filled:
        if lowest >= 0 and highest <= 1 and not profile.tally("spaced"):
            return Choice("category", "a 0/1 flag")
        if _serial(profile):
            return Choice(None, "a row number" if lowest <= 1 else "a serial number", doubtful=True)
        # Unlike a count, the number of a shop or a flight has a set length.
        even = lowest >= 100 and len(str(int(lowest))) == len(str(int(highest)))
        if coded or (even and names.named_like_a_serial(name)):
            return _names(profile, "codes, by its name")
    elif names.named_like_a_code(name) and not measured(profile):
        return _names(profile, "codes, by its name")
    return Choice("number", "numbers")


def _serial(profile: Profile) -> bool:
    """Whether whole numbers were handed out, one to a row. Some rows may have gone since."""
    name, filled, (lowest, highest) = profile.column.name, profile.tally(), profile.span
    if filled < _ENOUGH_ROWS or profile.different() < filled or lowest < 0:
        return False
    room = highest - lowest + 1
    if (room == filled and lowest <= 1) or names.named_like_a_serial(name):
        return True
    # A short table may well list each age, or each year, once.
    listed = (highest < 1000 and filled < 100) or names.named_like_a_year(name)
    crowded = filled <= room <= filled**2 / (2 * _EXPECTED_REPEATS)
    return crowded and not listed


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
