"""How the wide plan finds each feature's weights."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.compiler.cells import bin_labels
from nbsql.compiler.constants import Constants
from nbsql.compiler.model import feature_slugs, speaking
from nbsql.compiler.planner.paths import Fast, allowed
from nbsql.compiler.rows import Rows
from nbsql.compiler.wide import Density, Lookup, Term, Wide
from nbsql.core.spec import Feature
from nbsql.dialects import Dialect, Sql

#: A list longer than the first is quicker to hash than to search. Each takes memory and slows the
#: planning of the others, so a statement hashes no more than the second.
_MOST_SEARCHED, _MOST_HASHED = 64, 16


class Clean(NamedTuple):
    """What a look at rows that cannot change has shown of some features."""

    #: Each value is spelt as the model has it.
    exact_match: Collection[str] = ()
    #: Every row has a value that the model knows.
    not_null: Collection[str] = ()


def has_lists(dialect: Dialect) -> bool:
    return dialect.supports("position") and allowed(Fast.LISTS)


def wide_terms(rows: Rows, constants: Constants, clean: Clean) -> Wide:
    features, lists = speaking(rows.spec), has_lists(rows.dialect)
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
