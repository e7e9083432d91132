"""JSON Lines. Columns and their types come from every row, and a string always stays a string."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from nbsql.errors import InputError
from nbsql.relations import Column, Family, Relation
from nbsql.sources.options import LAYOUT
from nbsql.sources.records import MAX_FIELD
from nbsql.sources.scans import (
    Care,
    Reading,
    Scan,
    column_names,
    literal,
    path_literal,
    quote,
    renamed,
)
from nbsql.sources.text import File, as_utf8

_LONG_INTEGER = r'"\s*:\s*-?(\d{20}|9\d{18})'
# Anything else is text: strings, nested values, and columns that mix kinds.
_FAMILIES: dict[str, Family] = {
    "BIGINT": "integer",
    "UBIGINT": "integer",
    "HUGEINT": "integer",
    "DOUBLE": "float",
    "BOOLEAN": "boolean",
}


def scan(file: File, reading: Reading) -> Scan | None:
    reading.options.refuse(file.label, *LAYOUT, "delimiter", "sheet")
    file = as_utf8(file, reading)
    survey = None
    if not reading.in_transaction:
        with suppress(InputError):
            survey = _survey(file, reading)
    if survey is None or not survey.all_objects:
        file = _checked_copy(file, reading)
        survey = _survey(file, reading)
    if not survey.types:
        return None
    names = column_names(survey.types, file.label)
    families = {key: _FAMILIES.get(str(kind), "text") for key, kind in survey.types.items()}

    def relation(care: Care) -> Relation:
        if survey.long_integers or care > Care.TRUSTING:
            families.update(dict.fromkeys(_oversized(file), "text"))
        types = reading.engine.dialect.types
        fields = ", ".join(f"{literal(key)}: '{types[kind]}'" for key, kind in families.items())
        source = f"read_json({_arguments(file)}, columns = {{{fields}}}, records = true)"
        return Relation(
            renamed(source, zip(map(quote, families), names, strict=True)),
            tuple(map(Column, names, families.values())),
            file.label,
            costly=True,
            ordered=True,
            decimal=".",
            locate=lambda row: f"line {next(islice(_objects(file), row - 1, None))[0]}",
        )

    return relation


def _arguments(file: File) -> str:
    return (
        f"{path_literal(file.path)}, format = 'newline_delimited', compression = 'uncompressed', "
        f"hive_partitioning = false, maximum_object_size = {MAX_FIELD}"
    )


class _Survey(NamedTuple):
    types: dict[str, object]
    all_objects: bool
    long_integers: bool


def _survey(file: File, reading: Reading) -> _Survey:
    [(types, all_objects, long_integers)] = reading.engine.rows(f"""
        select json_group_structure(json), bool_and(starts_with(ltrim(json), '{{')),
            bool_or(regexp_matches(json, {literal(_LONG_INTEGER)}))
        from read_json_objects({_arguments(file)})""")
    return _Survey(json.loads(types) if all_objects else {}, all_objects, long_integers)


def _objects(file: File) -> Iterator[tuple[int, str, dict[str, object]]]:
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        where = f"{file.label}, line {number}"
        if len(line) > MAX_FIELD:
            raise InputError(f"{where}: a line is longer than {MAX_FIELD:,} characters")
        try:
            row = json.loads(line, object_pairs_hook=tuple)
        except ValueError:
            row = None
        if not isinstance(row, tuple):
            raise InputError(
                f"{where}: this is not a JSON object; save the file as JSON Lines, "
                "with one whole object on each line"
            )
        column_names((key for key, _ in row), where)
        yield number, line, dict(row)


def _checked_copy(file: File, reading: Reading) -> File:
    """The same lines, without a byte-order mark or odd line ends. A bad line raises."""
    copy, written = reading.scratch_file(), 0
    with copy.open("w", encoding="utf-8", newline="") as stream:
        for number, line, _ in _objects(file):
            # Blank lines keep each row on the line where the user has it.
            stream.write("\n" * (number - written - 1) + line.strip() + "\n")
            written = number
    return File(copy, file.label)


def _oversized(file: File) -> set[str]:
    """The keys with an integer past 64 bits, which only text keeps exactly.

    It also raises for any line at fault, which words the error of a scan that failed.
    """
    return {
        key
        for _, _, row in _objects(file)
        for key, value in row.items()
        if isinstance(value, int) and not -(2**63) <= value < 2**63
    }
