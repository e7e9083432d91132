"""What a cell means: expressions that turn a raw value into a level, a number or a text."""

from itertools import pairwise
from typing import NamedTuple

from nbsql.dialects import Dialect, Sql
from nbsql.relations import Family
from nbsql.spec import MISSING_LEVEL, Reading

#: Past this a number counts as infinite, since its square would overflow.
LARGEST = 1e100


def bin_labels(cuts: tuple[float, ...]) -> list[str]:
    if not cuts:
        return ["(present)"]
    shown = [repr(cut).removesuffix(".0") for cut in cuts]
    inner = [f"({low}, {high}]" for low, high in pairwise(shown)]
    return [f"<= {shown[0]}", *inner, f"> {shown[-1]}"]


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
            say, has = self.dialect.say, self.dialect.has
            fraction = say("fraction", value) if has("fraction") else cast(value, "text")
            return Sql(
                f"case when {self._below(1e15, value)} and {value} = round({value}) then {whole}"
                f" when {self._below(LARGEST, value)} then {fraction} end"
            )
        return cast(value, "text")

    def spelling(self, text: str) -> Sql:
        """A level or a label as it is shown."""
        say = self.dialect.say
        return Sql(text) if self.reading.exact_values else say("compose", say("trim", text))

    def key(self, text: str) -> Sql:
        """What spellings of one level or label share. Null if the cell counts as missing."""
        key = self._normal(text)
        for absent in ("", *self.reading.na):
            literal = self.dialect.literal(absent)
            key = Sql(f"nullif({key}, {self._normal(literal) if absent else literal})")
        return key

    def level(self, key: str) -> Sql:
        """A key, with a level for its absence if that is evidence."""
        if self.reading.missing == "skip":
            return Sql(key)
        return Sql(f"coalesce({key}, {self.dialect.literal(MISSING_LEVEL)})")

    def folded(self, text: str) -> Sql:
        return self.dialect.say("fold", self.dialect.say("compose", text))

    def free_text(self, text: str) -> Sql:
        """Null if it is blank or named as missing."""
        if self.reading.na:
            return Sql(f"case when {self.key(text)} is not null then {text} end")
        # A text that sorts between these two cannot start with a space, and most do.
        plain = f"{self.dialect.say('binary', text)} between '!' and '~'"
        blank = f"{self.dialect.say('trim', text)} = ''"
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
        if self.dialect.has("finite"):
            return f"{self.dialect.say('finite', number)} and {small}"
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
        say = self.dialect.say
        if self.reading.exact_values:
            return say("binary", text)
        return say("binary", say("whole", say("fold", self.spelling(text))))
