"""Opens PostgreSQL from a URL, which libpq reads as it does for psql."""

import os
import re
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from typing import Any

from nbsql.core.errors import StorageError, UsageError
from nbsql.engines.base import Engine, Resources
from nbsql.engines.messages import missing_extra, one_line

#: As libpq divides what follows the scheme.
_PARTS = re.compile(
    r"(?:(?P<user>[^:@/]*)(?P<password>:[^@/]*)?@)?(?P<hosts>[^/?]*)(?P<path>[^?]*)"
)


def connect(url: str, resources: Resources, *, write: bool, create: bool) -> Engine:
    if not find_spec("psycopg"):
        raise missing_extra("PostgreSQL", "psycopg", "postgresql")
    import psycopg

    from nbsql.engines.postgresql.engine import PostgreSQLEngine

    label, parameters = _read(url.partition("://")[2])
    defaults = {"fallback_application_name": "nbsql"}
    if "PGCONNECT_TIMEOUT" not in os.environ:
        defaults["connect_timeout"] = "10"
    try:
        driver = psycopg.connect(**defaults | parameters)
    except (psycopg.Error, UnicodeError) as error:
        raise StorageError(f"cannot connect to {label}: {one_line(error)}") from error
    cleanup = ExitStack()
    cleanup.callback(driver.close)
    try:
        return PostgreSQLEngine(
            driver, resources, cleanup, label=label, joined=False, owns_connection=True
        )
    except BaseException:
        cleanup.close()
        raise


def _read(address: str) -> tuple[str, Any]:
    """What messages may show of a URL, and its parameters."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    parts = _PARTS.match(address)
    assert parts
    with suppress(ProgrammingError, UnicodeError):  # Their messages may quote the password.
        parameters = conninfo_to_dict(f"postgresql://{address}")
        if re.fullmatch(r"[\d,]*", str(parameters.get("port", ""))) and not _cut_short(parts):
            user = f"{parts['user']}@" if parts["user"] else ""
            return f"postgresql://{user}{parts['hosts']}{parts['path']}", parameters
    raise UsageError(
        "the database URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
        "only libpq's parameters after ?, and %40 for @, %2F for / and %25 for % in a password"
    )


def _cut_short(parts: re.Match[str]) -> bool:
    """Whether part of a password may have been taken for a name, and would be shown as one."""
    credentials = (parts["user"] or "") + (parts["password"] or "")
    return bool(
        "@" in parts["hosts"]
        or ("@" in parts["path"] and (parts["password"] or ":" in parts["hosts"]))
        or re.search(r"\?.*password=", credentials)
    )
