"""The versions of the stored format. A model is written in the lowest that holds it."""

from collections.abc import Mapping
from typing import Any

from nbsql.core.spec import Spec
from nbsql.engines import Engine

#: The highest that this nbsql reads.
FORMAT_VERSION = 3

#: Fields that format 1 lacks and can do without, each with the part that holds it. That format's
#: reader ignores an unknown key only at the top level, so they are kept there.
_OPTIONAL = {"format_1_keys": "reading", "ledger": "storage"}


def version_needed(engine: Engine, spec: Spec, table: str, *, live: bool) -> int:
    """For one revision, whose counts are in `table`."""
    if spec.format_version > 1 or spec.reading.format_1_keys:
        return spec.format_version
    # A live model's table may gain any value at any time.
    return 2 if live or spec.label.fractional or _has_new_keys(engine, table) else 1


def _has_new_keys(engine: Engine, table: str) -> bool:
    """Whether format 1 might make a key otherwise: of +1, a zoned time or a percentage."""
    return bool(
        engine.rows(f"""
select 1 from {engine.dialect.identifier(table)} as counts
where (value like '+%' and value_key not like '+%')
    or value_key like '%:%+00%'
    or value_key like '%!%' escape '!'
limit 1""")
    )


def to_format_1(document: dict[str, Any]) -> None:
    """Move the optional fields of a spec's JSON, and of its previous revision's, to the top."""
    for key, part in _OPTIONAL.items():
        if part in document:
            document[key] = document[part].pop(key)
    if previous := _previous(document):
        to_format_1(previous["spec"])


def from_format_1(document: dict[str, Any]) -> None:
    for key, part in _OPTIONAL.items():
        if key in document:
            document[part][key] = document.pop(key)
    if previous := _previous(document):
        from_format_1(previous["spec"])


def _previous(document: Mapping[str, Any]) -> Any:
    return document.get("storage", {}).get("previous")
