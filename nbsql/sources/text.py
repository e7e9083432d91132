"""Bytes to lines. Whatever is compressed, piped or not UTF-8 becomes a plain file in scratch."""

import codecs
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from nbsql.errors import InputError
from nbsql.sources.scans import Reading

CHUNK = 1 << 20


@dataclass(frozen=True)
class File:
    #: Where the bytes are, which may be a copy.
    path: Path
    #: What the user calls it.
    label: str

    def start(self, size: int) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    def lines(self, encoding: str = "utf-8-sig") -> Iterator[str]:
        """The lines with their ends, of whichever kind."""
        try:
            with self.path.open(encoding=encoding, newline="") as stream:
                yield from stream
        except UnicodeError:
            raise self._undecodable(encoding) from None

    def contains(self, byte: bytes) -> bool:
        with self.path.open("rb") as stream:
            return any(byte in chunk for chunk in iter(lambda: stream.read(CHUNK), b""))

    def _undecodable(self, encoding: str) -> InputError:
        codecs.register_error("nbsql-mark", lambda error: ("\udfff", error.end))
        number = 1
        try:
            with self.path.open(encoding=encoding, errors="nbsql-mark", newline="") as stream:
                number = next((n for n, line in enumerate(stream, 1) if "\udfff" in line), 1)
        except UnicodeError:
            pass  # UTF-16 without its byte-order mark fails before the first character.
        return InputError(
            f"{self.label}, line {number}: this is not {encoding.removesuffix('-sig')} text; "
            "say what it is with --encoding (Windows saves cp1252, or utf-16 as 'Unicode text')"
        )


def spooled(stream: IO[bytes] | BufferedIOBase, label: str, reading: Reading) -> File:
    copy = reading.scratch_file()
    with copy.open("wb") as target:
        shutil.copyfileobj(stream, target, CHUNK)
    return File(copy, label)


def as_utf8(file: File, reading: Reading) -> File:
    encoding = reading.options.encoding
    if encoding and not re.fullmatch(r"utf-8(-sig)?", codecs.lookup(encoding).name):
        copy = reading.scratch_file()
        with copy.open("w", encoding="utf-8", newline="") as target:
            target.writelines(file.lines(encoding))
        return File(copy, file.label)
    return file
