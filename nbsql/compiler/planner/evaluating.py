"""How folds are scored, and probabilities ranked."""

from dataclasses import replace

from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import Plan
from nbsql.compiler.wide import Density, Term, Wide

#: Past this many joins, or columns of constants, planning costs more than the scans that it saves.
_MOST_STACKED_JOINS, _MOST_STACKED_COLUMNS = 64, 600
#: Sorting more probabilities than this would take longer than scoring them did.
_MOST_SORTED = 2_000_000
_STEPS = (512, 4096, 32_768)


def can_stack(whole: Scoring) -> bool:
    """Whether one scan can score every fold. `whole` scores by the model of all the rows."""
    if not (whole.wide and allowed(Fast.STACKED_FOLDS)):
        return False
    terms, lookups = whole.wide.terms, whole.wide.lookups
    numbers = sum(isinstance(term, Density) for term in terms)
    return (
        all(each.feature.kind == "category" and not each.joined for each in lookups)
        and len(lookups) + numbers == len(terms)
        and len(lookups) <= _MOST_STACKED_JOINS
        and (3 * numbers + 1) * len(whole.constants.classes) <= _MOST_STACKED_COLUMNS
    )


def plan_stacked(scoring: Scoring, folds: int) -> tuple[Scoring, list[tuple[str, str, int]]]:
    """The wide plan with each category joined to its row's fold, and the items to make that of.

    An item is a feature, a key and a number. Each feature's first is for values that are not found.
    """
    assert scoring.wide
    items: list[tuple[str, str, int]] = []
    firsts, joined = {}, dict[Term, Term]()
    for lookup in scoring.wide.lookups:
        name = lookup.feature.name
        keys = scoring.constants.spellings.get(name, {})
        firsts[name] = len(items)
        own = ["", *(keys.get(item, item) for item in lookup.items)]
        items += [(name, key, number) for number, key in enumerate(own, len(items))]
        joined[lookup] = replace(lookup, joined=True, always_found=True)
    wide = Wide([joined.get(term, term) for term in scoring.wide.terms])
    context = {"wide": wide, "first_items": firsts, "fold_count": folds}
    plan = scoring.plan | Plan({"fast/wide/keys": "fast/folds/keys"}, context)
    return replace(scoring, plan=plan), items


def plans_for_ranking(probabilities: int) -> list[Plan]:
    """Ever finer bins of log-odds, to try before so many probabilities are sorted."""
    if probabilities <= _MOST_SORTED or not allowed(Fast.BINNED_SCORES):
        return []
    return [Plan(context={"steps": steps}) for steps in _STEPS]
