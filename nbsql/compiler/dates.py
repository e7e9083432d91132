"""Dates as people write them: the patterns by which sql/dates/ takes one apart."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.numerals import Numerals
from nbsql.core.errors import UsageError
from nbsql.core.spec import Order
from nbsql.dialects import Sql
from nbsql.relations import Family

#: How months start in English and its neighbours. A name's place in its run of twelve is its month.
MONTHS = (
    "jan feb mar apr may jun jul aug sep oct nov dec "
    "ene fev mär abr mai giu lug ago set okt nov dez "
    "gen fév mrz avr mag jun jul aoû sep out nov déc "
    "jan feb maa apr mei jun jul aou sep ott nov dic"
)
_MONTH = f"(?:{'|'.join(dict.fromkeys(MONTHS.split()))})[a-zçéûä]*"
_FIELD = f"([0-9]{{1,4}}|{_MONTH})(?:st|nd|rd|th)?"
_GAP = "[-/., 年月]+(?:de |of )?"
_HOUR, _MINUTE, _SECOND = "[01]?[0-9]|2[0-3]", "[0-5][0-9]", "[0-5][0-9](?:[.,][0-9]+)?"
_CLOCK = (
    f"[t_, ]+(?:at )?({_HOUR})(?:[:h.]?({_MINUTE})(?:[:.]?({_SECOND}))?)? ?(?:([ap])[.]?m[.]?)?"
    " ?(?:z|utc|gmt)?(?:([-+][01]?[0-9]):?([0-5][0-9])?)?"
)

#: What every engine can read by itself.
ISO = "^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?(Z|[+]00(:00)?)?)?$"  # noqa: E501
#: Any other date. Its groups are the `PIECES`, which other text leaves empty.
SPELT = f"^{_FIELD}{_GAP}{_FIELD}(?:{_GAP}{_FIELD})?[.日月]?(?:{_CLOCK})? *$|^.*$"
PIECES = ("first", "second", "third", "hour", "minute", "seconds", "half", "zone", "zone_minutes")


class Rewrite(NamedTuple):
    pattern: str
    #: Text, and the numbers of groups.
    parts: tuple[str | int, ...]


#: What brings other spellings within reach of `SPELT`.
_REWRITES = (
    Rewrite("^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* +", ()),
    Rewrite("^([0-9]{1,2}:[0-9]{2})", ("1970-01-01 ", 1)),
    Rewrite("jui([nl])", ("ju", 1)),
    Rewrite("^([0-9]{1,2})([a-z]{3})([0-9]{2,4}):?", (1, " ", 2, " ", 3, " ")),
    Rewrite(
        "^([12][0-9]{3})([01][0-9])([0-3][0-9])(?:[.]0$|([0-9]{6}$|[t_ ].*$|$))",
        (1, "-", 2, "-", 3, " ", 4),
    ),
)

#: For a code of strptime's: its piece, and its pattern by itself and among other digits.
_CODES = {
    "Y": ("year", "[0-9]{4}", "[0-9]{4}"),
    "y": ("year", "[0-9]{2}", "[0-9]{2}"),
    "m": ("month", "[0-9]{1,2}", "[0-9]{2}"),
    "d": ("day", "[0-9]{1,2}", "[0-9]{2}"),
    **dict.fromkeys("bB", ("month", _MONTH, _MONTH)),
    **dict.fromkeys("HI", ("hour", "[0-9]{1,2}", "[0-9]{2}")),
    "M": ("minute", "[0-9]{2}", "[0-9]{2}"),
    "S": ("seconds", "[0-9]{2}", "[0-9]{2}"),
    "f": ("fraction", "[0-9]+", "[0-9]+"),
    "p": ("half", "[ap]m", "[ap]m"),
    "z": ("zone", "z|[-+][0-9:]+", "z|[-+][0-9:]+"),
    "Z": ("", "utc|gmt", "utc|gmt"),
    **dict.fromkeys("aA", ("", "[^0-9 ,]+", "[^0-9 ,]+")),
}
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%D": "%m/%d/%y", "%R": "%H:%M", "%e": "%d"}


class Format(NamedTuple):
    """A --date-format, as a way to spell a date out for `SPELT`."""

    rewrite: Rewrite
    #: None if the dates that it spells show their order by themselves.
    order: Order | None

    @classmethod
    def of(cls, typed: str) -> "Format":
        whole = re.sub("%.", lambda code: _SHORTHANDS.get(code[0], code[0]), typed.strip())
        tokens = re.findall("%-?.|.", whole)
        pattern, groups = "", dict[str, int]()
        for before, token in zip(["", *tokens], tokens, strict=False):
            if not token.startswith("%"):
                pattern += _literally(token.lower())
                continue
            piece, alone, crowded = _CODES.get(token[-1], (None, "", ""))
            if piece is None or piece in groups:
                codes = " ".join(f"%{code}" for code in _CODES)
                raise UsageError(f"--date-format takes {codes}, once each; not {token!r} here")
            groups |= {piece: len(groups) + 1} if piece else {}
            pattern += f"({'' if piece else '?:'}{crowded if before[:1] == '%' else alone})"
        if not groups.keys() >= {"year", "month"}:
            raise UsageError(f"--date-format needs a year and a month, as in %d/%m/%Y: {typed!r}")
        year, month, day = groups["year"], groups["month"], groups.get("day", "1")
        order: Order | None = "dmy" if groups.get("day", 0) < month else "mdy"
        parts = [day, "/", month, "/", year] if order == "dmy" else [month, "/", day, "/", year]
        if "%Y" in tokens and (year < month or "day" not in groups):
            order, parts = None, [year, "/", month, "/", day]
        elif "%b" in tokens or "%B" in tokens:
            order = None
        gaps = {
            "hour": " ",
            "minute": ":",
            "seconds": ":",
            "fraction": ".",
            "half": " ",
            "zone": " ",
        }
        for piece, gap in gaps.items():
            parts += [gap, groups[piece]] if piece in groups else []
        # A format of the date alone leaves a time of day as it is.
        end = "$" if "hour" in groups else "($|[t, ].*$)"
        parts += [] if "hour" in groups else [len(groups) + 1]
        return cls(Rewrite(f"^{pattern}{end}", tuple(parts)), order)


def _literally(character: str) -> str:
    if character in "[]^\\":
        return "."
    return " +" if character == " " else character if character.isalnum() else f"[{character}]"


@dataclass(frozen=True)
class Date:
    """A column of dates, as the steps of sql/dates/ read it."""

    #: What a message calls it.
    name: str
    slug: str
    cell: Sql
    family: Family
    cells: Cells
    #: Which of 01/02 is the day, if that is known.
    order: Order | None
    format: Format | None

    def alias(self, what: str) -> Sql:
        return Sql(f"nbsql_{what}_{self.slug}")

    @property
    def typed(self) -> bool:
        return self.family == "date" and self.cells.dialect.supports("typed_moment")

    @property
    def cell_column(self) -> tuple[Sql, Sql]:
        """Its name and expression in derive/cells."""
        dialect = self.cells.dialect
        if self.typed:
            return self.alias("moment"), dialect.render("typed_moment", self.cell)
        if self.family == "unknown" and dialect.supports("iso_text"):
            text = dialect.render("iso_text", self.cell)
        else:
            text = self.cells.text(self.cell, self.family)
        text = dialect.render("binary", text)
        if self.cells.reading.na:
            text = Sql(f"case when not {Numerals(self.cells).is_marker(text)} then {text} end")
        if self.format and self.family != "date":
            text = self._rewritten(self._plain(text), self.format.rewrite)
        return self.alias("written"), text

    @property
    def pieces(self) -> Sql:
        """What is written, as the `PIECES` with | between them."""
        text = self._plain(self.alias("written"))
        parted = [part for group in range(1, len(PIECES) + 1) for part in (group, "|")]
        for rewrite in (*_REWRITES, Rewrite(SPELT, tuple(parted))):
            text = self._rewritten(text, rewrite)
        return text

    def piece(self, name: str) -> Sql:
        return self.cells.dialect.render("piece", self.alias("pieces"), str(PIECES.index(name) + 1))

    @property
    def is_missing(self) -> Sql:
        written = self.alias("written")
        nothing = f"lower({written}) = 'nat' or {written} like '0000-00-00%'"
        return Sql(f"({written} is null or {Numerals(self.cells).is_marker(written)} or {nothing})")

    def _plain(self, text: str) -> Sql:
        # Some programs put a no-break space before AM.
        trimmed = self.cells.dialect.render("trim", text)
        return Sql(f"lower(replace(replace({trimmed}, '\u202f', ' '), '\u00a0', ' '))")

    def _rewritten(self, text: str, rewrite: Rewrite) -> Sql:
        render, literal = self.cells.dialect.render, self.cells.dialect.literal
        group = self.cells.dialect.backreference
        new = "".join(part if isinstance(part, str) else f"{group}{part}" for part in rewrite.parts)
        return render("substitute", text, literal(rewrite.pattern), literal(new))
