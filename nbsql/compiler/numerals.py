"""Numbers as people write them: expressions that parse one, or tell that it is missing."""

from collections.abc import Mapping
from typing import NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.units import UNIT, dressed, spellings, twin
from nbsql.dialects import Sql
from nbsql.relations import Family

#: What stands for "no value" in a column of numbers, in lower case.
MARKERS = (
    *("na", "n/a", "nan", "?", "-", "–", "—", "null", "none", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
)
_INFINITIES = ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity")

_GAPS = " \u00a0\u202f'’"
_THOUSANDS = {".": "," + _GAPS, ",": "." + _GAPS}


def number_pattern(decimal: str) -> str:
    return f"^[-+−]?{_unsigned(decimal)}$"


def _unsigned(decimal: str) -> str:
    """Numbers with this decimal mark, their digits in groups of three (or Indian twos) or not."""
    # One kind of separator in a number, or 1 234,567 would pass for a million.
    gaps = f"[{_THOUSANDS[decimal][0]}]", f"[{_GAPS}]"
    groups = "|".join(f"({gap}[0-9]{{2,3}})*{gap}[0-9]{{3}}" for gap in gaps)
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}({groups}))"
    return f"({whole}([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?"


class Numerals(NamedTuple):
    """Every argument called `value` or `text` is SQL."""

    cells: Cells

    def number(self, value: str, family: Family, decimal: str, unit: str = "") -> Sql:
        """A double, perhaps not finite, or null where the cell is missing or unreadable."""
        dialect = self.cells.dialect
        if family == "boolean":
            number = dialect.cast(f"case when {value} then 1 when not {value} then 0 end", "float")
        elif family in ("integer", "float"):
            number = dialect.cast(value, "float")
        else:
            number = self._parsed(dialect.cast(value, "text"), decimal, unit)
        if family == "unknown" and dialect.supports("typed_number"):
            # Outside a CASE, DuckDB would write every number as text ahead of the COALESCE.
            written = f"case when {value} is not null then {number} end"
            number = Sql(f"coalesce({dialect.render('typed_number', value)}, {written})")
        for code in self._missing_codes(decimal):
            number = Sql(f"nullif({number}, {dialect.literal(code)})")
        return number

    def _missing_codes(self, decimal: str) -> list[float]:
        codes = (
            na
            for na in self.cells.reading.na
            if na.lstrip("-+").replace(decimal, "", 1).isdecimal()
        )
        return [float(code.replace(decimal, ".")) for code in codes]

    def _parsed(self, text: str, decimal: str, unit: str) -> Sql:
        dialect = self.cells.dialect
        trimmed = dialect.render("trim", text)
        marked = self._marked(trimmed, unit) if unit else trimmed
        # The first WHEN stops DuckDB from trimming every value ahead of the COALESCE.
        cases = [f"when {text} is null then null"]
        if na := self.cells.reading.na:
            named = dialect.literal([each.strip().lower() for each in na])
            cases.append(f"when lower({trimmed}) in ({named}) then null")
        if unit:
            cases.append(f"when {self._is_nil(marked)} then 0")
        read = self._by_pattern if dialect.supports("matches") else self._by_likeness
        written = f"case {' '.join(cases)} {read(marked, decimal, unit)} end"
        if decimal == ",":
            return Sql(written)
        return Sql(f"coalesce({dialect.render('try_number', text)}, {written})")

    def _by_pattern(self, text: str, decimal: str, unit: str) -> str:
        dialect, number = self.cells.dialect, _unsigned(decimal)
        pattern = dressed(number) if unit else f"^([-+−]?{number}|[(]{number}[)])$"
        dropped = dict.fromkeys(f"{_THOUSANDS[decimal]}){UNIT * bool(unit)}", "")
        digits = self._swapped(text, dropped | {"−": "-", "(": "-", decimal: "."})
        readable = dialect.render("matches", text, dialect.literal(pattern))
        return f"when {readable} then {dialect.render('try_number', digits)}"

    def _by_likeness(self, text: str, decimal: str, unit: str) -> str:
        """As near as LIKE comes to the pattern. Spaces group digits only before a comma."""
        render, group = self.cells.dialect.render, _THOUSANDS[decimal][0]
        around = f" \u00a0{UNIT * bool(unit)}"
        digits = f"rtrim(ltrim({text}, '{around}(+-−'), '{around})')"
        if decimal == ",":
            digits = self._swapped(digits, dict.fromkeys(" \u00a0\u202f", group))
        ended = render("concat", digits, f"'{decimal}'")
        grouped = (
            f"substr({digits}, 2, 3) like '%{group}%' and {digits} not like '0%'"
            f" and {ended} like '%{group}___{decimal}%' and {digits} not like '%{decimal}%{group}%'"
        )
        negative = f"substr(ltrim({text}, '{around}'), 1, 1) in ('-', '−', '(')"
        number = render("try_number", self._swapped(digits, {group: "", decimal: "."}))
        return (
            f"when {text} like '%{UNIT}%{UNIT}%' or ({text} like '%(%') <> ({text} like '%)%')"
            f" then null when {digits} not like '%{group}%' or {grouped}"
            f" then case when {negative} then -1 else 1 end * {number}"
        )

    def magnitude(self, cell: str, unit: str) -> Sql:
        """The digits of an amount in this unit. Any other `cell` is only put in lower case."""
        dialect, marked = self.cells.dialect, self._marked(cell, unit)
        fits = dialect.render(
            "matches", marked, dialect.literal(dressed(f"[0-9.,][0-9.,{_GAPS}]*"))
        )
        digits = dialect.render("trim", self._swapped(marked, dict.fromkeys(f"{UNIT}()+-−", "")))
        return Sql(
            f"case when {self._is_nil(marked)} then '0' when {fits} then {digits}"
            f" else lower({cell}) end"
        )

    def _marked(self, text: str, unit: str) -> str:
        if other := twin(unit):
            text = self._swapped(text, {other: "?"})
        return self._swapped(f"lower({text})", dict.fromkeys(spellings(unit), UNIT))

    def _is_nil(self, marked: str) -> str:
        """A spreadsheet's accounting format writes 0 as $ -."""
        return f"replace({marked}, ' ', '') = '{UNIT}-'"

    def _swapped(self, text: str, swaps: Mapping[str, str]) -> str:
        literal = self.cells.dialect.literal
        for old, new in swaps.items():
            if old != new:
                text = f"replace({text}, {literal(old)}, {literal(new)})"
        return text

    def may_be_grouped(self, text: str, decimal: str) -> Sql:
        """Whether it has the other mark, which was then taken to separate thousands."""
        return Sql(f"{text} like '%{_THOUSANDS[decimal][0]}%'")

    def is_marker(self, text: str, unit: str = "") -> Sql:
        """Whether text that is no number means that the number is missing."""
        render, literal = self.cells.dialect.render, self.cells.dialect.literal
        markers = (
            "",
            *MARKERS,
            *_INFINITIES,
            *(na.strip().lower() for na in self.cells.reading.na),
        )
        named = f"lower({render('trim', text)}) in ({literal(markers)})"
        if codes := sorted({*self._missing_codes("."), *self._missing_codes(",")}):
            swaps = dict.fromkeys(spellings(unit), "") | {",": "."}
            number = render("try_number", self._swapped(f"lower({text})", swaps))
            return Sql(
                f"(case when {number} in ({literal(tuple(codes))}) then true else {named} end)"
            )
        return Sql(named)
