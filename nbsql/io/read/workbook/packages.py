"""A workbook as a zip of parts, which xlsx, xlsb and ods all are."""

import posixpath
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZipFile

from nbsql.core.errors import Error
from nbsql.io.read.archives import ZIP_ERRORS
from nbsql.io.read.limits import most_sheet_text
from nbsql.io.read.workbook.sheets import TooLargeError, UnreadableError

_DAMAGE = (*ZIP_ERRORS, ParseError, LookupError, ValueError, OverflowError, struct.error)


class Package:
    def __init__(self, archive: ZipFile, file_bytes: int) -> None:
        self._archive, self.file_bytes = archive, file_bytes
        self._members = {member.filename.lower(): member for member in archive.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def open(self, part: str) -> IO[bytes]:
        """No part unpacks to more than it declares."""
        member, most = self._members[part.lower()], most_sheet_text(self.file_bytes)
        if member.file_size > most:
            raise TooLargeError(f"{most:,} bytes")
        return self._archive.open(member)

    def elements(self, part: str, *tags: str) -> Iterator[Element]:
        """Each is emptied once it has been seen."""
        with self.open(part) as stream:
            for _, element in iterparse(stream):
                if local(element.tag) in tags:
                    yield element
                    element.clear()

    @cached_property
    def links(self) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part of an Excel workbook, by its identifier."""
        ending = "xml" if "xl/workbook.xml" in self else "bin"
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/"),
            )
            for link in self.elements(f"xl/_rels/workbook.{ending}.rels", "Relationship")
        }

    def of_kind(self, kind: str) -> list[str]:
        return [part for its, part in self.links.values() if its == kind and part in self]


@contextmanager
def opened(path: Path) -> Iterator[Package]:
    try:
        with ZipFile(path) as archive:
            yield Package(archive, path.stat().st_size)
    except Error:
        raise
    except _DAMAGE as error:
        raise UnreadableError(error) from None


@cache
def local(tag: str) -> str:
    """Strict and transitional workbooks have the same tags in different namespaces."""
    return tag.rpartition("}")[2]
