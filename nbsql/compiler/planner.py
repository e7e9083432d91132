"""The one place that chooses between a step's definition and a faster form of it in sql/fast/."""

import math
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from nbsql.compiler.cells import bin_labels
from nbsql.compiler.constants import Constants
from nbsql.compiler.model import feature_slugs, speaking
from nbsql.compiler.rows import Rows
from nbsql.compiler.scoring import Scoring
from nbsql.compiler.templates import DEFINITION, Plan
from nbsql.compiler.wide import Density, Lookup, Term, Wide
from nbsql.core.errors import UsageError, listing
from nbsql.core.spec import COUNTS_FEATURE, Feature, Spec
from nbsql.dialects import Dialect, Sql

Batches = list[Sequence[Feature]]


class Fast(StrEnum):
    """The fast paths. docs/architecture.md says what each does, and docs/benchmarks.md its gain."""

    KEYS_ONCE = "keys-once"
    GROUPING_SETS = "grouping-sets"
    BATCHES = "batches"
    VARIANCE = "variance"
    COARSE_CELLS = "coarse-cells"
    SPLIT_TEXT = "split-text"
    RUNNING_TOTALS = "running-totals"
    WIDE = "wide"
    WIDE_EXTRAS = "wide-extras"
    MATRIX = "matrix"
    LISTS = "lists"
    BIN_NUMBERS = "bin-numbers"
    HASHED_LISTS = "hashed-lists"
    EXACT_MATCH = "exact-match"
    NOT_NULL = "not-null"
    SLICES = "slices"
    LATERAL_VIEWS = "lateral-views"
    PREPARED_SCORER = "prepared-scorer"
    FOLDS_IN_PLACE = "folds-in-place"
    STACKED_FOLDS = "stacked-folds"
    BINNED_SCORES = "binned-scores"
    LOCAL_COUNTS = "local-counts"


def allowed(path: Fast) -> bool:
    """NBSQL_FAST_OFF names the paths to do without, or is `all`."""
    off = {name.strip().lower() for name in os.environ.get("NBSQL_FAST_OFF", "").split(",")} - {""}
    if unknown := off - {"all", *Fast}:
        raise UsageError(
            f"NBSQL_FAST_OFF has {listing(sorted(unknown))}; give all, or some of {', '.join(Fast)}"
        )
    return not off & {"all", path}


# Related tables

#: A running total costs a row about as much as this many of a join's pairs.
_MOST_PAIRS_A_ROW = 32


def is_crowded(pairs: float, rows: float) -> bool:
    """Whether joining so many rows of two tables into so many pairs is the slower way."""
    return pairs > _MOST_PAIRS_A_ROW * rows


def plan_related(spec: Spec) -> Plan:
    if any(link.crowded for link in spec.links) and allowed(Fast.RUNNING_TOTALS):
        return Plan({"related/totals": "fast/related/totals"})
    return DEFINITION


# Counting

#: Each grouping set holds a hash table of its own: these bound them in one scan, and in all.
_SETS_A_SCAN, _MOST_SETS = 32, 256
#: Up to this many numbers are each counted alone.
_MOST_ALONE = 16


