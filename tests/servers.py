"""Throwaway database servers, which listen only on a Unix socket or on 127.0.0.1."""

import os
import shutil
import socket as sockets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

# No server agrees to run as root.
USER = "nobody" if os.geteuid() == 0 else None
#: Where `make test-servers` puts what comes from conda-forge.
ENGINES = Path(__file__).parent.parent / ".engines"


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


def run(folder, *command, user=USER):
    done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def postgresql_program(name):
    return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


@contextmanager
def postgresql(primary=None):
    """Yields the folder of the server's socket. Its superuser is postgres.

    Given another server's folder, it is a streaming standby of that one.
    """
    with home() as folder:
        if primary:
            settings = ["-h", primary, "-U", "postgres", "-R", "--checkpoint=fast", "--no-sync"]
            run(folder, postgresql_program("pg_basebackup"), "-D", "data", *settings)
        else:
            # The C locale knows the least about letters, so it is the hardest case.
            settings = ["-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync"]
            run(folder, postgresql_program("initdb"), "-D", "data", *settings)
        options = f"-k {folder} -c listen_addresses='' -c fsync=off"
        pg_ctl = postgresql_program("pg_ctl")
        run(folder, pg_ctl, "-D", "data", "-o", options, "-l", "log", "--wait", "start")
        try:
            yield folder
        finally:
            stop_postgresql(folder)


def stop_postgresql(folder, mode="immediate"):
    if (folder / "data" / "postmaster.pid").exists():
        run(folder, postgresql_program("pg_ctl"), "-D", "data", "-m", mode, "stop")


@contextmanager
def pgbouncer(server, size):
    """Yields the folder of its socket. It hands out its sessions in turn, for one transaction."""
    with home() as folder:
        (folder / "users").write_text('"postgres" ""\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={server}\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 5432\nlogfile = log\n"
            "auth_type = trust\nauth_file = users\n"
            f"pool_mode = transaction\ndefault_pool_size = {size}\nserver_round_robin = 1\n"
        )
        command = [program("pgbouncer", "/usr/sbin"), "pgbouncer.ini"]
        with listening(folder, (folder / ".s.PGSQL.5432").exists, command):
            yield folder


@contextmanager
def listening(folder, ready, command, user=USER):
    """Runs a server that writes to the file `log`, and waits until `ready` says that it is."""
    server = subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 180
        while not ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{(folder / 'log').read_text()}")
            time.sleep(0.05)
        yield
    finally:
        server.kill()
        server.wait()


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
        with listening(folder, socket.exists, [daemon, *common, *options]):
            yield socket


def from_conda(path):
    if not (ENGINES / path).exists():
        raise RuntimeError(
            f"--all-engines needs {ENGINES / path}, which make test-servers installs"
        )
    return ENGINES / path


@contextmanager
def mysql():
    """Yields the socket of Oracle's server. Its root has no password."""
    with tempfile.TemporaryDirectory(prefix="nbsql-test-") as name:
        folder = Path(name)
        # Another user might not be let into the checkout, so root runs this one itself.
        common = [from_conda("mysql/bin/mysqld"), "--no-defaults", *["--user=root"] * bool(USER)]
        common += [f"--datadir={folder}/data", f"--tmpdir={folder}", f"--log-error={folder}/log"]
        common += ["--skip-log-bin", "--innodb-flush-method=nosync"]
        run(folder, *common, "--initialize-insecure", user=None)
        socket = folder / "socket"
        options = ["--skip-networking", "--mysqlx=OFF", f"--socket={socket}"]
        with listening(folder, socket.exists, [*common, *options], user=None):
            yield socket


@contextmanager
def trino():
    """Yields the port of a server on 127.0.0.1, whose catalog `memory` holds tables."""
    with tempfile.TemporaryDirectory(prefix="nbsql-test-") as name, sockets.socket() as free:
        folder, server = Path(name), from_conda("trino/opt/trino-server")
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        (folder / "etc" / "catalog").mkdir(parents=True)
        (folder / "etc" / "catalog" / "memory.properties").write_text("connector.name=memory\n")
        (folder / "plugin").mkdir()
        (folder / "plugin" / "memory").symlink_to(server / "plugin" / "memory")
        (folder / "config").write_text(
            f"node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
            f"http-server.http.port={port}\ndiscovery.uri=http://127.0.0.1:{port}\n"
            f"plugin.dir={folder}/plugin\nlog.path={folder}/log\nlog.enable-console=false\n"
        )
        java = [from_conda("trino/bin/java"), "-Xmx3g", *SHORT_LIVED_JVM.split()]
        # Trino compiles each query, and the quick compiler alone is given little room for code.
        java += ["-XX:ReservedCodeCacheSize=512m"]
        options = ["-Djdk.attach.allowAttachSelf=true", "-Dconfig=config", "-cp", f"{server}/lib/*"]

        def ready():
            log = folder / "log"
            started = log.exists() and "SERVER STARTED" in log.read_text(errors="replace")
            return started and _has_a_worker(port)

        with listening(folder, ready, [*java, *options, "io.trino.server.TrinoServer"], user=None):
            yield port


def _has_a_worker(port):
    """Trino takes queries a few seconds before it has found its own node to run them on."""
    from trino import dbapi, exceptions

    cursor = dbapi.connect("127.0.0.1", port, "test", catalog="memory", schema="default").cursor()
    try:
        cursor.execute("create table if not exists ready as select 1 as one").fetchall()
        return bool(cursor.execute("select one from ready order by one").fetchall())
    except exceptions.TrinoQueryError as error:
        if error.error_name not in ("NO_NODES_AVAILABLE", "SERVER_STARTING_UP"):
            raise
        return False


_JVM = "-XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
#: A JVM that serves one test ends before its optimising compiler has paid for itself.
SHORT_LIVED_JVM = f"{_JVM} -XX:TieredStopAtLevel=1"
#: That compiler makes Spark's planner twice as fast. With less inlining it does so sooner.
_LONG_LIVED_JVM = (
    f"{_JVM} -Xms2g -Xmn1g -XX:ReservedCodeCacheSize=400m -XX:MaxInlineLevel=6"
    " -XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 -XX:-UseSuperWord -XX:LoopOptsCount=5"
)

#: On a few rows, compiling and re-planning a query take far longer than running it.
#: The tests that start a Spark of their own leave these at their defaults.
FOR_FEW_ROWS = {
    "spark.driver.extraJavaOptions": _LONG_LIVED_JVM,
    # Each task that sorts or groups takes a page, which would be of many megabytes.
    "spark.buffer.pageSize": "256k",
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
    # Each test has a session, which would have a class loader of its own.
    "spark.sql.artifact.isolation.enabled": "false",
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
