"""Throwaway database servers, which listen only on a Unix socket or on 127.0.0.1."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

# Neither server agrees to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        raise RuntimeError(f"--all-engines needs {name}, which is not installed")
    return found


@contextmanager
def home():
    # Not under pytest's own folder, which is private, and too deep for a socket's name.
    with tempfile.TemporaryDirectory(prefix="nbsql-test-") as folder:
        if USER:
            shutil.chown(folder, USER)
        yield Path(folder)


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, user=USER, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


@contextmanager
def postgresql():
    """Yields the folder of the server's socket. Its superuser is postgres."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, pg_ctl = program("initdb", *folders), program("pg_ctl", *folders)
    with home() as folder:
        # The C locale knows the least about letters, so it is the hardest case.
        settings = ["-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync"]
        run(folder, initdb, "-D", "data", *settings)
        options = f"-k {folder} -c listen_addresses='' -c fsync=off"
        run(folder, pg_ctl, "-D", "data", "-o", options, "-l", "log", "--wait", "start")
        try:
            yield folder
        finally:
            run(folder, pg_ctl, "-D", "data", "-m", "immediate", "stop")


@contextmanager
def mariadb():
    """Yields the server's socket. Its root has no password."""
    install, daemon = program("mariadb-install-db"), program("mariadbd", "/usr/sbin")
    with home() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        # A server that starts deletes the temporary tables it finds, another worker's too.
        common.append(f"--tmpdir={folder}")
        run(folder, install, *common, "--auth-root-authentication-method=normal", "--skip-test-db")
        socket, log = folder / "socket", folder / "log"
        options = ["--skip-networking", f"--socket={socket}", f"--log-error={log}"]
        server = subprocess.Popen(
            [daemon, *common, *options], cwd=folder, user=USER, stderr=subprocess.DEVNULL
        )
        try:
            deadline = time.monotonic() + 60
            while not socket.exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"MariaDB did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield socket
        finally:
            server.kill()
            server.wait()


#: On a few rows, compiling and re-planning a query take far longer than running it.
FOR_FEW_ROWS = {
    "spark.driver.extraJavaOptions": (
        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms1g"
    ),
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.sql.subexpressionElimination.enabled": "false",
    "spark.sql.maxPlanStringLength": "1000",
    "spark.sql.ui.explainMode": "simple",
}


@contextmanager
def spark(warehouse, master="local[2]", **more):
    """Yields a session. A process can have only one."""
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.master": master,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(warehouse),
        **more,
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    try:
        yield session
    finally:
        session.stop()
