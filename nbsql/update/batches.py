"""Named batches, which a job can send again without their being counted twice."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbsql.compiler.model import model_query
from nbsql.core.errors import InputError
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.model.store import Stored

Fingerprint = Mapping[str, Any]

#: Adding in another order moves a checksum by far less.
_TOLERANCE = 1e-10


def fingerprint(
    engine: Engine, spec: Spec, counts: str, action: str = "", most: int | None = None
) -> Fingerprint:
    """Of the counts, or of the `most` commonest, so that neither row order nor spelling matters.

    Whole numbers are hashed. The last digits of sums depend on the order of adding, so those go
    into a checksum that is compared with a tolerance, each in a form that has no units.
    """
    # Which values are outliers depends on the cells, so none is set aside.
    whole = replace(spec, smoothing=replace(spec.smoothing, gaussian_only=True))
    select = model_query(engine.dialect, whole, counts).select("update/batch", most=most)
    digest, terms = hashlib.sha256(action.encode()), []
    for *exact, n, mean, m2 in sorted(engine.rows(select)):
        digest.update(ascii(exact).encode())
        figures = [math.log(n) if n else -1e3]
        if mean is not None and (size := abs(mean) + math.sqrt(max(0, m2 or 0) / n)):
            figures += [1 + mean / size, 1 + math.log(size)]
        # Uneven factors keep a change in one count from hiding a change in another.
        factors = digest.digest()
        terms += [figure * (1 + byte / 256) for figure, byte in zip(figures, factors, strict=False)]
    return {"digest": digest.hexdigest()[:32], "checksum": math.fsum(terms)}


def same(one: Fingerprint, other: Fingerprint) -> bool:
    close = math.isclose(one["checksum"], other["checksum"], rel_tol=1e-15, abs_tol=_TOLERANCE)
    return close and bool(one["digest"] == other["digest"])


def is_repeat(stored: Stored, name: str, new: Fingerprint) -> bool:
    """Whether the model has had this batch. Its name on other rows is an error."""
    if name not in stored.storage.batches:
        return False
    known = stored.storage.batches[name]
    if known and same(known, new):
        return True
    why = "with other rows" if known else "and a purge has removed what would tell if this is it"
    raise InputError(
        f"model {stored.name!r} has had a batch {name!r}, {why}; give new rows a new --batch name"
    )
