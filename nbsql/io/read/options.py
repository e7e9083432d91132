"""What a user can say about a file, where the file cannot say it."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

from nbsql.core.errors import UsageError
from nbsql.io.read.limits import MAX_SKIPPED
from nbsql.relations import name_key

_SPELLED_OUT = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    #: The columns of a file that has no header.
    names: tuple[str, ...] | None = None
    #: Without a header or names, the columns are c1, c2, ...
    header: bool = True
    delimiter: str | None = None
    encoding: str | None = None
    #: Lines to leave out. Once it is given, even as 0, the header is not searched for.
    skip: int | None = None
    decimal: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.names is not None:
            object.__setattr__(self, "names", _names(self.names))
            object.__setattr__(self, "header", False)
        if self.delimiter is not None:
            object.__setattr__(self, "delimiter", _delimiter(self.delimiter))
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding)
            except LookupError:
                raise UsageError(
                    f"--encoding {self.encoding!r} is unknown; try utf-8, cp1252 or utf-16"
                ) from None
        if self.skip is not None and not (
            isinstance(self.skip, int) and 0 <= self.skip <= MAX_SKIPPED
        ):
            raise UsageError(
                f"--skip takes a number of lines from 0 to {MAX_SKIPPED:,}, not {self.skip!r}"
            )
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal takes '.' or ',', not {self.decimal!r}")

    def refuse(self, label: str, *fields: str) -> None:
        """An option that cannot act on a source is refused, lest the user think that it did."""
        for field in fields:
            if getattr(self, field) != getattr(ReadOptions, field):
                flag = "no-header" if field == "header" else field
                raise UsageError(f"--{flag} does not apply to {label}; leave it out")


#: The options that say where a table lies in a file of lines or in a sheet.
LAYOUT = ("names", "header", "skip")


def _names(given: Iterable[str]) -> tuple[str, ...]:
    typed = given.split(",") if isinstance(given, str) else given
    names = tuple(str(name).strip() for name in typed)
    if not names or not all(names):
        raise UsageError("--names has an empty name; give one for each column, as in a,b,c")
    seen = set()
    for name in names:
        if name_key(name) in seen:
            raise UsageError(f"--names has {name!r} twice; give each column its own name")
        seen.add(name_key(name))
    return names


def _delimiter(given: str) -> str:
    delimiter = _SPELLED_OUT.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise UsageError(
            f"--delimiter takes one character that is no quote or line end, or 'tab', not {given!r}"
        )
    return delimiter
