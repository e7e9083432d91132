"""Bytes to lines. Whatever is compressed, piped or not UTF-8 becomes a plain file in scratch."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from nbsql.core.errors import InputError
from nbsql.io.read.limits import MAX_LINE, long_line
from nbsql.io.read.scans import ReadContext

CHUNK = 1 << 20
#: How files start that need no line ends: a JSON array in any encoding, Parquet, and workbooks.
_NO_LINES = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*\[|PAR1|PK\x03\x04|\xd0\xcf")


@dataclass(frozen=True)
class File:
    #: Where the bytes are, which may be a copy.
    path: Path
    #: What the user calls it.
    label: str

    def start(self, size: int) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    def lines(self) -> Iterator[str]:
        """The lines with their ends, of whichever kind."""
        with self._open("utf-8-sig") as stream:
            number = 1
            while line := stream.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise long_line(f"{self.label}, line {number}")
                yield line
                number += 1

    def chunks(self, encoding: str = "utf-8-sig") -> Iterator[str]:
        with self._open(encoding) as stream:
            yield from iter(lambda: stream.read(CHUNK), "")

    def contains(self, byte: bytes) -> bool:
        with self.path.open("rb") as stream:
            return any(byte in chunk for chunk in iter(lambda: stream.read(CHUNK), b""))

    @contextmanager
    def _open(self, encoding: str) -> Iterator[IO[str]]:
        try:
            with self.path.open(encoding=encoding, newline="") as stream:
                yield stream
        except UnicodeError:
            raise self._undecodable(encoding) from None

    def _undecodable(self, encoding: str) -> InputError:
        codecs.register_error("nbsql-mark", lambda error: ("\udfff", error.end))
        number = 1
        try:
            with self.path.open(encoding=encoding, errors="nbsql-mark") as stream:
                while (chunk := stream.read(CHUNK)) and "\udfff" not in chunk:
                    number += chunk.count("\n")
                number += chunk.partition("\udfff")[0].count("\n")
        except UnicodeError:
            pass  # UTF-16 without its byte-order mark fails before the first character.
        return InputError(
            f"{self.label}, line {number}: this is not {encoding.removesuffix('-sig')} text; "
            "say what it is with --encoding (Windows saves cp1252, or utf-16 as 'Unicode text')"
        )


def spooled(stream: IO[bytes] | BufferedIOBase, label: str, context: ReadContext) -> File:
    """A line with no end is refused as it comes, before it can fill the disk."""
    copy, unbroken = context.scratch_file(), 0
    with copy.open("wb") as target:
        chunk = stream.read(CHUNK)
        has_lines = not _NO_LINES.match(chunk)
        while chunk:
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            if has_lines and unbroken > 4 * MAX_LINE:  # characters to bytes, at worst
                raise long_line(label)
            target.write(chunk)
            chunk = stream.read(CHUNK)
    return File(copy, label)


def as_utf8(file: File, context: ReadContext) -> File:
    encoding = context.options.encoding
    if encoding and not re.fullmatch(r"utf-8(-sig)?", codecs.lookup(encoding).name):
        copy = context.scratch_file()
        with copy.open("w", encoding="utf-8", newline="") as target:
            target.writelines(file.chunks(encoding))
        return File(copy, file.label)
    return file
