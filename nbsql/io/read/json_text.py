"""JSON as text: how deep it nests, and an array laid out again as lines, a piece at a time."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate

from nbsql.core.errors import InputError
from nbsql.io.read.limits import MAX_DEPTH, MAX_FIELD
from nbsql.io.read.scans import ReadContext
from nbsql.io.read.text import File

_SPACE, _BREAK = re.compile(r"\s*"), re.compile(r"[\r\n]\s*")
_NOT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^][{}"]++)++')
_DECODER = json.JSONDecoder(parse_int=str)
#: A value that is cut short fails within this many characters of the cut, unless it is a string.
_LONGEST_TOKEN = len(r"\ud83d\ude00")
_TOO_LONG = f"an object is longer than {MAX_FIELD:,} characters; save one for each row"
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} deep; flatten it, or leave that value out"


def check_size(text: str, where: str) -> None:
    if len(text) > MAX_FIELD:
        raise InputError(f"{where}: {_TOO_LONG}")
    if text.count("[") + text.count("{") > MAX_DEPTH:
        steps = (1 if mark in "[{" else -1 for mark in _NOT_BRACKETS.sub("", text))
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise InputError(f"{where}: {_TOO_DEEP}")


def as_lines(file: File, context: ReadContext) -> File:
    """The objects of an array, or those that follow one another, each on a line of its own."""
    copy = context.scratch_file()
    with copy.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(_BREAK.sub("", text) + "\n" for text in _Window(file).objects())
    return File(copy, file.label)


class _Window:
    """The part of a file that is being parsed."""

    def __init__(self, file: File) -> None:
        self._label, self._chunks = file.label, file.chunks()
        self._text, self._at, self._lines_before = "", 0, 0

    def objects(self) -> Iterator[str]:
        array = self._take("[")
        while self._peek() == "{":
            yield self._object()
            self._take(",")
        closed = not array or self._take("]")
        if self._peek():
            raise self._no_object("another value is here", self._at)
        if not closed:
            raise self._no_object("the array is not closed", self._at)

    def _object(self) -> str:
        while True:
            try:
                _, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise InputError(f"{self._where(self._at)}: {_TOO_DEEP}") from None
            except json.JSONDecodeError as error:
                cut = "Unterminated" in error.msg or len(self._text) - error.pos <= _LONGEST_TOKEN
                if cut and len(self._text) - self._at > MAX_FIELD:
                    raise InputError(f"{self._where(self._at)}: {_TOO_LONG}") from None
                if not (cut and self._read_on()):
                    raise self._no_object(error.msg, error.pos) from None
            else:
                text, self._at = self._text[self._at : end], end
                return text

    def _peek(self) -> str:
        """The next character that is no space, or none at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _read_on(self) -> bool:
        if chunk := next(self._chunks, ""):
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + chunk, 0
        return bool(chunk)

    def _where(self, position: int) -> str:
        line = self._lines_before + self._text.count("\n", 0, position) + 1
        return f"{self._label}, line {line}"

    def _no_object(self, cause: str, position: int) -> InputError:
        return InputError(
            f"{self._where(position)}: this is not a JSON object ({cause}); "
            "save an array with one whole object for each row"
        )
