"""What a cell means: expressions that turn a raw value into a level, a number or a text."""

from itertools import pairwise
from math import inf
from typing import NamedTuple

from nbsql.core.spec import MISSING_LEVEL, Input, Reading
from nbsql.dialects import Dialect, Sql
from nbsql.relations import Family

#: Past this a number counts as infinite, since its square would overflow.
LARGEST = 1e100

#: Labels that databases, data frames and spreadsheets write where a row has none.
NO_LABELS = (
    *("NULL", "Null", "null", "\\N", "NaN", "nan", "NAN", "<NA>", "#N/A", "#n/a"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
)
#: These may be classes too. They are never counted, and rows with them need a sign of their sense.
DOUBTFUL_LABELS = ("NA", "na", "N/A", "n/a", "N/a", "?")


def bin_labels(cuts: tuple[float, ...]) -> list[str]:
    if not cuts:
        return ["(present)"]
    shown = [repr(cut).removesuffix(".0") for cut in cuts]
    inner = [f"({low}, {high}]" for low, high in pairwise(shown)]
    return [f"<= {shown[0]}", *inner, f"> {shown[-1]}"]


def bin_end(label: str) -> float:
    """The highest value in the bin that has this label."""
    return float(label.rstrip("]").split()[-1]) if label[0] == "<" or label[-1] == "]" else inf


class _Numeral(Sql):
    """Text that an engine wrote for a number. SQLite's parser has no room to mend it needlessly."""


class Cells(NamedTuple):
    """Every argument called `value` or `text` is SQL."""

    dialect: Dialect
    reading: Reading

    def text(self, value: str, family: Family) -> Sql:
        """The same spelling on every engine, so that 1, 1.0 and '1' are one level."""
        cast = self.dialect.cast
        if family == "boolean":
            return Sql(f"case when {value} then 'true' when not {value} then 'false' end")
        if family == "float":
            whole = cast(cast(value, "integer"), "text")
            render, supports = self.dialect.render, self.dialect.supports
            fraction = render("fraction", value) if supports("fraction") else cast(value, "text")
            if supports("is_decimal") and not self.reading.format_1_keys:
                fraction = render("unpadded", fraction)
            return _Numeral(
                f"case when {self._below(1e15, value)} and {value} = round({value}) then {whole}"
                f" when {self._below(LARGEST, value)} then {fraction} end"
            )
        text = cast(value, "text")
        return self._standard(value, text) if family in ("date", "unknown") else text

    def level_text(self, value: str, family: Family, column: Input) -> Sql:
        """A category's or a label's `text`, with a fraction's last zeros as training had them."""
        return self._as_trained(value, self.text(value, family), family, column)

    def any_text(self, value: str, column: Input) -> Sql:
        """The same for an export, where the value may have any type of any engine."""
        text = self._standard(value, self.dialect.render("any_text", value))
        return self._as_trained(value, text, "unknown", column)

    def _standard(self, value: str, text: Sql) -> Sql:
        """A value's text, whatever a decimal's scale or the session's time zone."""
        render, supports = self.dialect.render, self.dialect.supports
        if self.reading.format_1_keys or not supports("is_decimal"):
            return text
        other = f"coalesce({render('utc', value)}, {text})" if supports("utc") else text
        decimal = f"when {render('is_decimal', value)} then {render('unpadded', text)}"
        return Sql(f"case {decimal} else {other} end")

    def _as_trained(self, value: str, text: Sql, family: Family, column: Input) -> Sql:
        """1.50 is 1.5 only if one of them had a number's type. Two texts may be versions."""
        render, reading = self.dialect.render, self.reading
        if column.fractional and family in ("text", "unknown"):
            return (
                text if reading.exact_values or reading.format_1_keys else render("unpadded", text)
            )
        if not (column.places or column.padded) or family not in ("float", "unknown"):
            return text
        literal = self.dialect.literal
        typed = f"{render('typed_number', value)} is not null and " * (family == "unknown")
        if column.padded:
            levels = (f"when {literal(k.rstrip('0'))} then {literal(k)}" for k in column.padded)
            found = f"case {text} {' '.join(levels)} else {text} end"
            return type(text)(
                f"case when {typed}true then {found} else {text} end" if typed else found
            )
        steps = (
            f"when {typed}{text} like '%.{'_' * digits}' then {render('concat', text, zeros)}"
            for digits in range(1, column.places)
            for zeros in [literal("0" * (column.places - digits))]
        )
        return type(text)(f"case {' '.join(steps)} else {text} end")

    def spelling(self, text: str) -> Sql:
        """A level or a label as it is shown."""
        render = self.dialect.render
        return Sql(text) if self.reading.exact_values else render("compose", render("trim", text))

    def key(self, text: str) -> Sql:
        """What spellings of one level or label share. Null if the cell counts as missing."""
        key = self._normal(text)
        if not self.reading.na:
            return Sql(f"nullif({key}, '')")
        absent = ["''", *(self._normal(self.dialect.literal(each)) for each in self.reading.na)]
        steps = " ".join(f"when {each} then null" for each in absent)
        return Sql(f"case {key} {steps} else {key} end")

    def class_key(self, text: str) -> Sql:
        """The key of a label. Null also if it is a way of saying that there is none."""
        key = self.key(text)
        if self.reading.exact_values or self.reading.format_1_keys:
            return key
        render, markers = self.dialect.render, self.dialect.literal(NO_LABELS + DOUBTFUL_LABELS)
        return Sql(
            f"case when {render('binary', render('trim', text))} not in ({markers}) then {key} end"
        )

    def level(self, key: str) -> Sql:
        """A key, with a level for its absence if that is evidence."""
        if self.reading.missing == "skip":
            return Sql(key)
        return Sql(f"coalesce({key}, {self.dialect.literal(MISSING_LEVEL)})")

    def folded(self, text: str) -> Sql:
        return self.dialect.render("fold", self.dialect.render("compose", text))

    def free_text(self, text: str) -> Sql:
        """Null if it is blank or named as missing."""
        if self.reading.na:
            return Sql(f"case when {self.key(text)} is not null then {text} end")
        # A text that sorts between these two cannot start with a space, and most do.
        plain = f"{self.dialect.render('binary', text)} between '!' and '~'"
        blank = f"{self.dialect.render('trim', text)} = ''"
        return Sql(f"case when {plain} then {text} when not {blank} then {text} end")

    def finite(self, number: str, *, sure: bool = False) -> Sql:
        """Null for NaN and the infinities, unless it is `sure` that there are none."""
        literal = self.dialect.literal
        if sure and not self.dialect.underflow_fails:
            return Sql(number)
        tiny = f"when abs({number}) < {literal(1 / LARGEST)} then 0 " * self.dialect.underflow_fails
        return Sql(f"case {tiny}when {self.is_finite(number)} then {number} end")

    def is_finite(self, number: str) -> Sql:
        return Sql(self._below(LARGEST, number))

    def _below(self, size: float, number: str) -> str:
        # NaN fails the comparison too, since engines sort it above every number.
        small = f"abs({number}) < {self.dialect.literal(size)}"
        if self.dialect.supports("finite"):
            return f"{self.dialect.render('finite', number)} and {small}"
        return small

    def bin(self, number: str, cuts: tuple[float, ...]) -> Sql:
        literal = self.dialect.literal
        *labels, last = bin_labels(cuts)
        steps = [
            f"when {number} <= {literal(cut)} then {literal(label)}"
            for cut, label in zip(cuts, labels, strict=True)
        ]
        return Sql(f"case {' '.join(steps)} when {number} is not null then {literal(last)} end")

    def _normal(self, text: str) -> Sql:
        render = self.dialect.render
        if self.reading.exact_values:
            return render("binary", text)
        if isinstance(text, _Numeral):
            return render("binary", f"replace({render('whole', text)}, 'E', 'e')")
        text = render("trim", text)
        if not self.reading.format_1_keys:
            text = render("unsigned", text)
        return render("binary", self.folded(render("whole", text)))
