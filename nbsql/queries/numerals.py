"""Numbers as people write them: expressions that parse one, or tell that it is missing."""

from typing import NamedTuple

from nbsql.dialects import Sql
from nbsql.queries.cells import Cells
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
    """Numbers with this decimal mark, their digits in groups of three (or Indian twos) or not."""
    # One kind of separator in a number, or 1 234,567 would pass for a million.
    gaps = f"[{_THOUSANDS[decimal][0]}]", f"[{_GAPS}]"
    groups = "|".join(f"({gap}[0-9]{{2,3}})*{gap}[0-9]{{3}}" for gap in gaps)
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}({groups}))"
    return f"^[-+−]?({whole}([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?$"


class Numerals(NamedTuple):
    """Every argument called `value` or `text` is SQL."""

    cells: Cells

    def number(self, value: str, family: Family, decimal: str) -> Sql:
        """A double, perhaps not finite, or null where the cell is missing or unreadable."""
        dialect = self.cells.dialect
        if family == "boolean":
            number = dialect.cast(f"case when {value} then 1 when not {value} then 0 end", "float")
        elif family in ("integer", "float"):
            number = dialect.cast(value, "float")
        else:
            number = self._parsed(value, family, decimal)
        if family == "unknown" and dialect.has("typed_number"):
            # Outside a CASE, DuckDB would write every number as text ahead of the COALESCE.
            written = f"case when {value} is not null then {number} end"
            number = Sql(f"coalesce({dialect.say('typed_number', value)}, {written})")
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

    def _parsed(self, value: str, family: Family, decimal: str) -> Sql:
        dialect, text = self.cells.dialect, self.cells.text(value, family)
        digits: str = dialect.say("trim", text)
        if not dialect.has("matches"):
            # With no pattern to check their places, thousands separators are unreadable.
            swapped = f"replace(replace({digits}, '.', '?'), ',', '.')"
            return dialect.say("try_number", swapped if decimal == "," else digits)
        readable = dialect.say("matches", digits, dialect.literal(number_pattern(decimal)))
        swaps = [*((gap, "") for gap in _THOUSANDS[decimal]), ("−", "-"), (decimal, ".")]
        for old, new in swaps:
            if old != new:
                digits = f"replace({digits}, {dialect.literal(old)}, {dialect.literal(new)})"
        # The first WHEN stops DuckDB from trimming every value ahead of the COALESCE.
        cleaned = dialect.say("try_number", digits)
        dressed = f"case when {text} is null then null when {readable} then {cleaned} end"
        if decimal == ",":
            return Sql(dressed)
        return Sql(f"coalesce({dialect.say('try_number', text)}, {dressed})")

    def is_marker(self, text: str) -> Sql:
        """Whether text that is no number means that the number is missing."""
        say, literal = self.cells.dialect.say, self.cells.dialect.literal
        markers = (
            "",
            *MARKERS,
            *_INFINITIES,
            *(na.strip().lower() for na in self.cells.reading.na),
        )
        named = f"lower({say('trim', text)}) in ({literal(markers)})"
        if codes := sorted({*self._missing_codes("."), *self._missing_codes(",")}):
            number = say("try_number", f"replace({text}, ',', '.')")
            return Sql(
                f"(case when {number} in ({literal(tuple(codes))}) then true else {named} end)"
            )
        return Sql(named)
