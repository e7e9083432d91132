"""An export of a stored model, as text and in a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbsql import dialects
from nbsql.engines.database import Database
from nbsql.export.statement import export, is_export
from nbsql.io.write import atomic, check_overwrite
from nbsql.model import options as given
from nbsql.model.live import revision


def write_export(database: Database, name: str, options: Mapping[str, Any]) -> str:
    dialect = dialects.named(options["dialect"])
    out = Path(options["out"]) if "out" in options else None
    with revision(database, name) as (engine, stored):
        if out:
            inputs = filter(None, [engine.path])
            check_overwrite(out, inputs, replace=options.get("replace", False), earlier=is_export)
        select = export(
            engine,
            stored,
            dialect,
            options["table"],
            dbt=options.get("dbt", False),
            keep=list(dict.fromkeys(given.names(options["keep"]))) if "keep" in options else None,
            prefix=options.get("prefix", ""),
            rare_words=options.get("rare_words", False),
            related=options.get("related", ()),
            max_length=options.get("max_length"),
        )
    if out:
        with atomic(out) as temporary:
            temporary.write_bytes(select.encode())
    return select
