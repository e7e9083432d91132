"""JSON objects as rows. Columns and types come from all of them, and a string stays a string."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from nbsql.core.errors import InputError, listing
from nbsql.io.read.json_text import as_lines, check_size
from nbsql.io.read.limits import MAX_COLUMNS, MAX_DEPTH, MAX_FIELD
from nbsql.io.read.options import LAYOUT
from nbsql.io.read.scans import (
    ParseMode,
    ReadContext,
    Scan,
    column_names,
    literal,
    path_literal,
    quote,
    renamed,
)
from nbsql.io.read.text import File, as_utf8
from nbsql.relations import Column, Family, Relation, name_key

_LONG_INTEGER = r'"\s*:\s*-?(\d{20}|9\d{18})'
#: An array, or an object that is laid out over several lines.
_NOT_LINES = re.compile(rb"(\xef\xbb\xbf)?\s*(\[|\{[ \t]*[\r\n])")
_INTEGERS = {"BIGINT", "UBIGINT"}


def scan(file: File, context: ReadContext) -> Scan | None:
    context.options.refuse(file.label, *LAYOUT, "delimiter", "sheet")
    file = as_utf8(file, context)
    if relaid := bool(_NOT_LINES.match(file.start(4096))):
        file = as_lines(file, context)
    unit = "object" if relaid else "line"
    survey = None
    if not context.in_transaction:
        with suppress(InputError):
            survey = _survey(file, context)
    if survey is None or not survey.all_objects:
        file = _checked_copy(file, context)
        survey = _survey(file, context)
    if not survey.types:
        return None
    if survey.many_brackets:
        for number, line in enumerate(file.lines(), 1):
            check_size(line, f"{file.label}, {unit} {number}")
    if survey.rows == 1 and all(types & {"OBJECT", "ARRAY"} for types in survey.types.values()):
        raise InputError(
            f"{file.label} is one object of lists or objects, not rows; save an array with an "
            "object for each row (orient='records' in pandas)"
        )
    names = column_names(survey.types, file.label)
    twins = len(set(map(name_key, survey.types))) < len(names)
    if twins:
        _refuse_respelt(file)
    families = {key: _family(types) for key, types in survey.types.items()}

    def line_of(row: int) -> str:
        return f"line {next(islice(_objects(file), row - 1, None))[0]}"

    def relation(mode: ParseMode) -> Relation:
        if survey.long_integers or mode > ParseMode.OPTIMISTIC:
            families.update(dict.fromkeys(_oversized(file), "text"))
        types = context.engine.dialect.types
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


def _family(types: set[str]) -> Family:
    """Strings, nested values and columns that mix kinds are text."""
    if types and types <= _INTEGERS | {"DOUBLE"}:
        return "float" if "DOUBLE" in types else "integer"
    return "boolean" if types == {"BOOLEAN"} else "text"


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


def _arguments(file: File) -> str:
    return (
        f"{path_literal(file.path)}, format = 'newline_delimited', compression = 'uncompressed', "
        f"hive_partitioning = false, maximum_object_size = {MAX_FIELD}"
    )


class _Survey(NamedTuple):
    #: The JSON types of each key's values, with the keys in the order that they first appear.
    types: dict[str, set[str]]
    all_objects: bool
    long_integers: bool
    #: Some row has enough of them to be nested too deep.
    many_brackets: bool
    rows: int


def _survey(file: File, context: ReadContext) -> _Survey:
    """Rows are grouped by their keys and types, so that no more than those is held."""
    found = context.engine.rows(f"""
        with shapes as (
            select
                json_keys(json) as keys,
                json_type(json, '$.*') as types,
                min(number) as first,
                max(number) as last,
                bool_and(starts_with(ltrim(json), '{{')) as objects,
                bool_or(regexp_matches(json, {literal(_LONG_INTEGER)})) as long_integers,
                max(strlen(json) - strlen(replace(replace(json, '[', ''), '{{', ''))) as brackets
            from (select json, row_number() over () as number
                from read_json_objects({_arguments(file)}))
            group by all
        )
        select key, list(distinct type), bool_and(objects), bool_or(long_integers),
            max(brackets) > {MAX_DEPTH}, max(last)
        from (
            -- The last list gives a row with no keys one that is null.
            select *, unnest(keys) as key, unnest(types) as type,
                unnest(range(greatest(len(keys), 1))) as key_index
            from shapes)
        group by key
        order by min(first * {MAX_FIELD} + key_index)
        limit {MAX_COLUMNS + 2}""")
    keys, types, objects, long_integers, brackets, rows = (
        zip(*found, strict=True) if found else [()] * 6
    )
    return _Survey(
        {
            key: set(held) - {"NULL"}
            for key, held in zip(keys, types, strict=True)
            if key is not None
        },
        all(objects),
        any(long_integers),
        any(brackets),
        max(rows, default=0),
    )


def _objects(file: File) -> Iterator[tuple[int, str, dict[str, object]]]:
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        where = f"{file.label}, line {number}"
        check_size(line, where)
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


def _checked_copy(file: File, context: ReadContext) -> File:
    """The same lines, without a byte-order mark or odd line ends. A bad line raises."""
    copy, written = context.scratch_file(), 0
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
