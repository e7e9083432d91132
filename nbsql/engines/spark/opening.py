"""Opens Spark: on this machine, on a cluster, through Spark Connect, or on a caller's session."""

import os
import re
import shutil
import socket
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nbsql.core.errors import InputError, StorageError, UsageError
from nbsql.engines.base import Engine, Resources
from nbsql.engines.messages import missing_extra

_LOCAL_FOLDER = "nbsql.spark"

# A session takes many seconds to start, so it stays until the process ends.
_sessions: dict[str | Path, Any] = {}


def connect(db: Any, resources: Resources, *, write: bool, create: bool) -> Engine:
    if not (find_spec("pyspark") and find_spec("pyarrow")):
        raise missing_extra("Spark", "pyspark and pyarrow", "spark")
    from nbsql.engines.spark.engine import SparkEngine
    from nbsql.engines.spark.session import translate

    if not isinstance(db, str):
        if not hasattr(db, "createDataFrame"):
            raise UsageError(f"db must be a SparkSession, not {type(db).__name__}")
        return SparkEngine(db, resources, label="the Spark session")

    # Spark Connect's parameters follow a semicolon, and may hold a token.
    label = re.sub(r"//.*@", "//", db.partition(";")[0]).rstrip("/")
    local = re.fullmatch(r"spark://local(?:/(\.\.?/.*)|(/.+)|/?)", db)
    address = Path(local[1] or local[2] or _LOCAL_FOLDER).resolve() if local else db
    if address not in _sessions:
        if isinstance(address, Path) and not create and not (address / "catalog").is_dir():
            raise InputError(f"there is no Spark warehouse in {address}; train a model first")
        try:
            # PySpark warns about its support for pandas, which nbsql does not use.
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                _sessions[address] = _start(address, label)
        except (UsageError, StorageError):
            raise
        except Exception as error:
            if "Another instance of Derby" in str(error) or "metastore client" in str(error):
                raise StorageError(f"{label} is in use by another process") from error
            raise translate(error, label) from error
    return SparkEngine(_sessions[address], resources, label=label)


def _start(address: str | Path, label: str) -> Any:
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    # It would print each error, stack and all, before nbsql gives its own line.
    PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
    if isinstance(address, str):
        _check_reachable(label)
        if address.startswith("sc:"):
            return SparkSession.builder.remote(address).create()
    if not os.environ.get("JAVA_HOME") and not shutil.which("java"):
        raise StorageError("Spark needs Java 17 or later; install it, or set JAVA_HOME")
    if SparkSession.getActiveSession():
        raise UsageError(f"this process has a Spark session already; pass it as db, not {label}")
    settings = {
        "spark.app.name": "nbsql",
        "spark.log.level": "OFF",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.catalogImplementation": "hive",
        **(_local_settings(address) if isinstance(address, Path) else {"spark.master": address}),
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    try:
        session.sql("show tables")  # The catalog opens on first use.
        if isinstance(address, Path):
            _allow_long_views(session, address)
    except BaseException:
        session.stop()
        raise
    return session


def _local_settings(folder: Path) -> dict[str, str]:
    folder.mkdir(parents=True, exist_ok=True)
    return {
        "spark.master": "local[*]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": str(os.cpu_count() or 2),
        "spark.sql.warehouse.dir": str(folder / "tables"),
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/catalog;create=true",
        # Derby would leave its log in the working directory.
        "spark.driver.extraJavaOptions": f'"-Dderby.stream.error.file={folder}/derby.log"',
    }


def _allow_long_views(session: Any, folder: Path) -> None:
    """Hive's catalog on Derby holds 32,700 characters of a view, too few for a wide model's."""
    catalog = session._jvm.java.sql.DriverManager.getConnection(f"jdbc:derby:{folder}/catalog")
    try:
        catalog.setAutoCommit(False)
        for column in ("VIEW_EXPANDED_TEXT", "VIEW_ORIGINAL_TEXT"):
            found = catalog.getMetaData().getColumns(None, "APP", "TBLS", column)
            narrow = found.next() and found.getString("TYPE_NAME") == "LONG VARCHAR"
            found.close()
            if narrow:
                run = catalog.createStatement().execute
                run("alter table APP.TBLS add column WIDER clob")
                run(f"update APP.TBLS set WIDER = {column}")
                run(f"alter table APP.TBLS drop column {column}")
                run(f"rename column APP.TBLS.WIDER to {column}")
        catalog.commit()
    finally:
        catalog.rollback()
        catalog.close()


def _check_reachable(label: str) -> None:
    """Spark's clients retry for minutes before they say that nobody is there."""
    scheme, _, addresses = label.partition("://")
    failure: OSError | None = None
    for address in addresses.split(","):  # A standalone cluster may have several masters.
        parts = re.fullmatch(r"\[?([\w.:-]+?)\]?(?::(\d{1,5}))?", address)
        if not parts or not (parts[2] or scheme == "sc"):
            raise UsageError("write spark://HOST:PORT, sc://HOST:PORT or spark://local/FOLDER")
        try:
            socket.create_connection((parts[1], int(parts[2] or 15002)), timeout=10).close()
            return
        except OSError as error:
            failure = error
    raise StorageError(f"cannot connect to {label}: {failure}") from failure
