"""What a path must be before an engine is let loose on it."""

import re
from pathlib import Path

from nbsql.core.errors import InputError, StorageError

_DATA_FILE = re.compile(r"\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx)(\.gz|\.zst)?$", re.IGNORECASE)


def check_database_file(typed: str, *, create: bool) -> Path:
    """The file's full path. It is never opened here: closing it would drop this process's locks."""
    if _DATA_FILE.search(typed):
        raise InputError(
            f"{typed} is named like a data file, not a database; give it as the source, "
            "and a file such as models.duckdb as --db"
        )
    try:
        path = Path(typed).expanduser().resolve()
        if path.is_dir():
            raise InputError(f"{typed} is a folder; --db takes a database file or a URL")
        if not create and not path.exists():
            raise InputError(f"there is no database {typed}; check --db, or train a model first")
        if not path.parent.is_dir():
            raise StorageError(f"cannot create {typed}: there is no folder {path.parent}")
    except OSError as error:
        raise StorageError(f"cannot open {typed}: {error.strerror}") from error
    return path
