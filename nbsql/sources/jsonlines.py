"""JSON Lines. Columns and their types come from every row, and a string always stays a string."""

import json
from collections.abc import Iterator
from itertools import islice

from nbsql.errors import Error, InputError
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
    try:
        structure = _structure(file, reading)
    except Error:
        structure = "unreadable"
    if not isinstance(structure, dict | None):
        file = _checked_copy(file, reading)
        structure = _structure(file, reading)
    if not isinstance(structure, dict) or not structure:
        return None
    names = column_names(structure, file.label)

    def relation(care: Care) -> Relation:
        families = {key: _FAMILIES.get(str(kind), "text") for key, kind in structure.items()}
        checked = file
        if care > Care.TRUSTING:
            checked = _checked_copy(file, reading)
            families |= dict.fromkeys(_oversized(file), "text")
        types = reading.engine.dialect.types
        fields = ", ".join(f"{literal(key)}: '{types[kind]}'" for key, kind in families.items())
        source = f"read_json({_arguments(checked)}, columns = {{{fields}}}, records = true)"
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


def _structure(file: File, reading: Reading) -> object:
    """Each key with the type of its values, if every line is an object."""
    [(structure,)] = reading.engine.rows(
        f"select json_group_structure(json) from read_json_objects({_arguments(file)})"
    )
    return json.loads(structure or "null")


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
            raise InputError(f"{where}: this is not a JSON object; put one whole object on a line")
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
    """The keys with an integer past 64 bits, which only text keeps exactly."""
    return {
        key
        for _, _, row in _objects(file)
        for key, value in row.items()
        if isinstance(value, int) and not -(2**63) <= value < 2**63
    }
