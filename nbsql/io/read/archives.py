"""The one file in a gzip or zip archive, written out a piece at a time."""

import gzip
import zipfile
import zlib
from pathlib import PurePosixPath

from nbsql.core.errors import InputError, listing
from nbsql.io.read.folders import EXTENSION, is_aside
from nbsql.io.read.scans import ReadContext
from nbsql.io.read.text import File, spooled

ZIP_START = b"PK\x03\x04"
#: What `zipfile` raises for damage, for a password, and for a method that it lacks.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_GZIP_START = b"\x1f\x8b"
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml", "mimetype"}


def unpacked(file: File, context: ReadContext) -> File:
    """Python checks the length and the checksum, so a download cut short is not read as whole."""
    if file.start(4) == ZIP_START and zipfile.is_zipfile(file.path):
        file = _from_zip(file, context)
    if file.start(2) != _GZIP_START:
        return file
    try:
        with gzip.open(file.path) as stream:
            return spooled(stream, file.label, context)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(
            f"{file.label}: the gzip data is damaged or cut short; fetch or compress it again"
        ) from None


def _from_zip(file: File, context: ReadContext) -> File:
    try:
        with zipfile.ZipFile(file.path) as archive:
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return file
            name = _table(archive.namelist(), file.label)
            with archive.open(name) as stream:
                return spooled(stream, f"{file.label}/{name}", context)
    except ZIP_ERRORS:
        raise InputError(
            f"{file.label}: the zip data is damaged, or needs a password; unzip it first"
        ) from None


def _table(members: list[str], label: str) -> str:
    """The only file, or the only one with a table's extension among notes and licences."""
    files = [
        name
        for name in members
        if not name.endswith("/") and not any(map(is_aside, PurePosixPath(name).parts))
    ]
    tables = [name for name in files if EXTENSION.search(name)]
    for names in (files, tables, [name for name in tables if not name.lower().endswith(".txt")]):
        if len(names) == 1:
            return names[0]
    held = listing(files) if files else "no table"
    raise InputError(f"{label} holds {held}; unzip it, and name the file to read")
