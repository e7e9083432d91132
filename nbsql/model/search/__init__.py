"""Models beyond the textbook's: bins, parents, weights, choosing among them, and scorecards."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from nbsql.model.fit.counting import Counted, count, count_inferred
from nbsql.model.schema.inference import SchemaInference
from nbsql.model.search.settings import SearchSettings


def learns_from_rows(options: Mapping[str, Any]) -> bool:
    """Whether the spec itself depends on the rows, so that each fold must learn its own."""
    return SearchSettings.of(options).reads_rows


@contextmanager
def learn(inference: SchemaInference, options: Mapping[str, Any]) -> Iterator[Counted]:
    """Count the rows by the spec that the options ask for."""
    settings = SearchSettings.of(options)
    # Counting the textbook model first settles the roles, and refuses faults anywhere in the rows.
    with count_inferred(inference) as plain:
        if not settings.reads_rows:
            yield plain
            return
        from nbsql.model.search.search import check_size, choose_spec

        check_size(plain, settings)
        if settings.scorecard:
            from nbsql.model.search import scorecard

            with scorecard.learn(inference, plain, settings) as counted:
                yield counted
            return
        spec = choose_spec(inference, plain, settings)
        rows = replace(plain.rows, spec=spec)
        if (spec.features, spec.reading) == (plain.spec.features, plain.spec.reading):
            yield replace(plain, rows=rows)
            return
    with count(inference.engine, rows) as counted:
        yield replace(counted, alike=plain.alike)
