"""The text files that a user's query leaves DuckDB to guess the layout and the types of."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nbsql.engines.base import Engine

_TEXT_FILE = re.compile(r"(?!\w+://).*\.(csv|tsv|jsonl?|ndjson)(\.(gz|zst))?", re.IGNORECASE)


def guessed_files(engine: Engine, select: str) -> dict[str, str]:
    """Each file's name, with what follows FROM to read it as the query does."""
    literal = engine.dialect.literal
    [(tree,)] = engine.rows(f"select json_serialize_sql({literal(select)})")
    found: dict[str, str] = {}
    for node in _nodes(json.loads(tree)):
        if node.get("type") == "BASE_TABLE":
            name = ".".join(filter(None, [node["schema_name"], node["table_name"]]))
            if _TEXT_FILE.fullmatch(name) and not engine.find_table(name):
                found[name] = literal(name)
        elif node.get("function_name") in ("read_csv", "read_csv_auto"):
            # With any option, the user has said how to read it. The keys differ by version.
            arguments = node.get("arguments") or node.get("children") or []
            parts = list(_nodes(arguments))
            if [part["class"] for part in parts if "class" in part] == ["CONSTANT"]:
                texts = (part.get("text") or part.get("value") for part in parts)
                names = (text for text in texts if isinstance(text, str) and "://" not in text)
                found |= {name: f"read_csv({literal(name)})" for name in names}
    return found


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node
