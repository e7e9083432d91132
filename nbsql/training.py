"""Train: draft a spec, count the rows, store the counts."""

from collections.abc import Mapping
from typing import Any

from nbsql import store
from nbsql.database import Source
from nbsql.engines import Engine
from nbsql.errors import InputError
from nbsql.learning.drafts import Draft, expected_columns
from nbsql.notices import warn
from nbsql.queries.model import model_query
from nbsql.relations import Relation
from nbsql.store import Stored
from nbsql.tuning import learn


def train(
    engine: Engine,
    source: Source,
    target: str,
    name: str,
    options: Mapping[str, Any],
    *,
    replace: bool,
    live: bool,
) -> Stored:
    def refuse_to_replace() -> None:
        if store.find(engine, name) and not replace:
            raise InputError(
                f"{engine.label} already has a model {name!r}; "
                "replace it with --replace, or choose another name with --model"
            )

    def work(place: Engine, relation: Relation) -> Stored:
        draft = Draft(place, relation, target, options)
        with learn(draft, options) as counted:
            with engine.borrow(place, counted.counts()) as counts, engine.transaction():
                refuse_to_replace()
                select = f"select * from {counts} as counts"
                stored = store.commit(engine, name, counted.spec, select, "train")
            counted.announce()
        _warn_of_columns(engine, stored, draft)
        return stored

    refuse_to_replace()
    return source.visit(engine, work, expected_columns(target, options))


def _warn_of_columns(engine: Engine, stored: Stored, draft: Draft) -> None:
    query = model_query(engine.dialect, stored.spec, stored.counts(engine))
    for (feature,) in sorted(engine.rows(query.select("model/giveaways"))):
        warn(
            f"{feature!r} gives the label away; if it is not known at the time of scoring, "
            "leave it out with --ignore"
        )
    for name, seen in draft.profiles.items():
        if draft.inferred(name) and name != stored.spec.target:
            amounts = seen.of("amount")
            if amounts and 2 * amounts[0].tally > seen.tally():
                warn(
                    f"{name!r} holds amounts such as {amounts[0].example!r}, which are not read as "
                    "numbers; take the symbol off if they should be"
                )
