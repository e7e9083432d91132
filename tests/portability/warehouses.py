"""The engines that take only exports, each behind the same two methods: load a frame, and run."""

import datetime
import json
import math

import pandas as pd

from nbsql.dialects import named
from tests.portability import clients


def _rows(frame):
    frame = frame.astype(object)
    return frame.where(frame.notna(), None).to_numpy().tolist()


def _kind(column):
    """b, i, f, O for text, M for a time, Z for one with a zone, and D for a date."""
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return "Z"
    if column.dtype == object and all(type(each) is datetime.date for each in column.dropna()):
        return "D" if column.notna().any() else "O"
    return column.dtype.kind if column.dtype.kind in "bifM" else "O"


def _types(*names):
    return dict(zip("bifODMZ", names, strict=True))


class MySQL:
    """Oracle's, or MariaDB. Columns have the server's usual collation, which ignores accents."""

    TYPES = _types(
        "boolean", "bigint", "double", "text", "date", "datetime(6)", "timestamp(6) null"
    )

    def __init__(self, connection):
        self.connection = connection
        self.run("set time_zone = '+00:00'")

    def load(self, frame, table):
        quoted = ["`" + name.replace("`", "``") + "`" for name in frame]
        types = (self.TYPES[_kind(frame[name])] for name in frame)
        self.run(
            f"create table {table} ({', '.join(map(' '.join, zip(quoted, types, strict=True)))})"
        )
        rows = [[self._plain(value) for value in row] for row in _rows(frame)]
        marks = ", ".join(["%s"] * len(frame.columns))
        self.connection.cursor().executemany(f"insert into {table} values ({marks})", rows)

    def run(self, statement):
        return clients.run(self.connection, statement)

    def _plain(self, value):
        if isinstance(value, pd.Timestamp):
            return str(value.tz_convert(None) if value.tz else value)
        return None if isinstance(value, float) and math.isinf(value) else value


class Trino:
    TYPES = _types(
        "boolean",
        "bigint",
        "double",
        "varchar",
        "date",
        "timestamp(6)",
        "timestamp(6) with time zone",
    )

    def __init__(self, port, schema):
        import trino

        self.connection = trino.dbapi.connect(
            "127.0.0.1", port, "test", catalog="memory", schema=schema, timezone="Asia/Tokyo"
        )
        self.run(f"create schema {schema}")

    def load(self, frame, table):
        def cell(value):
            text = str(value).replace("inf", "Infinity") if isinstance(value, float) else str(value)
            return (
                "cast(null as varchar)" if value is None else f"from_utf8(x'{text.encode().hex()}')"
            )

        names = ", ".join(f"c{number}" for number in range(frame.shape[1]))
        quoted = named("trino").identifier
        casts = (
            f"cast(c{number} as {self.TYPES[_kind(frame[name])]}) as {quoted(name)}"
            for number, name in enumerate(frame)
        )
        rows = ", ".join(f"row({', '.join(map(cell, row))})" for row in _rows(frame))
        self.run(
            f"create table {table} as select {', '.join(casts)} from (values {rows}) as t ({names})"
        )

    def run(self, statement):
        return clients.run(self.connection, statement)


class ClickHouse:
    TYPES = _types(
        "Bool",
        "Int64",
        "Float64",
        "String",
        "Date32",
        "DateTime64(6)",
        "DateTime64(6, 'Asia/Tokyo')",
    )

    def __init__(self, session, database):
        self.session = session
        session.query(f"create database {database}")
        session.query(f"use {database}")
        session.query("set max_query_size = 2000000")

    def load(self, frame, table):
        def cell(value):
            if isinstance(value, pd.Timestamp):
                value = value.tz_convert("Asia/Tokyo").tz_localize(None) if value.tz else value
            return "null" if value is None else f"unhex('{str(value).encode().hex()}')"

        columns = (
            f"{named('clickhouse').identifier(name)} Nullable({self.TYPES[_kind(frame[name])]})"
            for name in frame
        )
        self.session.query(f"create table {table} ({', '.join(columns)}) engine = Memory")
        rows = ", ".join(f"({', '.join(map(cell, row))})" for row in _rows(frame))
        self.session.query(f"insert into {table} values {rows}")

    def run(self, statement):
        try:
            found = json.loads(self.session.query(statement, "JSONCompact").bytes() or "null")
        except UnicodeDecodeError as error:  # ClickHouse cuts a long message inside a character.
            raise RuntimeError(error.object.decode(errors="replace")) from None
        if found is None:
            return None
        whole = ["Int" in each["type"] for each in found["meta"]]
        rows = [
            [int(x) if w and x is not None else x for x, w in zip(row, whole, strict=True)]
            for row in found["data"]
        ]
        floats = {each["name"]: float for each in found["meta"] if "Float" in each["type"]}
        return pd.DataFrame(rows, columns=[each["name"] for each in found["meta"]]).astype(floats)


class GoogleSQL:
    """The reference evaluator of BigQuery's language, with the types that BigQuery shows."""

    def __init__(self):
        from zetasql import types

        self.tables, self.contents = {}, {}
        self.language = types.LanguageOptions.maximum_features()
        self.language.product_mode = types.ProductMode.PRODUCT_EXTERNAL

    def load(self, frame, table):
        from zetasql import types
        from zetasql.api import TableBuilder

        kinds = {"b": "BOOL", "i": "INT64", "f": "DOUBLE", "O": "STRING", "D": "DATE"}
        kinds |= {"M": "DATETIME", "Z": "TIMESTAMP"}
        described = TableBuilder(table)
        for name in frame:
            described.add_column(name, types.TypeKind[f"TYPE_{kinds[_kind(frame[name])]}"])
        rows = [types.TableData.Row(cell=list(map(self._value, row))) for row in _rows(frame)]
        self.tables[table] = described.build()
        self.contents[table] = types.TableContent(table_data=types.TableData(row=rows))

    def run(self, statement):
        from zetasql import types
        from zetasql.api import CatalogBuilder
        from zetasql.core import ZetaSqlLocalService

        catalog = CatalogBuilder("test")
        for table in self.tables.values():
            catalog.add_table(table)
        functions = types.ZetaSQLBuiltinFunctionOptions(language_options=self.language)
        found = ZetaSqlLocalService.get_instance().evaluate_query(
            sql=statement,
            options=types.AnalyzerOptions(language_options=self.language),
            simple_catalog=catalog.with_builtin_functions(functions).build(),
            table_content=self.contents,
        )
        rows = [
            [
                getattr(cell, which) if (which := cell.WhichOneof("value")) else None
                for cell in row.cell
            ]
            for row in found.content.to_proto().table_data.row
        ]
        return pd.DataFrame(rows, columns=[each.name for each in found.prepared.columns])

    def _value(self, value):
        from google.protobuf.timestamp_pb2 import Timestamp
        from zetasql.types import Value

        match value:
            case None:
                return Value()
            case pd.Timestamp(tz=None):
                packed = value.year
                for bits, part in zip((4, 5, 5, 6, 6), value.timetuple()[1:6], strict=True):
                    packed = packed << bits | part
                return Value(datetime_value=Value.Datetime(packed, 1000 * value.microsecond))
            case pd.Timestamp():
                seconds, nanos = divmod(value.value, 10**9)
                return Value(timestamp_value=Timestamp(seconds=seconds, nanos=nanos))
            case datetime.date():
                return Value(date_value=(value - datetime.date(1970, 1, 1)).days)
        field = {bool: "bool", int: "int64", float: "double", str: "string"}[type(value)]
        return Value(**{f"{field}_value": value})
