"""How each kind of feature is counted."""

from collections import defaultdict
from collections.abc import Sequence

from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.rows import Rows
from nbsql.compiler.templates import Plan
from nbsql.core.spec import COUNTS_FEATURE, Feature, Spec

Batches = list[Sequence[Feature]]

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
