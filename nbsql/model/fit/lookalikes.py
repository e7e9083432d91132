"""Levels that differ only by a last full stop or the width of letters, and so may be typos."""

import unicodedata
from collections.abc import Mapping

from nbsql.compiler.templates import Query
from nbsql.engines import Engine


def lookalikes(
    engine: Engine, query: Query, suspects: Mapping[tuple[str, str], str]
) -> dict[str, list[tuple[str, str]]]:
    """Pairs of spellings, by feature. `suspects` has a spelling for a feature and a key."""
    if not suspects:
        return {}
    # DuckDB has no function for this normal form.
    plain = {key: unicodedata.normalize("NFKC", key).casefold().rstrip(".") for _, key in suspects}
    select = query.select("count/spelt", keys=sorted(set(plain.values())))
    spelt = {(feature, key): spelling for feature, key, spelling in engine.rows(select)}
    pairs: dict[str, list[tuple[str, str]]] = {}
    for (feature, key), spelling in sorted(suspects.items()):
        if plain[key] != key and (other := spelt.get((feature, plain[key]))):
            pairs.setdefault(feature, []).append((other, spelling))
    return pairs
