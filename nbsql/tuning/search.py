"""From the textbook model to the one that the options ask for."""

from nbsql.learning.counting import Counted
from nbsql.learning.drafts import Draft
from nbsql.notices import note
from nbsql.spec import Spec
from nbsql.tuning import samples
from nbsql.tuning.bins import binned
from nbsql.tuning.parents import Kinship
from nbsql.tuning.requests import Request


def choose_spec(draft: Draft, plain: Counted, request: Request) -> Spec:
    spec = plain.spec
    with samples.draw(draft, plain, request.seed) as sample:
        if request.bins:
            spec = binned(sample, spec, request.bins)
        if request.parents:
            spec = Kinship.measure(sample, spec, len(plain.labels)).classic(request.parents)
    if request.parents and any(feature.kind == "gaussian" for feature in spec.features):
        note("numbers have no parents, and are none, unless --bins cuts them into categories")
    return spec
