"""Values on their way out of PostgreSQL. What no common type holds goes as the server's text."""

import pickle
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nbsql.engines.fields import Batches, PortableField

#: The values of these types that every engine and format has too. That leaves out infinity, NaN,
#: years BC or past 9999, and 24:00.
_ORDINARY = {
    **dict.fromkeys(["date", "timestamp", "timestamptz"], re.compile(r"\d{4}-[^B]*")),
    "time": re.compile(r"(?!24).*"),
    "decimal": re.compile(r"[-.\d]+"),
}
_MOST_DIGITS = 38


def as_text_select(fields: Sequence[PortableField], select: str) -> str:
    """The SELECT, with text for each value that the driver might change or refuse."""
    written = [field.type == "other" or _kind(field) in _ORDINARY for field in fields]
    if not any(written):
        return select
    names = [f"nbsql_{index}" for index in range(len(fields))]
    # A cast would add /32 to an address, and IS NULL would take a row of nulls for none.
    values = (
        f"case when num_nulls({name}) = 0 then concat({name}) end" if text else name
        for name, text in zip(names, written, strict=True)
    )
    return f"select {', '.join(values)} from (\n{select}\n) as sent ({', '.join(names)})"


@contextmanager
def with_types(
    fields: Sequence[PortableField], batches: Batches
) -> Iterator[tuple[list[PortableField], Batches]]:
    """The rows of `as_text_select`, and their types: text if any value is out of the ordinary."""
    trackers = {
        at: _TypeTracker(field) for at, field in enumerate(fields) if _kind(field) in _ORDINARY
    }
    if not trackers:
        yield list(fields), batches
        return
    # The last row may decide a type, and the query must not run twice.
    with tempfile.TemporaryFile() as spool:
        count = 0
        for batch in batches:
            for at, tracker in trackers.items():
                tracker.see({row[at] for row in batch} - {None})
            pickle.dump(batch, spool)
            count += 1
        spool.seek(0)
        types = [trackers[at].field if at in trackers else field for at, field in enumerate(fields)]
        yield types, (pickle.load(spool) for _ in range(count))


class _TypeTracker:
    """A column's type, as far as its values have been seen."""

    def __init__(self, field: PortableField) -> None:
        self.field = field
        self._whole = self._scale = 0

    def see(self, texts: set[str]) -> None:
        ordinary = _ORDINARY.get(_kind(self.field))
        if self.field.type == "decimal":
            for whole, _, fraction in (text.partition(".") for text in texts):
                self._whole = max(self._whole, len(whole))
                self._scale = max(self._scale, len(fraction))
        fits = self._whole + self._scale <= _MOST_DIGITS
        if ordinary and not (fits and all(map(ordinary.fullmatch, texts))):
            self.field = self.field._replace(type="other")


def _kind(field: PortableField) -> str:
    return field.type.partition("(")[0]
