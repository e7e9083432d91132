"""tune: other smoothing or another decision rule, over the same counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbsql.core import commits
from nbsql.core.errors import InputError, UsageError
from nbsql.core.keywords import declared
from nbsql.core.notices import purpose
from nbsql.core.options import RuleOptions, SmoothingOptions
from nbsql.core.spec import Spec
from nbsql.engines import Engine
from nbsql.io.read.source import Source
from nbsql.model import options as given
from nbsql.model import store
from nbsql.model.fit.counting import with_prior_keys
from nbsql.model.provenance import provenance
from nbsql.model.schema.inference import check_smoothing
from nbsql.model.store import Stored
from nbsql.update.results import Change


@purpose("Change the model's settings")
def tune(engine: Engine, name: str, source: Source | None, options: Mapping[str, Any]) -> Change:
    asked = set(options)
    if not options.get("reset_rule"):
        asked.discard("reset_rule")
    ruling = bool(asked & declared(RuleOptions).keys())
    if not (ruling or asked & declared(SmoothingOptions).keys()):
        raise UsageError("say what to tune, such as --alpha, --priors, --threshold or --best")
    if source and not ruling:
        raise UsageError("smoothing is tuned from the stored counts; leave the rows out")

    def tuned(stored: Stored) -> Spec:
        spec = _smoothed(engine, stored, options)
        if not ruling:
            return spec
        from nbsql.evaluate.rules import choose_rule

        return replace(spec, rule=choose_rule(engine, replace(stored, spec=spec), source, options))

    told = provenance(engine, source, options)
    # Reading a file may fail and start again, which a transaction would not survive.
    judged = store.fetch(engine, name) if source else None
    learnt = tuned(judged) if judged else None
    with commits.final(engine.transaction()):
        old = store.fetch(engine, name)
        if judged and judged.revision != old.revision:
            raise InputError(f"model {name!r} changed while its rule was chosen; try again")
        spec = learnt or tuned(old)
        # A live model's macros are written again in any case, for the classes that it now has.
        if spec == old.spec and not old.storage.live:
            return Change.of(old, "tune", changed=False)
        return Change.of(store.revise(engine, old, spec, "tune", told), "tune")


def _smoothed(engine: Engine, stored: Stored, options: Mapping[str, Any]) -> Spec:
    if stored.spec.is_scorecard:
        given.refuse_for_scorecard(options)
    spec = replace(stored.spec, smoothing=given.smoothing(options, stored.spec.smoothing))
    if spec.histograms and given.asks_for_gaussians(options):
        spec = replace(spec, smoothing=replace(spec.smoothing, gaussian_only=True))
    if options.get("alpha") is not None:
        spec = replace(spec, features=tuple(replace(each, alpha=None) for each in spec.features))
    if options.get("priors") is not None:
        spec = with_prior_keys(engine, spec, stored.counts(engine))
    check_smoothing(spec)
    return spec