def plan_counting(
    rows: Rows, features: Sequence[Feature] | None = None, *, sampled: bool = False
) -> Plan:
    """For rows that may be many. In a sample, sets for candidate parents cost too much to plan."""
    dialect, spec = rows.dialect, rows.spec
    of_kind = defaultdict(list)
    for feature in spec.features if features is None else features:
        of_kind[feature.kind].append(feature)
    chosen: dict[str, tuple[str, Batches]] = {}

    if allowed(Fast.KEYS_ONCE):
        chosen["category/counts"] = "fast/category/counts", []
    categories, sets = of_kind["category"], dialect.supports("grouping_sets")
    if sets and allowed(Fast.GROUPING_SETS) and len(categories) <= _MOST_SETS:
        chosen["category/spellings"] = "fast/grouping_sets", _batches(categories, _SETS_A_SCAN)
    elif sets and allowed(Fast.BATCHES):
        chosen["category/spellings"] = "fast/batches", _batches(categories, _share(categories))
    if sets and allowed(Fast.GROUPING_SETS) and not sampled:
        batches = _batches(of_kind["dependent"], _SETS_A_SCAN)
        chosen["dependent/spellings"] = "fast/grouping_sets", batches
    if allowed(Fast.BATCHES):
        chosen["histogram/counts"] = "fast/batches", _by_precision(spec, of_kind["histogram"])
    if dialect.supports("variance") and allowed(Fast.VARIANCE):
        # Each number takes three columns, of which an engine allows only so many.
        batches = _batches(of_kind["gaussian"], dialect.max_columns // 4)
        chosen["gaussian/counts"] = "fast/gaussian/counts", batches
    if dialect.supports("split") and allowed(Fast.SPLIT_TEXT) and _single_words(spec):
        chosen["words/counts"] = "fast/words/counts", []

    overrides = {step: file for step, (file, _) in chosen.items()}
    by_step = {step: each for step, (_, each) in chosen.items()}
    return Plan(overrides, {"batches": by_step})


def _batches(features: Sequence[Feature], size: int) -> Batches:
    return [features[start : start + size] for start in range(0, len(features), size)]


def _share(features: Sequence[Feature]) -> int:
    """How many to take apart at once. That costs their square, and each scan has to be planned."""
    return max(64, len(features) // 12 + 1)


def _by_precision(spec: Spec, numbers: Sequence[Feature]) -> Batches:
    precisions, alike = spec.histograms, defaultdict(list)
    for feature in numbers:
        alike[precisions[feature.name]].append(feature)
    size = 1 if len(numbers) <= _MOST_ALONE else _share(numbers)
    return [batch for some in alike.values() for batch in _batches(some, size)]


def _single_words(spec: Spec) -> bool:
    texts = (feature for feature in spec.features if feature.kind == "words")
    return spec.reading.text_model != "bernoulli" and all(
        f.ngrams == 1 and not f.characters and f.name != COUNTS_FEATURE for f in texts
    )


# Scoring

_MATRIX_KINDS = ("category", "gaussian", "histogram")
_WIDE_KINDS = (*_MATRIX_KINDS, "dependent", "words")
#: The wide plan has a term for each feature and class. Past this, planning it costs more than it
#: saves. An engine with constant lists may plan far more: its dialect says how many.
_MOST_TERMS_JOINED = 2_000
#: Past this many levels, a hash join is faster than a look-up in a list.
_MOST_LEVELS = 1_000
#: Planning slows with the length of a statement: these bound its weights, by feature and in all.
_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL = 4_000, 200_000
#: A list longer than the first is quicker to hash than to search. Each takes memory and slows the
#: planning of the others, so a statement hashes no more than the second.
_MOST_SEARCHED, _MOST_HASHED = 64, 16
#: Each place in a ranking takes a pass over the classes or the features, which has to be planned.
_MOST_RANKED, _MOST_EXPLAINED = 10, 200
#: explain sorts its terms, and holds them all to do so.
_MOST_TERMS_SORTED = 2_000_000


class Clean(NamedTuple):
    """What a look at rows that cannot change has shown of some features."""

    #: Each value is spelt as the model has it.
    exact_match: Collection[str] = ()
    #: Every row has a value that the model knows.
    not_null: Collection[str] = ()


_UNCHECKED = Clean()


def constants_limits(
    dialect: Dialect, spec: Spec, classes: int, *, unlimited: bool = False
) -> dict[str, int] | None:
    """The context of fast/wide/constants. None if the wide plan would have no use for them.

    An export has no stored model to join, so its constants are `unlimited`.
    """
    features = speaking(spec)
    wanted = any(feature.kind in _WIDE_KINDS and feature.kind != "words" for feature in features)
    if not (allowed(Fast.WIDE) and wanted and classes * len(features) <= dialect.max_terms):
        return None
    if unlimited:
        return {"most_levels": 2**62, "most_weights": 2**62}
    most = min(_MOST_WEIGHTS, _MOST_WEIGHTS_IN_ALL // len(features))
    return {"most_levels": _MOST_LEVELS, "most_weights": most}


def plan_scoring(scoring: Scoring, clean: Clean = _UNCHECKED, *, wide: bool = True) -> Scoring:
    """By the wide plan, or else the matrix plan, or else the definition. Both need `wide`."""
    plan = plan_related(scoring.rows.spec)
    if wide:
        plan |= _wide_plan(scoring, clean) or _matrix_plan(scoring) or DEFINITION
    return replace(scoring, plan=plan)


def _wide_plan(scoring: Scoring, clean: Clean) -> Plan | None:
    """If it can give what is asked, and the engine can plan it."""
    rows, classes = scoring.rows, len(scoring.constants.classes)
    dialect, features = rows.dialect, speaking(rows.spec)
    most_terms = dialect.max_terms if _has_lists(dialect) else _MOST_TERMS_JOINED
    if not (
        allowed(Fast.WIDE)
        and all(feature.kind in _WIDE_KINDS for feature in features)
        and classes * len(features) <= most_terms
        and 6 * classes + 4 * len(rows.source.columns) < dialect.max_columns
    ):
        return None
    terms = _wide(rows, scoring.constants, clean)
    if terms.joins >= dialect.max_joins or not _gives_extras(scoring, terms):
        return None
    return Plan({"score/scored": "fast/score/scored"}, {"wide": terms})


def _matrix_plan(scoring: Scoring) -> Plan | None:
    """It takes longer over each term than the wide plan, and no longer to plan for more classes."""
    rows = scoring.rows
    kinds, rule = {feature.kind for feature in speaking(rows.spec)}, rows.spec.rule
    if not (
        allowed(Fast.MATRIX)
        and rows.dialect.lambdas
        and not rows.exported
        and kinds
        and kinds <= {*_MATRIX_KINDS}
        and len(scoring.constants.classes) > 1
        and not (rule.costs or rule.threshold is not None)
    ):
        return None
    overrides = {"score/scored": "fast/matrix/scored", "score/rivals": "fast/matrix/rivals"}
    return Plan(overrides, {"most_ranked": _MOST_RANKED})


def _gives_extras(scoring: Scoring, wide: Wide) -> bool:
    """The wide plan ranks finite scores, and has reasons where the weights are in lists."""
    extras, classes = scoring.extras, scoring.constants.classes
    if not extras.steps:
        return True
    listed = _has_lists(scoring.rows.dialect) and not wide.joins
    return (
        allowed(Fast.WIDE_EXTRAS)
        and len(classes) > 1
        and not scoring.can_rule_out
        and all(math.isfinite(each.log_prior) for each in classes)
        and max(extras.top, extras.reasons) <= _MOST_RANKED
        and (not extras.reasons or (listed and 0 < len(wide.terms) <= _MOST_EXPLAINED))
    )


def exact_match_candidates(scoring: Scoring) -> list[Lookup]:
    """The categories whose values are first checked against the model's own spellings."""
    if not (allowed(Fast.EXACT_MATCH) and scoring.rows.dialect.supports("listed")):
        return []
    lookups = _wide(scoring.rows, scoring.constants, _UNCHECKED).lookups
    return [each for each in lookups if each.feature.kind == "category" and not each.joined]


def may_lack_evidence(scoring: Scoring, not_null: Collection[str]) -> bool:
    """Whether rows must be scored once more, to count those that get the priors.

    They need not be if a feature that gives evidence has a known value in every row.
    """
    constants = scoring.constants

    def informative(feature: Feature) -> bool:
        if feature.name in constants.weights:
            weights = constants.weights[feature.name].values()
            return any(map(any, weights)) or feature.name in constants.gaussians
        return feature.name in constants.gaussians or feature.kind == "category"

    known = (each for each in speaking(scoring.rows.spec) if each.name in not_null)
    return scoring.can_rule_out or not (allowed(Fast.NOT_NULL) and any(map(informative, known)))


def view_select(scoring: Scoring) -> Sql:
    """No filter passes an engine's fences, so there a view's reader would wait for every row."""
    dialect = scoring.rows.dialect
    fenced = dialect.supports("lateral") and dialect.render("optimization_fence")
    alone = scoring.wide and not (scoring.wide.joins or scoring.rows.tables)
    if fenced and alone and allowed(Fast.LATERAL_VIEWS):
        return scoring.row_by_row()
    return scoring.predictions()


def rows_a_slice(scoring: Scoring, rows: int) -> int | None:
    """How many of so many rows explain takes at once. None is all."""
    terms = len(scoring.constants.classes) * (1 + len(speaking(scoring.rows.spec)))
    size = max(_MOST_TERMS_SORTED // terms, 1)
    return size if rows > size and allowed(Fast.SLICES) else None


def _has_lists(dialect: Dialect) -> bool:
    return dialect.supports("position") and allowed(Fast.LISTS)


def _wide(rows: Rows, constants: Constants, clean: Clean) -> Wide:
    features, lists = speaking(rows.spec), _has_lists(rows.dialect)
    not_null = clean.not_null if allowed(Fast.NOT_NULL) else ()

    def by_level(feature: Feature, slug: str, by_key: Mapping[str, Sequence[float]]) -> Lookup:
        field, joined = rows.fields[feature.columns[0]], not (lists and by_key)
        key, cuts = Sql(f"nbsql_key_{slug}"), field.input.cuts
        found = feature.name in not_null and not joined
        if (
            cuts
            and not joined
            and allowed(Fast.BIN_NUMBERS)
            and by_key.keys() >= {*bin_labels(cuts)}
        ):
            in_order = {label: by_key[label] for label in bin_labels(cuts)} | {**by_key}
            return Lookup(feature, slug, key, field, in_order, False, cuts=cuts, always_found=found)
        # In a list a level's spelling comes first, so that most values are found as they are.
        spellings = {} if joined else constants.spellings.get(feature.name, {})
        weights = {each: by_key[key] for each, key in spellings.items() if key in by_key} | {
            **by_key
        }
        # An exact search takes only plain literals, and one with a NUL is an expression.
        exact = feature.name in clean.exact_match and not any("\0" in item for item in weights)
        return Lookup(feature, slug, key, field, weights, joined, exact, always_found=found)

    def terms_of(feature: Feature, slug: str) -> Iterator[Term]:
        name, weights = feature.name, constants.weights.get(feature.name, {})
        if name in constants.gaussians:
            field, found = rows.fields[feature.columns[0]], name in not_null and not weights
            yield Density(feature, field, constants.gaussians[name], always_found=found)
        if feature.kind == "category":
            lookup, levels = by_level(feature, slug, weights), constants.shown.get(name, {})
            keys = constants.spellings.get(name, {})
            keyed = (each if each in levels else keys[each] for each in lookup.items)
            yield replace(lookup, shown=[levels[key] for key in keyed])
        elif feature.kind == "dependent":
            key = Sql(f"nbsql_entry_{slug}")
            yield Lookup(feature, slug, key, None, weights, joined=not (lists and weights))
        elif weights:
            cuts = [row[0] for row in constants.cuts.get(name, {}).values()]
            field, key = rows.fields[feature.columns[0]], Sql(f"nbsql_bin_{slug}")
            lookup = Lookup(feature, slug, key, field, weights, False, cuts=cuts, shown=[*weights])
            yield replace(lookup, always_found=name in not_null)

    def member(name: str) -> Lookup:
        field, numbers = rows.fields[name], constants.level_numbers.get(name, {"": [0]})
        lookup = by_level(Feature(name, "category", (name,)), field.slug, numbers)
        levels = constants.levels.get(name, 0)
        shown = [constants.numbered[name].get(number, "") for number in range(1, levels + 1)]
        key = field.alias("level")
        return replace(lookup, key=key, levels=levels, shown=shown or [""], always_found=False)

    slugs = feature_slugs(rows.spec)
    terms = [term for each in features for term in terms_of(each, slugs[each.name])]
    terms += [Term(each) for each in features if each.kind == "words"][:1]
    names = [name for each in features if each.parents for name in (*each.columns, *each.parents)]
    family = {name: member(name) for name in names}
    hashed = _worth_hashing(rows.dialect, [*terms, *family.values()])
    wide = Wide(
        [hashed.get(term, term) for term in terms],
        {name: hashed.get(lookup, lookup) for name, lookup in family.items()},
    )
    return _sharing_keys(rows, wide) if rows.exported else wide


def _worth_hashing(dialect: Dialect, terms: Sequence[Term]) -> dict[Term, Lookup]:
    if not (dialect.supports("hashed_position") and allowed(Fast.HASHED_LISTS)):
        return {}
    searched = (t for t in terms if isinstance(t, Lookup) and t.feature.kind == "category")
    long = [
        each
        for each in searched
        if not (each.joined or each.cuts) and len(each.weights) > _MOST_SEARCHED
    ]
    longest = sorted(long, key=lambda each: -len(each.weights))[:_MOST_HASHED]
    return {each: replace(each, hashed=True) for each in longest}


def _sharing_keys(rows: Rows, wide: Wide) -> Wide:
    """An export is there to be read, so it says how a value is normalised once if it can."""
    texts = [t for t in wide.lookups if t.joined and t.field and not t.field.numeric]
    if len(texts) < 2 or rows.spec.reading.exact_values or not rows.dialect.supports("each"):
        return wide
    sharing: dict[Term, Lookup] = {
        each: replace(each, key=rows.dialect.render("nth", "nbsql_keys", str(number)))
        for number, each in enumerate(texts, 1)
    }
    terms = [sharing.get(term, term) for term in wide.terms]
    return replace(wide, terms=terms, sharing_keys=list(sharing.values()))


# Evaluating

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
