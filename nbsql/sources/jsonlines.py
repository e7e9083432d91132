"""JSON objects as rows. Columns and types come from all of them, and a string stays a string."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from nbsql.errors import InputError, listing
from nbsql.relations import Column, Family, Relation, name_key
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
#: An array, or an object that is laid out over several lines.
_NOT_LINES = re.compile(rb"(\xef\xbb\xbf)?\s*(\[|\{[ \t]*[\r\n])")
_SPACE, _COMMA = re.compile(r"\s*"), re.compile(r"\s*,")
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
    if relaid := bool(_NOT_LINES.match(file.start(4096))):
        file = _as_lines(file, reading)
    survey = None
    if not reading.in_transaction:
        with suppress(InputError):
            survey = _survey(file, reading)
    if survey is None or not survey.all_objects:
        file = _checked_copy(file, reading)
        survey = _survey(file, reading)
    if not survey.types:
        return None
    if survey.rows == 1 and all(isinstance(kind, dict | list) for kind in survey.types.values()):
        raise InputError(
            f"{file.label} is one object of lists or objects, not rows; save an array with an "
            "object for each row (orient='records' in pandas)"
        )
    names = column_names(survey.types, file.label)
    twins = len(set(map(name_key, survey.types))) < len(names)
    if twins:
        _refuse_respelt(file)
    families = {key: _FAMILIES.get(str(kind), "text") for key, kind in survey.types.items()}

    def line_of(row: int) -> str:
        return f"line {next(islice(_objects(file), row - 1, None))[0]}"

    def relation(care: Care) -> Relation:
        if survey.long_integers or care > Care.TRUSTING:
            families.update(dict.fromkeys(_oversized(file), "text"))
        types = reading.engine.dialect.types
        if twins:
            # read_json takes no two columns whose names differ only in case.
            source = f"read_json_objects({_arguments(file)})"
            values = [f"cast(json ->> {_pointer(k)} as {types[f]})" for k, f in families.items()]
        else:
            fields = ", ".join(f"{literal(key)}: '{types[kind]}'" for key, kind in families.items())
            source = f"read_json({_arguments(file)}, columns = {{{fields}}}, records = true)"
            values = list(map(quote, families))
        return Relation(
            renamed(source, zip(values, names, strict=True)),
            tuple(map(Column, names, families.values())),
            file.label,
            costly=True,
            ordered=True,
            decimal=".",
            locate="object {}".format if relaid else line_of,
        )

    return relation


def _pointer(key: str) -> str:
    return literal("/" + key.replace("~", "~0").replace("/", "~1"))


def _refuse_respelt(file: File) -> None:
    """Keys that differ only in case are two columns if some object has both, and else a slip."""
    spellings: dict[str, set[str]] = {}
    together = set()
    for keys in {tuple(row) for _, _, row in _objects(file)}:
        together |= {key for key, count in Counter(map(name_key, keys)).items() if count > 1}
        for key in keys:
            spellings.setdefault(name_key(key), set()).add(key)
    for key in sorted(spellings.keys() - together):
        if len(spellings[key]) > 1:
            raise InputError(
                f"{file.label} spells one key as {listing(sorted(spellings[key]))}; choose one"
            )


def _as_lines(file: File, reading: Reading) -> File:
    """The objects of an array, or those that follow one another, each on a line of its own."""
    text, copy = "".join(file.lines()), reading.scratch_file()
    decode = json.JSONDecoder(parse_int=str).raw_decode
    array = text.lstrip().startswith("[")
    position, end = (text.index("[") + 1 if array else 0), len(text.rstrip())
    try:
        if array and text[end := end - 1] != "]":
            raise json.JSONDecodeError("the array is not closed", text, end)
        with copy.open("w", encoding="utf-8", newline="") as stream:
            while (start := _past(_SPACE, text, position)) < end:
                row, position = decode(text, start)
                if not isinstance(row, dict):
                    raise json.JSONDecodeError("another value is here", text, start)
                stream.write(re.sub(r"[\r\n]\s*", "", text[start:position]) + "\n")
                position = _past(_COMMA, text, position)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.label}, line {error.lineno}: this is not a JSON object ({error.msg}); "
            "save an array with one whole object for each row"
        ) from None
    return File(copy, file.label)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _arguments(file: File) -> str:
    return (
        f"{path_literal(file.path)}, format = 'newline_delimited', compression = 'uncompressed', "
        f"hive_partitioning = false, maximum_object_size = {MAX_FIELD}"
    )


class _Survey(NamedTuple):
    types: dict[str, object]
    all_objects: bool
    long_integers: bool
    rows: int


def _survey(file: File, reading: Reading) -> _Survey:
    [(types, all_objects, long_integers, rows)] = reading.engine.rows(f"""
        select json_group_structure(json), bool_and(starts_with(ltrim(json), '{{')),
            bool_or(regexp_matches(json, {literal(_LONG_INTEGER)})), count(*)
        from read_json_objects({_arguments(file)})""")
    return _Survey(json.loads(types) if all_objects else {}, all_objects, long_integers, rows)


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
