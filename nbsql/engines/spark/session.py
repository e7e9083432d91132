"""A session with Spark, classic or through Spark Connect: statements, and passing rows."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, ClassVar

from nbsql.core.errors import Error, InputError, StorageError
from nbsql.dialects import Sql
from nbsql.dialects.spark import DIALECT
from nbsql.engines.base import Engine, Resources
from nbsql.engines.external import ExternalEngine
from nbsql.engines.fields import BATCH_ROWS, Batches, PortableField, Row, others_as_text
from nbsql.engines.messages import one_line
from nbsql.engines.names import split_name, unique_name
from nbsql.engines.spark.values import from_rows, portable_type, to_arrow

#: More counts than this stay on the executors.
_MOST_NEARBY = 200_000
_MOST_BYTES_IN_PLAN = 200_000

_LONG_STATEMENT = 4_000
_FOR_LONG_STATEMENTS = {
    # Java never compiles a longer method, and runs it about five times slower.
    "spark.sql.codegen.hugeMethodLimit": "8000",
    # Smaller maps of constants are searched from the start. Spark before 4.2 ignores this.
    "spark.sql.optimizer.mapLookupHashThreshold": "8",
}


class SparkClient(ExternalEngine):
    dialect = DIALECT
    has_transactions = False
    # A view of a checkpoint serves as one.
    has_temporary_tables = True
    _type_names: ClassVar[Mapping[str, str]] = {
        "text": "string",
        "time": "string",
        "decimal": "double",
        "wide integer": "decimal(38,0)",
        "timestamp": "timestamp_ntz",
        "timestamptz": "timestamp",
        "blob": "binary",
    }

    def __init__(self, session: Any, resources: Resources, *, label: str) -> None:
        super().__init__(resources)
        self.label = label
        self._session = session
        #: For the tables that `nearby` has open: the engine that holds each, and its name there.
        self._near: dict[str, tuple[Engine, Sql]] = {}
        #: For names that `offer` gave out: how to fetch the rows, once a statement reads them.
        self._offers: dict[str, Callable[[], None]] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        yield

    @contextmanager
    def temporary(self, select: str) -> Iterator[Sql]:
        self._show(select)
        with self._sql(select) as frame:
            # A cached table would be computed again when a table that it reads changes.
            held = frame.localCheckpoint()
        with self._named(held) as name:
            yield name

    @contextmanager
    def nearby(self, table: str) -> Iterator[tuple[Engine, Sql]]:
        """Spark takes seconds to plan and start a query that DuckDB answers at once."""
        if table in self._near:
            yield self._near[table]
            return
        select = f"select * from {table}"
        rows = self.rows(f"{select} limit {_MOST_NEARBY + 1}")
        with ExitStack() as stack:
            self._near[table] = self, Sql(table)
            stack.callback(self._near.pop, table)
            if len(rows) <= _MOST_NEARBY:
                copy = self.local()._receive(self._fields(select), [rows])
                self._near[table] = self.local(), stack.enter_context(copy)
            yield self._near[table]

    @contextmanager
    def offer(self, origin: Engine, select: str) -> Iterator[Sql]:
        name = self.dialect.identifier(unique_name())

        def fetch() -> None:
            with origin._send(select) as (fields, batches):
                frame = self._frame(fields, others_as_text(fields, batches))
            frame.createTempView(name)
            stack.callback(self._forget, name)

        with ExitStack() as stack:
            self._offers[name] = fetch
            stack.callback(self._offers.pop, name, None)
            yield name

    @contextmanager
    def _receive(self, fields: Sequence[PortableField], batches: Batches) -> Iterator[Sql]:
        with self._named(self._frame(fields, batches)) as name:
            yield name

    def _frame(self, fields: Sequence[PortableField], batches: Batches) -> Any:
        rows = to_arrow(fields, batches)  # Arrow needs no Python worker.
        typed = [f"cast(c{at} as {self.type_name(field)})" for at, field in enumerate(fields)]
        # Below this size the rows become part of the plan, and are converted on the driver.
        inline = "spark.sql.execution.arrow.localRelationThreshold"
        with self._errors(), self._settings({inline: str(_MOST_BYTES_IN_PLAN)}):
            frame = self._session.createDataFrame(rows).selectExpr(*typed)
            frame = frame.toDF(*(field.name for field in fields))
            return frame if rows.nbytes < _MOST_BYTES_IN_PLAN else frame.localCheckpoint()

    @contextmanager
    def _named(self, frame: Any) -> Iterator[Sql]:
        name = self.dialect.identifier(unique_name())
        with self._errors():
            frame.createTempView(name)
        try:
            yield name
        finally:
            self._forget(name)

    def _forget(self, name: str) -> None:
        with suppress(Error), self._errors():
            self._session.catalog.dropTempView(split_name(name)[0])

    def _run(self, statement: str) -> list[Row]:
        with self._sql(statement) as frame:
            if not frame.columns:
                return []
            table = _numbered(frame).toArrow()
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))

    def catalog_rows(self, command: str) -> list[Row]:
        """The catalog's answer. Fetching it through Arrow would start a job."""
        with self._sql(command) as frame:
            return [tuple(row) for row in frame.collect()]

    def _stream(self, select: str) -> Iterator[Sequence[Row]]:
        """The driver holds one partition at a time."""
        with self._sql(select) as frame:
            schema, rows = frame.schema, _numbered(frame).toLocalIterator()
            while batch := list(islice(rows, BATCH_ROWS)):
                yield from_rows(batch, schema)

    def _fields(self, select: str) -> list[PortableField]:
        with self._sql(f"select * from (\n{select}\n)") as frame:
            return [PortableField(name, portable_type(of)) for name, of in frame.dtypes]

    def exists(self, name: str) -> bool:
        with self._errors():
            return bool(self._session.catalog.tableExists(name))

    @contextmanager
    def _sql(self, statement: str) -> Iterator[Any]:
        """A statement's frame. Use it in the block, since Connect parses it again at each use."""
        for name in [name for name in self._offers if name in statement]:
            self._offers.pop(name)()
        # Literals escape ${x}, but a quoted name has no way to.
        settings = {"spark.sql.variable.substitute": "false"} if "${" in statement else {}
        if "\\" in statement:
            settings["spark.sql.parser.escapedStringLiterals"] = "false"
        if len(statement) > _LONG_STATEMENT:
            settings |= _FOR_LONG_STATEMENTS
        with self._errors(), self._settings(settings):
            yield self._session.sql(statement)

    @contextmanager
    def _settings(self, values: Mapping[str, str]) -> Iterator[None]:
        conf = self._session.conf
        with ExitStack() as stack:
            for name, value in values.items():
                if (before := conf.get(name, None)) is None:
                    stack.callback(conf.unset, name)
                else:
                    stack.callback(conf.set, name, before)
                conf.set(name, value)
            yield

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if type(error).__module__.partition(".")[0] not in ("pyspark", "py4j", "grpc"):
                raise
            if "cancellation of all jobs" in str(error):  # PySpark's answer to Ctrl-C.
                raise KeyboardInterrupt from None
            raise translate(error, self.label) from error


def _numbered(frame: Any) -> Any:
    """The frame with columns that differ in name."""
    return frame.toDF(*(f"c{at}" for at in range(len(frame.columns))))


def translate(error: Exception, label: str) -> Error:
    """Find the cause in a Java stack trace. Spark marks its own with a name and an SQLSTATE."""
    text = str(error)
    marked = re.findall(r"\[[A-Z][A-Z_.\d]+\] (.*?)\s*SQLSTATE: (\w\w)(\w+)", text, re.DOTALL)
    for message, group, detail in reversed(marked):
        if group in ("0A", "21", "22", "42", "54", "P0") and group + detail != "42501":
            return InputError(one_line(message))
    causes = re.findall(r"^(?:Caused by)?: (.+)", text, re.MULTILINE) or text.splitlines() or [""]
    return StorageError(f"{label}: {one_line(marked[-1][0] if marked else causes[-1])[:400]}")
