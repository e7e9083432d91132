"""Users' names as parts of nbsql's own, so that a statement's columns say what they hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

#: With its prefix, a name must fit PostgreSQL's 63 bytes.
_LONGEST = 24


def slugs(names: Sequence[str]) -> list[str]:
    """Each is different from the others, and needs no quotes after a prefix."""
    found = [_slug(name) for name in names]
    times = Counter(found)
    # No slug has two underscores in a row, so a numbered one cannot be another's.
    return [
        slug if slug and times[slug] == 1 else f"{slug or 'n'}__{number}"
        for number, slug in enumerate(found, 1)
    ]


def _slug(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall("[a-z0-9]+", unaccented.lower()))[:_LONGEST].rstrip("_")
